"""Each tool and resource, through the SDK's client and a real server."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from mcp import MCPError
from mcp_client import VERSIONS, serving

from rollfor.campaign.lock import Lock

KAEL = "characters/kael.json"
TOOLS = "check contest group spend apply rule odds roll sheet set wait log undo reveal"


@pytest.mark.parametrize("version", VERSIONS)
def test_a_d20_scene(keep, version):
    with serving(keep, "--physical-dice", version=version) as gm:
        party = gm.call("sheet")
        assert party["characters"] == ["Kael", "Brenna", "Ilsa", "Torvin"] and "20 hard" in party["gm_text"]
        assert gm.call("sheet", who="kael")["skills"]["stealth"] == 9
        assert gm.call("rule", who="Kael", words="I sneak past the guard")["candidates"][0] == "stealth"

        passed = gm.call("check", who="Kael", what="stealth", dc="hard", significant=True, dice="16")
        assert (passed["id"], passed["total"], passed["degree"], passed["xp"]) == (1, 25, "exceptional", 50)
        assert keep.table.entry(1).player_text.startswith(passed["player_text"])
        assert passed["player_text"].startswith("#1 Kael") and "bonus detail" in passed["guidance"]
        assert keep.read(KAEL)["xp"] == 6550

        gm.call("set", who="Kael", add_effect=["Bardic Inspiration (d8)"])
        missed = gm.call("check", who="Kael", what="athletics", dc=15, dice=[14])
        assert missed["degree"] == "partial" and "cost" in missed["guidance"]
        assert [step.partition("(")[0] for step in missed["next"]] == ["spend", "apply"]
        assert "Proposed" in missed["gm_text"] and "Proposed" not in missed["player_text"]
        assert gm.call("spend", who="Kael", resource="bardic-inspiration", dice=1)["total"] == 14
        applied = gm.call("apply", id=missed["id"], damage="1d6", note="Fell", dice="4")
        assert "33 to 29" in applied["player_text"] and keep.read(KAEL)["hp"]["current"] == 29
        assert "[undone" in gm.call("undo")["player_text"] and keep.read(KAEL)["hp"]["current"] == 33

        sides = {"who": "Kael", "what": "stealth", "other": "Bob", "their_what": "perception", "their_mod": 2}
        contest = gm.call("contest", **sides, dice="5,12")
        assert (contest["winner"], contest["opponent"]["total"]) == ("Bob", 14)
        group = gm.call("group", what="athletics", who=["Kael", "Torvin"], dc=12, dice="5,5")
        assert group["success"] and [it["total"] for it in group["members"]] == [4, 12]
        assert gm.call("roll", expression="2d6+3", dice="1,6")["rolls"][0]["total"] == 10
        assert "10m passes" in gm.call("wait", time="10m")["player_text"]
        assert gm.call("wait", rest="long")["kind"] == "rest"
        assert [it["id"] for it in gm.call("log")["entries"]] == list(range(1, 9))
        assert "Total: 25" in gm.call("log", id=1, players=True)["player_text"]

        assert gm.call("odds", who="Torvin", what="athletics", dc=15)["fraction"] == "13/20"
        assert gm.call("odds", who="Torvin", what="athletics", want="65%")["dc"] == 15
        assert gm.call("odds", what="persuasion")["character"] == "Ilsa"
        assert gm.call("odds", what="stealth", group=True)["chance"] == keep.table.odds((), "stealth").chance
        assert gm.call("odds", **sides)["chance"] == keep.table.odds(**sides).chance
        assert gm.call("odds", expression="2d6")["mean"] == 7
    assert keep.table.verify().ok


@pytest.mark.parametrize("version", VERSIONS)
def test_a_whirlwind_scene(harbour, version):
    with serving(harbour, "--physical-dice", version=version) as gm:
        asked = gm.call("check", who="Wren", what="I pick his pocket", as_skill="dexterity")
        assert asked["kind"] == "question" and "background=Pickpocket" in asked["next"][0]
        assert harbour.table.log().entries == []
        failed = gm.call("check", who="Wren", what="dexterity", dc=11, background="Pickpocket", dice="1,4")
        assert failed["total"] == 10 and "resource=adventure-point" in failed["next"][0]
        assert gm.call("spend", who="Wren", dice="2")["success"]
        assert harbour.read("characters/wren.json")["adventure_points"] == 2
        refusal = gm.refusal("contest", who="Wren", what="fitness", other="Odo", their_what="fitness")
        assert "hindered_by" in refusal and "--" not in refusal


def test_the_tools_and_a_reply_are_small_and_documented(keep):
    keep.edit(KAEL, conditions=["Poisoned", "Blinded"], effects=["Guidance", "Bardic Inspiration (d8)"])
    with serving(keep, "--physical-dice") as gm:
        tools = gm.ask("list_tools").tools
        loaded = {"advantage": True, "because": "the torches are out", "help_from": ["Ilsa"], "hide_dc": True}
        heavy = gm.raw("check", who="Kael", what="stealth", dc=18, **loaded, dice="1,2,1")
        usual = [
            gm.raw("check", who="Torvin", what="athletics", dc=18, significant=True, dice=face)
            for face in range(1, 21)
        ]
    assert [tool.name for tool in tools] == TOOLS.split()
    assert sum(len(tool.description) + len(json.dumps(tool.input_schema)) for tool in tools) < 10_000
    manual = (Path(__file__).parents[2] / "docs/ai-game-masters.md").read_text("utf-8")
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        assert all(f"`{name}`" in manual for name in (tool.name, *tool.input_schema["properties"]))
    assert max(len(heavy.content[0].text), len(json.dumps(heavy.structured_content))) < 1500
    assert max(len(it.model_dump_json(by_alias=True, exclude_none=True)) for it in usual) < 1500
    told = heavy.structured_content
    for part in (told["player_text"], told["gm_text"], told["guidance"], *told["next"]):
        assert part in heavy.content[0].text


def test_tools_marked_read_only_change_nothing_and_the_others_do(keep):
    keep.edit(KAEL, effects=["Bardic Inspiration (d8)"])
    calls = {
        "check": {"who": "Kael", "what": "athletics", "dc": 30, "hide_dc": True},
        "spend": {"who": "Kael"},
        "reveal": {"id": 1},
        "apply": {"note": "Fell"},
        "contest": {"who": "Kael", "what": "stealth", "other": "Warden", "their_what": "perception"},
        "group": {"what": "stealth"},
        "rule": {"who": "Kael", "words": "I hide"},
        "odds": {"who": "Kael", "what": "stealth"},
        "roll": {"expression": "1d6"},
        "set": {"who": "Kael", "hp": -5},
        "wait": {"time": "1h"},
    }
    with serving(keep) as gm:
        hints = {tool.name: tool.annotations for tool in gm.ask("list_tools").tools}
        for name in calls | hints:
            before = keep.table.news()[0], keep.files()
            gm.call(name, **calls.get(name, {}))
            unchanged = before == (keep.table.news()[0], keep.files())
            assert hints[name].read_only_hint == hints[name].idempotent_hint == unchanged, name
    assert keep.read(KAEL)["hp"]["current"] == 28
    destructive = {name for name, it in hints.items() if it.destructive_hint}
    assert destructive == {"spend", "apply", "set", "wait", "undo"}


@pytest.mark.parametrize("version", VERSIONS)
def test_resources_and_tools_follow_the_files_and_the_command_line(keep, version):
    with serving(keep, version=version) as gm:
        assert "Kael: 33 hp" in gm.read("rollfor://party") and "20 hard" in gm.read("rollfor://rules")
        assert gm.call("check", who="Kael", what="stealth")["mode"] == "normal"
        keep.edit(KAEL, conditions=["Poisoned"])
        keep.write("characters/zoe.json", keep.read(KAEL) | {"name": "Zoë d'Or/2"})
        keep.edit("campaigns/sunken-keep.json", party=[], rules="5e-2024")
        assert keep.json("set", "Kael", "--hp", "7")["id"] == 2
        again = gm.call("check", who="Kael", what="stealth")
        assert (again["id"], again["mode"]) == (3, "disadvantage")
        assert "Kael: 7 hp" in gm.read("rollfor://party") and "5e-2024" in gm.read("rollfor://rules")
        texts = {it.name: gm.read(it.uri) for it in gm.ask("list_resources").resources}
        assert "Poisoned" in texts["Zoë d'Or/2's sheet"] and "Warden's sheet" in texts
        template = gm.ask("list_resource_templates").resource_templates[0].uri_template
        assert gm.read(template.format(who="kael")) == texts["Kael's sheet"]
        for uri in ("rollfor://sheet/..%2Fcampaigns%2Fsunken-keep.json", "rollfor://nothing"):
            with pytest.raises(MCPError, match="Valid: "):
                gm.read(uri)

        (keep.root / "campaigns/sunken-keep.json").write_text("{", encoding="utf-8")
        assert "sunken-keep.json" in gm.refusal("check", who="Kael", what="stealth")
        assert len(gm.ask("list_resources").resources) == 2
        keep.write("campaigns/sunken-keep.json", {"name": "Mended"})
        assert gm.call("check", who="Kael", what="stealth")["id"] == 4


def test_the_server_answers_while_calls_wait_for_the_lock(keep):
    with serving(keep) as gm:
        gm.call("roll", expression="1d6")
        lock = Lock(keep.root / ".rollfor/lock")
        with lock:
            waiting = [gm.start("roll", expression="1d6") for _ in range(50)]
            assert gm.portal.start_task_soon(gm.session.list_resource_templates).result(30).resource_templates
            assert not any(call.done() for call in waiting)
        lock.close()
        assert sorted(call.result().structured_content["id"] for call in waiting) == list(range(2, 52))
