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


@cache
def trained_on() -> set[str]:
    return {fold(example.text) for example in data.examples()}


def rows_of(path: Path) -> list[dict]:
    """The rows, less any action that happens to be a training example too."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [row for row in rows if "skill" not in row or fold(row["action"]) not in trained_on()]


def lines_of(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [
        line
        for line in lines
        if line.strip() and not line.startswith("//") and fold(line) not in trained_on()
    ]


def share(results: list[bool]) -> str:
    return f"{sum(results) / max(len(results), 1):.1%} of {len(results)}"


def skills(rows: list[dict], rules: Ruleset) -> str:
    ruled = [(make_ruling(row["action"], rules), row["skill"].lower()) for row in rows]
    return (
        f"top-1 {share([ruling.candidates[0] == want for ruling, want in ruled])}, "
        f"top-3 {share([want in ruling.candidates for ruling, want in ruled])}, "
        f"rolls {share([ruling.kind == 'ruling' for ruling, _ in ruled])}, "
        f"right {share([ruling.candidates[0] == want for ruling, want in ruled if ruling.kind == 'ruling'])}"
    )


def kinds(actions: list[str], rules: Ruleset, kind: str) -> str:
    return share([make_ruling(action, rules).kind == kind for action in actions])


def difficulty(rows: list[dict], rules: Ruleset) -> str:
    gaps = [make_ruling(row["harder"], rules).dc - make_ruling(row["easier"], rules).dc for row in rows]
    return f"{share([gap > 0 for gap in gaps])}; reversed in {sum(gap < 0 for gap in gaps)}"


def backgrounds(rows: list[dict], rules: Ruleset) -> str:
    def is_right(row: dict) -> bool:
        sheet = {"name": "Wren", "attributes": dict.fromkeys(rules.abilities, 0), "proficiency_bonus": 2}
        character = read_character(sheet | {"backgrounds": [row["background"]]}, rules)
        return bool(make_ruling(row["action"], rules, character).background) == row["relevant"]

    judged = [(row["relevant"], is_right(row)) for row in rows]
    return (
        f"{share([right for _, right in judged])} "
        f"(relevant {share([right for fits, right in judged if fits])}, "
        f"irrelevant {share([right for fits, right in judged if not fits])})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", type=Path, help='more JSON Lines of {"action", "skill"}, for 5e')
    more = parser.parse_args().more
    d20, whirlwind = load_ruleset("5e"), load_ruleset("whirlwind")
    for path in [*more, SETS / "typed-5e.jsonl"]:
        print(f"{path.stem}:", skills(rows_of(path), d20))
    print("typed-whirlwind:", skills(rows_of(SETS / "typed-whirlwind.jsonl"), whirlwind))
    print("trivial, ruled no-check:", kinds(lines_of(SETS / "trivial.txt"), d20, "no-check"))
    print("vague, asked about:", kinds(lines_of(SETS / "vague.txt"), d20, "question"))
    print("harder phrasing, higher DC:", difficulty(rows_of(SETS / "difficulty.jsonl"), d20))
    print("background relevance:", backgrounds(rows_of(SETS / "backgrounds.jsonl"), whirlwind))


if __name__ == "__main__":
    main()
