"""Exact chances, counted by running the code that throws a plan over every way its dice can fall."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import lcm, prod

from msgspec.structs import replace

from rollfor import dice
from rollfor.errors import RollforError
from rollfor.rules.effects import Mode
from rollfor.rules.outcome import Outcome, amend, judge, keep, natural_of, plan_after, throw_dice, total_of
from rollfor.rules.plan import BonusDice, Modifier, Plan, Spend
from rollfor.rules.ruleset import Band
from rollfor.rules.subject import Subject

Weights = dict[int, int]
MOST_BONUS_STEPS = 500_000
_BLANK = Plan(
    character="", subject=Subject("check", None), count=0, sides=0, flat=0, modifiers=(), bands=(), dc=0
)
_NO_WORDS = {
    name: getattr(_BLANK, name)
    for name in (
        "character",
        "subject",
        "modifiers",
        "dc_reason",
        "reasons",
        "costs",
        "reminders",
        "warnings",
    )
}


def every_way[T: Hashable](run: Callable[[dice.Source], T]) -> dict[T, int]:
    """Each result of `run`, weighted by how likely the faces are that lead to it."""
    faces: list[int] = []
    asked: list[int] = []

    def source(sides: int) -> int:
        asked.append(sides)
        if len(faces) < len(asked):
            faces.append(1)
        return faces[len(asked) - 1]

    ways: dict[tuple[T, int], int] = {}
    while True:
        asked.clear()
        key = run(source), prod(asked)
        ways[key] = ways.get(key, 0) + 1
        while faces and faces[-1] == asked[len(faces) - 1]:
            faces.pop()
        if not faces:
            break
        faces[-1] += 1
    common = lcm(*(one_in for _, one_in in ways))
    weights: Counter[T] = Counter()
    for (result, one_in), count in ways.items():
        weights[result] += count * common // one_in
    return weights


@lru_cache(maxsize=256)
def _kept_weights(count: int, sides: int, mode: Mode, reroll: Modifier | None) -> Weights:
    bare = replace(_BLANK, count=count, sides=sides, mode=mode, reroll=reroll)
    return every_way(lambda source: sum(keep(bare, throw_dice(bare, source)[0])))


@lru_cache(maxsize=256)
def _sum_weights(expressions: tuple[str, ...]) -> Weights:
    """Each is thrown and rounded by itself, so they can't be joined into one expression."""
    weights, steps = {0: 1}, 0
    for text in expressions:
        more = dice.odds(text).weights
        steps += len(weights) * len(more)
        if steps > MOST_BONUS_STEPS:
            raise RollforError("These bonus dice have too many totals for an exact chance. Give fewer.")
        summed: Counter[int] = Counter()
        for total, weight in weights.items():
            for extra, extra_weight in more.items():
                summed[total + extra] += weight * extra_weight
        weights = summed
    return weights


def _bonus_weights(plan: Plan) -> Weights:
    return _sum_weights(tuple(sorted(bonus.dice for bonus in plan.bonus_dice)))


def _totals(plan: Plan, kept: Weights, added: Weights) -> Iterator[tuple[int, int | None, int]]:
    for shown, weight in kept.items():
        natural = natural_of(plan, shown)
        for extra, extra_weight in added.items():
            yield total_of(plan, shown, extra), natural, weight * extra_weight


def totals(plan: Plan) -> Iterator[tuple[int, int | None, int]]:
    """Each total that the plan can give, with its natural and its weight."""
    kept = _kept_weights(plan.count, plan.sides, plan.mode, plan.reroll)
    return _totals(plan, kept, _bonus_weights(plan))


def _shares(plan: Plan, ways: Iterator[tuple[int, int | None, int]]) -> dict[Band, Fraction]:
    merged: dict[tuple[int, int | None], int] = {}
    for total, natural, weight in ways:
        merged[total, natural] = merged.get((total, natural), 0) + weight
    weights = dict.fromkeys(plan.bands, 0)
    for (total, natural), weight in merged.items():
        weights[judge(plan, total, natural)] += weight
    whole = sum(weights.values())
    return {band: Fraction(weight, whole) for band, weight in weights.items()}


