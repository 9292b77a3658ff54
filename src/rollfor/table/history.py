"""Reading the ledger back: the log, its exports, and how each player's dice have fallen."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from rollfor.rules.durations import show_clock
from rollfor.table import blocks
from rollfor.table.entry import Entry
from rollfor.table.lines import Line, Shown, percent, safe
from rollfor.table.results import Result

_COLUMNS = (
    *("id", "at", "kind", "character", "check", "dice", "total", "dc", "success", "degree", "xp"),
    *("entered", "undone", "words", "narration", "notes"),
)


class Log(Struct, Shown):
    """Entries, oldest first. With `players`, each is cut to what players may see."""

    entries: list[Result]
    players: bool = False
    in_full: bool = False
    notices: list[str] = []

    def _shown(self) -> Iterator[dict[str, Any]]:
        return filter(None, (it.player_json() if self.players else it.to_json() for it in self.entries))

    def to_json(self) -> dict[str, Any]:
        return {"kind": "log", "entries": list(self._shown()), "notices": self.notices}

    def lines(self) -> list[Line]:
        if self.in_full:
            lines = [line for result in self.entries for line in blocks.block(result.entry, self.players)]
        else:
            lines = [self._summary(result.entry) for result in self.entries]
        lines = lines or [("quiet", "Nothing is in the log.")]
        return lines + [("warning", f"! {notice}") for notice in self.notices]

    def _summary(self, entry: Entry) -> Line:
        sight, flagged = blocks.Sight(entry, self.players), blocks.marks(entry)
        if entry.throws:
            shown = [throw for index, throw in enumerate(entry.throws) if sight.numbers_of(index)]
            detail = (" against " if entry.kind == "contest" else ", ").join(
                str(it.outcome.total) for it in shown
            )
            verdict = "success" if entry.success else "failure"
            if sight.difficulty and entry.kind != "contest":
                detail += f" vs DC {entry.throws[0].plan.dc}"
                verdict = (entry.kind == "check" and entry.throws[0].outcome.band.name) or verdict
            detail += f", {verdict}" + (
                f", +{entry.throws[0].xp} XP" if entry.throws[0].xp and sight.difficulty else ""
            )
        else:
            detail = "; ".join([*(thrown.shown["text"] for thrown in entry.rolls), *entry.notes])
        text = f"{blocks.headline(entry)} → {detail}" + (f"  [{', '.join(flagged)}]" if flagged else "")
        if entry.undone or not entry.throws:
            return "quiet" if entry.undone else "plain", text
        return "good" if entry.success else "bad", text

    def to_csv(self) -> str:
        """A row for each character's roll."""
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(_COLUMNS)
        for shown in self._shown():
            sides = [shown["actor"], *shown["opponents"]] if "actor" in shown else shown.get("members")
            rolls = [{"label": it["text"], "total": it["total"]} for it in shown.get("rolls", [])]
            for part in sides or rolls or [{}]:
                row = {"character": ", ".join(shown["characters"]), **shown, **part, "kind": shown["kind"]}
                writer.writerow(_cell(row.get("label" if name == "check" else name)) for name in _COLUMNS)
        return out.getvalue()

    def to_markdown(self) -> str:
        parts = ["# Log\n"]
        for result in self.entries:
            (_, heading), *lines = blocks.block(result.entry, self.players)
            clock = "" if self.players else f"*{show_clock(result.entry.clock).capitalize()}*\n\n"
            body = "".join(
                f"\n> {_escaped(text)}\n\n"
                if style == "story"
                else f"- {_escaped(text.strip().removeprefix('+ '))}\n"
                for style, text in lines
                if text
            )
            parts.append(f"## {_escaped(heading)}\n\n{clock}{body.rstrip()}\n")
        return "\n".join(parts)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{safe(value)}" if safe(value).lstrip().startswith(("=", "+", "-", "@")) else safe(value)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$]|^[-+#])", r"\\\1", safe(text))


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


def stats_of(entries: Iterable[Entry], only: str | None, players: bool) -> Stats:
    """Each check's own dice as first thrown, dropped ones too, so that no rule bends the count."""
    tallies: dict[tuple[str, int], tuple[Counter[int], Counter[str], list[float]]] = {}
    for entry in entries:
        sight = blocks.Sight(entry, players)
        for index, throw in enumerate(entry.throws if sight.anything else ()):
            plan = throw.plan
            is_player = (throw.file or "").startswith("characters/") and only in (None, plan.character)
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
