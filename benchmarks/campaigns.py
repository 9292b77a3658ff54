"""Campaign folders of a given size, for the benchmarks to work on."""

import json
import random
from itertools import product
from pathlib import Path

from rollfor import Table, load_ruleset
from rollfor.campaign.store import Store
from rollfor.dice import secure_face
from rollfor.table.rolling import Cup, roll_call

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
SKILLS = list(load_ruleset("5e").skills)
_BATCH = 1000


def sized(root: Path, scale: int) -> Path:
    """At scale 1: a party of 6, a 0.5 MB campaign file and 50 house-rule effects."""
    chance = random.Random(scale)
    for directory in ("characters", "campaigns"):
        (root / directory).mkdir(parents=True)
    effects = [f"Charm of {''.join(it)}" for it in product("bdgkmnprst", "aeiou", "bdgkmnprst")][: 50 * scale]
    rules = "".join(f'"{name}" = {{ skills = ["{chance.choice(SKILLS)}"], bonus = 1 }}\n' for name in effects)
    (root / "house.toml").write_text(f'extends = "5e"\n[effects]\n{rules}', encoding="utf-8")
    for number in range(6 * scale):
        sheet = {
            "name": f"Hero {number}" if number else "Kael",
            "level": chance.randint(1, 12),
            "xp": 0,
            "hp": {"current": 900, "max": 900},
            "attributes": {ability: chance.randint(8, 18) for ability in ABILITIES},
            "skills": dict.fromkeys(chance.sample(SKILLS, 5), "proficient"),
            "features": chance.sample(effects, 5),
            "inventory": ["Rope", "Lantern", "Leather Armor", *(f"Trinket {it}" for it in range(20))],
        }
        _write(root / f"characters/hero-{number}.json", sheet)
    log = [
        f"Session {it}: " + "the party argued about the door, and then went round. " * 2
        for it in range(4000 * scale)
    ]
    _write(
        root / "campaigns/long.json", {"name": "Long", "rules": "house.toml", "session_log": log, "time": {}}
    )
    return root


def with_ledger(root: Path, entries: int) -> Path:
    """The d20 sample after this many real checks, stored many to a transaction to save time."""
    with Table.init(root, sample=True) as table:
        names = [sheet.name for sheet in table.party().characters]
        calls = [table.call(name, skill, dc=12) for name in names for skill in SKILLS]
    store = Store(root, None, load_ruleset)
    for start in range(0, entries, _BATCH):
        with store.writing() as session:
            for number in range(start, min(entries, start + _BATCH)):
                roll_call(session, calls[number % len(calls)], Cup(secure_face, None))
                session.folder.changes.clear()
    store.close()
    return root


def _write(path: Path, data: dict) -> None:
    path.write_text(json.dumps(data, indent=2), encoding="utf-8")
