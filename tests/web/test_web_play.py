"""The conversation, over HTTP."""

import csv
import json
import random
from concurrent.futures import ThreadPoolExecutor

from web_support import Stream

from rollfor.web import gm_actions, player_actions
from rollfor.web.attempts import Draft

KAEL, ILSA = "characters/kael.json", "characters/ilsa.json"


def test_a_call_is_rolled_once_across_taps_restarts_and_servers(keep, serve):
    first = serve(keep)
    attempt = first.call("Kael", what="stealth")
    first.stop()
    (keep.root / "house.toml").write_text('extends = "5e"\ndefault_difficulty = "hard"')
    keep.edit("campaigns/sunken-keep.json", rules="house.toml", name="Renamed")
    seats = [serve(keep).players["Kael"] for _ in range(2)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda seat: seat.do("roll", attempt=attempt), seats * 8))
    (check,) = keep.table.log().entries
    assert check.dc == 15
    assert "Your roll" not in seats[0].text()


def test_a_player_acts_only_as_their_own_character(harbour, serve):
    table = serve(harbour)
    wren, odo = table.players["Wren"], table.players["Odo"]
    wren.do("say", words="I climb the mast", who="characters/odo.json")
    attempt = table.gm.attempt()
    assert "called on you" in wren.refused("roll", attempt=attempt)
    assert "no longer" in odo.refused("withdraw", attempt=attempt)
    table.gm.do("ask", attempt=attempt, text="Why?")
    assert "isn't waiting" in odo.refused("reply", attempt=attempt, text="For gold")
    table.gm.do("call", attempt=attempt, what="fitness", dc=20)
    assert "called on you" in odo.refused("roll", attempt=attempt)
    assert "your own check" in odo.refused("argue", attempt=attempt, choice="Soldier")
    assert "isn't on your sheet" in wren.refused("argue", attempt=attempt, choice="Soldier")
    assert "help yourself" in wren.refused("help", attempt=attempt)
    assert "take it back" in wren.refused("withdraw", attempt=attempt)
    assert "doesn't allow" in wren.refused("roll", attempt=attempt, dice="6 6")
    for action in gm_actions.ACTIONS.keys() - player_actions.ACTIONS.keys():
        assert wren.post(action, attempt=attempt).status_code == 403
    for path in ("log", "log?format=csv", "qr/x"):
        assert wren.client.get(path).status_code == 404
    assert wren.client.post("import?name=a.json", content=b"{}").status_code == 404

    wren.do("roll", attempt=attempt, dc=2)
    harbour.table.check("Odo", "fitness", dc=20, dice="1,1")
    harbour.table.check("Wren", "fitness", dc=9, dice="1,6")
    spend = {"roll": wren.values("roll")[0], "resource": "adventure-point"}
    odo.refused("spend", **spend, who="characters/wren.json")
    assert "doesn't allow" in wren.refused("spend", **spend, dice=6)
    wren.do("spend", **spend), wren.do("spend", **spend)
    assert harbour.table.entry(1).dc == 20
    assert [sheet.resources["Adventure Point"] for sheet in harbour.table.party().characters] == [2, 3, 3]


def test_the_referee_proposes_and_the_gm_decides(harbour, serve):
    table = serve(harbour)
    wren, sable, words = table.players["Wren"], table.players["Sable"], "I climb the rigging in a storm"
    ruling = harbour.table.rule("Wren", words)
    wren.do("say", words=words), wren.do("say", words=words)
    assert table.gm.text().count(words) == 1
    assert f"Fitness DC {ruling.dc} {ruling.dc_reason}" in table.gm.text()
    attempt = table.gm.attempt()
    table.gm.do("call", attempt=attempt, what="fitness", dc=9)
    table.gm.do("take-back", attempt=attempt)
    assert "called on you" in wren.refused("roll", attempt=attempt)
    table.gm.do("call", attempt=attempt, what="fitness", dc=ruling.dc)

    wren.do("argue", attempt=attempt, choice="Pickpocket")
    table.gm.do("decide", attempt=attempt, plea=table.gm.values("plea")[0])
    assert "Pickpocket counts Declined" in wren.text()
    sable.do("help", attempt=attempt)
    table.gm.do("decide", attempt=attempt, plea=table.gm.values("plea")[0], accept=1)
    assert "No help from Sable: Fitness -1 is below 2" in wren.text()
    sable.do("help", attempt=attempt, choice="Merchant")
    table.gm.do("decide", attempt=attempt, plea=table.gm.values("plea")[0], accept=1)
    table.gm.do("adjust", attempt=attempt, what="dexterity", dc=2)
    wren.do("roll", attempt=attempt)
    shown = harbour.table.entry(1).to_json()
    assert (shown["words"], shown["dc"], shown["dc_reason"]) == (words, ruling.dc, ruling.dc_reason)
    assert shown["reasons"] == ["advantage: help from Sable (Merchant)"]
    assert shown["modifiers"] == [{"source": "Fitness", "value": 1}]


