import random
import re
import subprocess
import sys
from functools import partial

import pytest
from dice_generators import expression, pool

from rollfor.dice import EnteredFaces, RecordedFaces, roll
from rollfor.errors import RollforError


def rolled(text, faces):
    source = EnteredFaces(faces)
    result = roll(text, source)
    source.finish()
    return result


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("1d20+5", "14", "1d20 (14) + 5 = 19"),
        ("2d20kh1 + 1d4 [Bless]", "4 17 2", "2d20kh1 (4 dropped, 17) + 1d4 (2) [Bless] = 19"),
        ("2d6ro<3", "1 5 2", "2d6ro<3 (1 rerolled, 5, 2) = 7"),
        ("1d6rr1rr2", "1 2 6", "1d6rr1rr2 (1 rerolled, 2 rerolled, 6) = 6"),
        ("2d6e6", "6 2 6 1", "2d6e6 (6!, 2, 6!, 1) = 15"),
        ("2d6ra6", "6 6 6", "2d6ra6 (6!, 6, 6) = 18"),
        ("3d6mi2ma5", "1 3 6", "3d6mi2ma5 (1->2, 3, 6->5) = 10"),
        ("(1d6,1d8,3)kh1", "2 7", "(1d6 (2) dropped, 1d8 (7), 3 dropped)kh1 = 7"),
        ("(3d6kh2)kl1", "2 5 6", "(3d6kh2 (2 dropped, 5, 6 dropped))kl1 = 5"),
        ("3d20ph1pl1", "7 7 7", "3d20ph1pl1 (7 dropped, 7 dropped, 7) = 7"),
        ("d%", "100", "d% (100) = 100"),
        ("-1d4/2", "3", "-1d4 (3) / 2 = -1"),
        ("1d4/2+1d4/2", "1 1", "1d4 (1) / 2 + 1d4 (1) / 2 = 1"),
        ("1d20>=10", "10", "1d20 (10) >= 10 = 1"),
        ("0.29*100", "", "0.29 * 100 = 29"),
    ],
)
def test_a_roll_shows_every_die(text, faces, shown):
    assert rolled(text, faces).text == shown


def test_json_lists_dice_in_the_order_thrown():
    result = rolled("2d6ro1 + (1d4, 1d8)kh1", [1, 5, 3, 2, 8]).to_json()
    assert (result["expression"], result["total"]) == ("2d6ro1+(1d4,1d8)kh1", 16)
    assert [(die["sides"], die["face"], die["kept"]) for die in result["dice"]] == [
        (6, 1, False),
        (6, 5, True),
        (6, 3, True),
        (4, 2, False),
        (8, 8, True),
    ]


def test_a_source_stuck_on_one_face_is_stopped():
    with pytest.raises(RollforError, match="still going"):
        roll("100d6rr1", lambda sides: 1)


@pytest.mark.parametrize("text", ["1/0", "1d6//0", "5%(1d1-1)", "999999999*999999999"])
def test_impossible_arithmetic_is_refused(text):
    with pytest.raises(RollforError, match=r"zero|limit"):
        roll(text)


def d20_total(text, faces, monkeypatch):
    import d20

    monkeypatch.setattr(d20.expression.random, "randrange", lambda sides: faces(sides) - 1)
    return d20.Roller(d20.RollContext(max_rolls=10**6)).roll(text).total


# docs/dice.md names this difference: on a tie, d20 takes one die as both the highest and the lowest.
BOTH_ENDS = re.compile(r"([kp]|ro|e)(h\d+(\1[<>h]?\d+)*\1l|l\d+(\1[<>l]?\d+)*\1h)")


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="the d20 package can't be imported there")
def test_generated_expressions_agree_with_d20_on_the_same_faces(monkeypatch):
    generator = random.Random(4)
    make_pool = partial(pool, most_dice=6, most_sides=12)
    compared = 0
    for _ in range(2500):
        text = expression(generator, make_pool)
        if BOTH_ENDS.search(text):
            continue
        recorded = RecordedFaces(partial(generator.randint, 1))
        try:
            ours = roll(text, recorded).total
        except RollforError as error:
            assert "divides by zero" in str(error)
            continue
        same_faces = EnteredFaces(recorded.faces)
        assert ours == d20_total(text, same_faces, monkeypatch), (text, recorded.faces)
        same_faces.finish()
        compared += 1
    assert compared > 2000


def test_rolling_loads_nothing_that_only_odds_need():
    script = "import sys, rollfor.dice as dice; dice.roll('2d20kh1+5').text; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "rollfor.dice.rolling" in loaded.split()
    assert not {"rollfor.dice.exact", "rollfor.dice.distribution"} & set(loaded.split())
