"""A ruling as callers get it: the referee's proposal, the GM's say, and the character's chances."""

from typing import Any, Literal

import msgspec

from rollfor.referee.ruling import Ruling as Proposal
from rollfor.rules.durations import show_duration
from rollfor.rules.holdings import title
from rollfor.table.lines import Line, Shown, percent, safe


class Ruling(Proposal, Shown, kw_only=True):
    character: str | None = None
    chances: dict[str, float] = {}  # noqa: RUF012
    asks: Literal["skill", "background"] | None = None

    @property
    def player_text(self) -> str:
        """What to tell the player in place of a roll."""
        return "No check is needed." if self.kind == "no-check" else safe(self.question or "")

    def choices(self) -> list[str]:
        """Each candidate, with the character's chance."""
        return [
            title(name) + (f" ({percent(self.chances[name])})" if name in self.chances else "")
            for name in self.candidates
        ]

    def lines(self) -> list[Line]:
        lines: list[Line] = [("title", f'{self.character + ": " if self.character else ""}"{self.words}"')]
        lines += [("warning", f"! {note}") for note in self.notes]
        if self.kind == "no-check":
            return [*lines, ("good", f"No check. {self.reason}")]
        if self.asks == "skill":
            lines.append(("offer", self.question or "Which check is it?"))
            lines += [("plain", f"  {number}. {choice}") for number, choice in enumerate(self.choices(), 1)]
        else:
            lines.append(("total", f"Check: {self.choices()[0]}"))
        lines.append(("plain", f"DC {self.dc} ({self.dc_reason})"))
        lines += [("quiet", f"advantage: {why}") for why in self.advantage]
        lines += [("quiet", f"disadvantage: {why}") for why in self.disadvantage]
        if self.asks == "background":
            return [*lines, ("offer", self.question or "")]
        details = [
            f"the background {self.background} seems relevant" if self.background else "",
            "" if self.helpable else "can't be helped",
            "significant" if self.significant else "",
            f"takes {show_duration(self.seconds)}" if self.seconds else "",
        ]
        return lines + ([("quiet", "; ".join(filter(None, details)))] if any(details) else [])

    def to_json(self) -> dict[str, Any]:
        best = self.chances.get(self.candidates[0]) if self.candidates else None
        return {
            **msgspec.structs.asdict(self),
            "chance": best,
            "text": self.text,
            "player_text": self.player_text,
        }
