"""Exact arithmetic, shared by rolls and odds. Only the final total loses its fraction."""

import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING

from rollfor.dice.limits import MAX_PRODUCT
from rollfor.errors import RollforError

if TYPE_CHECKING:
    from fractions import Fraction

type Number = int | Fraction
type Operator = Callable[[Number, Number], Number]


def ratio(top: Number, bottom: Number) -> Number:
    if top % bottom == 0:
        return top // bottom
    import fractions  # slow to load, and most rolls never divide

    return fractions.Fraction(top, bottom)


def _within_limit(value: Number) -> Number:
    if abs(value.numerator) > MAX_PRODUCT * value.denominator:
        raise RollforError(f"The arithmetic passes the limit of {MAX_PRODUCT:,}. Use smaller numbers.")
    return value


def _divisor(value: Number) -> Number:
    if value == 0:
        raise RollforError("The expression divides by zero. Use a divisor that can't be 0.")
    return value


def _divided_toward_zero(left: Number, right: Number) -> Number:
    alike = (left < 0) == (_divisor(right) < 0)
    return _within_limit(left // right if alike else -(-left // right))


COMPARISONS: dict[str, Operator] = {
    "<": lambda left, right: int(left < right),
    ">": lambda left, right: int(left > right),
    "<=": lambda left, right: int(left <= right),
    ">=": lambda left, right: int(left >= right),
    "==": lambda left, right: int(left == right),
    "!=": lambda left, right: int(left != right),
}
SUMS: dict[str, Operator] = {"+": operator.add, "-": operator.sub}
PRODUCTS: dict[str, Operator] = {
    "*": lambda left, right: _within_limit(left * right),
    "/": lambda left, right: _within_limit(ratio(left, _divisor(right))),
    "//": lambda left, right: _within_limit(left // _divisor(right)),
    "%": lambda left, right: left % _divisor(right),
}
# Not notation: a division whose fraction is about to be dropped anyway.
LAST_DIVISION = "/ toward zero"
OPERATORS = COMPARISONS | SUMS | PRODUCTS | {LAST_DIVISION: _divided_toward_zero}

# The functions of a sheet's formulas. A half rounds up, as it does in Foundry's JavaScript.
FUNCTIONS_OF_ONE: dict[str, Callable[[Number], Number]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: (2 * value + 1) // 2,
    "abs": lambda value: max(value, -value),
}
FUNCTIONS_OF_MANY: dict[str, Callable[[list[Number]], Number]] = {"min": min, "max": max}
