"""Native sheets as people write them, and lengths of time."""

import pytest
from rules_party import hero

from rollfor import RollforError, check
from rollfor.rules.durations import parse_duration, show_duration


@pytest.mark.parametrize(
    "entry",
    [
        *("Exhaustion 2", "exhaustion (2)", "Exhaustion: 2", "Exhaustion x2", "Exhaustion2", "EXHAUSTION II"),
        *(
            "Exhausted (level 2)",
            "2 levels of exhaustion",
            "Two levels of exhaustion",
            "Exhaustion - Level 2",
        ),
        *("Exhaustion (3 days without sleep, level 2)", {"name": "Exhaustion", "level": "2"}),
        {"condition": "Exhaustion", "value": 2},
    ],
)
def test_a_level_of_exhaustion_is_read_however_it_is_written(entry):
    assert check(hero("5e-2024", conditions=[entry]), "nature", dice="10").total == 6


@pytest.mark.parametrize(
    "entry",
    [
        "POISONED",
        " poisoned ",
        "Poisoned (1 hour)",
        "Poisoned by a dart",
        "Condition: Poisoned",
        "Poisoned until dawn",
    ],
)
def test_a_condition_is_read_with_words_around_it(entry):
    result = check(hero(conditions=[entry]), "nature")
    assert (result.mode, result.warnings) == ("disadvantage", [])


@pytest.mark.parametrize(
    "entry", ["Hungry", "Posioned", "Immunity: Poisoned", "Not poisoned", "Resistance to fire"]
)
def test_an_unknown_condition_is_reported_and_changes_nothing(entry):
    result = check(hero(conditions=[entry]), "con save", dice="9")
    assert result.total == 9
    assert entry in result.warnings[0]


def test_two_conditions_in_one_entry_are_refused_but_a_description_is_not():
    with pytest.raises(RollforError, match="one name in each"):
        hero(conditions=["Poisoned and prone"])
    assert hero(conditions=["Restrained: grappled, prone"]).held[0].name == "restrained"


@pytest.mark.parametrize(
    "fields",
    [
        {"effects": ["Bardic Inspiration d10"]},
        {"effects": ["bardic inspiration (1d10, from Bo)"]},
        {"conditions": [{"name": "Bardic Inspiration", "die": "d10"}]},
        {"effects": ["Bardic Inspiration (d6)", "Bardic Inspiration (d10)"]},
    ],
)
def test_a_die_is_read_however_it_is_written(fields):
    assert check(hero(**fields), "nature", dc=15, dice="5").offers[0].chance == 0.1


@pytest.mark.parametrize(
    "entry",
    [
        "Enhance Ability: Strength",
        "Enhance Ability (STR, for Athletics)",
        "Bull’s Strength",
        {"name": "Enhance Ability", "ability": "str"},
    ],
)
def test_a_choice_is_read_however_it_is_written(entry):
    assert [check(hero(effects=[entry]), what).mode for what in ("str", "dex")] == ["advantage", "normal"]


def test_a_spell_with_no_choice_named_is_a_reminder():
    mira = hero("5e-2024", effects=["Guidance"])
    assert "--use guidance" in check(mira, "nature", dice="5").reminders[0]
    assert check(mira, "nature", use="guidance", dice="5,3").total == 8


@pytest.mark.parametrize(
    ("fields", "lucky"),
    [
        ({"race": "Stout Halfling"}, True),
        ({"species": {"name": "halfling"}}, True),
        ({"features": ["Lucky (reroll 1s)"]}, True),
        ({"racial_traits": ["Halfling Luck"]}, True),
        ({"race": "Human", "features": ["Lucky"]}, False),
        ({"feats": ["Lucky"]}, False),
        ({"features": ["Lucky (feat)"]}, False),
        ({"features": ["Luck of the Draw"]}, False),
    ],
)
def test_the_halflings_luck_is_not_the_feat(fields, lucky):
    assert bool(check(hero(**fields), "nature").plan.reroll) == lucky


def test_a_feature_can_list_expertise():
    mira = hero(
        skills=["Nature", "Arcana"],
        features=["Expertise (Nature, Thieves' Tools)", "Expertise (pick two, such as Arcana)"],
    )
    assert [check(mira, what).plan.flat for what in ("nature", "thieves tools", "arcana")] == [4, 4, 2]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Thief's Kit", "thieves' tools"),
        ("Gaming set: dice", "dice set"),
        ("Playing cards", "playing card set"),
        ("Alchemist's tools", "alchemist's supplies"),
    ],
)
def test_a_tool_is_read_however_it_is_written(written, typed):
    assert check(hero(tools=[written]), typed).plan.flat == 2


@pytest.mark.parametrize(
    ("fields", "noisy"),
    [
        ({"armor": "chain mail +1"}, True),
        ({"armor": None, "inventory": ["Plate"]}, False),
        ({"armor": "Leather", "inventory": [{"name": "Plate", "equipped": True}]}, False),
        ({"inventory": ["Leather", {"name": "Splint", "equipped": True}]}, True),
        ({"inventory": ["Padded armour (AC 11)", {"name": "Hide", "equipped": False}]}, True),
        ({"inventory": ["Plate (in the backpack)", "Dinner plate"]}, False),
        ({"inventory": ["Plate", "Chain Mail"]}, True),
        ({"equipment": ["Ring mail"]}, True),
        ({"inventory": [{"name": ""}, {"name": None}, "Ring mail"]}, True),
        ({"armor": "Mithral Half Plate"}, False),
        ({"armor": "Chain Shirt"}, False),
    ],
)
def test_which_armour_is_worn(fields, noisy):
    assert (check(hero(**fields), "stealth").mode == "disadvantage") == noisy


def test_with_several_suits_only_a_check_that_they_change_is_refused():
    mira = hero(inventory=["Leather armor", "Scale mail"])
    assert check(mira, "acrobatics", dice="7").total == check(mira, "stealth", ignore="armor", dice="7").total
    with pytest.raises(RollforError, match="--armor"):
        check(mira, "stealth")


@pytest.mark.parametrize(
    ("marks", "works"),
    [
        ({"equipped": True}, True),
        ({"attuned": "yes"}, True),
        ({}, False),
        ({"equipped": True, "attuned": False}, False),
    ],
)
def test_an_item_works_if_marked_and_is_otherwise_a_reminder(marks, works):
    mira = hero(inventory=[{"name": "Stone of Good Luck", **marks}])
    result = check(mira, "nature", dice="7")
    assert (result.total, len(result.reminders)) == ((8, 0) if works else (7, 1))
    assert check(mira, "nature", use="luckstone", dice="7").total == 8


def test_a_key_that_looks_like_a_resource_is_reported():
    assert 'Call the key "inspiration"' in hero("5e-2024", heroic_inspiration=True).warnings[0]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("0", 0),
        ("6s", 6),
        ("3 rounds", 18),
        ("1h30m", 5400),
        ("1.5 Hours", 5400),
        ("half an hour", 1800),
        ("a day and 2 mins", 86520),
    ],
)
def test_a_length_of_time(text, seconds):
    assert parse_duration(text) == parse_duration(show_duration(seconds)) == seconds


@pytest.mark.parametrize("text", ["", "5", "-1h", "1 month", "soon", "1h 30", "1,5h", "999999 weeks"])
def test_an_unclear_length_of_time_is_refused(text):
    with pytest.raises(RollforError):
        parse_duration(text)
