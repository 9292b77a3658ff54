"""The command line, as real processes."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rollfor.cli.app import cli

CONTEXT = click.Context(cli)
COMMANDS = {name: cli.get_command(CONTEXT, name) for name in cli.list_commands(CONTEXT)}
COMMANDS["skill install"] = COMMANDS.pop("skill").get_command(CONTEXT, "install")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_examples_that_parse(name):
    command = COMMANDS[name]
    examples = re.findall(rf"^ +rollfor {name}\b(.*)", command.epilog, re.MULTILINE)
    assert examples
    for example in examples:
        command.make_context(name, shlex.split(example))


def test_a_check_has_the_documented_json(keep):
    result = keep.json(
        "check", "kael", "acro", "--dc", "hard", "--adv", "--because", "a rope", "--dice", "3,14"
    )
    expected = {
        **{"kind": "check", "id": 1, "character": "Kael", "ability": "dexterity", "skill": "acrobatics"},
        **{"mode": "advantage", "dice": [3, 14], "kept": [14], "total": 20, "dc": 20, "margin": 0},
        **{"success": True, "degree": "success", "natural": None, "xp": 0, "entered": True, "offers": []},
    }
    assert {key: result[key] for key in expected} == expected
    assert [modifier["value"] for modifier in result["modifiers"]] == [3, 3]
    assert "a rope" in result["reasons"][0]
    assert result["narration"] in result["text"] and result["narration"] in result["player_text"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check Kael stelth", "Did you mean stealth"),
        ("check Keal stealth", "Did you mean Kael"),
        ("check Warden stealth", "opponent"),
        ("check Kael stealth --dc hardd", "hard"),
        ("check Kael stealth --dc 99999999999999999999999", "DC"),
        ("check Kael stealth --dice 21", "21"),
        ("check Kael stealth --dice 4,5", "face"),
        ("check Kael stealth --adv --dice 4", "face"),
        ("check Kael stealth --takes soon", "soon"),
        ("check Kael stealth --bonus 1d", "1d"),
        ("check Kael stealth --advantge", "--advantage"),
        ("check Kael ''", "what the character tries"),
        ("check Kael", "WHAT"),
        ("chekc Kael stealth", "Did you mean check"),
        ("contest Kael stealth Nobody perception", "--their-mod"),
        ("spend Kael", "no check"),
        ("apply", "nothing to apply"),
        ("undo 99999999999999999999", "no entry"),
        ("roll 1d6 2d", "2d"),
        ("set Kael", "Say what to change"),
        ("set Kael --add-condition poisned", "Did you mean poisoned"),
        ("set Kael --hp lots", "lots"),
        ("new Kael", "already"),
        ("wait 5", "5"),
        ("rest nap", "long"),
        ("import missing.json", "missing.json"),
        ("-C nowhere sheet", "rollfor init"),
    ],
)
def test_refused_input_exits_with_2_names_the_cause_and_changes_nothing(keep, line, cause):
    before = keep.files()
    done = keep.run(*shlex.split(line), "--json")
    assert (done.returncode, done.stderr) == (2, "")
    assert cause in json.loads(done.stdout)["error"]["message"]
    assert (keep.files(), keep.table.log().entries) == (before, [])


def test_without_json_a_refusal_goes_to_standard_error(keep):
    done = keep.run("check", "Kael", "stelth")
    assert (done.returncode, done.stdout, done.stderr[:7]) == (2, "", "Error: ")


def test_the_nearest_campaign_upward_is_found(keep):
    (keep.root / "notes/deep").mkdir(parents=True)
    assert keep.run("wait", "1h", cwd=keep.root / "notes/deep").returncode == 0
    assert keep.run("-C", "keep", "wait", "1h", cwd=keep.root.parent).returncode == 0
    assert len(keep.table.log().entries) == 2


def test_outside_a_campaign_dice_and_the_sample_work_and_save_nothing(keep, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert "--sample" in keep.run("check", "Kael", "stealth", cwd=elsewhere).stderr
    assert "= 10" in keep.run("roll", "2d6", "+", "3", "--dice", "3,4", cwd=elsewhere).stdout
    assert "Total: 10" in keep.run("check", "Wren", "dex", "--sample", "--dice", "3,4", cwd=elsewhere).stdout
    assert list(elsewhere.iterdir()) == []


def test_a_new_campaign_and_character_play(bare):
    bare.json("init", "--rules", "whirlwind")
    bare.json("new", "Pip", "--scores", "Dexterity=3,Fitness=-1", "--adventure-points", "1")
    assert bare.json("check", "Pip", "fitness", "--dice", "6,2")["offers"][0]["chance"] == pytest.approx(
        1 / 6
    )
    assert bare.json("spend", "Pip", "--dice", "6")["success"]
    assert bare.read("characters/pip.json")["adventure_points"] == 0


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_console_that_cannot_show_emoji_gets_plain_marks(keep, encoding):
    for line in ("check Kael stealth --dice 20", "odds 2d6", "log --stats", "verify"):
        done = keep.run(*line.split(), env={"PYTHONIOENCODING": encoding}, errors="replace")
        assert (done.returncode, done.stderr, "?" in done.stdout) == (0, "", False)


def test_text_from_a_file_cannot_steer_the_terminal_or_forge_a_line(keep):
    keep.edit("characters/kael.json", conditions=["\x1b[2Jodd\n→ SUCCESS"])
    for line in ("check Kael arcana --dice 2", "sheet Kael", "sheet", "log 1", "set Kael --remove-effect x"):
        done = keep.run(*line.split())
        shown = done.stdout + done.stderr
        assert "odd" in shown
        assert "\x1b" not in shown and "\n→ SUCCESS" not in shown


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("che", "check"),
        ("check k", "Kael"),
        ("check Kael ste", "stealth"),
        ("check Kael stealth --dc e", "easy"),
    ],
)
def test_shell_completion_knows_commands_characters_skills_and_dcs(keep, typed, offered):
    shell = {"COMP_WORDS": f"rollfor {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert keep.run(env={"_ROLLFOR_COMPLETE": "bash_complete", **shell}).stdout.split() == [
        f"plain,{offered}"
    ]


def test_a_check_that_names_its_skill_loads_no_heavy_library(keep):
    loaded = keep.run("check", "Kael", "stealth", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = set(re.findall(r"\| +([\w.]+)$", loaded, re.MULTILINE))
    assert "rollfor.table" in modules
    heavy = {"numpy", "pydantic", "mcp", "starlette", "httpx2", "yaml", "pypdf", "rollfor.referee.offline"}
    assert not modules & {*heavy, "hashlib", "inspect"}


def test_the_suggested_spend_runs_as_printed_from_elsewhere_and_past_a_secret_roll(keep, tmp_path):
    keep.edit("characters/kael.json", name="Kael $(x) O'Dell", effects=["Bardic Inspiration (d8)"])
    failed = keep.run("-C", str(keep.root), "check", "Kael", "athletics", "--dc", "12", "--dice", "9")
    keep.table.check("Kael", "insight", secret=True, dice=9)
    suggested = shlex.split(failed.stdout.partition("Next: ")[2].partition("  or  ")[0])
    spent = json.loads(keep.run(*suggested[1:], "--dice", "8", "--json", cwd=tmp_path).stdout)
    assert (spent["id"], spent["success"]) == (1, True)


def test_a_minus_after_dice_is_no_option(keep):
    assert keep.json("roll", "1d20", "-1", "-d4", "--dice", "10,2")["rolls"][0]["total"] == 7
    assert keep.json("odds", "1d4", "-1")["mean"] == 1.5
    assert keep.json("odds", "Torvin", "athletics", "--bonus", "-1")["modifier"] == 6


@pytest.mark.parametrize(
    ("typed", "word"),
    [("set Kael --add-effect bardic", "bardic-inspiration"), ("--campaign su", "sunken-keep")],
)
def test_a_completion_is_one_word(keep, typed, word):
    asked = {"COMP_WORDS": f"rollfor {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert keep.run(env={"_ROLLFOR_COMPLETE": "bash_complete", **asked}).stdout == f"plain,{word}\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_result_that_cannot_be_printed_is_still_stored(keep):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "rollfor", "check", "Kael", "stealth"]
        done = subprocess.run(command, cwd=keep.root, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "can't be printed" in done.stderr) == (3, True)
    assert len(keep.table.log().entries) == 1
