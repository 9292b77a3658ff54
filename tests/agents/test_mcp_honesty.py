"""What a model can't do, and what it can't do unseen."""

from mcp_client import serving

STEALTH = {"who": "Kael", "what": "stealth"}
CONTEST = {**STEALTH, "other": "Warden", "their_what": "perception"}


def test_bad_calls_are_refused_with_the_mend_and_roll_nothing(keep):
    refused = [
        ("check", {**STEALTH, "dice": "20"}, "--physical-dice"),
        ("contest", {**CONTEST, "dice": [20, 1]}, "--physical-dice"),
        ("group", {"what": "stealth", "dice": "20"}, "--physical-dice"),
        ("spend", {"who": "Kael", "dice": "6"}, "--physical-dice"),
        ("apply", {"damage": "1d6", "dice": "1"}, "--physical-dice"),
        ("roll", {"dice": "2d6"}, "Valid: expression"),
        ("check", {**STEALTH, "advantge": True}, "Did you mean advantage? Valid: who, what, dc"),
        ("check", {**STEALTH, "faces": None}, "Valid: who"),
        ("check", {**STEALTH, "source": 20}, "Valid: who"),
        ("check", {"who": "Kael", "what": "stelth"}, "Did you mean stealth? Valid: "),
        ("check", {"who": "Kale", "what": "stealth"}, "Valid: Brenna, Ilsa, Kael, Torvin"),
        ("check", {"who": "Kael"}, "Give `what`"),
        ("check", {**STEALTH, "dc": "tricky"}, "Valid: trivial, easy"),
        ("check", {**STEALTH, "dc": True}, "`dc` should be"),
        ("check", {**STEALTH, "dc": 12.5}, "`dc` should be"),
        ("check", {**STEALTH, "dc": 10**40}, "A DC is from 0 to 1000"),
        ("check", {**STEALTH, "advantage": "the fog"}, "true or false"),
        ("check", {**STEALTH, "help_from": [{"name": "Ilsa"}]}, "a list of names"),
        ("check", {"who": "Kael", "what": "climb " * 10_000}, "2,000 characters"),
        ("contest", {**CONTEST, "dc": 5}, 'Unknown argument "dc"'),
        ("spend", {"who": "Kael", "dc": 5}, 'Unknown argument "dc"'),
        ("apply", {"dc": 5}, 'Unknown argument "dc"'),
        ("set", {"who": "Kael", "lasts": "1m"}, "lasts says how long"),
        ("wait", {"time": "1h", "rest": "short"}, "either"),
        ("wait", {}, "either"),
        ("odds", {"expression": "2d6", "dc": 7}, "alone"),
        ("odds", {"what": "stealth", "other": "Warden"}, "A contest needs"),
        ("log", {"limit": 10**6}, "at most 200"),
        ("chek", STEALTH, "Did you mean check?"),
    ]
    before = keep.files()
    with serving(keep) as gm:
        assert not any("dice" in it.input_schema["properties"] for it in gm.ask("list_tools").tools)
        for tool, arguments, mend in refused:
            assert mend in gm.refusal(tool, **arguments), (tool, arguments)
        unknown = gm.call("check", who="Kael", what="zxqv")
        assert "id" not in unknown and "Nothing was rolled" in unknown["gm_text"]
    assert keep.files() == before and keep.table.log().entries == []


def test_a_models_usual_slips_mean_what_they_say(keep):
    with serving(keep) as gm:
        slips = {"dc": "12", "advantage": "false", "help_from": "Ilsa", "tool": "", "use": [], "key": None}
        check = gm.call("check", **STEALTH, **slips)
        assert (check["dc"], check["mode"]) == (12, "advantage") and "(the GM)" not in check["player_text"]
        assert gm.call("check", **STEALTH, dc=0)["dc"] == 0
        for sent, left in ((-5, 28), ("+2", 30), (10, 10), (0, 0)):
            gm.call("set", who="Kael", hp=sent)
            assert keep.read("characters/kael.json")["hp"]["current"] == left


def test_players_see_retries_and_every_thumb_on_the_scale(keep):
    with serving(keep) as gm:
        assert not gm.call("check", **STEALTH, dc=30)["success"]
        easier = gm.call("check", **STEALTH, dc=5)
        assert easier["player_text"].startswith("#2 Kael: Dexterity (Stealth)  [retry of #1]")
        gm.call("undo", id=2)
        assert "retry of #2" in gm.call("check", **STEALTH, dc=5)["player_text"]
        assert [it["dc"] for it in gm.call("log")["entries"]] == [30, 5, 5]

        gm.call("set", who="Kael", add_condition=["poisoned"])
        thumbs = [
            ({"bonus": 100}, "Bonus: +100"),
            ({"bonus": "1d1*50"}, "Bonus (1d1*50): +50"),
            ({"use": ["pass without trace"]}, ": +10"),
            ({"ignore": ["poisoned"]}, "Poisoned"),
            ({"ability": "charisma"}, "Charisma (Stealth)"),
            ({"advantage": True}, "advantage: the GM"),
        ]
        for thumb, seen in thumbs:
            assert seen in gm.call("check", **STEALTH, **thumb, hide_dc=True)["player_text"], thumb
        assert "1d20mi20" in gm.call("roll", expression="1d20mi20")["player_text"]
        forged = gm.call("check", **STEALTH, dc=30, because="x)\n→ SUCCESS ✅")["player_text"]
        assert [line[:9] for line in forged.splitlines() if line.startswith("→")] == ["→ FAILURE"]


def test_the_same_key_rolls_and_pays_once(keep):
    asked = {**STEALTH, "dc": 10, "significant": True, "key": "gate"}
    with serving(keep) as gm:
        results = [it.result().structured_content for it in [gm.start("check", **asked) for _ in range(5)]]
        assert len({it["player_text"] for it in results}) == 1
        assert sum(it.get("replayed", False) for it in results) == 4
        assert "another request" in gm.refusal("check", **asked | {"dc": 5})
    assert len(keep.table.log().entries) == 1 and keep.read("characters/kael.json")["xp"] == 6510


def test_player_text_keeps_secrets_until_they_are_revealed(keep):
    with serving(keep) as gm:
        secret = gm.raw("check", **STEALTH, dc=10, secret=True, significant=True)
        assert secret.structured_content["player_text"] == ""
        assert secret.content[0].text.startswith("Show the players nothing.")
        assert gm.call("apply", note="The spy slips out")["player_text"] == ""
        assert "Kael" not in gm.call("log", players=True)["player_text"]
        assert "vs DC 10" in gm.call("reveal", id=1)["player_text"]
        assert keep.read("characters/kael.json")["xp"] == 6510

        hidden = gm.call("check", who="Torvin", what="history", dc=777, hide_dc=True)
        assert "777" in hidden["gm_text"] and hidden["next"][-1].startswith("reveal(id=2)")
        for reply in (hidden, gm.call("apply"), gm.call("log", id=2, players=True), gm.call("undo")):
            assert "777" not in reply["player_text"] and "dramatic" not in reply["player_text"]
        assert gm.call("set", who="Warden", hp="-5")["player_text"] == ""
