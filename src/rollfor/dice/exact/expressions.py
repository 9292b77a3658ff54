"""The odds of a whole expression, from those of its pools."""

import math
from collections.abc import Sequence
from functools import partial
from operator import neg

from rollfor.dice.arithmetic import COMPARISONS, LAST_DIVISION, OPERATORS, SUMS, Number
from rollfor.dice.distribution import Distribution
from rollfor.dice.exact.pools import pool_recipe
from rollfor.dice.exact.ranks import surviving
from rollfor.dice.exact.recipes import Recipe, add_steps, check_steps, multisets
from rollfor.dice.exact.weights import Odds, add, certain, combined, mapped, pairwise_steps
from rollfor.dice.limits import MAX_PRODUCT
from rollfor.dice.notation import parse
from rollfor.dice.operations import Operation
from rollfor.dice.tree import Chain, Constant, Group, Negation, Node, Pool

# Making and hashing a Fraction, against an int.
_FRACTION_STEPS = 80
_ROUNDING = ("//", LAST_DIVISION)


def odds(text: str) -> Distribution:
    """The exact chance of every total of an expression such as "4d6kh3"."""
    parsed = parse(text)
    root = parsed.root
    if isinstance(root, Chain) and root.rest and root.rest[-1][0] == "/":
        # Halved damage is common, and this spares it a Fraction for every total.
        root = Chain(root.first, [*root.rest[:-1], (LAST_DIVISION, root.rest[-1][1])])
    recipe = recipe_for(root)
    made = recipe.make() if recipe.whole else mapped(recipe.make(), math.trunc)
    return Distribution(parsed.text, dict(sorted(made.weights.items())), made.denominator, recipe.depth)


def recipe_for(node: Node) -> Recipe:
    if isinstance(node, Pool):
        return pool_recipe(node)
    if isinstance(node, Constant):
        value = node.value
        return Recipe(partial(certain, value), float(value), float(value), 1, 0, 1, isinstance(value, int))
    if isinstance(node, Chain):
        return _chain(
            recipe_for(node.first), [(symbol, recipe_for(operand)) for symbol, operand in node.rest]
        )
    if isinstance(node, Negation):
        return _negated(recipe_for(node.operand))
    return _group(node)


def _negated(of: Recipe) -> Recipe:
    steps = of.steps + of.size * (3 if of.whole else _FRACTION_STEPS)
    return Recipe(
        lambda: mapped(of.make(), neg), -of.high, -of.low, of.size, of.bits, steps, of.whole, of.depth
    )


def _chain(first: Recipe, rest: Sequence[tuple[str, Recipe]]) -> Recipe:
    def make() -> Odds:
        so_far = first.make()
        for (symbol, operand), is_whole_sum in zip(rest, whole_sums, strict=True):
            other = operand.make()
            if is_whole_sum:
                so_far = add(so_far, other if symbol == "+" else mapped(other, neg))
            else:
                so_far = combined(so_far, other, OPERATORS[symbol])
        return so_far

    left = first
    whole_sums = []
    for symbol, right in rest:
        both_whole = left.whole and right.whole
        whole = symbol in COMPARISONS or symbol in _ROUNDING or (both_whole and symbol != "/")
        whole_sums.append(both_whole and symbol in SUMS)
        pairs = left.size * right.size
        if whole_sums[-1]:
            steps = add_steps(left, right)
        else:
            extra = 3 if both_whole and whole else _FRACTION_STEPS
            steps = pairwise_steps(pairs, left.bits, right.bits) + pairs * extra
        low, high = _bounds(left, symbol, right)
        steps += left.steps + right.steps
        left = Recipe(
            make, low, high, pairs, left.bits + right.bits, steps, whole, max(left.depth, right.depth)
        )
    return left


def _bounds(left: Recipe, symbol: str, right: Recipe) -> tuple[float, float]:
    if symbol == "+":
        return left.low + right.low, left.high + right.high
    if symbol == "-":
        return left.low - right.high, left.high - right.low
    if symbol in COMPARISONS:
        return 0, 1
    if symbol == "%":
        return min(right.low, 0), max(right.high, 0)
    if symbol == "*":
        corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    elif right.low > 0 or right.high < 0:
        corners = [a / b for a in (left.low, left.high) for b in (right.low, right.high)]
    else:
        largest = max(-left.low, left.high) if right.whole else MAX_PRODUCT
        corners = [-largest, largest]
    # Past MAX_PRODUCT the operator itself refuses.
    low, high = (max(-MAX_PRODUCT, min(corner, MAX_PRODUCT)) for corner in (min(corners), max(corners)))
    return (low - 1, high + 1) if symbol in _ROUNDING else (low, high)


def _group(group: Group) -> Recipe:
    members = [recipe_for(member) for member in group.members]
    if any(operation.by_rank for operation in group.operations):
        return _ranked_group(members, group.operations)
    first, *others = (_filtered(member, group.operations) for member in members)
    return _chain(first, [("+", other) for other in others])


def _kept_total(operations: Sequence[Operation], values: tuple[Number, ...]) -> Number:
    for operation in operations:
        values = surviving(operation, values)
    return sum(values)


def _filtered(member: Recipe, operations: Sequence[Operation]) -> Recipe:
    """A member that counts for nothing when its own value drops it."""
    return Recipe(
        lambda: mapped(member.make(), lambda value: _kept_total(operations, (value,))),
        min(member.low, 0),
        max(member.high, 0),
        member.size,
        member.bits,
        member.steps + member.size * (1 + len(operations)) * (30 if member.whole else 3 * _FRACTION_STEPS),
        member.whole,
        member.depth,
    )


def _ranked_group(members: list[Recipe], operations: list[Operation]) -> Recipe:
    keep = operations[0]
    # What a keep discards among the first members it would discard among them all, so hands stay short.
    keeps_early = keep.name == "k" and keep.by_rank and not keep.by_value
    at_the_end = operations[1:] if keeps_early else operations
    longest = keep.highest + keep.lowest if keeps_early else len(members)

    def with_member(hand: tuple[Number, ...], value: Number) -> tuple[Number, ...]:
        longer = [*hand, value]
        longer.sort()
        if len(longer) > longest:
            del longer[keep.lowest : len(longer) - keep.highest]
        return tuple(longer)

    def make() -> Odds:
        hands = mapped(members[0].make(), lambda value: (value,))
        for member in members[1:]:
            hands = combined(hands, member.make(), with_member)
        return mapped(hands, partial(_kept_total, at_the_end) if at_the_end else sum)

    whole = all(member.whole for member in members)
    low, high = min(member.low for member in members), max(member.high for member in members)
    kinds = min(sum(member.size for member in members), high - low + 1 if whole else math.inf)
    hands, steps, length = 1.0, 0.0, 0
    for count, member in enumerate(members, 1):
        length = min(count, longest)
        visit = 30 + length * (3 if whole else _FRACTION_STEPS)
        steps += member.steps + hands * member.size * visit
        hands = min(hands * member.size, multisets(length, kinds))
        check_steps(steps)
    return Recipe(
        make,
        min(low, 0) * length,
        max(high, 0) * length,
        hands,
        sum(member.bits for member in members),
        steps + hands * visit * len(operations),
        whole,
        max(member.depth for member in members),
    )
