"""Undo, verify, keys and the log."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest
from markdown_it import MarkdownIt

from rollfor import RollforError, Table
from rollfor.campaign.ledger import Event
from rollfor.table import exports

KAEL, CAMPAIGN = "characters/kael.json", "campaigns/sunken-keep.json"


def test_undo_reverses_by_difference(keep):
    keep.table.check("Kael", "stealth", significant=True, takes="1h", dice=[20])
    keep.edit(KAEL, xp=6825)
    keep.table.wait("2h")
    undone = keep.table.undo(1)
    assert "#1 Kael" in undone.text
    assert (keep.read(KAEL)["xp"], keep.read(CAMPAIGN)["time"]["hour"]) == (6800, 10)
    assert [it.undone for it in keep.table.log().entries] == [True, False]
    with pytest.raises(RollforError, match="already undone"):
        keep.table.undo(1)


def test_undo_takes_back_the_spend_and_the_consequence(harbour):
    before = harbour.files()
    harbour.table.check("Wren", "fitness", dc=14, dice=[1, 2])
    harbour.table.spend("Wren", dice=[1])
    harbour.table.apply(note="The rope parts.", takes="10m")
    assert harbour.files() != before
    text = harbour.table.undo().text
    assert "spend" in text and "consequence" in text
    assert harbour.files() == before


def test_undo_leaves_what_was_added_since(keep):
    keep.table.check("Kael", "athletics", dice=[2])
    keep.table.apply(damage="2d6", condition="prone", dice=[3, 4])
    keep.table.set("Kael", add_condition="poisoned", hp="-5")
    keep.edit(CAMPAIGN, session_log=[*keep.read(CAMPAIGN)["session_log"], "Rain."])
    keep.table.undo(1)
    assert (keep.read(KAEL)["hp"]["current"], keep.read(KAEL)["conditions"]) == (28, ["poisoned"])
    assert keep.read(CAMPAIGN)["session_log"] == ["Rain."]


def test_repeated_undo_walks_back_to_the_start(keep):
    before = {file: keep.read(file) for file in (KAEL, CAMPAIGN)}
    keep.table.set("Kael", add_effect="guidance", armor="chain mail", inspiration=True)
    keep.table.check("Kael", "arcana", dice=[15, 4], significant=True)
    keep.table.new("Ada")
    keep.table.rest("long")
    for _ in range(4):
        keep.table.undo()
    assert {file: keep.read(file) for file in before} == before
    assert "ada.json" not in keep.files()
    with pytest.raises(RollforError, match="nothing to undo"):
        keep.table.undo()


def test_a_consequence_is_applied_once_and_damage_stops_at_zero(keep):
    keep.table.check("Kael", "athletics", dice=[2])
    keep.table.apply(damage=100)
    assert keep.read(KAEL)["hp"]["current"] == 0
    with pytest.raises(RollforError, match="already applied"):
        keep.table.apply()
    assert len(keep.read(CAMPAIGN)["session_log"]) == 1
    keep.table.undo()
    assert keep.read(KAEL)["hp"]["current"] == 33


@pytest.fixture
def played(keep):
    keep.table.check("Kael", "stealth", dice=[3])
    keep.table.contest("Kael", "stealth", "Warden", "perception")
    keep.table.group("athletics")
    keep.table.roll("4d6kh3")
    keep.table.undo(2)
    keep.table.close()
    return keep


def tamper(campaign, statement, rehash=False):
    with closing(sqlite3.connect(campaign.root / ".rollfor/ledger.sqlite")) as db, db:
        assert db.execute(statement).rowcount
        previous = ""
        for row in db.execute("SELECT * FROM events ORDER BY seq").fetchall() if rehash else ():
            previous = Event(*row).hash_after(previous)
            db.execute("UPDATE events SET hash = ? WHERE seq = ?", (previous, row[0]))


def test_verify_counts_entered_and_undone_rolls(played):
    report = played.json("verify")
    assert (report["ok"], report["entries"], report["entered"], report["undone"]) == (True, 4, 1, 1)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET record = replace(record, '\"entered\":true', '\"entered\":false') WHERE seq = 1",
        "UPDATE events SET at = 0 WHERE seq = 3",
        "DELETE FROM events WHERE seq = 2",
        "DELETE FROM entries WHERE id = 3",
    ],
)
def test_verify_exits_with_1_on_an_altered_ledger(played, statement):
    tamper(played, statement)
    assert played.run("verify").returncode == 1


def test_verify_recomputes_an_entry_even_if_the_chain_was_forged(played):
    tamper(played, "UPDATE events SET record = replace(record, '\"total\":12', '\"total\":22')", rehash=True)
    assert "#1: Kael's result doesn't follow" in played.table.verify().problems[0]


def test_a_noted_head_shows_a_ledger_that_was_cut_short(played):
    head = played.table.verify().head
    played.table.wait("1m")
    assert played.table.verify(head=head).ok
    tamper(played, "DELETE FROM events WHERE seq > 4")
    tamper(played, "DELETE FROM entries WHERE id > 4")
    assert played.table.verify().ok
    assert not played.table.verify(head=head).ok


def test_an_entry_reads_and_verifies_the_same_after_the_rules_and_sheet_change(played):
    before = played.table.log().to_json()
    (played.root / "house.toml").write_text('extends = "5e-2024"\n[ladder]\nmedium = 12')
    played.edit(CAMPAIGN, rules="house.toml")
    (played.root / KAEL).unlink()
    assert played.table.log().to_json() == before
    assert [it.id for it in played.table.log("Kael").entries] == [1, 2, 3]
    assert played.table.verify().ok


def test_the_same_key_rolls_once_and_returns_the_entry_as_it_stands(harbour):
    first = harbour.table.check("Wren", "fitness", dice=[1, 6], key="k")
    harbour.table.spend("Wren", dice=[6])
    files = harbour.files()
    again = harbour.table.check("wren", "Fitness", dice=[1, 6], key="k")
    assert (again.id, again.replayed, first.success, again.success) == (first.id, True, False, True)
    with pytest.raises(RollforError, match="another request"):
        harbour.table.check("Wren", "fitness", dc=6, key="k")
    assert harbour.files() == files


def test_a_key_lasts_an_hour(keep):
    keep.table.check("Kael", "stealth", key="k")
    tamper(keep, "UPDATE keys SET expires = expires - 3590")
    assert keep.table.check("Kael", "stealth", key="k").replayed
    tamper(keep, "UPDATE keys SET expires = expires - 11")
    assert keep.table.check("Kael", "stealth", key="k").id == 2


def test_a_call_keeps_its_dc_and_is_rolled_once(keep):
    call = keep.table.call("Kael", "stealth", dc="hard")
    with Table(keep.root) as other:
        assert keep.table.answer(call).dice == other.answer(call).dice
    assert [it.dc for it in keep.table.log().entries] == [20]


def test_news_brings_new_and_amended_entries(played):
    position, none = played.table.news()
    played.table.apply(1, note="Seen.")
    played.table.wait("1m")
    assert (none, [it.id for it in played.table.news(position)[1]]) == ([], [1, 5])


def test_the_log_is_oldest_first_limited_and_filtered(keep):
    for number in range(25):
        keep.table.check("Ilsa" if number % 5 else "Kael", "arcana")
    assert [it["id"] for it in keep.json("log")["entries"]] == list(range(6, 26))
    assert len(keep.json("log", "--all")["entries"]) == 25
    assert [it["id"] for it in keep.json("log", "--who", "kael")["entries"]] == [1, 6, 11, 16, 21]


def test_exports_keep_users_text_as_text(keep):
    name = "=SUM(A1) <b>*Zoë*</b> [x](y)"
    keep.edit(KAEL, name=name)
    keep.table.check("kael", "arcana", dice=[10])
    keep.table.group("arcana", dice=[1, 2, 3, 4, 5])
    rows = list(csv.DictReader(io.StringIO(keep.run("log", "--csv").stdout)))
    assert (rows[0]["character"], rows[0]["total"], rows[0]["dc"]) == (f"'{name}", "11", "15")
    assert [row["id"] for row in rows] == ["1", "2", "2", "2", "2"]
    page = MarkdownIt().render(keep.run("log", "--markdown").stdout)
    assert "&lt;b&gt;*Zoë*&lt;/b&gt; [x](y)" in page
    assert "<b>" not in page and "<a " not in page


def test_stats_compare_each_players_faces_with_fair_dice(keep):
    keep.table.check("Ilsa", "persuasion", advantage=True, dice=[20, 2])
    keep.table.check("Ilsa", "persuasion", dice=[2])
    (luck,) = keep.table.stats().players
    assert (luck.dice, luck.mean, luck.fair_mean, luck.faces[2], luck.passed) == (3, 8, 10.5, 2, 1)
    assert luck.expected_passes == pytest.approx(0.96 + 0.8)


def test_a_log_of_several_pages_is_exported_whole_and_in_order(keep, monkeypatch):
    monkeypatch.setattr("rollfor.table.keeping._PAGE", 2)
    for number in range(6):
        keep.table.check("Kael", "stealth", secret=number == 2)
    whole = keep.table.log(limit=None, players=True)
    assert [result.id for result in whole.entries] == [1, 2, 4, 5, 6]
    assert len(list(keep.table.pages(players=True))) == 3
    assert json.loads("".join(exports.as_json(keep.table.pages(players=True)))) == whole.to_json()
    for export in (exports.as_csv, exports.as_markdown):
        assert "".join(export(keep.table.pages(players=True))) == "".join(export([whole]))


def test_an_empty_log_is_exported_as_json(keep):
    assert keep.json("log", "--all")["entries"] == []
