import pytest
from sheet_examples import ILSE, SHORT

from rollfor.rules import load_ruleset
from rollfor.sheets import update_sheet

RULES = load_ruleset("5e")


def test_a_re_import_takes_the_build_and_keeps_play():
    existing = {
        "Name": "Ilse",
        "gold": 12,
        "Level": 5,
        "XP": 7000,
        "HP": {"Current": 9, "temp": 2, "Max": 33},
        "bonuses": {"Stealth": 1},
        "Conditions": ["Poisoned"],
        "uses_spent": {"rage": 1},
    }
    imported = ILSE | {
        "level": 6,
        "xp": 0,
        "hp": {"current": 40, "max": 40},
        "conditions": ["Prone"],
        "inspiration": True,
    }
    assert list(update_sheet(existing, imported, RULES).items()) == [
        ("Name", "Ilse"),
        ("gold", 12),
        ("Level", 6),
        ("XP", 7000),
        ("HP", {"Current": 9, "temp": 2, "Max": 40}),
        ("Conditions", ["Poisoned"]),
        ("uses_spent", {"rage": 1}),
        ("attributes", SHORT),
    ]
    assert existing["HP"]["Max"] == 33


def test_current_hit_points_never_exceed_the_new_maximum():
    updated = update_sheet({"hp": 30}, ILSE | {"hp": {"current": 1, "max": 20}}, RULES)
    assert updated["hp"] == {"current": 20, "max": 20}


@pytest.mark.parametrize(
    ("fields", "armor"),
    [
        ({}, "Scale mail"),
        ({"inventory": ["Leather", "Scale mail"]}, "Scale mail"),
        ({"armor": "Plate"}, "Plate"),
        ({"inventory": [{"name": "Plate", "equipped": True}]}, None),
    ],
)
def test_armour_chosen_in_play_stays_unless_the_file_says_what_is_worn(fields, armor):
    assert update_sheet(ILSE | {"armor": "Scale mail"}, ILSE | fields, RULES).get("armor") == armor
