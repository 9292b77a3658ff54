"""What a distribution will cost, worked out without computing it."""

import math
from collections.abc import Callable

from msgspec import Struct

from rollfor.dice import limits
from rollfor.dice.exact.weights import Odds, packed_add_steps, pairwise_steps
from rollfor.errors import RollforError

_DIGITS_A_BIT = math.log10(2)


class Recipe(Struct):
    """Upper bounds on a distribution, and the function that makes it. None is past a limit."""

    make: Callable[[], Odds]
    low: float
    high: float
    size: float  # how many different values
    bits: float  # of the denominator
    steps: float
    whole: bool = True  # no value is a fraction
    depth: int = 0  # of the explosions followed

    def __post_init__(self) -> None:
        if self.whole:
            self.size = min(self.size, self.high - self.low + 1)
        digits = self.bits * _DIGITS_A_BIT
        if self.size > limits.MAX_TOTALS:
            raise too_much(f"could have more than {limits.MAX_TOTALS:,} different totals")
        if digits > limits.MAX_FRACTION_DIGITS:
            raise too_much(f"could have fractions of more than {limits.MAX_FRACTION_DIGITS:,} digits")
        if digits * self.size > limits.MAX_TABLE_DIGITS:
            raise too_much(f"could fill a table of more than {limits.MAX_TABLE_DIGITS:,} digits")
        check_steps(self.steps)

    @property
    def span(self) -> float:
        return self.high - self.low + 1


def too_much(reason: str) -> RollforError:
    return RollforError(
        f"The exact odds {reason}, which is the limit. Use fewer dice, sides or operators. "
        "The expression can still be rolled."
    )


def check_steps(steps: float) -> None:
    if steps > limits.MAX_STEPS:
        raise too_much(f"could take more than {limits.MAX_STEPS:,} steps")


def add_steps(left: Recipe, right: Recipe) -> float:
    """The cost of `weights.add`, which takes the cheaper of its two methods."""
    pairwise = pairwise_steps(left.size * right.size, left.bits, right.bits)
    return min(pairwise, packed_add_steps(left.span, right.span, left.bits + right.bits))


def multisets(count: float, kinds: float) -> float:
    """How many ways `count` dice can fall when order doesn't matter. Capped far beyond any limit."""
    logarithm = math.lgamma(count + kinds) - math.lgamma(count + 1) - math.lgamma(kinds)
    return math.exp(min(logarithm, 60))
