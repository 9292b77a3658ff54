"""What a narrator is told about a check, and what it gives back. Types only: cheap to import."""

from collections.abc import Callable

import msgspec

Turn = Callable[[str], int]
"""Given a pool's name, returns how many times it was drawn on before, and counts this draw."""


class Consequence(msgspec.Struct, omit_defaults=True):
    """A concrete proposal. Nothing in it has happened until the GM applies it."""

    text: str
    damage: str | None = None
    """Dice, such as "1d6"."""
    condition: str | None = None
    effect: str | None = None
    takes: str | None = None
    """A length of time, such as "10m"."""
    lasts: str | None = None
    """How long the condition or effect lasts."""


class Story(msgspec.Struct):
    """How a result is told."""

    narration: str
    neutral: str
    """The telling when the DC is hidden. It gives away pass or fail, and nothing of the margin."""
    consequence: Consequence | None


class Attempt(msgspec.Struct):
    """One character's check, as far as the story needs it."""

    character: str
    topic: str
    """In lower case: a skill, a tool, "initiative", "death save", or a raw check's or save's ability."""
    ability: str
    kind: str
    """One of check, save and passive."""
    tone: str
    """One of masterful, exceptional, success, partial, failure and dramatic."""
    success: bool
    natural: str | None
    """Either "high" or "low", when the die that counts shows its best or worst face."""
    words: str | None
    has_hp: bool
    automatic: bool = False
    """It fails whatever the dice say, as a paralysed character's Dexterity save does."""
    has_sheet: bool = True
    """False for an opponent with no file: a stock monster, which is told as "the goblin", or a bare name."""
