"""The odds of a check, with what would change them."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

from rollfor import RollforError


def rows(odds, section):
    return {row.label: row.chance for row in odds.sections[section].rows}


def test_odds_give_the_chance_and_each_degrees_share(keep):
    odds = keep.json("odds", "Torvin", "athletics", "--dc", "15")
    assert (odds["chance"], odds["fraction"]) == (0.65, "13/20")
    assert odds["degrees"] == pytest.approx(
        {
            "masterful": 0.15,
            "exceptional": 0.25,
            "success": 0.25,
            "partial": 0.2,
            "failure": 0.15,
            "dramatic": 0,
        }
    )
    assert "ladder" not in odds
    assert keep.table.log().entries == []


def test_without_a_dc_the_whole_ladder_is_shown(keep):
    ladder = rows(keep.table.odds("Torvin", "athletics"), "ladder")
    assert list(ladder.values()) == [Fraction(wins, 20) for wins in (20, 18, 13, 8, 3, 0)]


def test_odds_show_what_advantage_help_and_a_spend_would_change(harbour):
    odds = harbour.table.odds("Wren", "fitness", dc=8)
    changes = rows(odds, "what_if")
    assert odds.fraction == Fraction(7, 12)
    assert changes["with advantage"] == changes["with help from Odo"] == Fraction(174, 216)
    assert changes["with a background"] == Fraction(30, 36)
    rescued = sum(max(a, b) for a in range(1, 7) for b in range(1, 7) if a + b < 7)
    assert changes["spending Adventure Point on a failure"] == Fraction(7, 12) + Fraction(rescued, 216)


def test_contests_and_groups_have_odds(keep):
    contest = keep.table.odds("Torvin", "athletics", "ogre", "athletics", their_mod=7)
    assert contest.fraction == Fraction(190, 400)
    group = keep.table.odds(["Torvin", "Brenna"], "athletics", dc=15)
    assert group.fraction == 1 - Fraction(7, 20) * Fraction(12, 20)


def test_the_party_is_ranked_by_chance(keep):
    odds = keep.json("odds", "--party", "persuasion")
    assert odds["character"] == "Ilsa"
    assert [row["label"] for row in odds["party"]][:2] == ["Ilsa", "Kael"]


@pytest.mark.parametrize(("want", "dc"), [("65%", 15), (0.65, 15), ("66", 14), ("100%", 8), ("1%", 27)])
def test_want_finds_the_highest_dc_that_leaves_the_chance(keep, want, dc):
    assert keep.table.odds("Torvin", "athletics", want=want).dc == dc


@pytest.mark.parametrize("want", ["0", "101%", "likely", "-5%"])
def test_want_refuses_what_is_no_chance(keep, want):
    with pytest.raises(RollforError, match="not a chance"):
        keep.table.odds("Torvin", "athletics", want=want)


def test_the_chart_is_svg_with_names_as_text_and_bars_to_scale(keep):
    keep.edit("characters/torvin.json", name="<script>&")
    assert keep.run("odds", "torvin", "athletics", "--dc", "15", "--svg", "chart.svg").returncode == 0
    chart = ElementTree.parse(keep.root / "chart.svg").getroot()
    assert chart.findtext("{*}title").startswith("<script>&")
    widths = [float(rect.get("width")) for rect in chart.iterfind("{*}rect")]
    assert widths[2] / widths[1] == pytest.approx(0.15)


def test_a_chart_does_not_overwrite_another_kind_of_file(keep):
    before = keep.files()
    assert keep.run("odds", "2d6", "--svg", "characters/kael.json").returncode == 2
    assert keep.files() == before


def test_an_expressions_odds_are_fractions(keep):
    odds = keep.json("odds", "2d6", "+", "1")
    assert (odds["distribution"]["8"], len(odds["distribution"])) == ("1/6", 11)


def test_odds_name_a_reroll_and_a_floor_that_the_chance_rests_on(keep):
    keep.edit("characters/kael.json", features=["Reliable Talent"])
    text = keep.table.odds("Kael", "stealth").text
    assert "Halfling Luck: a 1 is thrown again" in text
    assert "Reliable Talent: the dice count as at least 10" in text
