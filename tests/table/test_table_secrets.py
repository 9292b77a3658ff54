"""What players may see of secret rolls and hidden DCs."""

import json

import pytest

from rollfor import RollforError, Table

KAEL = "characters/kael.json"


def test_a_secret_roll_shows_players_nothing_and_pays_when_revealed(keep):
    keep.edit(KAEL, effects=["Guidance"])
    before = keep.read(KAEL)
    result = keep.table.check("Kael", "stealth", secret=True, significant=True, dice=[15, 2])
    assert (result.total, result.player_text, result.player_json()) == (26, "", None)
    assert keep.read(KAEL) == before
    assert keep.table.log(players=True).entries == keep.table.stats(players=True).players == []
    assert "26" in keep.table.reveal(result.id).player_text
    assert (keep.read(KAEL)["xp"], keep.read(KAEL)["effects"]) == (6525, [])
    with pytest.raises(RollforError, match="nothing to reveal"):
        keep.table.reveal(result.id)


def test_what_a_secret_roll_used_cannot_be_used_again_until_it_is_undone(keep):
    keep.edit(KAEL, effects=["Guidance"])
    keep.table.check("Kael", "stealth", secret=True, dice=[15, 2])
    assert keep.table.check("Kael", "arcana", dice=[15]).total == 16
    keep.table.undo(1)
    assert keep.table.check("Kael", "arcana", dice=[15, 4]).total == 20


def test_a_hidden_dc_shows_dice_and_verdict_but_nothing_of_the_difficulty(keep):
    result = keep.table.check("Kael", "stealth", dc=17, hide_dc=True, significant=True, dice=[19])
    shown = result.player_json()
    assert (shown["dice"], shown["total"], shown["success"]) == ([19], 28, True)
    assert not {"dc", "dc_reason", "margin", "degree", "chance", "xp", "consequence"} & set(shown)
    assert not any(word in result.player_text for word in ("17", "11", "%", "masterful", "XP"))
    assert keep.read(KAEL)["xp"] == 6500
    assert "DC 17" in keep.table.reveal(result.id).player_text
    assert keep.read(KAEL)["xp"] == 6525


@pytest.mark.parametrize("dcs", [(5, 9), (10, 40)], ids=["passed", "failed"])
def test_players_cannot_tell_two_hidden_dcs_apart(dcs):
    seen = []
    for dc in dcs:
        with Table.sample("Wren") as table:
            results = [table.check("Wren", "fitness", dc=dc, hide_dc=True, dice=[4, 4]) for _ in range(3)]
            results += [] if results[0].success else [table.spend("Wren", dice=[3])]
            seen.append(json.dumps([result.player_json() | {"at": None} for result in results]))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("dcs", [(2, 11, 14), (15, 20, 30)], ids=["passed", "failed"])
def test_a_hidden_dcs_telling_does_not_depend_on_the_degree(dcs):
    seen = set()
    for dc in dcs:
        with Table.sample("Kael") as table:
            checks = [table.check("Kael", "stealth", dc=dc, hide_dc=True, dice=[5]) for _ in range(3)]
            seen.add(tuple(check.player_text for check in checks))
    assert len(seen) == 1


def test_a_hidden_contest_hides_the_opponents_roll(keep):
    result = keep.table.contest("Kael", "stealth", "Warden", "perception", hide_dc=True, dice=[4, 17])
    assert result.player_json()["opponent"] == {"character": "Warden"}
    assert "17" not in result.player_text and "22" not in result.player_text


def test_a_proposed_consequence_reaches_players_only_once_applied(keep):
    result = keep.table.check("Kael", "athletics", dice=[2])
    assert result.consequence.text in result.text
    assert result.consequence.text not in json.dumps(result.player_json())
    assert result.consequence.text in keep.table.apply().player_text


def test_a_repeat_of_a_failed_or_undone_check_is_marked_for_players(keep):
    keep.table.check("Kael", "arcana", dice=[2])
    assert "retry of #1" in keep.table.check("Kael", "arcana", dice=[20]).player_text
    assert "retry" not in keep.table.check("Kael", "arcana", dice=[20]).player_text
    keep.table.undo()
    assert "retry of #3" in keep.table.check("Kael", "arcana", dc=5).player_text


@pytest.mark.parametrize("kind", ["check", "group"])
def test_the_scene_is_quoted_to_the_gm_and_not_to_players(keep, kind):
    scene = "The vampire is alert, the floor trapped. DC 22. It is pitch dark, and Kael has the wrong tools."
    who = ["Kael"] if kind == "check" else []
    result = getattr(keep.table, kind)(*who, "I sneak past him", scene=scene, as_skill="stealth")
    quotes = [reason for reason in result.entry.from_scene if '"' in reason]
    assert quotes and all(quote in result.text for quote in quotes)
    seen = json.dumps(result.player_json()) + keep.run("log", "1", "--players").stdout
    assert "judged from the scene" in seen
    assert not any(word in seen for word in ("vampire", "alert", "trapped", "says", "dark", "tools"))


def test_what_befalls_an_opponents_sheet_is_told_to_the_gm_alone(keep):
    keep.table.contest("Kael", "athletics", "Warden", "athletics", dice=[20, 2])
    applied = keep.table.apply(who="Warden", damage=10, condition="poisoned", lasts="5m")
    assert "takes 10 damage, and goes from 52 to 42" in applied.text
    assert "Poisoned ends for Warden" in keep.table.wait("1h").text
    seen = json.dumps(keep.table.log(players=True).to_json()) + keep.table.log(players=True).text
    assert "hit points" not in seen and "oisoned" not in seen
