"""The Whirlwind rules."""

import pytest
from rules_party import sailor, saved, seat

from rollfor import RollforError


@pytest.fixture
def table(bare):
    return seat(bare, sailor(), sailor("Una", backgrounds=["Smith"], adventure_points=0), rules="whirlwind")


def test_the_score_itself_is_added_and_any_backgrounds_add_the_bonus_once(table):
    assert table.check("Pip", "fitness", dice="4,5").total == 8
    result = table.check("Pip", "fit", background=["cook", "Sailor"], significant=True, dice="4,5")
    assert (result.total, result.dc, result.success, result.degree, result.xp) == (11, 11, True, "success", 0)
    with pytest.raises(RollforError, match="Sailor, Cook"):
        table.check("Pip", "fitness", background="Smith")


def test_a_background_needs_the_bonus_on_the_sheet(bare):
    table = seat(bare, sailor(proficiency_bonus=None), rules="whirlwind")
    assert table.check("Pip", "learning", dice="1,1").natural is None
    with pytest.raises(RollforError, match="proficiency_bonus"):
        table.check("Pip", "learning", background="Cook")


def test_two_of_three_dice_count(table):
    assert table.check("Pip", "learning", advantage=True, dice="2,6,2").kept == [6, 2]
    assert table.check("Pip", "learning", hindered_by=["a rival", "her twin"], dice="2,6,2").kept == [2, 2]
    assert table.check("Pip", "learning", advantage=True, hindered_by="a rival", dice="2,6").mode == "normal"


def test_a_helper_needs_a_score_of_two_or_a_background(table):
    assert table.check("Pip", "dexterity", help_from="Una").mode == "advantage"
    weak = table.check("Pip", "charisma", help_from="Una")
    assert weak.mode == "normal"
    assert "Charisma 1 is below 2" in weak.reasons[0]
    assert table.check("Pip", "charisma", help_from="Una", helper_background="smith").mode == "advantage"
    with pytest.raises(RollforError, match="Smith"):
        table.check("Pip", "charisma", help_from="Una", helper_background="Cook")


def test_the_ladder_and_a_note_outside_the_usual_range(table):
    words = ("trivial", "easy", "medium", "hard", "very hard", "nearly impossible")
    assert [table.check("Pip", "learning", dc=word).dc for word in words] == [6, 8, 11, 14, 17, 20]
    assert [len(table.check("Pip", "learning", dc=dc).warnings) for dc in (5, 6, 20, 21)] == [1, 0, 0, 1]


def test_what_the_game_lacks_is_refused_with_a_pointer(table):
    with pytest.raises(RollforError, match="--hindered-by"):
        table.contest("Pip", "fitness", "Una", "fitness")
    with pytest.raises(RollforError, match="--help-from"):
        table.group("fitness")
    with pytest.raises(RollforError, match="no passive"):
        table.check("Pip", "awareness", passive=True)
    with pytest.raises(RollforError, match="no saving throws"):
        table.check("Pip", "fitness save")
    with pytest.raises(RollforError, match="no rests"):
        table.rest("long")


def test_a_point_throws_the_lowest_die_again_once_and_the_new_face_stands(bare):
    table = seat(bare, sailor(adventure_points=3), rules="whirlwind")
    (offer,) = table.check("Pip", "learning", dc=10, dice="6,3").offers
    assert (offer.resource, offer.chance) == ("adventure-point", 0.5)
    result = table.spend("Pip", dice="1")
    assert (result.dice, result.total, result.offers) == ([6, 1], 7, [])
    with pytest.raises(RollforError, match="already spent"):
        table.spend("Pip")
    assert saved(bare, "pip")["adventure_points"] == 2


def test_any_die_can_be_chosen_and_the_two_that_count_are_chosen_afresh(table):
    table.check("Pip", "learning", dc=9, advantage=True, dice="4,1,3")
    with pytest.raises(RollforError, match="from 1 to 3"):
        table.spend("Pip", die=4)
    result = table.spend("Pip", die=1, dice="2")
    assert (result.dice, result.kept) == ([2, 1, 3], [3, 2])


def test_a_hopeless_point_is_not_offered_but_may_be_spent(bare, table):
    assert table.check("Pip", "learning", dc=12, dice="2,2").offers == []
    assert table.spend("Pip", dice="6").total == 8
    assert saved(bare, "pip")["adventure_points"] == 0


def test_a_point_needs_a_failure_that_is_the_latest_check_and_a_point_to_spend(bare, table):
    failed = table.check("Pip", "learning", dc=8, dice="2,2")
    table.check("Pip", "learning", dc=8, dice="4,4")
    with pytest.raises(RollforError, match="passed"):
        table.spend("Pip")
    with pytest.raises(RollforError, match="latest"):
        table.spend("Pip", entry=failed.id)
    assert table.check("Una", "learning", dc=8, dice="2,5").offers == []
    with pytest.raises(RollforError, match="left"):
        table.spend("Una")
    assert saved(bare, "pip") == sailor()