def test_named_rolls_passive_scores_and_rivals(keep, serve):
    table = serve(keep)
    table.gm.do("propose", who=KAEL, words="death save")
    assert "Death Save DC 10" in table.gm.text()
    table.gm.do("propose", who=KAEL, words="stelth")
    assert "Did you mean stealth?" in table.gm.text()
    table.call("Kael", what="perception", passive=1, dc=14)
    assert keep.table.entry(1).total == 14

    kael, ilsa = table.players["Kael"], table.players["Ilsa"]
    Stream(kael), Stream(ilsa)
    attempt = table.call("Kael", kind="contest", what="deception", opponent="ilsa", their_what="insight")
    assert "Wisdom (Insight) Against Kael" in ilsa.text()
    assert "your own check" in ilsa.refused("use", attempt=attempt, choice="inspiration")
    kael.do("roll", attempt=attempt)
    assert len(keep.table.log().entries) == 1
    ilsa.do("roll", attempt=attempt)
    assert keep.table.entry(2).kind == "contest"


def test_wrong_dice_roll_nothing_and_can_be_put_right(keep, serve):
    table = serve(keep)
    table.gm.do("propose", who=KAEL)
    form = {"attempt": table.gm.attempt(), "who": KAEL, "what": "arcana", "dc": 12}
    assert "Roll now" in table.gm.refused("call", **form, dice=4)
    assert "Too many dice" in table.gm.refused("call", **form, dice="4 5", now=1)
    assert keep.table.log().entries == []
    table.gm.do("call", **form | {"dc": 13}, dice=4, now=1)
    assert (keep.table.entry(1).dice, keep.table.entry(1).dc) == ([4], 13)


def test_edits_by_hand_and_broken_files_show_live(keep, serve):
    table = serve(keep)
    gm, kael = Stream(table.gm), Stream(table.players["Kael"])
    sheet, campaign = keep.read(KAEL), keep.read("campaigns/sunken-keep.json")
    keep.edit(KAEL, conditions=["Frightened"])
    kael.until("Frightened")
    (keep.root / KAEL).write_text("{")
    assert "kael.json" not in kael.until("An empty seat")[-1]
    assert "isn't at the table" in table.players["Kael"].refused("say", words="Hello?")
    keep.write(KAEL, sheet)
    kael.until("<h1>Kael")
    (keep.root / "campaigns/sunken-keep.json").write_text("[")
    gm.until("sunken-keep.json")
    keep.write("campaigns/sunken-keep.json", campaign | {"name": "Mended"})
    assert "banner" not in gm.until("Mended")[-1]


def test_importing_and_exporting(keep, serve):
    table = serve(keep)
    sheet = keep.read("characters/torvin.json") | {"name": "Mara"}
    answer = table.gm.client.post("import?name=../../mara.json", content=json.dumps(sheet))
    assert answer.json()["notice"].startswith("Imported Mara.")
    assert "Link for Mara" in table.gm.page()
    answer = table.gm.client.post("import?name=notes.txt", content="milk, eggs")
    assert answer.json()["error"].startswith("notes.txt was not imported.")
    keep.table.check("Mara", "athletics", dice="7")
    rows = list(csv.DictReader(table.gm.client.get("log?format=csv&who=Mara").text.splitlines()))
    assert [row["total"] for row in rows] == ["", "14"]
    assert "Unknown character" in table.gm.client.get("log?format=md&who=Nobody").text


def test_no_form_however_wrong_breaks_the_table_or_becomes_markup(keep, serve):
    markup = "<i>\"'{{7*7}}"
    keep.edit(KAEL, name=f"Kael {markup}", conditions=[markup], inspiration=True)
    table, pick = serve(keep), random.Random(1)
    kael = table.players[f"Kael {markup}"]
    odd = [markup, "", " ", "\0", "-1", "9" * 40, "٣", "1e9", "x" * 2001, "🎲", "1d0", "..", "true", "1"]
    fields = [*Draft.__struct_fields__, "words", "text", "dice", "entry", "choice", "resource", "roll", "hp"]
    fields += ["time", "length", "expression", "note", "damage", "add_condition", "plea", "now", "accept"]
    actions = [(table.gm, it) for it in gm_actions.ACTIONS if it != "revoke"]
    actions += [(kael, it) for it in player_actions.ACTIONS] + [(table.gm, "call"), (table.gm, "adjust")] * 4
    statuses = set()
    for _ in range(12):
        kael.post("say", words=f"I climb {markup} {pick.random()}")
        good = {"attempt": table.gm.attempt(), "who": KAEL, "what": "athletics", "entry": 1, "text": markup}
        for seat, action in pick.choices(actions, k=20):
            wrong = {name: pick.choice(odd) for name in pick.sample(fields, pick.randrange(5))}
            statuses.add(seat.post(action, **good | wrong).status_code)
        assert "<i>" not in table.gm.page() + kael.page() + table.gm.client.get("log").text
        table.gm.post("dismiss", attempt=good["attempt"])
    assert statuses == {200, 400}
    assert markup in kael.text()
    assert keep.table.verify().ok
