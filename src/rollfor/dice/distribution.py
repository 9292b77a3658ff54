"""The exact odds of an expression, as callers see them."""

from fractions import Fraction
from functools import cached_property
from typing import Any


class Distribution:
    """Each total's chance is its weight over `denominator`. Totals that can't occur are left out."""

    def __init__(self, expression: str, weights: dict[int, int], denominator: int, depth: int = 0) -> None:
        self.expression = expression
        self.weights = weights
        self.denominator = denominator
        self.depth = depth
        """How many explosions in a row were followed; 0 if nothing was cut."""

    @cached_property
    def distribution(self) -> dict[int, Fraction]:
        return {total: Fraction(weight, self.denominator) for total, weight in self.weights.items()}

    @property
    def remainder(self) -> Fraction:
        """The chance of an explosion longer than `depth`, which no total includes."""
        return 1 - Fraction(sum(self.weights.values()), self.denominator)

    @property
    def mean(self) -> Fraction:
        """The mean of the totals listed, so not counting the remainder."""
        moment = sum(total * weight for total, weight in self.weights.items())
        return Fraction(moment, sum(self.weights.values()))

    def at_least(self, target: int) -> Fraction:
        return Fraction(
            sum(ways for total, ways in self.weights.items() if total >= target), self.denominator
        )

    def at_most(self, target: int) -> Fraction:
        return Fraction(
            sum(ways for total, ways in self.weights.items() if total <= target), self.denominator
        )

    def to_json(self) -> dict[str, Any]:
        mean = self.mean
        return {
            "kind": "odds",
            "expression": self.expression,
            "mean": float(mean),
            "mean_fraction": str(mean),
            "distribution": {str(total): str(chance) for total, chance in self.distribution.items()},
            "remainder": str(self.remainder),
            "depth": self.depth,
        }

    def __repr__(self) -> str:
        return f"<Distribution of {self.expression}, mean {float(self.mean):g}>"
