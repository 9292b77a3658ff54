"""Fuzz the sheet readers: python fuzz/sheets.py -max_total_time=300 -len_control=0 -timeout=20

Needs the `fuzz` extra. Each input damages one small sheet, which must then import as a usable native
sheet or be refused with a RollforError.
"""

import copy
import io
import json
import sys
import tempfile
from pathlib import Path

import atheris
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

with atheris.instrument_imports(include=["rollfor.sheets"]):
    import rollfor.sheets.markdown
    import rollfor.sheets.pdf  # noqa: F401 (loaded on demand, too late to be instrumented)
    from rollfor.errors import RollforError
    from rollfor.rules import load_ruleset, read_character, standing_total
    from rollfor.sheets import read_sheets

RULESETS = [load_ruleset(name) for name in ("5e", "5e", "5e-2024", "whirlwind")]
SCORES = {"str": 8, "dex": 16, "con": 14, "int": 12, "wis": 13, "cha": 10}
ODD_VALUES = [None, True, 0, -1, 2, 0.5, 10**30, 1e400, "", "+2", "1d4", "x" * 5000, "\ud800", [], [[]], {}]
ODD_TEXT = [*"|*:(\n#-+[`>\t", "---\n", "```", "Skills", "STR 9", "Stealth", "+5", "&a ", "*a", "(" * 3000]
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
OBSIDIAN = f"""```ability
abilities: {SCORES}
bonuses: [{{target: dex, value: 2, modifies: score}}]
```
```skills
proficiencies: [stealth]
```
"""
FORM = SCORES | {"CharacterName": "Ilse", "ClassLevel": "Rogue 5", "Stealth ": "+9", "ArcanaProf": "P"}
SHEETS = [
    *((".json", data) for data in (PLAIN, BEYOND, FOUNDRY)),
    (".yml", PLAIN),
    (".pdf", FORM),
    (".md", MARKDOWN),
    (".md", OBSIDIAN),
]


def containers(data):
    if isinstance(data, dict | list) and data:
        yield data
        for member in data.values() if isinstance(data, dict) else data:
            yield from containers(member)


def damage_data(sheet, choose):
    data = copy.deepcopy(sheet)
    for _ in range(choose.ConsumeIntInRange(0, 4)):
        holder = choose.PickValueInList(list(containers(data)))
        key = choose.PickValueInList(list(holder if isinstance(holder, dict) else range(len(holder))))
        old = holder[key]
        odd = [*ODD_VALUES, choose.ConsumeUnicode(choose.ConsumeIntInRange(0, 12)), [old], {"value": old}]
        holder[key] = copy.deepcopy(choose.PickValueInList(odd))
    return data


def damage_bytes(content, choose):
    for _ in range(choose.ConsumeIntInRange(0, 6)):
        start = choose.ConsumeIntInRange(0, len(content))
        odd = [choose.ConsumeBytes(choose.ConsumeIntInRange(0, 12)), *map(str.encode, ODD_TEXT)]
        end = start + choose.ConsumeIntInRange(0, 9)
        content = content[:start] + choose.PickValueInList(odd) + content[end:]
    return content


def form(fields):
    writer, file = PdfWriter(), io.BytesIO()
    widgets = [{"/T": name, "/V": ascii(value).strip("'")} for name, value in fields.items()]
    writer.add_blank_page(100, 100)[NameObject("/Annots")] = ArrayObject(
        DictionaryObject({NameObject(key): TextStringObject(text) for key, text in widget.items()})
        for widget in widgets
    )
    writer.write(file)
    return file.getvalue()


def damaged(suffix, sheet, choose):
    if isinstance(sheet, str):
        return damage_bytes(sheet.encode(), choose)
    data = damage_data(sheet, choose)
    content = form(data) if suffix == ".pdf" else json.dumps(data).encode()
    return damage_bytes(content, choose) if choose.ConsumeBool() else content


def check(raw):
    choose = atheris.FuzzedDataProvider(raw)
    rules, (suffix, sheet) = choose.PickValueInList(RULESETS), choose.PickValueInList(SHEETS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"sheet{suffix}")
        path.write_bytes(damaged(suffix, sheet, choose))
        try:
            found = read_sheets(path, rules)
        except RollforError:
            return
    # Only reading may refuse a file: what it gives must be usable.
    for imported in found:
        saved = json.dumps(imported.sheet, ensure_ascii=False, allow_nan=False).encode()
        character = read_character(json.loads(saved), rules)
        for ability in rules.abilities:
            standing_total(character, ability)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
