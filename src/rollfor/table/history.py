"""The log: a line for each entry, or one entry in full."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from rollfor.table import blocks
from rollfor.table.entry import Entry
from rollfor.table.lines import Line, Shown, sentences
from rollfor.table.results import Result


class Log(Struct, Shown):
    """Entries, oldest first. With `players`, each is cut to what players may see."""

    entries: list[Result]
    players: bool = False
    in_full: bool = False
    notices: list[str] = []

    def shown(self) -> Iterator[dict[str, Any]]:
        return filter(None, (it.player_json() if self.players else it.to_json() for it in self.entries))

    def to_json(self) -> dict[str, Any]:
        return {"kind": "log", "entries": list(self.shown()), "notices": self.notices}

    def lines(self) -> list[Line]:
        if self.in_full:
            lines = [line for result in self.entries for line in blocks.block(result.entry, self.players)]
        else:
            lines = [self._summary(result.entry) for result in self.entries]
        nothing = "Players see nothing of that entry." if self.in_full else "Nothing is in the log."
        lines = lines or [("quiet", nothing)]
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
            detail = ", ".join([detail, verdict, *(text for _, text in blocks.xp_lines(sight))])
            if sight.applied:
                detail += f". {sentences(sight.applied)}"
        else:
            detail = " ".join(entry.notes) or "; ".join(thrown.shown["text"] for thrown in entry.rolls)
        text = f"{blocks.headline(entry)} → {detail}" + (f"  [{', '.join(flagged)}]" if flagged else "")
        if entry.undone or not entry.throws:
            return "quiet" if entry.undone else "plain", text
        return "good" if entry.success else "bad", text
