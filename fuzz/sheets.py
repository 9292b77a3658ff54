"""Damage character sheets at random: each must import as a valid native sheet or be refused, and quickly.

Usage: python fuzz/sheets.py [--seconds 60] [--seed 0] [FILE...]

With no files, a few small built-in sheets are damaged.
"""

import argparse
import json
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

from rollfor.errors import RollforError
from rollfor.rules import load_ruleset, read_character, standing_total
from rollfor.sheets import read_sheets

SLOWEST_SECONDS = 3
SCORES = {"str": 8, "dex": 16, "con": 14, "int": 12, "wis": 13, "cha": 10}
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    2,
    0.5,
    10**30,
    1e400,
    "",
    "+2",
    "1d4",
    "x" * 5000,
    "\ud800",
    "Stealth",
    [],
    [[]],
    {},
]
ODD_TEXT = [
    *"|*:(\n#-+[`>\t",
    "---\n",
    "```",
    "Skills",
    "STR 9",
    "Stealth",
    "+5",
    "&a ",
    "*a",
    "(" * 3000,
    "1 " * 3000,
]
PLAIN = {
    "name": "Ilse",
    "classes": {"rogue": 5},
    "stats": SCORES,
    "hp": {"current": 3, "max": 9},
    "skills": {"stealth": 9, "arcana": {"proficient": True, "additional_bonuses": [{"value": 1}]}},
    "saves": ["dex"],
    "conditions": ["Poisoned"],
    "features": [{"name": "Jack of All Trades"}],
    "equipment": [{"name": "Stone of Good Luck", "equipped": True}, "Plate armor"],
}
BEYOND = {
    "name": "Ilse",
    "stats": [{"id": number, "value": score} for number, score in enumerate(SCORES.values(), 1)],
    "classes": [{"level": 5, "definition": {"name": "Rogue"}, "classFeatures": [{"definition": {"id": 1}}]}],
    "inventory": [{"equipped": True, "definition": {"id": 7, "name": "Charm"}}],
    "characterValues": [{"typeId": 26, "valueId": "5", "value": 3}],
    "customProficiencies": [{"type": 2, "name": "Lute", "proficiencyLevel": 3}],
    "modifiers": {
        "class": [{"type": "expertise", "subType": "stealth", "componentId": 1}],
        "item": [{"type": "bonus", "subType": "ability-checks", "value": 1, "componentId": 7}],
    },
}
EFFECT = {"transfer": True, "changes": [{"key": "system.abilities.dex.value", "mode": 2, "value": "@prof"}]}
FOUNDRY = {
    "name": "Ilse",
    "system": {
        "abilities": {key: {"value": score} for key, score in SCORES.items()},
        "skills": {key: {"value": 1, "bonuses": {"check": "1"}} for key in ("prc", "itm", "slt")},
    },
    "items": [
        {"type": "class", "name": "Rogue", "system": {"levels": 5}},
        {"type": "tool", "name": "Lute", "system": {"equipped": True, "proficient": 1}, "effects": [EFFECT]},
    ],
}
MARKDOWN = """---
level: 5
---
# Ilse
**Class:** Rogue | **HP:** 3/9

| STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|
| 8 (-1) | 16 (+3) | 14 | 12 | 13 | 10 |

## Skills
- Stealth (Dex): +9, Arcana +4

| Skill | Prof | Total |
|---|---|---|
| Insight | Y | +4 |

## Equipment
- Scale mail (worn)
"""
BUILT_IN = [(".json", json.dumps(data).encode()) for data in (PLAIN, BEYOND, FOUNDRY)]
BUILT_IN += [(".yml", json.dumps(PLAIN).encode()), (".md", MARKDOWN.encode())]


def containers(data):
    if isinstance(data, dict | list) and data:
        yield data
        for member in data.values() if isinstance(data, dict) else data:
            yield from containers(member)


def damage_data(content, chance):
    data = json.loads(content)
    for holder in chance.choices(list(containers(data)), k=chance.randint(1, 3)):
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice([*ODD_VALUES, [holder[key]], {"value": holder[key]}])
    return json.dumps(data).encode()


def damage_bytes(content, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        content = (
            content[:start] + chance.choice(["", *ODD_TEXT]).encode() + content[start + chance.randrange(9) :]
        )
    return content


def check(path, rules):
    """Whether the file imported. Only reading may refuse it: what it gives must be usable."""
    try:
        found = read_sheets(path, rules)
    except RollforError:
        return False
    for imported in found:
        saved = json.dumps(imported.sheet, ensure_ascii=False, allow_nan=False).encode()
        character = read_character(json.loads(saved), rules)
        for ability in rules.abilities:
            standing_total(character, ability)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    sheets = [(path.suffix, path.read_bytes()) for path in args.files] or BUILT_IN
    chance, folder = random.Random(args.seed), Path(tempfile.mkdtemp())
    tried = imported = 0
    end = time.monotonic() + args.seconds
    while (started := time.monotonic()) < end:
        suffix, content = chance.choice(sheets)
        damage = damage_data if suffix == ".json" and chance.random() < 0.9 else damage_bytes
        path = folder / f"sheet{suffix}"
        path.write_bytes(damage(content, chance))
        try:
            imported += check(path, load_ruleset(chance.choice(["5e", "5e", "5e-2024", "whirlwind"])))
        except Exception:
            traceback.print_exc()
            return f"{path} caused this."
        if time.monotonic() - started > SLOWEST_SECONDS:
            return f"{path} took more than {SLOWEST_SECONDS} seconds."
        tried += 1
    print(f"{tried} damaged sheets: {imported} imported, {tried - imported} refused, no crash.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
