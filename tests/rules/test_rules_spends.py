"""Spending after the roll; effects that are used up or timed; rests."""

import pytest
from rules_party import SCORES, saved, seat, seconds_passed, sheet

from rollfor import RollforError

INSPIRED = {"effects": ["Bardic Inspiration (d8)"]}


def bard(name, level):
    return sheet(name, level=level, **{"class": "Lore Bard"})


def test_a_spend_keeps_the_modifiers_and_the_dc_and_pays_xp_if_it_turns_the_check(bare):
    table = seat(bare, sheet(skills=["Nature"], effects=["Guidance", "Bardic Inspiration (d8)"]))
    failed = table.check("Mira", "nature", dc=20, bonus=1, significant=True, dice="9,3")
    assert (failed.total, failed.xp, failed.offers[0].chance) == (15, 0, 0.5)
    result = table.spend("Mira", "bardic", dice="5")
    assert (result.id, result.total, result.dc, result.degree, result.xp) == (
        failed.id,
        20,
        20,
        "success",
        50,
    )
    assert result.modifiers[:-1] == failed.modifiers
    assert (saved(bare)["xp"], saved(bare)["effects"]) == (50, [])
    assert table.verify().ok
    table.undo()
    assert saved(bare)["xp"] == 0
    assert sorted(saved(bare)["effects"]) == ["Bardic Inspiration (d8)", "Guidance"]


def test_each_resource_is_offered_and_can_be_spent_once(bare):
    table = seat(bare, sheet(inspiration=True, features=["Tactical Mind"], **INSPIRED), rules="5e-2024")
    offers = table.check("Mira", "nature", dc=12, dice="5").offers
    assert {it.resource: it.chance for it in offers} == {
        "inspiration": 0.45,
        "bardic-inspiration": 0.25,
        "tactical-mind": 0.4,
    }
    with pytest.raises(RollforError, match="Say what"):
        table.spend("Mira")
    after_die = table.spend("Mira", "bardic-inspiration", dice="2")
    assert {it.resource: it.chance for it in after_die.offers} == {"inspiration": 0.55, "tactical-mind": 0.6}
    assert table.spend("Mira", "Heroic Inspiration", dice="10").total == 12
    assert saved(bare)["inspiration"] is False


def test_inspiration_in_2014_is_spent_before_the_roll_and_never_by_itself(bare):
    table = seat(bare, sheet(inspiration=True))
    assert table.check("Mira", "nature", dice="4").offers == []
    with pytest.raises(RollforError, match="--use inspiration"):
        table.spend("Mira", "inspiration")
    assert table.check("Mira", "nature", use="inspiration", dice="4,16").total == 16
    with pytest.raises(RollforError, match="no inspiration left"):
        table.check("Mira", "nature", use="inspiration")


def test_tactical_mind_is_kept_if_the_check_still_fails_and_a_short_rest_restores_one_use(bare):
    table = seat(bare, sheet(level=2, features=["Tactical Mind"]), rules="5e-2024")
    left = []
    for face in (1, 9, 9):
        table.check("Mira", "nature", dc=12, dice="5")
        table.spend("Mira", "second wind", dice=[face])
        left.append(table.sheet("Mira").resources["Tactical Mind"])
    assert (left, table.check("Mira", "nature", dc=12, dice="5").offers) == ([2, 1, 0], [])
    table.rest("short")
    assert table.sheet("Mira").resources["Tactical Mind"] == 1


@pytest.mark.parametrize(("rules", "total"), [("5e", 7), ("5e-2024", 16)])
def test_indomitable_follows_the_fighters_own_levels(bare, rules, total):
    classes = [{"name": "Fighter", "level": 9}, {"name": "Rogue", "level": 4}]
    table = seat(bare, sheet(level=13, classes=classes, features=["Indomitable"]), rules=rules)
    assert table.check("Mira", "wis save", dc=15, dice="2").offers[0].left == 1
    assert table.spend("Mira", dice="7").total == total


