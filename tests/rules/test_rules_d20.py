"""The d20 rules: totals, degrees, advantage, XP, time, and the kinds of roll."""

import pytest
from rules_party import AVERAGE, SCORES, hero, saved, seat, seconds_passed, sheet

from rollfor import RollforError, check


@pytest.mark.parametrize(
    ("score", "modifier"), [(1, -5), (7, -2), (9, -1), (10, 0), (11, 0), (19, 4), (30, 10)]
)
def test_a_modifier_is_half_the_distance_from_ten_rounded_down(score, modifier):
    assert check(hero(attributes=AVERAGE | {"WIS": score}), "wisdom", dice="12").total == 12 + modifier


@pytest.mark.parametrize(
    ("level", "bonus"), [(1, 2), (4, 2), (5, 3), (8, 3), (9, 4), (13, 5), (17, 6), (20, 6)]
)
def test_proficiency_follows_the_level_and_expertise_doubles_it(level, bonus):
    mira = hero(level=level, skills={"Nature": "proficient", "Arcana": "expertise", "History": "none"})
    totals = [check(mira, what, dice="5").total for what in ("nature", "arcana", "history", "int")]
    assert totals == [5 + bonus, 5 + 2 * bonus, 5, 5]


def test_the_sheets_bonus_wins_over_the_levels_and_says_so():
    result = check(hero(proficiency_bonus=4, skills=["Nature"]), "nature", dice="5")
    assert result.total == 9
    assert "level 1 gives +2" in result.warnings[0]


def test_each_degree_starts_at_its_margin():
    degrees = {
        face: check(hero(), "nature", dc=11 if face < 20 else 10, dice=[face]).degree for face in range(1, 21)
    }
    assert [degrees[face] for face in (1, 2, 6, 7, 10, 11, 15, 16, 19, 20)] == [
        *("dramatic", "failure", "failure", "partial", "partial"),
        *("success", "success", "exceptional", "exceptional", "masterful"),
    ]
    assert not check(hero(), "nature", dc=11, dice="10").success


@pytest.mark.parametrize(
    ("dc", "number"),
    [
        ("trivial", 5),
        ("Very Easy", 5),
        ("easy", 10),
        ("moderate", 15),
        ("very-hard", 25),
        ("nearly", 30),
        ("DC 12", 12),
    ],
)
def test_a_dc_is_a_number_or_a_word(dc, number):
    assert check(hero(), "nature", dc=dc).dc == number


@pytest.mark.parametrize("dc", ["very", "tough", -1, 1001, "9" * 30, 1.5, True])
def test_an_unclear_dc_is_refused(dc):
    with pytest.raises(RollforError):
        check(hero(), "nature", dc=dc)


def test_with_no_dc_it_is_medium_and_says_so():
    result = check(hero(), "nature")
    assert result.dc == 15
    assert "default" in result.dc_reason


def test_a_natural_is_of_the_die_that_counts_and_decides_nothing():
    high, low = check(hero(), "str", dc=21, dice="20"), check(hero(), "str", dc=1, dice="1")
    assert (high.natural, high.success, low.natural, low.success) == (20, False, 1, True)
    assert check(hero(), "str", advantage=True, dice="1,9").natural is None


def test_naturals_decide_a_death_save_which_adds_no_ability():
    mira = hero(attributes=SCORES, hp={"current": 0, "max": 9}, effects=["Aura of Protection (+9)"])
    result = check(mira, "death save", dice="1")
    assert (result.total, result.dc, result.success, result.chance) == (10, 10, False, 0.95)


def test_any_advantage_with_any_disadvantage_is_one_die_and_each_reason_is_listed():
    mira = hero(conditions=["Poisoned", "Frightened"], armor="Plate")
    result = check(mira, "stealth", advantage=True, because="thick fog", dice="13")
    assert (result.mode, result.total) == ("normal", 13)
    assert result.reasons == [
        "advantage: thick fog (the GM)",
        *(f"disadvantage: {source}" for source in ("Poisoned", "Frightened", "Plate")),
    ]
    assert check(mira, "stealth", dice="13,6").kept == [6]


def test_an_ignored_effect_is_named_in_the_result():
    result = check(
        hero(conditions=["Frightened", "Prone"]), "nature", ignore=["frightened", "prone"], dice="8"
    )
    assert (result.mode, result.reasons) == ("normal", ["Frightened is ignored (the GM)"])


