"""The story as users meet it: through a campaign and the command line."""

import json
import re
import subprocess
import sys


def test_ten_commands_repeat_no_line_and_the_log_reads_the_same(keep):
    told = [keep.json("check", "Kael", "stealth", "--dc", "20", "--dice", "9") for _ in range(10)]
    lines = [line for it in told for line in re.split(r"(?<=[.?]) ", it["narration"])]
    assert len(set(lines)) == len(lines) == 30
    assert len({it["consequence"]["text"] for it in told}) == 10
    assert [it["narration"] for it in keep.json("log")["entries"]] == [it["narration"] for it in told]


def test_house_rules_replace_new_stories_and_leave_stored_ones(keep):
    before = keep.table.check("Kael", "stealth", dc=25, dice=[10]).narration
    (keep.root / "house.toml").write_text(
        'extends = "5e"\n[narration.stealth]\nfailure = ["{name} clanks."]\n'
        'setback = [{ text = "A dog bites {name}.", damage = "2" }]\n'
    )
    keep.edit("campaigns/sunken-keep.json", rules="house.toml")
    assert keep.json("check", "Kael", "stealth", "--dc", "25", "--dice", "10")["narration"].endswith(
        "clanks."
    )
    assert keep.json("log")["entries"][0]["narration"] == before
    hp = keep.read("characters/kael.json")["hp"]["current"]
    assert "A dog bites Kael." in keep.run("apply").stdout
    assert keep.read("characters/kael.json")["hp"]["current"] == hp - 2


def test_a_masterful_extra_lasts_for_one_check_of_that_skill(keep):
    keep.table.check("Kael", "stealth", dc=5, dice=[15])
    keep.table.apply()
    modes = [keep.table.check("Kael", skill).mode for skill in ("history", "stealth", "stealth")]
    assert modes == ["normal", "advantage", "normal"]


def test_every_proposal_for_a_climb_can_be_applied(keep):
    for dc in (12, 16, 30) * 10:
        result = keep.table.check("Kael", "I climb the cliff", as_skill="athletics", dc=dc, dice=[10])
        before = keep.files()
        assert result.consequence.text in keep.table.apply().text
        assert keep.files() != before
        keep.table.undo()


def test_a_hidden_dc_shows_players_no_degree_and_no_proposal(keep):
    result = keep.json("check", "Kael", "stealth", "--dc", "20", "--dice", "9", "--hide-dc")
    assert result["narration"].endswith("at a price.")
    assert "price" not in result["player_text"] and result["consequence"]["text"] not in result["player_text"]
    assert "One small sound" in result["player_text"]


def test_a_spend_that_turns_a_failure_retells_it(harbour):
    failed = harbour.table.check("Wren", "I climb the mast", as_skill="fitness", yes=True, dc=12, dice=[1, 6])
    turned = harbour.table.spend("Wren", dice=[6])
    assert (failed.success, turned.success) == (False, True)
    assert failed.consequence and turned.consequence is None
    assert "climb the mast. Hand over hand" in turned.narration


def test_a_save_that_cannot_pass_is_not_told_as_a_near_thing(keep):
    keep.edit("characters/kael.json", conditions=["Paralyzed"])
    assert keep.table.check("Kael", "dex save").narration.startswith("Kael is in no state")


def test_a_stock_monster_is_told_with_its_article(keep):
    assert "of the goblin" in keep.table.contest("Kael", "stealth", "goblin", "perception").narration


def test_a_named_check_loads_only_what_it_tells(keep):
    code = """
import json, sys, rollfor
from rollfor.referee.narration_pools import built_in
rollfor.Table(".").check("Kael", "stealth", dc=18, dice=[10]).text
print(json.dumps([built_in.cache_info().currsize, [name for name in sys.modules if "narration" in name]]))
"""
    files, modules = json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=keep.root))
    assert (files, sorted(modules)) == (1, ["rollfor.referee.narration", "rollfor.referee.narration_pools"])
