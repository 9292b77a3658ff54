"""What a sheet and a roll block say."""

import pytest

from rollfor import RollforError


def test_a_sheet_names_its_race_and_each_bonus_and_follows_an_edit(keep):
    assert keep.table.sheet("Kael").skills["stealth"] == 9
    keep.edit("characters/kael.json", bonuses={"Stealth": {"Soft boots": 2}})
    sheet = keep.table.sheet("Kael")
    assert sheet.skills["stealth"] == 11
    assert "Lightfoot Halfling, level 5" in sheet.text
    assert "Bonuses: Stealth +2 (Soft boots)" in sheet.text


def test_a_group_block_names_who_earned_xp_when_not_all_did(keep):
    (keep.root / "house.toml").write_text('extends = "5e"\ngroup.pays = "each by their own roll"')
    keep.edit("campaigns/sunken-keep.json", rules="house.toml")
    result = keep.table.group("history", who=["Kael", "Ilsa"], significant=True, dice=[2, 19])
    assert "+25 XP for Ilsa\n" in result.text
    assert "XP each" not in result.text


def test_a_spend_that_ends_while_the_check_takes_its_time_can_still_be_made_once(keep):
    keep.table.set("Torvin", add_effect="Bardic Inspiration (d8)")
    failed = keep.table.check("Torvin", "athletics", dc=22, takes="15m", dice=[11])
    assert [offer.chance for offer in failed.offers] == [5 / 8]
    assert keep.read("characters/torvin.json")["effects"] == []
    assert keep.table.spend("Torvin", dice=[3]).total == 21
    with pytest.raises(RollforError, match="already spent"):
        keep.table.spend("Torvin", "bardic-inspiration")
    assert keep.table.verify().ok
    assert keep.table.check("Torvin", "history", dc=30).offers == []


def test_the_gm_alone_is_told_that_a_spend_is_hopeless(harbour):
    result = harbour.table.check("Wren", "charisma", dc=14, hide_dc=True, dice=[1, 1])
    assert "Adventure Point can't turn this" in result.text
    assert "turn this" not in result.player_text


def test_the_log_tells_what_was_applied_and_what_xp_waits(keep):
    keep.table.check("Kael", "con save", dice=[2])
    keep.json("apply", "--note", "Breathed the gas", "--condition", "poisoned", "--for", "1h")
    keep.table.check("Kael", "stealth", significant=True, secret=True, dice=[20, 20])
    keep.table.apply(note="Unseen")
    applied, waiting = keep.table.log().text.splitlines()
    assert "Breathed the gas. Kael gains poisoned, until day 1, 09:00" in applied
    assert "+25 XP, paid when it is revealed" in waiting
    assert keep.read("campaigns/sunken-keep.json")["session_log"][1].endswith("secret): Unseen")
    assert "Players see nothing" in keep.table.log(number=2, players=True).text


def test_a_rest_reminds_the_gm_of_who_is_hurt(keep):
    assert "hit points" not in keep.table.rest("short").text
    keep.table.set("Ilsa", hp="-5")
    assert "Heal Ilsa with" in keep.table.rest("long").text


def test_what_was_gained_long_after_a_failure_cannot_turn_it(keep):
    keep.table.check("Brenna", "athletics", dc=20, dice=11)
    keep.table.wait("1 week")
    keep.table.set("Brenna", add_effect="Bardic Inspiration (d8)")
    with pytest.raises(RollforError, match="time has moved on"):
        keep.table.spend("Brenna", dice=8)