@pytest.mark.parametrize(
    ("rules", "feature", "uses", "after_short"),
    [
        ("5e", "Dark One's Own Luck", 1, 1),
        ("5e-2024", "Dark One's Own Luck", 4, 3),
        ("5e", "Luck Blade", 1, 0),
        ("5e-2024", "Stroke of Luck", 1, 1),
        ("5e", "Diamond Soul", 14, 14),
    ],
)
def test_uses_come_back_with_the_right_rest(bare, rules, feature, uses, after_short):
    wounded = sheet(level=14, attributes=SCORES, features=[feature], hp={"current": 3, "max": 20})
    table = seat(bare, wounded, rules=rules)
    table.check("Mira", "int save", dc=40)
    table.spend("Mira")
    left = [table.sheet("Mira").resources[feature]]
    for length in ("short", "long"):
        table.rest(length)
        left.append(table.sheet("Mira").resources[feature])
    assert left == [uses - 1, after_short, uses]
    assert (seconds_passed(bare), saved(bare)["hp"]["current"]) == (6 + 9 * 3600, 3)


def test_a_2024_human_wakes_with_inspiration(bare):
    table = seat(bare, sheet(race="Human"), sheet("Bo", race="Elf"), rules="5e-2024")
    table.rest("short")
    assert "inspiration" not in saved(bare)
    table.rest("long")
    assert (saved(bare)["inspiration"], "inspiration" in saved(bare, "bo")) == (True, False)


def test_a_spend_turns_a_contest_for_either_side(bare):
    table = seat(bare, sheet(**INSPIRED), sheet("Bo", **INSPIRED))
    table.contest("Mira", "deception", "Bo", "insight", significant=True, dice="8,10")
    turned = table.spend("Mira", dice="3")
    assert (turned.winner, saved(bare)["xp"], turned.opponent.offers[0].chance) == ("Mira", 10, 1)
    back = table.spend("Bo", dice="1")
    assert (back.winner, back.tie, saved(bare)["xp"]) == ("Bo", True, 0)


def test_a_spend_turns_a_group_and_pays_everyone(bare):
    table = seat(bare, sheet(**INSPIRED), sheet("Bo"))
    assert not table.group("stealth", dc=15, significant=True, dice="12,2").success
    result = table.spend("Mira", dice="3")
    assert (result.success, result.successes, saved(bare)["xp"], saved(bare, "bo")["xp"]) == (True, 1, 25, 25)


def test_a_secret_roll_stays_secret_and_its_costs_and_xp_wait_for_reveal(bare):
    table = seat(bare, sheet(effects=["Guidance", "Bardic Inspiration (d8)"]))
    before = saved(bare)
    table.check("Mira", "insight", dc=15, significant=True, secret=True, dice="9,1")
    result = table.spend("Mira", dice="6")
    assert (result.success, result.player_text, result.player_json(), saved(bare)) == (True, "", None, before)
    again = table.check("Mira", "nature", dice="9")
    assert (again.total, again.offers) == (9, [])
    table.reveal(result.id)
    assert (saved(bare)["xp"], saved(bare)["effects"]) == (25, [])


def test_a_spend_under_a_hidden_dc_shows_players_no_chance(bare):
    table = seat(bare, sheet(**INSPIRED))
    (offer,) = table.check("Mira", "insight", dc=30, hide_dc=True, dice="2").player_json()["offers"]
    assert "chance" not in offer
    assert "30" not in table.spend("Mira", dice="6").player_text


def test_what_a_secret_roll_used_does_not_eat_what_is_given_since(bare):
    table = seat(bare, sheet(inspiration=True, features=["Indomitable"], **INSPIRED), rules="5e-2024")
    secret = table.check("Mira", "wis save", dc=18, secret=True, dice="1")
    for resource in ("inspiration", "indomitable", "bardic"):
        table.spend("Mira", resource, dice="1")
    table.rest("short")
    assert table.check("Mira", "wis save", dc=10, dice="9").offers == []
    table.rest("long")
    table.set("Mira", inspiration=True, add_effect="Bardic Inspiration (d8)")
    table.reveal(secret.id)
    assert len(table.check("Mira", "wis save", dc=10, dice="9").offers) == 3
    assert table.verify().ok


def test_nothing_is_spent_once_the_consequence_is_applied(bare):
    table = seat(bare, sheet(**INSPIRED))
    table.check("Mira", "athletics", dice="12")
    table.apply()
    with pytest.raises(RollforError, match="too late"):
        table.spend("Mira")


