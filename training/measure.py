"""Measure the shipped model on sets that it was never trained on: `python training/measure.py`."""

import argparse
import json
from functools import cache
from pathlib import Path

import data

from rollfor.names import fold
from rollfor.referee.offline import make_ruling
from rollfor.rules import Ruleset, load_ruleset, read_character

SETS = Path(__file__).with_name("measure")

Marks = dict[str, list[bool]]
"""For each figure, whether each row that counts toward it was met."""


@cache
def trained_on() -> set[str]:
    return {fold(example.text) for example in data.examples()}


def rows_of(path: Path) -> list[dict]:
    """The rows, less any action that happens to be a training example too."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [row for row in rows if "skill" not in row or fold(row["action"]) not in trained_on()]


def share(results: list[bool]) -> str:
    return f"{sum(results) / max(len(results), 1):.1%} of {len(results)}"


def skills(path: Path, rules: Ruleset) -> Marks:
    ruled = [(make_ruling(row["action"], rules), row["skill"].lower()) for row in rows_of(path)]
    return {
        "top-1": [ruling.candidates[0] == want for ruling, want in ruled],
        "top-3": [want in ruling.candidates for ruling, want in ruled],
        "rolls": [ruling.kind == "ruling" for ruling, _ in ruled],
        "right": [ruling.candidates[0] == want for ruling, want in ruled if ruling.kind == "ruling"],
    }


def kinds(path: Path, rules: Ruleset, kind: str) -> Marks:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("//")]
    unseen = [line for line in lines if line.strip() and fold(line) not in trained_on()]
    return {kind: [make_ruling(action, rules).kind == kind for action in unseen]}


def difficulty(path: Path, rules: Ruleset) -> Marks:
    gaps = [
        make_ruling(row["harder"], rules).dc - make_ruling(row["easier"], rules).dc for row in rows_of(path)
    ]
    return {"higher": [gap > 0 for gap in gaps], "reversed": [gap < 0 for gap in gaps]}


def backgrounds(path: Path, rules: Ruleset) -> Marks:
    def is_right(row: dict) -> bool:
        sheet = {"name": "Wren", "attributes": dict.fromkeys(rules.abilities, 0), "proficiency_bonus": 2}
        character = read_character(sheet | {"backgrounds": [row["background"]]}, rules)
        return bool(make_ruling(row["action"], rules, character).background) == row["relevant"]

    judged = [(row["relevant"], is_right(row)) for row in rows_of(path)]
    return {
        "right": [right for _, right in judged],
        "when relevant": [right for fits, right in judged if fits],
        "when not": [right for fits, right in judged if not fits],
    }


def measure(name: str) -> Marks:
    """The figures of one file in training/measure/."""
    path, d20, whirlwind = SETS / name, load_ruleset("5e"), load_ruleset("whirlwind")
    return {
        "typed-5e.jsonl": lambda: skills(path, d20),
        "typed-whirlwind.jsonl": lambda: skills(path, whirlwind),
        "trivial.txt": lambda: kinds(path, d20, "no-check"),
        "vague.txt": lambda: kinds(path, d20, "question"),
        "difficulty.jsonl": lambda: difficulty(path, d20),
        "backgrounds.jsonl": lambda: backgrounds(path, whirlwind),
    }[name]()


def report(path: Path, marks: Marks) -> None:
    print(f"{path.stem}:", ", ".join(f"{figure} {share(met)}" for figure, met in marks.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", type=Path, help='more JSON Lines of {"action", "skill"}, for 5e')
    for path in parser.parse_args().more:
        report(path, skills(path, load_ruleset("5e")))
    for path in sorted(SETS.iterdir()):
        if path.suffix != ".md":
            report(path, measure(path.name))


if __name__ == "__main__":
    main()
