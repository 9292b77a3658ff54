"""An operation is all or nothing, whatever happens to the process or the disk."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from rollfor import RollforError, Table

KAEL, CAMPAIGN = "characters/kael.json", "campaigns/sunken-keep.json"
MORNING = 32 * 3600

WRITER = """
import sys, rollfor
table = rollfor.Table(sys.argv[1])
for _ in range(int(sys.argv[2])):
    print(table.check("Kael", "stealth", dc=15, significant=True).id, flush=True)
"""

# Dies as the nth file is about to be renamed into place, by which time the ledger has committed.
DIES_AT_RENAME = """
import os, sys, rollfor
renames = 0
def watch(event, _):
    global renames
    renames += event == "os.rename"
    if renames == int(sys.argv[2]):
        os._exit(9)
table = rollfor.Table(sys.argv[1])
table.check("Kael", "arcana", dice=[2], takes="0s")
sys.addaudithook(watch)
table.check("Kael", "stealth", dc=15, significant=True, takes="1m", dice=[20])
"""


def start_writer(root, checks):
    return subprocess.Popen([sys.executable, "-c", WRITER, root, str(checks)], stdout=subprocess.PIPE)


def clock(campaign):
    time = campaign.read(CAMPAIGN)["time"]
    return ((time["day"] * 24 + time["hour"]) * 60 + time["minute"]) * 60 + time["second"]


def assert_files_equal_ledger(campaign):
    entries = campaign.table.log(limit=None).entries
    assert campaign.read(KAEL)["xp"] == 6500 + sum(entry.xp for entry in entries)
    assert clock(campaign) == MORNING + 6 * len(entries)
    assert campaign.table.verify().ok
    return entries


def test_200_kills_among_three_writers_leave_xp_and_clock_equal_to_the_ledger(keep):
    def kill_writers(count):
        pause, shown = random.Random(count), []
        for _ in range(count):
            with start_writer(keep.root, 10**6) as writer:
                shown.append(int(writer.stdout.readline()))
                time.sleep(pause.uniform(0, 0.03))
                writer.kill()
                shown += map(int, writer.stdout.read().split())
            for file in (KAEL, CAMPAIGN):
                assert keep.read(file)["name"]
        return shown

    with ThreadPoolExecutor(3) as pool:
        shown = [number for numbers in pool.map(kill_writers, (65, 67, 68)) for number in numbers]
    stored = [entry.id for entry in assert_files_equal_ledger(keep)]
    assert len(shown) == len(set(shown)) >= 200
    assert set(shown) <= set(stored)


def test_processes_that_start_a_new_ledger_together_lose_nothing(keep):
    writers = [start_writer(keep.root, 25) for _ in range(6)]
    shown = [int(number) for writer in writers for number in writer.communicate()[0].split()]
    assert sorted(shown) == list(range(1, 151))
    assert_files_equal_ledger(keep)


def test_threads_may_share_a_table(keep):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: keep.table.check("Kael", "stealth", significant=True), range(60)))
    assert len(assert_files_equal_ledger(keep)) == 60


def die_at_rename(campaign, nth):
    assert (
        subprocess.run([sys.executable, "-B", "-c", DIES_AT_RENAME, campaign.root, str(nth)]).returncode == 9
    )


@pytest.mark.parametrize("nth", [1, 2])
def test_the_next_command_completes_what_the_ledger_committed(keep, nth):
    die_at_rename(keep, nth)
    assert (keep.read(KAEL)["xp"], clock(keep)) != (6525, MORNING + 60)
    assert keep.table.sheet("Kael").warnings == []
    assert (keep.read(KAEL)["xp"], clock(keep)) == (6525, MORNING + 60)
    assert not list(keep.root.glob("*/.*.new"))


def test_an_edit_made_after_a_crash_is_kept_and_reported(keep):
    die_at_rename(keep, 1)
    keep.edit(KAEL, xp=9000, motto="Quietly")
    result = keep.table.wait("1s")
    assert "xp was edited" in result.text
    assert (keep.read(KAEL)["xp"], keep.read(KAEL)["motto"], clock(keep)) == (9000, "Quietly", MORNING + 61)
    assert keep.table.wait("1s").notices == []


def test_a_file_broken_after_a_crash_waits_to_be_mended(keep):
    die_at_rename(keep, 1)
    whole = (keep.root / KAEL).read_bytes()
    (keep.root / KAEL).write_bytes(whole[:-9])
    with pytest.raises(RollforError, match=r"stored but not yet written.*kael\.json"):
        keep.table.wait("1s")
    assert (keep.root / KAEL).read_bytes() == whole[:-9]
    (keep.root / KAEL).write_bytes(whole)
    assert keep.table.sheet("Kael").xp == 6525


def test_an_edit_that_lands_during_an_operation_is_not_overwritten(keep):
    def meddling_die(sides):
        keep.edit(KAEL, motto="Quietly")
        return sides

    with Table(keep.root, source=meddling_die) as table:
        table.check("Kael", "stealth", significant=True)
    assert (keep.read(KAEL)["xp"], keep.read(KAEL)["motto"]) == (6525, "Quietly")


@pytest.mark.parametrize("file", [KAEL, CAMPAIGN])
def test_a_read_only_file_refuses_the_whole_operation(keep, file):
    before = keep.files()
    (keep.root / file).chmod(0o444)
    # Root may write to anything, until it gives that right up.
    ordinary = ["setpriv", "--bounding-set=-dac_override"] if os.access(keep.root / file, os.W_OK) else []
    check = [sys.executable, "-m", "rollfor", "check", "Kael", "stealth", "--significant", "--dice", "20"]
    done = subprocess.run([*ordinary, *check], cwd=keep.root, capture_output=True, text=True)
    assert (done.returncode, "read-only" in done.stderr) == (2, True)
    assert keep.files() == before
    assert keep.table.log().entries == []


@pytest.mark.parametrize("room", [0, 300, 5_000, 40_000, 150_000])
def test_a_full_disk_stores_all_or_nothing(keep, room):
    resource = pytest.importorskip("resource")
    keep.edit(CAMPAIGN, world={"lore": "x" * 200_000})
    keep.table.check("Kael", "stealth", dice=[5])
    keep.table.close()
    done = keep.run(
        *("check", "Kael", "stealth", "--significant", "--dice", "20"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: ")
    assert len(assert_files_equal_ledger(keep)) == 1
    assert not list(keep.root.glob("*/.*.new"))


def test_a_damaged_ledger_is_named_and_left_alone(keep):
    (keep.root / ".rollfor").mkdir()
    (keep.root / ".rollfor/ledger.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(RollforError, match="damaged"):
        keep.table.check("Kael", "stealth")
    assert (keep.root / ".rollfor/ledger.sqlite").read_bytes() == b"not a database" * 100


def test_a_ledger_of_a_later_format_is_refused(keep):
    keep.table.wait("1m")
    keep.table.close()
    with closing(sqlite3.connect(keep.root / ".rollfor/ledger.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade rollfor" in json.loads(keep.run("log", "--json").stdout)["error"]["message"]
