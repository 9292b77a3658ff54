"""Fuzz house rules, and play under each that loads: python fuzz/rulesets.py -max_total_time=180 -max_len=40

Needs the `fuzz` extra. Anything but a result or a RollforError is a fault.
"""

import contextlib
import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rollfor.rules"]):
    import rollfor.rules.validation
    from rollfor.rules import describing, effects, ruleset
    from rollfor.rules.applying import spends_for
    from rollfor.rules.chances import spend_chance
    from rollfor.rules.outcome import amend

FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name) / "house.toml"
SMALL_GAME = """dice = { count = 2, sides = 4 }
abilities = { strength = {}, dexterity = { short = "DEX" } }
skills = { stealth = { ability = "dexterity" } }
ladder = { easy = 4, medium = 6 }
degrees = { hit = { margin = 0 }, miss = {} }
saves = true
passive = { base = 5, advantage = 2 }
"""
# Random bytes seldom spell TOML, so most inputs are read as a choice of keys and values among these.
SECTIONS = {
    "": ruleset.Ruleset,
    "dice.": ruleset.Dice,
    "skills.stealth.": ruleset.Skill,
    "abilities.dexterity.": ruleset.Ability,
    "rolls.x.": ruleset.NamedRoll,
    "degrees.x.": ruleset.Degree,
    "xp.": ruleset.Experience,
    "group.": ruleset.Group,
    "passive.": ruleset.Passive,
}
KEYS = [prefix + key for prefix, form in SECTIONS.items() for key in form.__struct_fields__]
KEYS += ["drop", "ladder.x", "xp.success.easy", "armor.x", "tools.x", 'effects."".bonus']
KEYS += [f"effects.{name}.{key}" for name in "xxy" for key in effects.Effect.__struct_fields__]
WORDS = (
    "",
    "x",
    "y",
    "stealth",
    "dexterity",
    "dexterity score",
    "level",
    "rank",
    "proficiency",
    "save",
    "any",
)
WORDS += (
    "advantage",
    "with advantage",
    "automatic",
    "1d4",
    "-1d4/2",
    "1d2e2",
    "1h",
    "skill",
    "spell",
    "ladder",
)
VALUES = [*(f'"{word}"' for word in WORDS), *(f'["{word}"]' for word in WORDS), *["true"] * 12, "false"]
VALUES += [
    "0",
    "1",
    "2",
    "-3",
    "1000",
    "9" * 30,
    "0.5",
    "nan",
    "inf",
    "2020-01-01",
    "{}",
    "[]",
    "[{}]",
    "[[1]]",
]
VALUES += [
    '{ 1 = "1d4" }',
    "{ 1 = 2 }",
    '{ x = "dexterity" }',
    '[{ after = true, reroll = "any" }]',
    "[1, 2]",
]


def play(rules: ruleset.Ruleset, generator: random.Random) -> None:
    describing.describe_game(rules)
    for effect in rules.effects.values():
        describing.describe_effect(effect)
    sheet = {"name": "Mira", "level": 3, "attributes": dict.fromkeys(rules.abilities, 12), "hp": 5, "x": 1}
    sheet |= {"proficiency_bonus": 2, "effects": ["x"], "features": ["y"], "race": "x", "armor": "x"}
    character = rollfor.load_character(sheet, rules)

    def source(sides: int) -> int:
        return generator.randint(1, sides)

    for what in ("stealth", "dexterity save", "passive stealth", "x"):
        with contextlib.suppress(rollfor.RollforError):
            rollfor.rules.subject.require_subject(what, rules)
            result = rollfor.check(character, what, source=source, use=generator.choice([(), "x", "y"]))
            assert result.to_json()["text"]
            assert sum(result.kept) + sum(it.value for it in result.modifiers) == result.total
            assert result.chance > 0 if result.success else result.chance < 1
            for spend in spends_for(character, result.plan.subject, result.plan.trained):
                passed = amend(result.plan, result.outcome, spend, source).band.success
                assert spend_chance(result.plan, result.outcome, spend) != (not passed)


def try_bytes(data: bytes) -> None:
    if data and data[0] % 8:
        chosen = {
            KEYS[(high * 256 + low) % len(KEYS)]: VALUES[value % len(VALUES)]
            for high, low, value in zip(data[1::3], data[2::3], data[3::3], strict=False)
        }
        base = "5e" if data[0] == 255 else "base.toml"
        text = "".join(f"{key} = {value}\n" for key, value in {"extends": f'"{base}"', **chosen}.items())
        FILE.write_text(text, encoding="utf-8")
    else:
        FILE.write_bytes(b'extends = "base.toml"\n' + data[1:])
    with contextlib.suppress(rollfor.RollforError):
        play(rollfor.load_ruleset(FILE, FILE.parent), random.Random(data))


if __name__ == "__main__":
    FILE.with_name("base.toml").write_text(SMALL_GAME, encoding="utf-8")
    atheris.Setup(sys.argv, try_bytes)
    atheris.Fuzz()
