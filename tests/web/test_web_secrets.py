"""Every byte that a player is sent: pages, events and answers."""

import json
import re

import pytest
from web_support import Stream

from rollfor import Table

KAEL, ILSA, WREN = "characters/kael.json", "characters/ilsa.json", "characters/wren.json"
CONTEST = {"kind": "contest", "what": "stealth", "opponent": "Warden", "their_what": "perception"}
GROUP = {"kind": "group", "what": "stealth", "members": [KAEL, ILSA]}


def test_secret_rolls_send_players_nothing(keep, serve):
    keep.table.set("Kael", add_effect=["Guidance", "Bardic Inspiration", "Bless"])
    keep.table.set("Ilsa", add_effect="Guidance")
    table = serve(keep)
    table.players["Kael"].do("say", words="I search the door for traps")
    said = table.gm.attempt()
    table.call("Ilsa", what="arcana", dc=15)  # its chance holds the Guidance that a secret roll will use up
    players = [table.players["Kael"], table.players["Ilsa"]]
    streams, pages = [Stream(it) for it in players], [it.page() for it in players]

    secretly = {"sight": "secret", "significant": 1}
    table.gm.do("adjust", attempt=said, what="investigation", dc=30, **secretly)
    table.gm.do("call", attempt=said, what="investigation", dc=30, dice="2 1", **secretly)
    table.gm.do("spend", who=KAEL, entry=keep.table.log().entries[-1].id, resource="bardic-inspiration")
    table.call("Kael", **CONTEST, **secretly)
    table.call(**GROUP, dc=1, **secretly)
    table.call("Kael", what="survival", dc=1, takes="2h", **secretly)  # long enough to end Bless
    table.gm.do("throw", expression="3d6", secret=1)
    keep.json("check", "Ilsa", "history", "--secret")
    keep.json("set", "Warden", "--hp", "-5")
    table.gm.do("undo", entry=keep.json("check", "Ilsa", "insight", "--secret")["id"])

    assert keep.read(KAEL)["effects"] == []
    assert table.gm.text().count("Secret") >= 8
    assert [it.page() for it in players] == pages
    assert [Stream(it).first for it in players] == [it.first for it in streams]
    table.gm.do("dismiss", attempt=said, text="It looks safe.")
    assert "It looks safe." in streams[0].next()
    assert re.fullmatch(r'data: {"turn": \[\["a-\w+", null]]}', streams[1].next())
    assert "It looks safe." not in players[1].text()


def test_a_secret_check_and_spend_are_silent_in_whirlwind(harbour, serve):
    table = serve(harbour)
    streams = [Stream(seat) for seat in table.players.values()]
    table.call("Wren", what="awareness", dc=20, sight="secret")
    table.gm.do("spend", who=WREN, entry=1, resource="adventure-point")
    assert harbour.table.entry(1).to_json()["spent"] == ["adventure-point"]
    # Events come in order, so if an open roll's is the next, and holds only that, nothing came before.
    table.gm.do("throw", expression="1d1+4241")
    for stream in streams:
        (event,) = stream.until("4242")
        assert list(json.loads(event.removeprefix("data:"))) == ["feed"]
        assert event.count("<article") == 1
    table.gm.do("reveal", entry=1)
    assert "Adventure Point <b>\\u00d72" in streams[0].until("Awareness")[-1]


def hidden_scene(root, serve, dc, opponent_die):
    """The same passes and failures whatever `dc` is. Returns all that the players were sent."""
    with Table.init(root, sample=True) as campaign:
        campaign.set("Kael", add_effect="Bardic Inspiration")
        table = serve(campaign)
        kael, ilsa = table.players["Kael"], table.players["Ilsa"]
        streams = [Stream(kael), Stream(ilsa)]

        def settle(text):
            for stream in streams:
                stream.until(text)

        table.gm.do("allow-dice", allowed=1)
        hidden = {"sight": "hidden", "significant": 1}
        attempt = table.call("Kael", what="athletics", dc=dc, **hidden)
        settle("keeps the DC hidden")
        kael.do("roll", attempt=attempt, dice=5)
        settle("Failure")
        kael.do("spend", roll=kael.values("roll")[0], resource="bardic-inspiration", dice=2)
        settle("<b>+2</b> Bardic")
        attempt = table.call("Kael", what="deception", dc=dc, **hidden)
        settle("Deception")
        kael.do("roll", attempt=attempt, dice=19)
        settle("Success")
        attempt = table.call("Kael", **CONTEST, **hidden)
        settle("Against Warden")
        table.gm.do("roll", attempt=attempt, dice=f"2 {opponent_die}")
        settle("behind the screen")
        attempt = table.call(**GROUP, dc=dc, **hidden)
        settle("Group check")
        table.gm.do("roll", attempt=attempt, dice="18 2")
        settle("1 of 2 passed")
        assert table.gm.text().count("Hidden DC") == 4
        kael.page(), ilsa.page()
    # How pieces fall into events depends on timing, and ids are random.
    sent = set()
    for text in kael.received + ilsa.received:
        regions = json.loads(text.removeprefix("data:")) if text.startswith("data:") else {"": [("", text)]}
        sent |= {part for pieces in regions.values() for piece in pieces for part in piece if part}
    return "\n".join(sorted({re.sub(r"\b[0-9a-f]{12,16}\b", "ID", part) for part in sent}))


def test_what_players_are_sent_is_the_same_whatever_the_hidden_dc(tmp_path, serve):
    near, far = hidden_scene(tmp_path / "near", serve, 7, 6), hidden_scene(tmp_path / "far", serve, 23, 20)
    assert near == far
    for word in ("DC&nbsp;", "chance", "to pass", "partial", "dramatic", "masterful", " XP", "Only you"):
        assert word not in near


@pytest.mark.parametrize("form", [{"what": "stealth", "dc": 15}, CONTEST])
def test_an_open_roll_keeps_the_gms_things_from_players(keep, serve, form):
    keep.edit(KAEL, conditions=["Hexed by Mother Gall"])
    table = serve(keep)
    kael = table.players["Kael"]
    stream = Stream(kael)
    for _ in range(3):
        keep.table.roll("1d6", secret=True)
    keep.table.wait("3h")
    keep.table.set("Kael", add_effect="Bless")
    table.call("Kael", **form, now=1, dice="2" if "dc" in form else "2 20")
    check = keep.table.log().entries[-1]
    stream.until("Failure" if "dc" in form else "Warden wins")
    proposed = check.consequence.text
    assert proposed in table.gm.text() and proposed not in kael.text()
    table.gm.do("apply", entry=check.id, effect="Guidance")
    stream.until("gains Guidance")
    sent = "\n".join(kael.received)
    assert "until day 1" in table.gm.text()
    assert not re.search(
        rf"(?i)day \d|\d\d:\d\d|#{check.id}\b|e-{check.id}\b|warning|\.json|52",
        re.sub(r"[0-9a-f]{12,}", "", sent),
    )


def test_a_call_that_breaks_tells_only_the_gm_why(keep, serve):
    table = serve(keep)
    attempt = table.call("Kael", **CONTEST)
    keep.write("npcs/warden.json", {"name": "Secret Traitor", "attributes": {}})
    assert (
        table.players["Kael"].refused("roll", attempt=attempt) == "That can't be done just now. Ask the GM."
    )
    assert "Traitor" not in table.players["Kael"].page()
    assert "warden.json" in table.gm.text()
