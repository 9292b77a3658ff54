"""One character, Ilse, whom the tests write down in every way, and how to import her."""

import json

from rollfor.rules import load_ruleset, read_character, standing_total
from rollfor.sheets import read_sheets

SCORES = {
    "strength": 8,
    "dexterity": 16,
    "constitution": 14,
    "intelligence": 12,
    "wisdom": 13,
    "charisma": 10,
}
SHORT = {name[:3].upper(): score for name, score in SCORES.items()}
SKILL_ABILITIES = {name: skill.ability for name, skill in load_ruleset("5e").skills.items()}
BARE = {skill: (SCORES[ability] - 10) // 2 for skill, ability in SKILL_ABILITIES.items()}
# At level 5: expertise in Stealth, proficiency in Perception and Sleight of Hand.
RANKS = {"Perception": "proficient", "Sleight of Hand": "proficient", "Stealth": "expertise"}
TOTALS = BARE | {"perception": 4, "sleight of hand": 6, "stealth": 9}

ILSE = {"name": "Ilse", "level": 5, "attributes": SHORT}
LIST = ["Stealth", "Perception", "Sleight of Hand"]
PRINTED = {"stealth": 9, "perception": 4, "sleight_of_hand": 6}
MODIFIERS = {key: (score - 10) // 2 for key, score in SHORT.items()}


def import_all(folder, content, name="sheet.json", rules="5e"):
    path = folder / name
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sheets(path, load_ruleset(rules))


def import_one(folder, content, name="sheet.json", rules="5e"):
    (imported,) = import_all(folder, content, name, rules)
    return imported


def total(imported, what, rules="5e"):
    return standing_total(read_character(imported.sheet, load_ruleset(rules)), what)


def totals(imported, rules="5e"):
    return {skill: total(imported, skill, rules) for skill in BARE}


def warned(imported, *phrases):
    return any(all(phrase in warning for phrase in phrases) for warning in imported.warnings)
