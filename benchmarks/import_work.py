"""Generated exports of a given size, for timing `rollfor import` as a whole process.

python benchmarks/import_work.py prints the best of five runs for each format at 1 and 10 MB.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

SCORES = {"str": 8, "dex": 16, "con": 14, "int": 12, "wis": 13, "cha": 10}
SKILLS = "acr ani arc ath dec his ins itm inv med nat prc prf per rel slt ste sur"


def _details(number: int) -> dict[str, Any]:
    """Some 2 kB, half prose and half small fields, as in real exports."""
    fields = {f"field{n}": [None, n, False, "text", {"value": n}][n % 5] for n in range(40)}
    return {"description": f"<p>Entry {number}. " + "It does what its maker meant it to do. " * 25} | fields


def _beyond(count: int) -> dict[str, Any]:
    things = [{"definition": {"id": n, "name": f"Thing {n}"} | _details(n)} for n in range(count)]
    return {
        "name": "Ilse",
        "stats": [{"id": n, "value": score} for n, score in enumerate(SCORES.values(), 1)],
        "classes": [{"level": 5, "definition": {"name": "Rogue"}}],
        "modifiers": {"class": [{"type": "expertise", "subType": "stealth"}]},
        "inventory": things[::4],
        "classSpells": [thing for n, thing in enumerate(things) if n % 4],
    }


def _foundry(count: int) -> dict[str, Any]:
    things = [
        {"name": f"Thing {n}", "type": "spell" if n % 4 else "loot", "system": _details(n)}
        for n in range(count)
    ]
    system = {
        "abilities": {key: {"value": score} for key, score in SCORES.items()},
        "skills": {key: {"value": 2 * (key == "ste")} for key in SKILLS.split()},
    }
    rogue = {"name": "Rogue", "type": "class", "system": {"levels": 5}}
    return {"name": "Ilse", "type": "character", "system": system, "items": [rogue, *things]}


FORMATS: dict[str, Callable[[int], str]] = {
    "dndbeyond.json": lambda count: json.dumps({"data": _beyond(count)}),
    "foundry.json": lambda count: json.dumps(_foundry(count)),
    "foundry.yml": lambda count: yaml.dump(_foundry(count), Dumper=yaml.CSafeDumper),
}


def write_export(folder: Path, size: int, kind: str = "dndbeyond.json") -> Path:
    """Write an export of about `size` bytes. `kind` is a key of FORMATS. Its character has Stealth +9."""
    text = FORMATS[kind]
    each = (len(text(200)) - len(text(100))) / 100
    path = folder / f"{size}-{kind}"
    path.write_text(text(round(size / each)), encoding="utf-8")
    return path


def import_seconds(export: Path) -> float:
    """One import into a new campaign."""
    rollfor = [sys.executable, "-m", "rollfor"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*rollfor, "init", folder], check=True, capture_output=True)
        start = time.perf_counter()
        done = subprocess.run(
            [*rollfor, "-C", folder, "import", export, "--json"], check=True, capture_output=True
        )
        seconds = time.perf_counter() - start
    if json.loads(done.stdout)["skills"]["stealth"] != 9:
        raise RuntimeError(f"{export} was misread.")
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in FORMATS:
            for megabytes in (1, 10):
                file = write_export(Path(scratch), megabytes * 10**6, name)
                print(f"{name:16}{megabytes:3} MB {min(import_seconds(file) for _ in range(5)):6.2f} s")
