"""Links, what the server answers to, and how it starts and stops."""

import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from web_support import PATIENCE, Seat, Stream

from rollfor.cli.serve import _invitation


def paths(table):
    return {urlsplit(link).path for link in (table.links["gm"], *table.links["players"].values())}


def test_links_last_until_revoked_and_stay_out_of_git(keep, serve):
    table = serve(keep)
    assert list(table.links) == ["gm", "players"]
    assert list(table.players) == ["Kael", "Brenna", "Ilsa", "Torvin"]
    assert table.gm.link.startswith("http://127.0.0.1:")
    assert len(paths(table)) == 5 and paths(serve(keep)) == paths(table)

    stream = Stream(table.players["Kael"])
    table.gm.do("revoke", seat="characters/kael.json")
    assert stream.next() == "event: revoked\ndata:"
    assert "no seat" in table.players["Kael"].refused("say", words="I knock")
    assert "Ilsa" in table.players["Ilsa"].text()
    assert not paths(serve(keep, "--new-links")) & paths(table)
    assert table.gm.client.get("").status_code == 404

    subprocess.run(["git", "init", "-q"], cwd=keep.root, check=True)
    listed = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=keep.root, text=True)
    assert "kael.json" in listed and ".rollfor/web" not in listed


def test_other_hosts_and_origins_are_refused(keep, serve):
    table = serve(keep)
    client, form = table.gm.client, {"expression": "1d6"}
    for host in ("table.example", f"127.0.0.1.example:{table.port}", "192.168.1.9"):
        assert client.get("", headers={"host": host}).status_code == 400
    for origin in ("http://table.example", "null", "http://127.0.0.1:1"):
        assert client.post("throw", data=form, headers={"origin": origin}).status_code == 403
    assert client.post("throw", content=b"x" * 200_001).status_code == 400
    assert keep.table.log().entries == []
    own = f"localhost:{table.port}"
    assert (
        client.post("throw", data=form, headers={"host": own, "origin": f"http://{own}"}).status_code == 200
    )
    assert "default-src 'none'" in client.get("").headers["content-security-policy"]


def test_lan_links_name_this_computer_and_come_as_qr_codes(keep, serve):
    table = serve(keep, "--lan", "--address", "Den.example")
    assert table.links["players"]["Kael"].startswith(f"http://den.example:{table.port}/t/")
    gm = Seat(table.gm.link.replace("den.example", "127.0.0.1"))
    assert gm.client.get("", headers={"host": "den.example"}).text.count('<img src="qr/') == 5
    assert gm.client.get("", headers={"host": "other.example"}).status_code == 400
    assert "<svg" in gm.client.get("qr/abc").text
    printed = [text for _, text in _invitation("GM", table.links["players"], lan=True)]
    assert sum("█" in line for line in printed) > 4 * 12


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process")
def test_ctrl_c_closes_the_table_with_pages_open(keep, serve):
    table = serve(keep)
    Stream(table.gm), Stream(table.players["Kael"])
    table.process.send_signal(signal.SIGINT)
    assert table.process.wait(PATIENCE) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process")
def test_a_stalled_language_model_holds_up_neither_the_dice_nor_ctrl_c(keep, serve, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as model, ThreadPoolExecutor() as pool:
        monkeypatch.setenv("ROLLFOR_LLM_URL", f"http://127.0.0.1:{model.getsockname()[1]}")
        monkeypatch.setenv("ROLLFOR_LLM_TIMEOUT", "600")
        table = serve(keep)
        attempt, ilsa = table.call("Kael", what="stealth"), Stream(table.players["Ilsa"])
        pool.submit(table.players["Kael"].post, "roll", attempt=attempt)
        ilsa.until("landing")
        assert "Your roll" not in table.players["Kael"].text()
        table.process.send_signal(signal.SIGINT)
        assert table.process.wait(PATIENCE) == 0
    monkeypatch.delenv("ROLLFOR_LLM_URL")
    serve(keep).players["Kael"].do("roll", attempt=attempt)
    assert len(keep.table.log().entries) == 1


def test_a_table_opens_with_nobody_and_with_namesakes(bare, keep, serve):
    assert "Nobody is here yet" in serve(bare).gm.text()
    keep.edit("characters/ilsa.json", name="Kael")
    assert "Kael (characters/ilsa.json)" in serve(keep).players


def test_what_stops_a_table_opening_is_explained(keep):
    def refusal(*options):
        done = keep.run("serve", *options, timeout=PATIENCE)
        assert done.returncode == 2
        return done.stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in refusal("--port", str(taken.getsockname()[1]))
    assert "goes with --lan" in refusal("--address", "den")
    assert "with no port" in refusal("--lan", "--address", "den:80")
    file = keep.root / ".rollfor/web/table.sqlite"
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade rollfor" in refusal()
    file.write_bytes(b"not a database" * 100)
    assert "delete it" in refusal()
