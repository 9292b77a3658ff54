"""Each built-in effect changes the rolls that it should, and no others."""

import subprocess
import sys
from pathlib import Path

import pytest
from rules_party import SCORES, hero, sailor

import rollfor
from rollfor.rules.applying import spends_for

ROOT = Path(__file__).parents[2]
EDITIONS = {"2014": ["5e"], "2024": ["5e-2024"], "both": ["5e", "5e-2024"]}
LINES = (Path(__file__).parent / "effect_examples.txt").read_text("utf-8").splitlines()
ROWS = [[cell.strip() for cell in line.split("|")] for line in LINES if line and line[0] != "#"]
EXAMPLES = [(rules, *cells[:5], cells[5:]) for editions, *cells in ROWS for rules in EDITIONS[editions]]
VETERAN = {
    "level": 13,
    "attributes": SCORES,
    "skills": ["Stealth", "Arcana", "Persuasion"],
    "tools": ["Thieves' Tools"],
}


def written(place, entry):
    return {place: entry if place in ("race", "armor") else [entry]}


def fields_for(place, entry):
    if place == "gm":
        return {}
    return written(place, {"name": entry, "equipped": True} if place == "inventory" else entry)


def traits(rules, fields, what, use=()):
    """The flat total of a roll, and all else that effects can do to it."""
    character = hero(rules, **VETERAN | fields)
    try:
        plan = rollfor.check(character, what, use=use).plan
    except rollfor.RollforError as error:
        assert "can make no check" in str(error)
        return None, {"refused": "refused"}
    found = {
        "mode": plan.mode,
        "dice": " ".join(f"+{it.dice}".replace("+-", "-") for it in plan.bonus_dice),
        "fails": plan.fails and "fails",
        "reroll": plan.reroll and f"reroll {plan.reroll.value}",
        "die": plan.die_floor and f"die {plan.die_floor.value}",
        "total": plan.total_floor and f"total {plan.total_floor.value}",
    }
    for spend in spends_for(character, plan.subject, plan.trained):
        parts = [
            "reroll" if spend.reroll == "any" else spend.reroll,
            spend.die_floor and f"die {spend.die_floor}",
            spend.bonus and f"{spend.bonus:+}",
            spend.bonus_dice and f"+{spend.bonus_dice}",
        ]
        found["spend"] = " ".join(["spend", *filter(None, parts)])
    return plan.flat, found


def change(rules, base, fields, what, use=()):
    flat_before, before = traits(rules, base, what)
    flat, after = traits(rules, base | fields, what, use)
    parts = [value for key, value in after.items() if value and value != before.get(key)]
    if flat is not None and flat != flat_before:
        parts.insert(int(after["mode"] != before["mode"]), f"{flat - flat_before:+}")
    return " ".join(parts)


def effect_in(rules, place, entry):
    """The effect that an example is of: the one named, or else the first that the entry brings."""
    named = rollfor.load_ruleset(rules).effect_named(entry)
    return named or hero(rules, **fields_for(place, entry)).held[0].name


@pytest.mark.parametrize(
    ("rules", "place", "entry", "rolls", "expected", "spared", "more"),
    EXAMPLES,
    ids=[f"{rules} {entry} {rolls}" for rules, _, entry, rolls, *_ in EXAMPLES],
)
def test_an_effect_changes_one_roll_and_not_another(rules, place, entry, rolls, expected, spared, more):
    base, fields = written(*more[0].split("=")) if more else {}, fields_for(place, entry)
    rolls = [] if rolls == "-" else rolls.split("; ")
    use = ()
    if expected.startswith("use "):
        use, expected = effect_in(rules, place, entry), expected.removeprefix("use ")
    for what in rolls:
        assert change(rules, base, fields, what, use) == expected
        if use:
            assert change(rules, base, fields, what) == ""
        if use and place != "gm":
            reminders = rollfor.check(hero(rules, **VETERAN | base | fields), what).reminders
            assert any("--use" in reminder for reminder in reminders)
    if "=" in spared:
        other = written(*spared.split("="))
        moved = other if entry in spared or place in other else fields | other
        assert change(rules, base if place in other else base | other, moved, rolls[0], use) == ""
    else:
        for what in spared.split("; "):
            assert change(rules, base, fields, what, use) == ""


@pytest.mark.parametrize("rules", ["5e", "5e-2024"])
def test_every_effect_has_an_example(rules):
    shown = {effect_in(rules, place, entry) for edition, place, entry, *_ in EXAMPLES if edition == rules}
    assert set(rollfor.load_ruleset(rules).effects) - shown == set()


@pytest.mark.parametrize("name", sorted(set(rollfor.load_ruleset("whirlwind").effects) - {"adventure point"}))
def test_each_whirlwind_condition_stops_checks_while_it_is_on_the_sheet(name):
    with pytest.raises(rollfor.RollforError, match=name):
        rollfor.check(rollfor.load_character(sailor(conditions=[name]), "whirlwind"), "fitness")
    past = sailor(conditions=[{"name": name, "active": False}])
    assert rollfor.check(rollfor.load_character(past, "whirlwind"), "fitness", dice="2,3").total == 4


@pytest.mark.parametrize(
    ("rules", "entry", "what"),
    [
        ("5e", "Hex (Wisdom)", "insight"),
        ("5e", "Gloves of Thievery", "sleight of hand"),
        ("5e", "Ray of Enfeeblement", "athletics"),
        ("5e-2024", "Heavily encumbered", "athletics"),
        ("5e-2024", "Hide in Plain Sight", "stealth"),
    ],
)
def test_the_other_editions_effect_is_reported_and_changes_nothing(rules, entry, what):
    result = rollfor.check(hero(rules, effects=[entry]), what, dice="9")
    assert result.total == 9
    assert entry in result.warnings[0]


def test_the_page_of_effects_is_current():
    script = [sys.executable, ROOT / "scripts/write_effects_page.py", "--check"]
    assert subprocess.run(script, capture_output=True).returncode == 0, "Run scripts/write_effects_page.py."
