import json
import random
from collections import Counter
from fractions import Fraction
from functools import partial

import icepool
import pytest
from dice_generators import expression, pool
from icepool import d

from rollfor import dice
from rollfor.dice import odds, roll
from rollfor.errors import RollforError


class NeedsAnotherDieError(Exception):
    pass


def brute_force(text, budget=3000):
    """Roll every sequence of faces, shortest first. Also gives the chance of those not reached."""
    chances, queue = Counter(), [((), 1)]

    def scripted(faces, sides):
        for face in faces:
            return face
        raise NeedsAnotherDieError(sides)

    for faces, ways in queue:
        try:
            chances[roll(text, partial(scripted, iter(faces))).total] += Fraction(1, ways)
        except NeedsAnotherDieError as needed:
            [sides] = needed.args
            if len(queue) < budget:
                queue.extend(((*faces, face), ways * sides) for face in range(1, sides + 1))
    return dict(chances), 1 - sum(chances.values())


def agrees_with_brute_force(text):
    """False if the odds are refused; raises if they are wrong."""
    try:
        exact = odds(text)
    except RollforError as error:
        assert "limit" in str(error) or "zero" in str(error)
        return False
    chances, unreached = brute_force(text)
    assert list(exact.weights) == sorted(exact.weights)
    assert all(type(total) is int and weight > 0 for total, weight in exact.weights.items())
    assert 0 <= exact.remainder < 1e-6
    if not unreached and not exact.remainder:
        assert exact.distribution == chances, text
    for total in chances.keys() | exact.weights.keys():
        gap = exact.distribution.get(total, 0) - chances.get(total, 0)
        assert -exact.remainder <= gap <= unreached, text
    return True


def test_generated_pools_equal_brute_force():
    generator = random.Random(1)
    assert sum(agrees_with_brute_force(pool(generator)) for _ in range(250)) > 230


def test_generated_arithmetic_and_sets_equal_brute_force():
    generator = random.Random(2)
    small = partial(pool, names=("k", "p", "ro", "mi"), most_dice=2, most_sides=3, most_operations=1)
    assert sum(agrees_with_brute_force(expression(generator, small)) for _ in range(250)) > 220


@pytest.mark.parametrize(
    "text",
    [
        *(
            "4d4kh1kl1",
            "5d3ph1pl1",
            "(4d4kh3)kl2",
            "4d4p1kh2",
            "4d4kh3mi2k>2",
            "4d4rol1",
            "3d4ra4",
            "0d6kh1",
            "(1d8-5)/2",
            "(1d8-5)/-1.5",
            "1d6/(1d2*4-6)",
            "2d6ph3",
            "2d4kh0",
            "2d4el3",
        ),
        *(
            "2d6e6kh1",
            "2d6e6kl2",
            "2d6e6pl1mi3",
            "2d8e>6kh2",
            "3d6kh2e6",
            "2d4eh1",
            "2d6ra6e6",
            "2d6mi9ro9kh1",
        ),
    ],
)
def test_each_method_equals_brute_force(text):
    assert agrees_with_brute_force(text)