def test_a_use_that_does_nothing_here_is_reported_and_one_not_owned_is_refused():
    result = check(hero(race="Dwarf"), "arcana", use="stonecunning", dice="8")
    assert result.total == 8
    assert "does nothing" in result.warnings[0]
    with pytest.raises(RollforError, match="doesn't have stonecunning"):
        check(hero(), "history", use="stonecunning")


def test_dice_are_entered_as_the_checks_then_rerolls_then_bonus_dice():
    result = check(
        hero(race="Halfling", effects=["Guidance"]), "nature", advantage=True, bonus="1d6", dice="1,7,9,4,6"
    )
    assert (result.dice, result.total) == ([9, 7], 19)
    assert sum(result.kept) + sum(it.value for it in result.modifiers) == 19


@pytest.mark.parametrize(("mode", "total"), [("advantage", 12), ("disadvantage", 1)])
def test_a_halfling_throws_only_one_of_two_ones_again(mode, total):
    assert check(hero(race="Halfling"), "dex", dice="1,1,12", **{mode: True}).total == total


@pytest.mark.parametrize(
    "fields", [{"conditions": ["Stunned"]}, {"hp": {"current": 0, "max": 5}}, {"exhaustion": 6}]
)
def test_one_who_is_incapacitated_makes_no_check_gives_no_help_and_is_left_out(bare, fields):
    table = seat(bare, sheet(**fields), sheet("Bo"))
    with pytest.raises(RollforError, match="can make no check"):
        table.check("Mira", "nature")
    assert "no help from Mira" in table.check("Bo", "nature", help_from="Mira", dice="9").reasons[0]
    group = table.group("nature", dc=5, dice="9")
    assert [it.character for it in group.members] == ["Bo"]
    assert "is left out" in group.text


def test_at_zero_hit_points_a_paladin_fails_dexterity_saves_and_has_no_aura():
    mira = hero(attributes=SCORES, hp=0, features=["Aura of Protection"])
    assert not check(mira, "dex save", dc=5, dice="20").success
    assert check(mira, "death save", dice="8").total == 8


@pytest.mark.parametrize(
    ("rules", "modes"), [("5e", ["advantage"] * 3), ("5e-2024", ["advantage", "normal", "normal"])]
)
def test_help_needs_proficiency_only_in_2024(rules, modes):
    helpers = [hero(rules, name="Bo", skills=["Medicine"])]
    assert [check(hero(rules), what, helpers=helpers).mode for what in ("medicine", "nature", "wis")] == modes


@pytest.mark.parametrize(("rules", "mode"), [("5e", "normal"), ("5e-2024", "advantage")])
def test_a_tool_beside_a_skill_adds_the_bonus_once(rules, mode):
    mira = hero(rules, skills=["Performance"], tools=["Musical instrument (lute)"])
    both, tool_only = check(mira, "performance", tool="lute"), check(mira, "history", tool="lute")
    assert (both.plan.flat, both.mode, tool_only.plan.flat, tool_only.mode) == (2, mode, 2, "normal")


def test_a_skill_can_use_another_ability():
    mira = hero(attributes=SCORES, skills=["Intimidation"], armor="Plate")
    assert check(mira, "intimidation", ability="str", dice="5").total == 10
    assert check(mira, "Constitution (Intimidation)", dice="5").total == 8
    assert check(mira, "stealth", ability="int").mode == "normal"


def test_saves_and_passive_scores_have_no_degree_or_xp(bare):
    table = seat(bare, sheet(saving_throws=["CON"], skills=["Insight"], conditions=["Poisoned"]))
    save = table.check("Mira", "con save", dc=10, significant=True, dice="18")
    passive = table.check("Mira", "insight", passive=True, dc=5, significant=True)
    assert [(it.total, it.degree, it.xp, it.consequence) for it in (save, passive)] == [
        (20, None, 0, None),
        (7, None, 0, None),
    ]
    assert (passive.dice, seconds_passed(bare)) == ([], 6)


def test_an_automatic_failure_throws_its_dice_and_uses_nothing_up(bare):
    table = seat(bare, sheet(conditions=["Blinded"], effects=["Guidance", "Bardic Inspiration (d6)"]))
    result = table.check("Mira", "perception", dc=5, use="blinded", dice="19")
    assert (result.success, result.degree, result.chance, result.offers) == (False, "failure", 0, [])
    with pytest.raises(RollforError, match="fails automatically"):
        table.spend("Mira")
    assert len(saved(bare)["effects"]) == 2


