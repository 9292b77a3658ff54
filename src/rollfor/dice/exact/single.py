"""Operators that treat each die on its own, so that one die's odds are enough."""

import math
from collections.abc import Sequence

from rollfor.dice.exact.recipes import Recipe, add_steps, check_steps
from rollfor.dice.exact.weights import (
    Odds,
    add,
    certain,
    combined,
    fair_die,
    joined,
    mapped,
    packed_power_steps,
    power,
    recurrence_steps,
    split,
)
from rollfor.dice.limits import EXPLOSION_RARITY
from rollfor.dice.operations import Operation

# These leave one die where there was one.
REPLACING = ("mi", "ma", "ro", "rr")


def treats_dice_alone(operation: Operation) -> bool:
    return not operation.by_rank and operation.name != "ra"


def explosion_depth(operation: Operation, sides: int) -> int:
    """How many explosions in a row to follow."""
    matching = operation.matching_faces(sides)
    if not matching:
        return 0
    throws = math.log(EXPLOSION_RARITY) / math.log(sides / matching)
    return max(1, math.ceil(round(throws, 9)) - 1)


def replacement(operation: Operation, sides: int) -> Odds:
    """The face on which a reroll ends."""
    if operation.name != "rr":
        return fair_die(sides)
    spared = split(fair_die(sides), operation.matches)[1].weights
    return Odds(spared, len(spared))


def total_of_one(die: Odds, operations: Sequence[Operation], sides: int) -> Odds:
    """What a die adds to its pool after these operations, with any dice that it explodes into."""
    if not operations:
        return die
    operation, later = operations[0], operations[1:]
    if operation.name in ("mi", "ma"):
        return total_of_one(mapped(die, operation.clamp), later, sides)
    picked, spared = split(die, operation.matches)
    if operation.name in ("ro", "rr"):
        rerolled = combined(mapped(picked, _zero), replacement(operation, sides), lambda _, face: face)
        return total_of_one(joined([spared, rerolled]), later, sides)
    if operation.name == "e":
        exploded = add(total_of_one(picked, later, sides), _extra_dice(operation, later, sides))
        return joined([total_of_one(spared, later, sides), exploded])
    kept, dropped = (picked, spared) if operation.name == "k" else (spared, picked)
    return joined([total_of_one(kept, later, sides), mapped(dropped, _zero)])


def _zero(_: int) -> int:
    return 0


def _extra_dice(operation: Operation, later: Sequence[Operation], sides: int) -> Odds:
    """The total of the dice that one explosion sets off, leaving out runs that go too deep."""
    again, last = (total_of_one(part, later, sides) for part in split(fair_die(sides), operation.matches))
    run, runs = last, [last]
    for _ in range(explosion_depth(operation, sides) - 1):
        run = add(run, again)
        runs.append(run)
    return joined(runs)


def one_die(operations: Sequence[Operation], sides: int) -> Recipe:
    """The recipe for `total_of_one` of a fresh die. Its bounds also hold for any part of that die."""

    def make() -> Odds:
        return total_of_one(fair_die(sides), operations, sides)

    face_bits = math.log2(sides)
    if not operations:
        return Recipe(make, 1, sides, sides, face_bits, sides)
    after = Recipe(make, *value_range(operations, sides), size=sides + len(operations), bits=0, steps=sides)
    for operation in reversed(operations):
        size, bits, steps, deepest = after.size, after.bits, after.steps + 12 * sides, after.depth
        low, high = after.low, after.high
        if operation.name in ("ro", "rr"):
            bits += face_bits
        elif operation.name == "e":
            depth = explosion_depth(operation, sides)
            throws = max(depth, 1) + 1
            high, bits = high * throws, bits * throws + face_bits * (throws - 1)
            size = high - low + 1
            # With nothing after it, an explosion of one face adds a single value to the run.
            again = max(1, operation.matching_faces(sides)) if operation is operations[-1] else after.size
            run = Recipe(make, low, high, size if again > 1 else after.size, bits, steps)
            face = Recipe(make, low, after.high, again, after.bits + face_bits, steps)
            whole_run = Recipe(make, low, high, size, bits, steps)
            steps = 4 * steps + depth * (add_steps(run, face) + 3 * run.size) + add_steps(whole_run, face)
            deepest = max(deepest, depth)
        after = Recipe(make, low, high, size, bits, steps, depth=deepest)
    return Recipe(
        make, after.low, after.high, after.size, after.bits + face_bits, after.steps, depth=after.depth
    )


def value_range(operations: Sequence[Operation], sides: int) -> tuple[int, int]:
    """The least and the most that a single die can count for."""
    low, high = 1, sides
    for operation in operations:
        if operation.name in ("mi", "ma"):
            low, high = operation.clamp(low), operation.clamp(high)
        elif operation.name not in ("k", "p"):
            low, high = min(low, 1), max(high, sides)
    if any(operation.name in ("k", "p") and not _ranks_only(operation) for operation in operations):
        low = 0
    return low, high


def _ranks_only(operation: Operation) -> bool:
    return operation.by_rank and not operation.by_value


def sum_of_dice(count: int, operations: Sequence[Operation], sides: int) -> Recipe:
    """A pool in which no die affects another."""
    if count == 0:
        return Recipe(lambda: certain(0), 0, 0, size=1, bits=0, steps=1)
    die = one_die(operations, sides)
    if count == 1:
        return die
    # A fair die's weights change twice, at its ends, and each selector can add two changes.
    runs: float = 2 + sum(2 * len(operation.equal) + 2 for operation in operations)
    if any(operation.name == "e" for operation in operations):
        runs = die.size
    check_steps(die.span * count)
    steps = min(
        recurrence_steps(die.span, count, die.bits, runs), packed_power_steps(die.span, count, die.bits)
    )
    return Recipe(
        lambda: power(die.make(), count),
        die.low * count,
        die.high * count,
        size=math.inf,
        bits=die.bits * count,
        steps=die.steps + steps,
        depth=die.depth,
    )
