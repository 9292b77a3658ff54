"""Reading a native sheet into a `Character`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import fold, nearest, squash, unknown
from rollfor.rules.character import Bonus, Character
from rollfor.rules.holdings import Item, read_holdings, title, zero_hp_effects
from rollfor.rules.ruleset import Ruleset, at_step
from rollfor.rules.values import Fields, as_list, misread, whole_number
from rollfor.rules.wording import pieces, tool_key

RANKS = {"none": 0.0, "half": 0.5, "proficient": 1.0, "expertise": 2.0}
LONGEST_NAME = 200
_RANK_WORDS = RANKS | {
    **dict.fromkeys(("", "false", "no", "untrained", "notproficient"), 0.0),
    **dict.fromkeys(("true", "yes", "proficiency", "trained"), 1.0),
    "halfproficient": 0.5,
    "expert": 2.0,
}
_IMPORT = "Bring it in with `rollfor import FILE`, which writes a native sheet."
_FOREIGN_KEYS = ("skill_proficiencies", "expertise", "skill_expertise", "proficient_skills")
_DECIDING_KEYS = (
    *("skills", "conditions", "features", "effects", "inventory", "saving_throws", "bonuses", "tools"),
    *("proficiency_bonus", "adventure_points", "backgrounds", "level"),
)


def read_character(sheet: Mapping[str, Any], rules: Ruleset) -> Character:
    if not isinstance(sheet, Mapping):
        raise RollforError(f"It is not a character sheet, which is one JSON object. {_IMPORT}")
    fields = Fields(sheet, "sheet")
    _refuse_foreign(fields, rules)
    name = fields.text("name")
    if not name or len(name) > LONGEST_NAME:
        raise RollforError(f'It needs a "name" of 1 to {LONGEST_NAME} characters.')
    warnings: list[str] = []
    classes = _classes(fields)
    level = fields.number("level", 0, 100)
    level = sum(classes.values()) or None if level is None else level
    ranks = dict(_ranks(fields, "skills", rules, warnings)) | dict(_ranks(fields, "tools", rules, warnings))
    ranks |= dict.fromkeys(_expertise(fields, rules), RANKS["expertise"])
    tools = tuple(name for name in ranks if name not in rules.skills)
    held, suits = read_holdings(fields, rules, warnings)
    hp, hp_max = _hit_points(fields)
    spent = Fields(fields.get("uses_spent"), "uses_spent")
    return Character(
        name=name,
        rules=rules,
        scores=_scores(fields, rules),
        level=level,
        classes=classes or _only_class(fields, level),
        proficiency_bonus=_proficiency_bonus(fields, level, rules, warnings),
        ranks=ranks,
        tools=tools,
        skill_abilities=_skill_abilities(fields, rules),
        saving_throws=tuple(_saving_throws(fields, rules)),
        bonuses=tuple(_bonuses(fields, rules, tools, warnings)),
        backgrounds=tuple(Item(entry, "backgrounds").text for entry in fields.items("backgrounds") if entry),
        held=held + (zero_hp_effects(rules) if hp is not None and hp <= 0 else ()),
        suits=suits,
        uses_spent={pool.lower(): spent.number(pool, 0) or 0 for pool in spent.raw},
        hp=hp,
        hp_max=hp_max,
        xp=fields.number("xp") or 0,
        xp_next=fields.number("xp_next"),
        warnings=tuple(warnings),
    )


def _refuse_foreign(fields: Fields, rules: Ruleset) -> None:
    if "attributes" not in fields or "name" not in fields:
        raise RollforError(f'It is not a native sheet, which has "name" and "attributes". {_IMPORT}')
    foreign = [key for key in _FOREIGN_KEYS if fields.get(key)]
    if "skills" not in fields and any(
        f" {s} " in f" {fold(str(fields.get('proficiencies')))} " for s in rules.skills
    ):
        foreign.append("proficiencies")
    if foreign:
        raise RollforError(f'It keeps skills under "{foreign[0]}", so it is not a native sheet. {_IMPORT}')
    missing = [
        key for key in _DECIDING_KEYS if key not in fields and (key != "backgrounds" or rules.backgrounds)
    ]
    for key, value in fields.raw.items():
        alike = [own for own in missing if own[:2] == key[:2].lower() and abs(len(own) - len(key)) < 3]
        if alike and value and (meant := nearest(key, alike, 0.86)):
            raise RollforError(f'It has "{key}", which rollfor doesn\'t read. Did you mean "{meant}"?')


def _scores(fields: Fields, rules: Ruleset) -> dict[str, int]:
    scores: dict[str, int] = {}
    attributes = Fields(fields.get("attributes"), "attributes").raw
    for key, value in attributes.items():
        if ability := rules.ability_keys.get(squash(key)):
            if isinstance(value, dict):
                raise RollforError(f'"{key}" is not a plain score, so it is not a native sheet. {_IMPORT}')
            score = whole_number(value, key, 0 if rules.modifier == "halved" else -100, 100)
            if scores.setdefault(ability, score) != score:
                raise RollforError(f'"attributes" gives two scores for {ability}. Keep one of them.')
    if missing := [title(ability) for ability in rules.abilities if ability not in scores]:
        raise RollforError(
            f'"attributes" lacks {", ".join(missing)}, which the {rules.name} rules need. Add them or, '
            'if the sheet is for another game, set "rules" in the campaign file.'
        )
    if rules.modifier == "halved" and max(scores.values()) <= 5:
        raise RollforError('"attributes" look like modifiers. Write the scores, such as 14 for +2.')
    return {ability: scores[ability] for ability in rules.abilities}


def _classes(fields: Fields) -> dict[str, int]:
    classes = fields.get("classes")
    if isinstance(classes, dict):
        return {fold(name): whole_number(level, f"classes.{name}", 0, 100) for name, level in classes.items()}
    if isinstance(classes, list) and all(isinstance(entry, dict) for entry in classes):
        items = [Item(entry, "classes") for entry in classes]
        return {fold(it.text): level for it in items if (level := it.fields.number("level", 0, 100))}
    written = str(classes or fields.get("class"))[:200].lower()
    if not any(map(str.isdigit, written)):
        return {}
    written = fold(re.sub(r"\([^()]*\)|\blevel\b", "", written))
    return {name: int(level) for name, level in re.findall(r"([a-z]+) (\d\d?)\b", written)}


def _only_class(fields: Fields, level: int | None) -> dict[str, int]:
    """A "Lore Bard" or a "Bard (Lore)" has every level in that class."""
    written = fields.get("class")
    if not level or not isinstance(written, str) or {*written} & {*"/,&+"}:
        return {}
    return dict.fromkeys(fold(written[:200].partition("(")[0]).split()[-1:], level)


def _expertise(fields: Fields, rules: Ruleset) -> Iterator[str]:
    """What a feature such as "Expertise (Stealth, Thieves' Tools)" lists. A description lists nothing."""
    for entry in fields.items("features"):
        text = Item(entry, "features").text[:200].lower()
        if text.startswith("expertise"):
            parts = filter(squash, re.split(r"[,;/&]|^expertise(?: in\b)?|\band\b", text))
            names = [rules.skill_keys.get(squash(it)) or rules.tool_keys.get(tool_key(it)) for it in parts]
            yield from filter(None, names if all(names) else ())


def _tool_within(written: str, rules: Ruleset) -> str | None:
    """ "Musical instrument (lute)" is the lute, and "Playing cards" the playing card set."""
    for part in pieces(written):
        if name := rules.tool_keys.get(tool_key(part)) or rules.tool_keys.get(tool_key(f"{part} kit")):
            return name
    return None


def _proficiency_bonus(fields: Fields, level: int | None, rules: Ruleset, warnings: list[str]) -> int | None:
    written = fields.number("proficiency_bonus", 0, 100)
    by_level: int | None = at_step(rules.proficiency_by_level, level or 1)
    if written is None:
        if level is None and by_level is not None and fields.get("skills"):
            warnings.append(
                f"The sheet has no level, so the proficiency bonus is that of level 1, +{by_level}."
            )
        return by_level
    if level and by_level is not None and by_level != written:
        warnings.append(
            f"The sheet's proficiency bonus, +{written}, is used; level {level} gives +{by_level}."
        )
    return written


def _ranks(fields: Fields, key: str, rules: Ruleset, warnings: list[str]) -> Iterator[tuple[str, float]]:
    value = fields.get(key)
    if not isinstance(value, dict):
        value = dict(_rank_in_brackets(entry, key) for entry in as_list(value, key))
    seen: dict[str, float] = {}
    for written, word in value.items():
        rank = _RANK_WORDS.get(squash(str(word))) if isinstance(word, str | bool | None) else None
        if rank is None or (isinstance(word, str) and any(map(str.isdigit, word))):
            raise RollforError(f"{misread(f'{key}.{written}', word, ' or '.join(RANKS))} {_IMPORT}")
        name = rules.skill_keys.get(squash(written)) or rules.tool_keys.get(tool_key(written))
        if name is None and key == "skills":
            if rank and nearest(written, rules.skills, 0.8):
                raise unknown("skill", written, rules.skills)
            if rank:
                warnings.append(f'The skill "{written[:80]}" is not in the rules, so it changes nothing.')
            continue
        name = name or _tool_within(written, rules) or written.lower().strip()
        if seen.setdefault(name, rank) != rank:
            raise RollforError(f'"{key}" gives two ranks for {name}. Keep one of them.')
        yield name, rank


def _rank_in_brackets(entry: Any, key: str) -> tuple[str, str]:
    if not isinstance(entry, str) or re.search(r"[+-]\s*\d", entry):
        raise RollforError(f"{misread(key, entry, 'names with ranks')} {_IMPORT}")
    name, _, rank = entry.partition("(")
    is_rank = key == "skills" or squash(rank) in _RANK_WORDS
    return (name, rank.rstrip(") ")) if rank and is_rank else (entry, "proficient")


def _skill_abilities(fields: Fields, rules: Ruleset) -> dict[str, str]:
    chosen = {}
    for skill, ability in Fields(fields.get("skill_abilities"), "skill_abilities").raw.items():
        if squash(skill) not in rules.skill_keys:
            raise unknown("skill in skill_abilities", skill, rules.skills)
        chosen[rules.skill_keys[squash(skill)]] = rules.ability_named(str(ability))
    return chosen


def _saving_throws(fields: Fields, rules: Ruleset) -> Iterator[str]:
    value = fields.get("saving_throws")
    if not isinstance(value, dict):
        value = dict.fromkeys(map(str, as_list(value, "saving_throws")), True)
    for ability, word in value.items():
        rank = _RANK_WORDS.get(squash(str(word))) if isinstance(word, str | bool | None) else None
        if rank is None:
            raise RollforError(f"{misread('saving_throws', value, 'a list of abilities')} {_IMPORT}")
        if rank:
            yield rules.ability_named(ability)


def _bonuses(fields: Fields, rules: Ruleset, tools: tuple[str, ...], warnings: list[str]) -> Iterator[Bonus]:
    written = Fields(fields.get("bonuses"), "bonuses").raw
    if not written:
        return
    targets = {squash(name): name for name in (*rules.skills, *rules.tools, *rules.rolls, *tools)}
    targets |= {"checks": "check", "abilitychecks": "check", "saves": "save", "savingthrows": "save"}
    for key, ability in rules.ability_keys.items():
        targets |= {key: ability, f"{key}check": ability, f"{key}checks": ability}
        targets |= {key + word: f"{ability} save" for word in ("save", "saves", "savingthrow")}
    for key, parts in written.items():
        if squash(key) not in targets:
            if nearest(key, rules.skills, 0.8):
                raise unknown("skill in bonuses", key, rules.skills)
            warnings.append(f'The bonus to "{key[:80]}" fits nothing in the rules, so it changes nothing.')
            continue
        for source, value in (parts if isinstance(parts, dict) else {"Sheet bonus": parts}).items():
            yield Bonus(targets[squash(key)], source, whole_number(value, f"bonuses.{key}", -1000, 1000))


def _hit_points(fields: Fields) -> tuple[int | None, int | None]:
    if not isinstance(fields.get("hp"), dict):
        return fields.number("hp"), None
    hp = Fields(fields.get("hp"), "hp")
    return hp.number("current") if "current" in hp else hp.number("max"), hp.number("max", 0)
