"""A pool's odds, by the cheapest method that its operators allow."""

import math
from collections.abc import Sequence
from functools import cache, partial, reduce
from itertools import takewhile

from rollfor.dice.exact import hands
from rollfor.dice.exact.ranks import kept_ranks, rank_steps, reach, sum_of_ranks
from rollfor.dice.exact.recipes import Recipe, add_steps, multisets
from rollfor.dice.exact.single import (
    REPLACING,
    explosion_depth,
    one_die,
    sum_of_dice,
    total_of_one,
    treats_dice_alone,
    value_range,
)
from rollfor.dice.exact.weights import (
    Odds,
    add,
    certain,
    fair_die,
    joined,
    mapped,
    power,
    recurrence_steps,
    split,
)
from rollfor.dice.operations import Operation
from rollfor.dice.tree import Pool


def pool_recipe(pool: Pool) -> Recipe:
    operations = pool.operations
    if pool.count == 0 or all(map(treats_dice_alone, operations)):
        return sum_of_dice(pool.count, operations, pool.sides)
    # Operations before and after those that compare dice can still be worked out on one die.
    before = list(takewhile(lambda step: step.name in REPLACING and not step.by_rank, operations))
    end = max(place for place, step in enumerate(operations, 1) if not treats_dice_alone(step))
    middle, after = operations[len(before) : end], operations[end:]
    if len(middle) == 1 and middle[0].name == "ra":
        return _one_more(pool, before)
    if any(map(_throws, after)):
        return _listed(pool, before, middle, after)
    if all(map(_keeps_by_rank, middle)):
        return _ranked(pool, before, middle, after)
    if not before and _explodes_top_faces(middle[0], pool.sides) and all(map(_keeps_by_rank, middle[1:])):
        return _exploded_then_ranked(pool, middle[0], middle[1:], after)
    return _listed(pool, before, middle + after, [])


def _throws(operation: Operation) -> bool:
    return operation.name in ("ro", "rr", "ra", "e")


def _keeps_by_rank(operation: Operation) -> bool:
    return operation.name in ("k", "p") and not operation.by_value


def _explodes_top_faces(operation: Operation, sides: int) -> bool:
    matching = operation.matching_faces(sides)
    if operation.name != "e" or operation.by_rank or not matching:
        return False
    return operation.matching_faces(sides - matching) == 0


def _score(operations: Sequence[Operation], value: int) -> int:
    """What a die counts for after operations that throw nothing."""
    for operation in operations:
        if operation.name in ("mi", "ma"):
            value = operation.clamp(value)
        elif operation.matches(value) != (operation.name == "k"):
            return 0
    return value


def _ranked(pool: Pool, before: list[Operation], keeps: list[Operation], after: list[Operation]) -> Recipe:
    """Such as 4d6ro1kh3."""
    die = one_die(before, pool.sides)
    kept = kept_ranks(pool.count, keeps)
    low, high = value_range(pool.operations, pool.sides)
    steps = rank_steps(pool.count, reach(kept), die.size, high - low + 1, die.bits)
    return Recipe(
        lambda: sum_of_ranks(die.make(), kept, partial(_score, after)),
        low * sum(kept),
        high * sum(kept),
        size=math.inf,
        bits=die.bits * pool.count,
        steps=die.steps + steps + 3 * die.size * len(after),
    )


