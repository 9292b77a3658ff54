"""What a referee proposes for a player's words. Types only, so that it is cheap to import."""

from typing import Literal

import msgspec

Kind = Literal["ruling", "question", "no-check"]
Mode = Literal["normal", "advantage", "disadvantage"]


class Ruling(msgspec.Struct, kw_only=True):
    """A proposal, made before any die is thrown. Only the kind "ruling" may be rolled without asking."""

    kind: Kind
    words: str
    candidates: list[str]
    """Up to three skills or abilities, in lower case, best first. Filled for every kind, as `dc` is."""
    dc: int
    dc_reason: str
    background: str | None = None
    """The character's background that seems relevant, as the sheet spells it. The GM has the last word."""
    mode: Mode = "normal"
    advantage: list[str] = []
    """Circumstances in the character's favour, each quoting the words."""
    disadvantage: list[str] = []
    helpable: bool = True
    significant: bool = False
    seconds: int | None = None
    """How long the attempt takes; None leaves it to the ruleset."""
    question: str | None = None
    reason: str = ""
    """One line: why this check, why a question, or why no check."""
    confidence: float = 0.0
    """From 0 to 1: the referee's belief in the first candidate, or in there being no check."""
    referee: str = "offline"
    """Who ruled: "offline", or a language model's name."""
    notes: list[str] = []
