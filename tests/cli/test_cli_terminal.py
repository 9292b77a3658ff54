"""What happens only on a terminal: colour, and questions."""

import os
import sys

import pytest

from rollfor.campaign.lock import Lock

pexpect = pytest.importorskip("pexpect", reason="Windows has no pseudo-terminals")


def on_terminal(campaign, *arguments, **env):
    plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return pexpect.spawn(
        sys.executable,
        ["-m", "rollfor", *arguments],
        cwd=campaign.root,
        env={**plain, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", **env},
        encoding="utf-8",
        timeout=60,
    )


def answer(child, prompt, key):
    child.expect_exact(prompt)
    child.waitnoecho()
    child.send(key)


def test_colour_is_for_a_terminal_without_no_color(keep):
    arguments = ("check", "Kael", "stealth", "--dice", "15")
    assert "\x1b[32m" in on_terminal(keep, *arguments).read()
    assert "\x1b" not in on_terminal(keep, *arguments, NO_COLOR="1").read()
    assert "\x1b" not in keep.run(*arguments).stdout


@pytest.mark.parametrize(("key", "points"), [("y", 2), ("n", 3), ("\r", 3)])
def test_a_failed_whirlwind_check_asks_whether_to_spend_a_point(harbour, key, points):
    # A process throws real dice, so repeat until there is a failure that a point could turn.
    while True:
        child = on_terminal(harbour, "check", "Wren", "charisma", "--dc", "10")
        if child.expect_exact(["Spend Wren's Adventure Point", pexpect.EOF]) == 0:
            break
    answer(child, "[y/N]", key)
    child.read()
    assert harbour.read("characters/wren.json")["adventure_points"] == points


def test_an_unclear_action_is_a_one_key_choice(keep):
    ruling = keep.table.rule("Kael", "I deal with the guard")
    child = on_terminal(keep, "check", "Kael", "I deal with the guard")
    answer(child, "any other key to stop:", "2")
    child.read()
    (check,) = keep.table.log().entries
    assert (check.skill or check.ability, check.entry.words) == (
        ruling.candidates[1],
        "I deal with the guard",
    )


def test_a_background_is_the_gms_call(harbour):
    child = on_terminal(
        harbour, "check", "Wren", "I climb the ship's rigging", "--as", "fitness", "--dice", "4,4"
    )
    answer(child, "[y/n]", "y")
    assert "Total: 11" in child.read()


def test_off_a_terminal_the_question_is_printed_and_nothing_is_rolled(keep):
    done = keep.run("check", "Kael", "I deal with the guard")
    assert (done.returncode, keep.table.log().entries) == (0, [])
    assert "--as SKILL" in done.stdout


def test_long_work_shows_that_it_goes_on(keep):
    # While another process holds the folder, a check takes as long as this test likes.
    keep.table.roll("1d6")
    lock = Lock(keep.root / ".rollfor/lock")
    with lock:
        child = on_terminal(keep, "check", "Kael", "stealth", "--dice", "15")
        child.expect_exact("Refereeing... ")
    lock.close()
    assert "Total: 24" in child.read()
