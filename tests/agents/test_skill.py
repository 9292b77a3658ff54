"""The skill is valid, its commands run, and installing it loses nothing."""

import json
import re
import shlex
import subprocess
import sys
import tomllib

import click
import pytest
from markdown_it import MarkdownIt
from mcp_client import launched

from rollfor.cli.app import cli, run

PLACES = [".agents/skills/skill-check", ".claude/skills/skill-check"]
HOUSE = 'extends = "5e"\nname = "house"\n[ladder]\nhard = 18\n'


def at_home(folder):
    return {"HOME": str(folder), "USERPROFILE": str(folder)}


def pages(folder):
    return [path.read_text("utf-8") for path in (folder / "SKILL.md", *folder.glob("references/*"))]


def assert_valid(folder):
    subprocess.run([sys.executable, "-m", "skills_ref.cli", "validate", folder], check=True)
    skill = pages(folder)[0]
    assert len(skill.splitlines()) < 150
    links = re.findall(r"\]\((.+?)\)", skill)
    assert links and all((folder / link).is_file() for link in links)


def commands_in(folder):
    fences = [it for page in pages(folder) for it in MarkdownIt().parse(page) if it.type == "fence"]
    return [shlex.split(line, comments=True) for fence in fences for line in fence.content.splitlines()]


def play(campaign, commands, capsys):
    """Real dice may pass, so a command that follows a failure is given one first."""
    table = campaign.table
    who, rules = table.party().characters[0].name, table.rules().ruleset
    for program, *arguments in commands:
        if arguments[0] in ("spend", "apply"):
            if "bardic inspiration" in rules.effects:
                table.set(who, add_effect="Bardic Inspiration")
            table.check(who, "dexterity", dc=100)
        arguments = [str(table.log().entries[-1].id) if it == "ID" else it for it in arguments]
        status = run(["-C", str(campaign.root), *arguments])
        printed = capsys.readouterr()
        assert (program, status) == ("rollfor", 0), (arguments, printed.err)
        if arguments[0] in ("check", "contest", "group"):
            assert printed.out.startswith(f"#{table.log().entries[-1].id} "), arguments


@pytest.mark.parametrize(
    ("party", "rules", "taught", "left_out"),
    [
        ("keep", "5e", ["20 hard", "--use inspiration", "| partial |", "rollfor contest"], ["--background"]),
        ("keep", "5e-2024", ["The 5e-2024 rules"], ["--use inspiration"]),
        ("keep", "house.toml", ["18 hard"], ["20 hard"]),
        (
            "harbour",
            "whirlwind",
            ["14 hard", "--background", "`fitness`: "],
            ["rollfor contest", "--significant"],
        ),
    ],
)
def test_the_skill_fits_the_rules_and_its_commands_run(request, capsys, party, rules, taught, left_out):
    campaign = request.getfixturevalue(party)
    (campaign.root / "house.toml").write_text(HOUSE, encoding="utf-8")
    campaign.edit(f"campaigns/{next(campaign.root.glob('campaigns/*')).name}", rules=rules)
    campaign.json("skill", "install")
    folder, twin = (campaign.root / place for place in PLACES)
    assert_valid(folder)
    assert pages(folder) == pages(twin)
    skill = pages(folder)[0]
    assert [it for it in taught if it not in skill] == [it for it in left_out if it in skill] == []
    assert len(commands_in(folder)) > 25
    play(campaign, commands_in(folder), capsys)


def test_the_home_folders_skill_teaches_both_systems(keep, harbour, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    assert "--user" in keep.run("skill", "install", cwd=home, env=at_home(home)).stderr
    assert keep.run("skill", "install", "--user", cwd=home, env=at_home(home)).returncode == 0
    assert_valid(home / PLACES[1])
    own = set()
    for campaign in (keep, harbour):
        campaign.json("skill", "install")
        own |= set(map(tuple, commands_in(campaign.root / PLACES[0])))
    assert set(map(tuple, commands_in(home / PLACES[0]))) == own

    context, text = click.Context(cli), "\n".join(pages(home / PLACES[0]))
    commands = [cli, *(cli.get_command(context, name) for name in cli.list_commands(context))]
    known = {spelling for it in commands for option in it.params for spelling in option.opts}
    assert set(re.findall(r"--[a-z][a-z-]*", text)) <= known | {"--help"}
    assert set(re.findall(r"`rollfor (\w+)", text)) <= set(cli.list_commands(context))


def test_a_different_skill_is_replaced_only_by_force_and_kept(keep):
    theirs = keep.root / PLACES[1]
    theirs.mkdir(parents=True)
    (theirs / "SKILL.md").write_bytes(b"caf\xe9")
    (theirs / "RULES.md").write_bytes(b"mine")
    refused = keep.run("skill", "install")
    assert refused.returncode == 2 and "--force" in refused.stderr
    assert not (keep.root / ".agents").exists() and (theirs / "SKILL.md").read_bytes() == b"caf\xe9"

    copies = keep.root / ".claude/skill-backups"
    assert keep.json("skill", "install", "--force")["copies"] == [str(copies / "skill-check-1")]
    assert [it.name for it in theirs.parent.iterdir()] == ["skill-check"]
    ours = (theirs / "SKILL.md").read_text("utf-8")
    (theirs / "SKILL.md").write_text(ours, encoding="utf-8-sig", newline="\r\n")
    assert len(keep.json("skill", "install")["unchanged"]) == 2

    (theirs / "SKILL.md").write_text(ours + "My own rule.", encoding="utf-8")
    assert keep.run("skill", "install").returncode == 2
    keep.json("skill", "install", "--force")
    assert (copies / "skill-check-2/SKILL.md").read_text("utf-8").endswith("My own rule.")
    kept = {it.name: it.read_bytes() for it in (copies / "skill-check-1").iterdir()}
    assert kept == {"SKILL.md": b"caf\xe9", "RULES.md": b"mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_force_does_not_write_through_a_link(keep, tmp_path):
    shared = tmp_path / "shared"
    shared.mkdir()
    (shared / "SKILL.md").write_bytes(b"theirs")
    (keep.root / PLACES[0]).parent.mkdir(parents=True)
    (keep.root / PLACES[0]).symlink_to(shared)
    (keep.root / ".claude").symlink_to(keep.root / ".agents")
    keep.json("skill", "install", "--force")
    assert [it.read_bytes() for it in shared.iterdir()] == [b"theirs"]
    assert_valid(keep.root / PLACES[1])


def test_a_folder_that_cannot_be_made_is_an_error(keep):
    (keep.root / ".agents").write_bytes(b"")
    done = keep.run("skill", "install")
    assert done.returncode == 2 and "can't be written" in done.stderr


def test_the_printed_configuration_starts_the_server(keep):
    keep.write("campaigns/zoë's 🎲.json", {"name": "Second"})
    printed = keep.run("--campaign", "zoë's 🎲", "skill", "install").stdout
    common, code, codex = (part.partition(":\n")[2] for part in printed.split("\n\n")[-3:])
    server = json.loads(common)["mcpServers"]["rollfor"]
    assert tomllib.loads(codex)["mcp_servers"]["rollfor"] == server
    assert json.loads(code)["servers"]["rollfor"] == server | {"type": "stdio"}
    with launched(**server) as gm:
        assert gm.call("sheet")["campaign"] == "Second"
