"""Contests, with characters, monsters and npcs, and group checks."""

import pytest
from rules_party import SCORES, saved, seat, sheet

from rollfor import RollforError, load_ruleset
from rollfor.rules import standing_total
from rollfor.rules.monsters import monster, monster_names


def test_the_higher_total_wins_and_a_tie_goes_to_the_second_named(bare):
    table = seat(bare, sheet(skills=["Deception"]), sheet("Bo"))
    results = [table.contest("Mira", "deception", "Bo", "insight", dice=[9, face]) for face in (10, 11, 12)]
    assert [(it.winner, it.tie, it.success) for it in results] == [
        ("Mira", False, True),
        ("Bo", True, False),
        ("Bo", False, False),
    ]


@pytest.mark.parametrize(("modifier", "xp"), [(-1, 0), (0, 10), (5, 25), (10, 50)])
def test_a_significant_win_pays_as_ten_plus_the_opponents_modifier(bare, modifier, xp):
    table = seat(bare, sheet())
    table.contest("Mira", "stealth", "the cook", "insight", their_mod=modifier, significant=True, dice="19,2")
    assert saved(bare)["xp"] == xp


@pytest.mark.parametrize(
    ("rules", "name", "what", "modifier"),
    [
        ("5e", "GOBLIN", "stealth", 6),
        ("5e", "goblin", "perception", -1),
        ("5e", "ogre", "athletics", 4),
        ("5e", "adult-red-dragon", "perception", 13),
        ("5e", "mage", "int save", 6),
        ("5e", "deep gnome", "stealth", 4),
        ("5e-2024", "Goblin Warrior", "stealth", 6),
        ("5e-2024", "guard", "perception", 2),
    ],
)
def test_a_monster_rolls_with_its_stat_block(bare, rules, name, what, modifier):
    table = seat(bare, sheet(), rules=rules)
    assert table.contest("Mira", "insight", name, what, dice="5,10").opponent.total == 10 + modifier


@pytest.mark.parametrize("edition", ["5e", "5e-2024"])
def test_every_monster_has_a_passive_perception(edition):
    rules = load_ruleset(edition)
    scores = [standing_total(monster(name, rules), "passive perception") for name in monster_names(rules)]
    assert len(scores) > 300
    assert 5 <= min(scores) < 10 < 25 < max(scores) <= 30


@pytest.mark.parametrize(
    ("name", "hint"), [("gobln", "Goblin"), ("adult", "Adult Black"), ("Zed", "--their-mod")]
)
def test_an_unclear_opponent_is_refused(bare, name, hint):
    with pytest.raises(RollforError, match=hint):
        seat(bare, sheet()).contest("Mira", "stealth", name, "perception")


def test_an_npc_comes_before_a_monster_uses_its_own_effects_and_is_in_no_group(bare):
    table = seat(bare, sheet())
    bare.write(
        "npcs/guard.json", sheet("Guard", attributes=SCORES, conditions=["Poisoned"], effects=["Guidance"])
    )
    assert table.contest("Mira", "deception", "guard", "athletics", dice="5,18,6,1").opponent.total == 10
    assert bare.read("npcs/guard.json")["effects"] == []
    with pytest.raises(RollforError, match="npcs/"):
        table.group("stealth", who=["Mira", "Guard"])


def test_against_a_passive_score_only_the_actor_throws(bare):
    table = seat(bare, sheet())
    result = table.contest("Mira", "stealth", "guard", "passive perception", dice="12")
    assert (result.opponent.total, result.opponent.dice, result.success, result.chance) == (
        12,
        [],
        False,
        0.4,
    )
    dazzled = table.contest(
        "Mira", "stealth", "cook", "perception", their_mod=1, their_passive=True, their_dis=True
    )
    assert dazzled.opponent.total == 6


def test_one_against_many_must_beat_them_all(bare):
    table = seat(bare, sheet())
    result = table.contest("Mira", "stealth", "guard", "perception", count=2, also="goblin", dice="12,3,11,9")
    assert [(it.character, it.total) for it in result.opponents] == [
        ("Guard 1", 5),
        ("Guard 2", 13),
        ("Goblin", 8),
    ]
    assert result.winner == "Guard 2"
    assert table.contest("Mira", "stealth", "guard", "perception", count=3, dice="14,3,11,9").success


def test_a_cloak_of_elvenkind_hinders_whoever_looks_for_its_wearer(bare):
    cloaked = sheet(inventory=["Cloak of Elvenkind (worn)"])
    table = seat(bare, cloaked, sheet("Bo"), rules="5e-2024")
    sneaking = table.contest("Mira", "stealth", "guard", "perception")
    assert (sneaking.actor.mode, sneaking.opponent.reasons) == (
        "advantage",
        ["disadvantage: Mira's Cloak of Elvenkind"],
    )
    assert table.contest("Bo", "perception", "Mira", "stealth").actor.mode == "disadvantage"
    assert table.contest("Bo", "perception", "Mira", "stealth", also="guard").actor.mode == "normal"
    assert table.contest("Mira", "deception", "guard", "insight").opponent.mode == "normal"
    table = seat(bare, cloaked)
    modes = [
        table.contest("Mira", "stealth", "guard", "perception", use=use).opponent.mode
        for use in ((), "cloak of elv")
    ]
    assert modes == ["normal", "disadvantage"]


@pytest.mark.parametrize(("size", "needed"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3)])
def test_a_group_passes_if_half_do_and_then_pays_everyone(bare, size, needed):
    table = seat(bare, *(sheet(f"P{number}") for number in range(size)))
    for passing in (needed - 1, needed):
        faces = [15] * passing + [14] * (size - passing)
        assert table.group("nature", significant=True, dice=faces).success == (passing == needed)
    assert [saved(bare, f"p{number}")["xp"] for number in range(size)] == [25] * size


def test_each_member_rolls_with_their_own_sheet_in_party_order(bare):
    table = seat(bare, sheet("Zia", armor="Plate"), sheet("Al", effects=["Guidance"]), sheet("Bo"))
    assert [it.total for it in table.group("stealth", dice="18,3,7,4,9").members] == [3, 11, 9]


def test_a_spell_used_in_a_group_is_for_all_and_a_feature_for_its_owners(bare):
    table = seat(bare, sheet(race="Dwarf", features=["Pass without Trace", "Rage"]), sheet("Bo"))
    assert [it.plan.flat for it in table.group("stealth", use="pass without trace").members] == [10, 10]
    assert [it.plan.flat for it in table.group("history", use="stonecunning").members] == [4, 0]
    assert [it.mode for it in table.group("athletics", use="rage").members] == ["advantage", "normal"]
