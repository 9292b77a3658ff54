"""Dice notation, throwing and exact distributions. Knows no game."""

from typing import TYPE_CHECKING

from rollfor.dice.sources import EnteredFaces, RecordedFaces, Source, secure_face
from rollfor.lazily import exporter

if TYPE_CHECKING:
    from rollfor.dice.distribution import Distribution
    from rollfor.dice.exact.expressions import odds
    from rollfor.dice.notation import evaluate, parse
    from rollfor.dice.rolling import Roll, roll
    from rollfor.dice.tree import Die, Expression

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

_HOMES = {
    "distribution": ("Distribution",),
    "exact.expressions": ("odds",),
    "notation": ("evaluate", "parse"),
    "rolling": ("Roll", "roll"),
    "tree": ("Die", "Expression"),
}

if not TYPE_CHECKING:
    __getattr__ = exporter(globals(), _HOMES)
