"""How each player's dice have fallen, against what fair ones would give."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from rollfor.table import blocks
from rollfor.table.entry import Entry
from rollfor.table.lines import Line, Shown, percent


class Luck(Struct):
    """One character's dice of one size. `z` is how many standard errors the mean lies from the fair one."""

    character: str
    sides: int
    dice: int
    mean: float
    fair_mean: float
    z: float
    faces: dict[int, int]
    entered: int
    checks: int
    passed: int
    expected_passes: float


class Stats(Struct, Shown):
    players: list[Luck]

    def to_json(self) -> dict[str, Any]:
        return {"kind": "stats", **msgspec.to_builtins(self, str_keys=True), "text": self.text}

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for luck in self.players:
            rarity = math.erfc(abs(luck.z) / math.sqrt(2))
            reading = (
                "too few to judge"
                if luck.dice < 20
                else f"fair dice stray this far {percent(rarity)} of the time"
            )
            most = max(luck.faces.values())
            shape = "".join(" ▁▂▃▄▅▆▇█"[-(-8 * count // most)] for count in luck.faces.values())
            lines += [
                (
                    "title",
                    f"{luck.character}: {luck.dice:,} d{luck.sides}, {luck.entered:,} entered by hand",
                ),
                ("plain", f"  mean {luck.mean:.2f}, against a fair {luck.fair_mean:g}: {reading}"),
                ("plain", f"  1 |{shape}| {luck.sides}"),
                (
                    "plain",
                    f"  passed {luck.passed:,} of {luck.checks:,}, with {luck.expected_passes:.1f} expected",
                ),
            ]
        return lines or [("quiet", "No dice have been thrown yet.")]


def stats_of(entries: Iterable[Entry], only: Sequence[str], players: bool) -> Stats:
    """Each check's own dice as first thrown, dropped ones too, so that no rule bends the count."""
    tallies: dict[tuple[str, int], tuple[Counter[int], Counter[str], list[float]]] = {}
    for entry in entries:
        sight = blocks.Sight(entry, players)
        for index, throw in enumerate(entry.throws if sight.anything else ()):
            plan = throw.plan
            is_player = (throw.file or "").startswith("characters/") and (
                not only or plan.character in only or throw.file in only
            )
            if not is_player or not throw.faces or not sight.numbers_of(index):
                continue
            faces, counts, chances = tallies.setdefault(
                (plan.character, plan.sides), (Counter(), Counter(), [])
            )
            own = throw.faces[: plan.count + (plan.mode != "normal")]
            faces.update(own)
            counts["entered"] += len(own) * entry.entered
            if entry.kind != "contest" and sight.difficulty:
                counts["passed"] += throw.outcome.band.success and not throw.spent
                chances.append(throw.chance)
    found = []
    for (name, sides), (faces, counts, chances) in sorted(tallies.items()):
        dice, fair = faces.total(), (sides + 1) / 2
        mean = sum(face * count for face, count in faces.items()) / dice
        z = (mean - fair) / math.sqrt((sides**2 - 1) / 12 / dice)
        spread = {face: faces[face] for face in range(1, sides + 1)}
        found.append(
            Luck(
                name,
                sides,
                dice,
                mean,
                fair,
                z,
                spread,
                counts["entered"],
                len(chances),
                counts["passed"],
                sum(chances),
            )
        )
    return Stats(found)