def _exploded_then_ranked(
    pool: Pool, explode: Operation, keeps: list[Operation], after: list[Operation]
) -> Recipe:
    """Such as 5d10e10kh3. Each run ends on a lesser face, so `count` lesser dice rank below the others."""
    count, sides, depth = pool.count, pool.sides, explosion_depth(explode, pool.sides)
    score = partial(_score, after)

    def make() -> Odds:
        top, lesser = split(fair_die(sides), explode.matches)
        # In how many ways each number of explosions can be shared out among the dice.
        sharings = power(Odds(dict.fromkeys(range(depth + 1), 1), depth + 1), count).weights
        from_tops: dict[tuple[bool, ...], list[Odds]] = {}
        for explosions, ways in sharings.items():
            kept = kept_ranks(count + explosions, keeps)
            tops = add(sum_of_ranks(top, kept[count:], score), Odds({0: ways}, 1))
            from_tops.setdefault(tuple(kept[:count]), []).append(tops)
        return joined(
            add(sum_of_ranks(lesser, kept, score), joined(tops)) for kept, tops in from_tops.items()
        )

    most, face_bits = count * (depth + 1), math.log2(sides)
    matching = explode.matching_faces(sides)
    low, high = value_range(pool.operations, sides)
    most_kept = min([most, *(keep.highest + keep.lowest for keep in keeps if keep.name == "k")])
    from_one_end = len(keeps) == 1 and not (keeps[0].highest and keeps[0].lowest)
    needed = most_kept if from_one_end else most
    # Past this many explosions, more of them change nothing for the lesser dice.
    patterns = min(most, 1 + sum(keep.highest + keep.lowest for keep in keeps))
    lesser_sum = Recipe(make, 0, min(count, most_kept) * high, math.inf, count * face_bits, steps=0)
    top_sum = Recipe(make, 0, most_kept * high, most_kept * matching + 1, count * depth * face_bits, steps=0)
    if matching == 1:
        per_top = 5.0 * needed
    elif all(keep.name == "p" and not keep.highest for keep in keeps):
        per_top = recurrence_steps(high - low + 1, most, face_bits, runs=2 + 2 * len(after))
    else:
        per_top = rank_steps(most, needed, matching, high - low + 1, face_bits) / 2
    per_pattern = rank_steps(count, min(count, needed), sides, high - low + 1, face_bits)
    steps = most * (100 + most * len(keeps) + per_top) + patterns * (
        per_pattern + add_steps(lesser_sum, top_sum)
    )
    return Recipe(make, 0, most_kept * high, math.inf, most * face_bits, steps, depth=depth)


def _one_more(pool: Pool, before: list[Operation]) -> Recipe:
    """Such as 8d6ra6: every pool gains a die, except those in which none is picked."""
    count, sides = pool.count, pool.sides
    add_one, *after = pool.operations[len(before) :]
    plain, extra = sum_of_dice(count, before + after, sides), one_die(after, sides)

    def make() -> Odds:
        every_pool = plain.make()
        if add_one.by_rank:
            return add(every_pool, extra.make())
        spared = split(total_of_one(fair_die(sides), before, sides), add_one.matches)[1]
        unpicked = power(total_of_one(spared, after, sides), count)
        # The two share a denominator, which depends on the operations and not on the faces.
        rest = {total: ways - unpicked.weights.get(total, 0) for total, ways in every_pool.weights.items()}
        picked = Odds({total: ways for total, ways in rest.items() if ways}, every_pool.denominator)
        return joined([unpicked, add(picked, extra.make())])

    steps = 3 * plain.steps + extra.steps + add_steps(plain, extra)
    return Recipe(
        make, plain.low, plain.high + extra.high, math.inf, plain.bits + extra.bits, steps, depth=plain.depth
    )


def _listed(pool: Pool, before: list[Operation], middle: list[Operation], after: list[Operation]) -> Recipe:
    """Anything else, such as 4d6rol1 or 4d6kh3e6."""
    sides = pool.sides
    die = one_die(before, sides)
    tally = hands.Tally(pool.count, sides, die.bits)
    # Values that a minimum or a maximum has put beyond the faces are further kinds.
    tally.kinds += sum(not 1 <= step.equal[0] <= sides for step in before if step.name in ("mi", "ma"))
    tally.hands = multisets(pool.count, tally.kinds)
    for operation in middle:
        tally.follow(operation)

    def make() -> Odds:
        listed = hands.hands_of(die.make(), pool.count)
        for operation in middle:
            listed = hands.after(listed, operation, sides)
        if not after:
            return mapped(listed, sum)
        total_from = cache(lambda value: total_of_one(certain(value), after, sides))
        return joined(
            reduce(add, map(total_from, hand), Odds({0: weight}, listed.denominator))
            for hand, weight in listed.weights.items()
        )

    high: float = value_range(pool.operations, sides)[1]
    bits, steps, depth = tally.bits, die.steps + tally.steps, tally.depth
    if after:
        last = one_die([*(step for step in before + middle if step.name in ("mi", "ma")), *after], sides)
        high, bits, depth = max(high, last.high), bits + tally.dice * last.bits, max(depth, last.depth)
        hand_total = Recipe(make, 0, high * tally.dice, math.inf, bits, steps)
        steps += tally.kinds * last.steps + tally.hands * (tally.dice * add_steps(hand_total, last) / 2 + 30)
    return Recipe(make, 0, high * tally.dice, math.inf if after else tally.hands, bits, steps, depth=depth)