def test_effects_that_depend_on_each_other():
    both = hero(
        level=9, features=["Jack of All Trades", "Remarkable Athlete", "Reliable Talent"], proficiency_bonus=5
    )
    assert check(both, "athletics", dice="2").total == 2 + 3
    assert check(hero("5e-2024", features=["Alert", "Reliable Talent"]), "initiative", dice="2").total == 4
    assert check(hero(), "dex save", use=["half cover", "three-quarters cover"], dice="2").total == 7
    twice = hero("5e-2024", effects=["Guidance", "Guidance (Nature)", "Bless", "Bless"])
    assert (
        check(twice, "nature", use="guidance", dice="2,3").total == check(twice, "dex save", dice="2,3").total
    )
    paladin = hero(attributes=SCORES, features=["Aura of Protection"], effects=["Aura of Protection (+2)"])
    assert check(paladin, "int save", dice="2").total == 6


@pytest.mark.parametrize(
    ("dc", "xp"), [(5, 0), (9, 0), (10, 10), (14, 10), (19, 25), (24, 50), (25, 100), (33, 100)]
)
def test_a_significant_success_pays_as_the_rung_below(bare, dc, xp):
    table = seat(bare, sheet())
    table.check("Mira", "nature", dc=dc, bonus=15, dice="19")
    table.check("Mira", "nature", dc=dc, significant=True, dice="4")
    assert table.check("Mira", "nature", dc=dc, bonus=15, significant=True, dice="19").xp == xp
    assert saved(bare)["xp"] == xp


def test_reaching_the_next_level_is_announced_and_the_level_stays(bare):
    table = seat(bare, sheet(xp=290, xp_next=300))
    assert "can level up" in table.check("Mira", "nature", dc=10, significant=True, dice="12").text
    assert (saved(bare)["xp"], saved(bare)["level"]) == (300, 1)


def test_a_roll_takes_six_seconds_once_unless_told_otherwise(bare):
    table = seat(bare, sheet(effects=["Bardic Inspiration (d6)"]), sheet("Bo"))
    table.group("nature")
    table.contest("Mira", "stealth", "Bo", "insight")
    table.check("Mira", "nature", dc=30, takes="1h30m")
    table.spend("Mira")
    assert seconds_passed(bare) == 12 + 5400


def test_a_consequence_reaches_the_files_only_through_apply(bare):
    table = seat(bare, sheet(), sheet("Bo"))
    assert table.check("Mira", "athletics", dc=25, dice="2").consequence
    assert saved(bare) == sheet()
    table.apply(damage="5d6", condition="prone", note="The rope snaps.", dice="6,6,6,6,6")
    assert (saved(bare)["hp"], saved(bare)["conditions"]) == ({"current": 0, "max": 20}, ["prone"])
    assert "The rope snaps." in bare.read("campaigns/game.json")["session_log"][0]
    table.undo()
    assert saved(bare)["hp"]["current"] == 20


def test_the_same_consequence_can_befall_another_but_nobody_twice(bare):
    table = seat(bare, sheet(), sheet("Bo"))
    table.group("athletics", dice="2,3")
    table.apply(damage=3, who="Mira")
    table.apply(damage=3, who="Bo")
    with pytest.raises(RollforError, match="already applied"):
        table.apply(damage=3, who="Bo")
    assert [saved(bare, name)["hp"]["current"] for name in ("mira", "bo")] == [17, 17]


def test_a_second_try_is_marked_for_an_hour(bare):
    table = seat(bare, sheet())
    first = table.check("Mira", "nature", dice="2")
    assert table.check("Mira", "nature", dice="2").entry.retry_of == first.id
    table.wait("61m")
    assert table.check("Mira", "nature", dice="2").entry.retry_of is None


def test_a_repeated_unstored_check_is_planned_for_its_own_request():
    mira = hero()
    assert [check(mira, "nature", dc=dc, dice="10").success for dc in (10, 11, 10)] == [True, False, True]
    assert [check(mira, "nature", dc=10).entered, check(mira, "nature", dc=10, dice="3").entered] == [
        False,
        True,
    ]
    with pytest.raises(RollforError, match="advantage"):
        check(mira, "nature", advantge=True)