@pytest.mark.parametrize(("level", "sides"), [(4, 6), (5, 8), (10, 10), (15, 12)])
def test_a_bardic_die_with_no_size_is_that_of_the_partys_bard(bare, level, sides):
    table = seat(bare, sheet(effects=["Bardic Inspiration"]), bard("Bo", level))
    result = table.check("Mira", "nature", dc=15, dice="9")
    assert (result.offers[0].chance, result.warnings) == ((sides - 5) / sides, [])
    assert table.spend("Mira", dice=[sides]).total == 9 + sides
    assert table.check("Mira", "nature", use="cutting words", dice=[15, sides]).total == 15 - sides


def test_an_opponent_in_the_party_is_offered_the_bards_die_too(bare):
    table = seat(bare, bard("Bo", 10), sheet(effects=["Bardic Inspiration"]))
    assert table.contest("Bo", "deception", "Mira", "insight", dice="15,6").opponent.offers[0].chance == 0.2


def test_with_bards_of_two_sizes_the_die_must_be_named(bare):
    table = seat(bare, sheet(effects=["Bardic Inspiration"]), bard("Bo", 2), bard("Cy", 10))
    result = table.check("Mira", "nature", dc=15, dice="9")
    assert result.offers == []
    assert "Bo or Cy" in result.warnings[0]
    with pytest.raises(RollforError, match="Bo or Cy"):
        table.spend("Mira")
    assert table.spend("Mira", "bardic-inspiration d10", dice="10").total == 19
    assert saved(bare)["effects"] == []


def test_with_no_bard_the_least_die_is_offered_and_the_result_says_so(bare):
    table = seat(bare, sheet(effects=["Bardic Inspiration"]))
    result = table.check("Mira", "nature", dc=15, dice="9")
    assert result.offers[0].chance == 1 / 6
    assert "names no die" in result.warnings[0]


def test_a_bard_does_not_hold_the_inspiration_that_they_give(bare):
    table = seat(bare, sheet(features=["Bardic Inspiration (d8)", "Cutting Words"]))
    result = table.check("Mira", "nature", dice="12")
    assert (result.offers, result.reminders) == ([], [])


def test_an_aura_is_the_partys_paladins_while_they_stand(bare):
    table = seat(bare, sheet(), sheet("Bo", attributes=SCORES, features=["Aura of Protection"]))
    assert table.check("Mira", "int save", use="aura of protection", dice="5").total == 9
    table.set("Bo", hp=0)
    with pytest.raises(RollforError, match="until its bonus is named"):
        table.check("Mira", "int save", use="aura of protection")
    assert table.check("Mira", "int save", use="aura of protection +2", dice="5").total == 7


@pytest.mark.parametrize(("rules", "left"), [("5e", []), ("5e-2024", ["Guidance (Nature)"])])
def test_guidance_is_used_up_only_in_2014_and_only_by_a_roll_that_it_helps(bare, rules, left):
    table = seat(bare, sheet(effects=["Guidance (Nature)"]), rules=rules)
    table.check("Mira", "wis save", dice="5")
    table.check("Mira", "nature", passive=True)
    table.check("Mira", "nature", ignore="guidance", dice="5")
    assert table.check("Mira", "nature", dice="5,2").total == 7
    assert saved(bare)["effects"] == left


def test_a_timed_effect_ends_as_the_clock_moves(bare):
    table = seat(bare, sheet(), sheet("Bo"))
    table.set("Mira", add_effect="Pass without Trace")
    table.set("Mira", add_condition="poisoned", lasts="10m")
    assert saved(bare)["effects"][0]["ends"] == {"day": 1, "hour": 1, "minute": 0, "second": 0}
    assert "Poisoned ends" in table.check("Bo", "nature", takes="10m").text
    table.wait("49m59s")
    assert table.check("Mira", "stealth", dice="2").total == 12
    assert (table.check("Mira", "stealth", dice="2").total, saved(bare)["effects"]) == (2, [])


def test_an_effect_whose_end_the_edited_clock_has_passed_does_nothing(bare):
    over = {"name": "Bless", "ends": {"hour": 1}}
    table = seat(bare, sheet(effects=[over]), sheet("Bo", effects=[over, "Bless"]))
    assert table.group("wis save", dice="5,5,4").members[1].total == 9