def chances_of(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


def pool_in_both_notations(generator):
    count, sides = generator.randint(1, 12), generator.choice([4, 6, 8, 10, 12, 20])
    text, die = f"{count}d{sides}", d(sides)
    for name in generator.sample(["ro", "rr", "mi", "ma"], generator.randint(0, 2)):
        face = generator.randint(2, sides - 1)
        text += f"{name}{'<' if name in ('ro', 'rr') else ''}{face}"
        if name in ("ro", "rr"):
            fresh = d(sides) if name == "ro" else d(sides).reroll(range(1, face), depth="inf")
            die = die.map(dict.fromkeys(range(1, face), fresh))
        else:
            die = die.clip(face, None) if name == "mi" else die.clip(None, face)
    some = generator.randint(1, count)
    keep, ranks = generator.choice(
        [
            ("", slice(None)),
            (f"kh{some}", slice(count - some, None)),
            (f"kl{some}", slice(some)),
            (f"pl{some - 1}", slice(some - 1, None)),
            (f"ph{count // 3}pl{count // 4}", slice(count // 4, count - count // 3)),
        ]
    )
    return text + keep, die.pool(count)[ranks].sum()


def test_generated_expressions_equal_icepool():
    generator = random.Random(3)
    for _ in range(80):
        (left, first), (right, second) = pool_in_both_notations(generator), pool_in_both_notations(generator)
        text, expected = generator.choice(
            [(f"{left}+{right}", first + second), (f"{left}-{right}//2", first - second // 2)]
        )
        assert odds(text).distribution == chances_of(expected), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("20d20kh10", lambda: d(20).highest(20, 10)),
        ("40d20", lambda: 40 @ d(20)),
        ("30d12ro<3+30d8", lambda: 30 @ d(12).reroll([1, 2], depth=1) + 30 @ d(8)),
        ("(2d6,1d12,3d4)kh2", lambda: icepool.highest(2 @ d(6), d(12), 3 @ d(4), keep=2)),
    ],
)
def test_large_expressions_equal_icepool(text, expected):
    assert odds(text).distribution == chances_of(expected())


def test_explosion_is_cut_and_the_remainder_reported():
    exploding = odds("3d6e6")
    assert exploding.depth == 11
    assert exploding.remainder == 1 - (1 - Fraction(1, 6**12)) ** 3
    expected = chances_of(3 @ d(6).explode(depth=11))
    # Below 72 no die has run too deep, and the two cuts agree.
    assert all(exploding.distribution.get(total) == expected.get(total) for total in range(72))
    assert exploding.at_least(30) + exploding.at_most(29) + exploding.remainder == 1
    assert float(exploding.mean) == pytest.approx(12.6)


def test_the_ways_to_explode_and_keep_agree_exactly():
    # ma4 changes nothing on a d4, but forces the general method.
    assert odds("3d4e4kh2").distribution == odds("3d4e4ma4kh2").distribution
    assert odds("2d8e>6kh3").distribution == odds("2d8e>6ma8kh3").distribution
    assert odds("2d4e4pl1").distribution == odds("2d4e4ma4pl1").distribution
    assert odds("2d4e4").distribution == odds("2d4e4ma4kh99").distribution


def test_a_distribution_answers_questions():
    two_dice = odds("2D6")
    assert isinstance(two_dice, dice.Distribution)
    assert (two_dice.mean, two_dice.remainder, two_dice.denominator) == (7, 0, 36)
    assert (two_dice.at_least(10), two_dice.at_most(3)) == (Fraction(1, 6), Fraction(1, 12))
    assert (two_dice.at_least(13), two_dice.at_least(-5)) == (0, 1)
    assert odds("1d2-1d2").to_json() == {
        "kind": "odds",
        "expression": "1d2-1d2",
        "mean": 0.0,
        "mean_fraction": "0",
        "distribution": {"-1": "1/4", "0": "1/2", "1": "1/4"},
        "remainder": "0",
        "depth": 0,
    }


def test_the_longest_fractions_can_be_printed():
    printed = json.loads(json.dumps(odds("5000d6kh1").to_json()))
    assert printed["distribution"]["1"] == f"1/{6**5000}"


@pytest.mark.parametrize(
    "text", ["100d100", "1000d6", "50d10kh25", "100d6pl1", "10d10e10kh5", "5d10e>8kh3", "40d6ra6"]
)
def test_large_pools_are_within_the_limit(text):
    assert 0 <= odds(text).remainder < 1e-7


@pytest.mark.parametrize(
    "text",
    [
        "10000d1000000",
        "1d1000000",
        "6000d6kh1",
        "1000d100kh500",
        "50d20rol1",
        "1d1000*1d1000*1d1000",
        "1d999e>1",
    ],
)
def test_too_much_work_is_refused_though_it_can_be_rolled(text):
    with pytest.raises(RollforError, match="limit"):
        odds(text)
    assert roll(text).total > 0


def test_a_possible_division_by_zero_is_refused():
    with pytest.raises(RollforError, match="divides by zero"):
        odds("1d6/(1d2-1)")
