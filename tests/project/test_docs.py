"""The manual's examples run, and the manual leaves no command out."""

import re
import shlex
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from rollfor.cli.app import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    fences = [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]
    return [it for it in fences if it.info in ("python", "console") or "title=" in it.info]


def run_console(campaign, block):
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "rollfor"
        done = campaign.run(*arguments)
        printed = " ".join((done.stdout + done.stderr).split())
        assert done.returncode == (2 if shown.startswith("Error") else 0), f"{line}\n{printed}"
        for part in re.split(r"\.\.\.|\n", shown) if "--dice" in arguments or done.returncode else ():
            assert " ".join(part.split()) in printed, line


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run_in_order(keep, page, monkeypatch):
    monkeypatch.chdir(keep.root)
    names = {}
    for example in examples(page):
        if title := re.search(r'title="(.+)"', example.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(example.content, encoding="utf-8")
        elif example.info == "python":
            exec(compile(example.content, page.name, "exec"), names)
        else:
            run_console(keep, example.content)


def test_every_command_and_option_is_in_the_manual():
    commands, manual = (ROOT / "docs/commands.md").read_text("utf-8"), [it.read_text("utf-8") for it in PAGES]
    context = click.Context(cli)
    for name in cli.list_commands(context):
        assert f"`{name}" in commands
        for option in cli.get_command(context, name).params:
            if isinstance(option, click.Option):
                assert any(spelling in page for spelling in option.opts for page in manual), option.opts


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    assert page.parent == ROOT or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")
