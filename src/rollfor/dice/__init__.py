"""Dice notation, throwing and exact distributions. Knows no game."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from rollfor.dice.notation import evaluate, parse
from rollfor.dice.rolling import Roll, roll
from rollfor.dice.sources import EnteredFaces, RecordedFaces, Source, secure_face
from rollfor.dice.tree import Die, Expression

if TYPE_CHECKING:
    from rollfor.dice.distribution import Distribution

__all__ = [
    "Die",
    "Distribution",
    "EnteredFaces",
    "Expression",
    "RecordedFaces",
    "Roll",
    "Source",
    "evaluate",
    "odds",
    "parse",
    "roll",
    "secure_face",
]


def odds(text: str) -> "Distribution":
    """The exact chance of every total of an expression such as "4d6kh3"."""
    return _exact()(text)


@cache  # loaded on first use, to keep it out of the start-up of a plain roll
def _exact() -> "Callable[[str], Distribution]":
    from rollfor.dice.exact.expressions import distribution_of

    return distribution_of


def __getattr__(name: str) -> Any:
    if name != "Distribution":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rollfor.dice.distribution import Distribution

    return Distribution
