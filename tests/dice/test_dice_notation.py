import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollfor.dice import evaluate, parse, roll
from rollfor.errors import RollforError


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        (" 4D6 KH 3 ", "4d6kh3"),
        ("1d20\u00a0−\t3\n", "1d20-3"),
        ("2 d 6 × 2", "2d6*2"),
        ("1d20 +-3", "1d20+-3"),
        ("1d8 [Cold  Iron] [é]", "1d8[Cold Iron][é]"),
        ("-1d4", "-1d4"),
    ],
)
def test_notation_is_read_as_people_type_it(typed, normal):
    assert parse(typed).text == normal
    assert parse(typed).has_dice


def test_a_signed_number_has_no_dice():
    assert not parse("+2").has_dice
    assert [roll(text).total for text in ("+2", "5+-3", "--2", "2+3*4", "(2+3)*4", "7-2-1")] == [
        2,
        2,
        2,
        14,
        20,
        4,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (None, "text"),
        ("1d4,1d4", "brackets"),
        ("1d0", "no d0"),
        ("1d1000001", "1,000,000 sides"),
        ("500000000d20", "Too many dice"),
        ("6000d6+6000d6", "Too many dice"),
        ("1d20 for stealth", r"\[label\]"),
        ("1d20 5", "Unexpected '5'"),
        ("1d20+", "Expected a number"),
        ("1d", "sides"),
        ("1.5d6", "whole number"),
        ("1d6.5", "whole number"),
        ("4d6kh", "number after kh"),
        ("4d6dl1", "4d6pl1"),
        ("1d6!", "1d6e6"),
        ("1d6mi<2", "number after mi"),
        ("(1d6", "Close the bracket"),
        ("(1d6)e6", "Only k and p"),
        ("1d6[fire", "Close the label"),
        ("1d6[\x1b[2J]", "control character"),
        ("1d6rr<7", "never end"),
        ("1d3rr1rr>1", "never end"),
        ("2d6rrl1", "never end"),
        ("1d1e1", "never end"),
        ("1000d1000rr<1000", "Too much"),
        ("1d1000000e>1", "Too much"),
        ("1d6" + "e>1mi2" * 30, "Too much"),
        ("(" * 21 + "1" + ")" * 21, "nested"),
        ("1+" * 500 + "1", "1,000 characters"),
        ("1d20+" + "9" * 13, "12 digits"),
        ("1d20+@prof", "Expected a number"),
        ("1d²", "sides"),
    ],
)
def test_bad_notation_is_refused_with_its_cause(text, message):
    with pytest.raises(RollforError, match=message):
        parse(text)


def test_an_error_points_at_the_place():
    with pytest.raises(RollforError) as refusal:
        parse("1d20 + * 3")
    assert str(refusal.value).splitlines()[1:] == ["  1d20 + * 3", "         ^"]
    assert "character 8" in str(refusal.value)


def test_input_at_the_limits_is_accepted():
    assert roll("1+" * 499 + "1").total == 500
    assert roll("-" * 999 + "1").total == -1
    assert roll("(" * 20 + "1" + ")" * 20).total == 1
    assert roll("10000d1kh9999").total == 9999


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text("0123456789dkphlreoami<>=()[]+-*/%,. @", max_size=12) | st.text(max_size=8))
def test_any_text_gives_a_roll_or_a_refusal(text):
    try:
        result = roll(text)
    except RollforError as error:
        assert str(error).replace("\n", "").isprintable()
    else:
        assert parse(result.expression).text == result.expression


VARIABLES = {"abilities.wis.mod": -1, "prof": 3, "scale.monk.ki-points": 5}


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("+@abilities.wis.mod", -1),
        ("@prof-1", 2),
        ("10 - @abilities.wis.mod", 11),
        ("@scale.monk.ki-points * 2", 10),
        ("max(1, @abilities.wis.mod)", 1),
        ("floor(@prof / 2) + ceil(@prof / 2) + round(2.5) + abs(-4) + min(1, 2)", 11),
    ],
)
def test_a_formula_is_worked_out(formula, value):
    assert evaluate(formula, VARIABLES) == value


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("@luck + 1", "Unknown name '@luck'"),
        ("1d4 + @prof", "has dice"),
        ("floor(1, 2)", "one"),
        ("max", "Expected"),
    ],
)
def test_a_formula_that_is_no_fixed_number_is_refused(formula, message):
    with pytest.raises(RollforError, match=message):
        evaluate(formula, VARIABLES)
