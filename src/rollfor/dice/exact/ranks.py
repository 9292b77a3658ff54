"""Keeping and dropping by rank, without listing the ways the dice can fall."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

from rollfor.dice.arithmetic import Number
from rollfor.dice.exact.weights import Odds, mapped, multiply_steps, power, slot_bytes, unpack
from rollfor.dice.operations import Operation


def surviving[Value: Number](operation: Operation, hand: tuple[Value, ...]) -> tuple[Value, ...]:
    """What a keep or a drop leaves of values in ascending order."""
    if operation.by_value:
        return tuple([hand[place] for place in operation.survivors(hand)])
    first_high = max(len(hand) - operation.highest, operation.lowest)
    if operation.name == "k":
        return hand[: operation.lowest] + hand[first_high:]
    return hand[operation.lowest : first_high]


def kept_ranks(count: int, operations: Sequence[Operation]) -> list[bool]:
    """Which dice survive keeps and drops by rank, from the lowest die to the highest."""
    live = tuple(range(count))
    for operation in operations:
        live = surviving(operation, live)
    kept = [False] * count
    for rank in live:
        kept[rank] = True
    return kept


def reach(kept: Sequence[bool]) -> int:
    """How many dice must be placed, from the nearer end, before the total is settled."""
    if not any(kept):
        return 0
    return len(kept) - max(kept.index(True), kept[::-1].index(True))


def sum_of_ranks(die: Odds, kept: Sequence[bool], score: Callable[[int], int]) -> Odds:
    """The summed scores of the kept ranks, among as many dice as `kept` is long.

    The faces are visited in order. `partial[n]` is the packed polynomial of the total so far, over
    all the ways for exactly n dice to show the faces visited.
    """
    count, needed = len(kept), reach(kept)
    denominator = die.denominator**count
    unvisited = sum(die.weights.values())
    if not needed:
        return Odds({0: unvisited**count}, denominator)
    if all(kept):
        return power(mapped(die, score), count)
    from_top = not any(kept[: count - needed])
    kept_before = [0, *accumulate(kept[::-1] if from_top else kept)]
    scores = {face: score(face) for face in sorted(die.weights, reverse=from_top)}
    # Measuring from the end where the visit starts keeps the early polynomials short.
    origin = max(scores.values()) if from_top else min(scores.values())
    slot = slot_bytes(denominator)
    partial, settled = [1] + [0] * (needed - 1), 0
    for face, points in scores.items():
        weight = die.weights[face]
        shift = 8 * slot * abs(points - origin)
        unvisited -= weight
        # Downward, so that no polynomial is extended twice by the same face.
        for placed in range(needed - 1, -1, -1):
            polynomial = partial[placed]
            if not polynomial:
                continue
            left, already = count - placed, kept_before[placed]
            ways, unsettled = 1, 1
            for showing in range(1, needed - placed):
                ways = ways * weight * (left - showing + 1) // showing
                unsettled = unsettled * unvisited + ways
                partial[placed + showing] += polynomial * ways << shift * (
                    kept_before[placed + showing] - already
                )
            settling = (weight + unvisited) ** left - unsettled * unvisited ** (count - needed + 1)
            settled += polynomial * settling << shift * (kept_before[count] - already)
    return Odds(unpack(settled, slot, origin * kept_before[count], -1 if from_top else 1), denominator)


def rank_steps(count: int, needed: int, faces: float, span: float, face_bits: float) -> float:
    """The cost of `sum_of_ranks`, for scores within `span` of each other."""
    bits = count * face_bits + 8
    longest = needed * span * bits
    # On average a polynomial has a third of its dice, over half of the faces.
    ways_bits = needed * (1 + max(0, face_bits - math.log2(faces))) / 2 + math.log2(count + 1)
    extending = needed * (needed - 1) / 2 * (8 + multiply_steps(longest / 6, ways_bits) + longest / 1500)
    settling = needed * (12 + multiply_steps(max(0, needed - 1) * span * bits / 4, bits) + longest / 900)
    return faces * (extending + settling + 2 * multiply_steps(bits, bits)) + 5 * needed * span
