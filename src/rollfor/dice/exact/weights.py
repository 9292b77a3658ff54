"""Arithmetic on distributions held as whole-number weights.

Adding two distributions multiplies their polynomials. A polynomial packed into one long integer,
a coefficient to a slot, lets Python's own multiplication do that in C.
"""

import math
from collections.abc import Callable, Iterable
from operator import add as plus
from typing import Any

from msgspec import Struct

from rollfor.dice.arithmetic import Operator


class Odds(Struct):
    """Positive weights by value. Those of a part of a distribution sum to less than the denominator."""

    weights: dict[Any, int]
    denominator: int


def fair_die(sides: int) -> Odds:
    return Odds(dict.fromkeys(range(1, sides + 1), 1), sides)


def certain(value: object) -> Odds:
    return Odds({value: 1}, 1)


def mapped(odds: Odds, change: Callable[[Any], Any]) -> Odds:
    weights: dict[Any, int] = {}
    for value, weight in odds.weights.items():
        value = change(value)
        weights[value] = weights.get(value, 0) + weight
    return Odds(weights, odds.denominator)


def split(odds: Odds, test: Callable[[Any], bool]) -> tuple[Odds, Odds]:
    """The part that passes a test, and the part that fails it."""
    passed: dict[Any, int] = {}
    failed: dict[Any, int] = {}
    for value, weight in odds.weights.items():
        (passed if test(value) else failed)[value] = weight
    return Odds(passed, odds.denominator), Odds(failed, odds.denominator)


def joined(parts: Iterable[Odds]) -> Odds:
    """Parts that exclude each other, as one distribution."""
    parts = list(parts)
    denominator = math.lcm(*{part.denominator for part in parts})
    weights: dict[Any, int] = {}
    for part in parts:
        scale = denominator // part.denominator
        for value, weight in part.weights.items():
            weights[value] = weights.get(value, 0) + weight * scale
    return Odds(weights, denominator)


def combined(left: Odds, right: Odds, operator: Operator | Callable[[Any, Any], Any]) -> Odds:
    """An operator applied to every pair of independent values."""
    weights: dict[Any, int] = {}
    left_items = left.weights.items()
    for right_value, right_weight in right.weights.items():
        for left_value, left_weight in left_items:
            value = operator(left_value, right_value)
            weights[value] = weights.get(value, 0) + left_weight * right_weight
    return Odds(weights, left.denominator * right.denominator)


def add(left: Odds, right: Odds) -> Odds:
    """The sum of two independent whole numbers."""
    if len(left.weights) > 2 and len(right.weights) > 2:
        left_bits, right_bits = left.denominator.bit_length(), right.denominator.bit_length()
        pairwise = pairwise_steps(len(left.weights) * len(right.weights), left_bits, right_bits)
        if packed_add_steps(_span(left), _span(right), left_bits + right_bits) < pairwise:
            denominator = left.denominator * right.denominator
            slot = slot_bytes(denominator)
            low = min(left.weights) + min(right.weights)
            return Odds(unpack(_pack(left, slot) * _pack(right, slot), slot, low), denominator)
    return combined(left, right, plus)


def power(die: Odds, count: int) -> Odds:
    """The sum of `count` independent copies of a whole number."""
    if count <= 1:
        return die if count else certain(0)
    denominator = die.denominator**count
    if not die.weights:
        return Odds({}, denominator)
    low, span, bits = min(die.weights), _span(die), die.denominator.bit_length()
    dense = [die.weights.get(value, 0) for value in range(low, low + span)]
    changes = [weight - before for weight, before in zip([*dense, 0], [0, *dense], strict=True)]
    runs = len(changes) - changes.count(0)
    if recurrence_steps(span, count, bits, runs) < packed_power_steps(span, count, bits):
        sums = _power_by_recurrence(changes, count)
        return Odds({total: ways for total, ways in enumerate(sums, low * count) if ways}, denominator)
    slot = slot_bytes(denominator)
    return Odds(unpack(_pack(die, slot) ** count, slot, low * count), denominator)


def _power_by_recurrence(changes: list[int], count: int) -> list[int]:
    """The coefficients of P = D**count, given those of Q = (1 - x)·D.

    Differentiating P gives (1 - x)·Q·P' = count·((1 - x)·Q' + Q)·P, so each coefficient follows from
    earlier ones. Q is zero along a run of equal weights: a fair die needs three terms, whatever its sides.
    """
    terms = []
    for gap, (change, before) in enumerate(zip([*changes[1:], 0], changes, strict=True), 1):
        if change or before:
            slope = change - before
            terms.append((gap, count * (gap * change - (gap - 2) * before) + slope * gap, slope))
    first = changes[0]
    sums = [first**count]
    for place in range(1, (len(changes) - 2) * count + 1):
        total = 0
        for gap, constant, slope in terms:
            if gap > place:
                break
            total += (constant - slope * place) * sums[place - gap]
        sums.append(total // (first * place))
    return sums


def _span(odds: Odds) -> int:
    return int(max(odds.weights) - min(odds.weights) + 1)


def slot_bytes(denominator: int) -> int:
    return denominator.bit_length() // 8 + 1


def _pack(odds: Odds, slot: int) -> int:
    values = range(min(odds.weights), max(odds.weights) + 1)
    slots = [odds.weights.get(value, 0).to_bytes(slot, "little") for value in values]
    return int.from_bytes(b"".join(slots), "little")


def unpack(packed: int, slot: int, first: int, step: int = 1) -> dict[int, int]:
    """The weights in a packed polynomial whose slots stand for `first`, `first + step` and so on."""
    data = packed.to_bytes((packed.bit_length() + 7) // 8, "little")
    read = int.from_bytes
    weights = [read(data[start : start + slot], "little") for start in range(0, len(data), slot)]
    return {first + place * step: weight for place, weight in enumerate(weights) if weight}


def multiply_steps(left_bits: float, right_bits: float) -> float:
    """CPython multiplies 30 bits at a time, by Karatsuba's method once both numbers are long."""
    short, long = min(left_bits, right_bits) / 30 + 1, max(left_bits, right_bits) / 30 + 1
    return long * min(short + 2, 6 * math.pow(short, 0.585)) / 30


def pairwise_steps(pairs: float, left_bits: float, right_bits: float) -> float:
    return pairs * (3 + multiply_steps(left_bits, right_bits))


def packed_add_steps(left_span: float, right_span: float, bits: float) -> float:
    return 60 + 7 * (left_span + right_span) + multiply_steps(left_span * (bits + 8), right_span * (bits + 8))


def packed_power_steps(span: float, count: int, bits: float) -> float:
    half = span * count * (bits * count + 8) / 2
    return 5 * span * count + multiply_steps(half, half)


def recurrence_steps(span: float, count: int, bits: float, runs: float) -> float:
    return span * count * 2 * runs * (2 + multiply_steps(bits * count, bits + 30))