def _passing(shares: dict[Band, Fraction]) -> Fraction:
    return sum((share for band, share in shares.items() if band.success), Fraction(0))


def degree_shares(plan: Plan) -> dict[Band, Fraction]:
    return _shares(plan, totals(plan))


def chance(plan: Plan) -> Fraction:
    """Plans that differ only in their words, as in a group, are counted once."""
    dice_only = tuple(sorted((BonusDice("", bonus.dice) for bonus in plan.bonus_dice), key=str))
    return _chance(replace(plan, bonus_dice=dice_only, **_NO_WORDS))


@lru_cache(maxsize=1024)
def _chance(plan: Plan) -> Fraction:
    return _passing(degree_shares(plan))


def spend_chance(plan: Plan, outcome: Outcome, spend: Spend) -> Fraction:
    """The chance that the roll passes once `spend` is spent on it."""
    without_dice = replace(spend, bonus_dice=None)
    kept = every_way(lambda source: sum(amend(plan, outcome, without_dice, source).kept))
    fixed = sum(modifier.value for modifier in outcome.added) + spend.bonus
    extras = _sum_weights((spend.bonus_dice,) if spend.bonus_dice else ())
    after = plan_after(plan, spend)
    return _passing(_shares(after, _totals(after, kept, {fixed + it: n for it, n in extras.items()})))


def chance_with_spend(plan: Plan, spend: Spend) -> Fraction:
    """Before the roll: the chance of passing for a player who will spend if the first throw fails."""
    thrown = every_way(lambda source: tuple(sorted(throw_dice(plan, source)[0])))
    extras = _bonus_weights(plan)
    # Without a reroll, throws that keep the same sum share a fate.
    alike: Counter[tuple[int, ...]] = Counter()
    for faces, weight in thrown.items():
        alike[faces if spend.reroll == "any" else tuple(keep(plan, list(faces)))] += weight
    passing = Fraction(0)
    for faces, weight in alike.items():
        kept = keep(plan, list(faces))
        for extra, extra_weight in extras.items():
            total = total_of(plan, sum(kept), extra)
            band = judge(plan, total, natural_of(plan, sum(kept)))
            outcome = Outcome(list(faces), kept, total, band, added=(Modifier("", extra),))
            passing += weight * extra_weight * (1 if band.success else spend_chance(plan, outcome, spend))
    return passing / (sum(thrown.values()) * sum(extras.values()))


def contest_chance(actor: Plan, opponents: Sequence[Plan], ties_win: bool) -> Fraction:
    """The chance that the actor's total beats every opponent's."""
    if actor.fails:
        return Fraction(0)
    own = _total_weights(actor)
    winning, whole = dict(own), sum(own.values())
    for opponent in opponents:
        if not opponent.fails:
            theirs = _total_weights(opponent)
            rising = sorted(theirs)
            below = [0, *accumulate(theirs[total] for total in rising)]
            whole *= below[-1]
            for total in own:
                winning[total] *= below[bisect_left(rising, total + ties_win)]
    return Fraction(sum(winning.values()), whole)


def _total_weights(plan: Plan) -> Weights:
    weights: Counter[int] = Counter()
    for total, _, weight in totals(plan):
        weights[total] += weight
    return weights


def group_chance(chances: Sequence[Fraction], needed: int) -> Fraction:
    """The chance that at least `needed` of the members pass."""
    ways = [1]  # by how many have passed so far
    for member in chances:
        passes, fails = member.numerator, member.denominator - member.numerator
        ways = [same * fails + fewer * passes for same, fewer in zip([*ways, 0], [0, *ways], strict=True)]
    return Fraction(sum(ways[needed:]), sum(ways))
