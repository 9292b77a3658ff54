"""Commands for the campaign, its characters and its clock."""

from pathlib import Path
from typing import Any

import click

from rollfor.cli import options, output
from rollfor.cli.options import Place, command, option, repeated
from rollfor.errors import RollforError
from rollfor.table import Table
from rollfor.table.base import NoCampaignError
from rollfor.table.overview import RulesView
from rollfor.table.rulebook import load_ruleset


@command("init", "init my-campaign --sample", "init --rules whirlwind")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@option(
    "--rules", metavar="R", default="5e", show_default=True, help="5e, 5e-2024, whirlwind or a TOML file."
)
@options.flag("--sample", help="Start with the built-in party.")
def init_command(place: Place, folder: Path, rules: str, sample: bool) -> None:
    """Start a campaign folder."""
    with Table.init((place.folder or Path()) / folder, rules, sample=sample) as table:
        party = table.party()
    if place.as_json:
        output.print_json(party.to_json() | {"folder": str(table.root)})
        return
    step = (
        f'rollfor check {party.characters[0].name} "I climb the wall"'
        if party.characters
        else "rollfor new NAME"
    )
    output.print_lines(
        [*party.lines(), ("good", f"Started in {table.root}"), ("quiet", f"Next, in that folder: {step}")]
    )


def _scores(text: str | None) -> list[str] | dict[str, str]:
    parts = (text or "").replace(",", " ").split()
    named = dict(part.split("=", 1) for part in parts if "=" in part)
    if named and len(named) < len(parts):
        raise RollforError(
            "Give the scores all in order, as 15,14,13, or each once by name, as STR=15,DEX=14."
        )
    return named or parts


@command(
    "new",
    "new Ada --scores 15,14,13,12,10,8 --level 3 --hp 24 --skill athletics",
    "new Pip --scores Dexterity=3 --background Sailor --proficiency-bonus 2 --adventure-points 3",
)
@click.argument("name")
@option("--scores", metavar="LIST", help="In the rules' order, or as STR=15,DEX=14. [default: average]")
@option("--level", type=int, metavar="N", help="The character's level.")
@option("--race", metavar="TEXT", help="The race or species.")
@option("--hp", type=int, metavar="N", help="Hit points.")
@option("--skill", "skills", metavar="SKILL", multiple=True, help="A proficient skill.")
@repeated("--expertise", "SKILL", "A skill with expertise.")
@option("--save", "saves", metavar="A", multiple=True, help="A proficient saving throw.")
@option("--tool", "tools", metavar="T", multiple=True, help="A proficient tool.")
@option("--feature", "features", metavar="F", multiple=True, help="A feature, such as Reliable Talent.")
@option("--background", "backgrounds", metavar="B", multiple=True, help="A background.")
@option("--proficiency-bonus", type=int, metavar="N", help="[default: by level]")
@option("--adventure-points", type=int, metavar="N", help="Adventure points.")
@options.flag("--npc", help="An opponent, kept in npcs/.")
def new_command(place: Place, name: str, scores: str | None, **given: Any) -> None:
    """Create a character."""
    sheet = place.table().new(name, scores=_scores(scores), **given)
    place.show(sheet)
    if not place.as_json:
        output.print_lines([("good", f"Saved as {sheet.file}")])


@command("import", "import kael.pdf party.json")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@options.flag("--npc", help="Opponents, kept in npcs/.")
def import_command(place: Place, files: tuple[Path, ...], npc: bool) -> None:
    """Bring in sheets from D&D Beyond, Foundry, JSON, YAML, Markdown or PDF.

    A character who is already here is updated, and keeps what play has changed.
    """
    place.show(output.while_showing("Reading", lambda: place.table().import_sheets(*files, npc=npc)))


@command("sheet", "sheet Kael", "sheet")
@click.argument("who", required=False, shell_complete=options.complete_who)
@options.sample_options
def sheet_command(place: Place, who: str | None) -> None:
    """Show a character as rollfor reads them, or the party at a glance."""
    table = place.table(who)
    place.show(table.party() if who is None else table.sheet(who))


@command("set", "set Kael --add-condition poisoned --hp -5", "set Kael --add-effect guidance --for 1m")
@options.who_argument
@repeated("--add-condition", "C", "Such as poisoned.", shell_complete=options.complete_effect)
@repeated("--remove-condition", "C", "End a condition.", shell_complete=options.complete_effect)
@repeated("--add-effect", "E", 'Such as "Bardic Inspiration (d8)".', shell_complete=options.complete_effect)
@repeated("--remove-effect", "E", "End an effect.", shell_complete=options.complete_effect)
@option("--for", "lasts", metavar="TIME", help="How long what is added lasts. [default: as the rules say]")
@option("--hp", metavar="N", help="Hit points: 20 sets them, -5 or +5 changes them.")
@option("--xp", metavar="N", help="XP, set or changed likewise.")
@option("--adventure-points", metavar="N", help="Adventure points, likewise.")
@option(
    "--inspiration", type=bool, is_flag=False, flag_value="yes", metavar="[yes|no]", help="Give or take it."
)
@option("--armor", metavar="NAME", help="The armor worn, or none.")
@options.key_option
def set_command(place: Place, who: str, **given: Any) -> None:
    """Change a character's conditions, effects, hit points and the like."""
    place.show(place.table().set(who, **given))


@command("wait", "wait 10m", "wait 2 hours")
@click.argument("time", nargs=-1, required=True)
@options.key_option
def wait_command(place: Place, time: tuple[str, ...], key: str | None) -> None:
    """Move the clock, ending timed effects."""
    place.show(place.table().wait(" ".join(time), key=key))


@command("rest", "rest long")
@click.argument("length", metavar="short|long", shell_complete=lambda *_: ["short", "long"])
@options.together(options.who_option, options.key_option)
def rest_command(place: Place, length: str, **given: Any) -> None:
    """Rest: move the clock, and restore the uses of features."""
    place.show(place.table().rest(length, **given))


@command("rules", "rules", "rules 5e-2024")
@click.argument("ruleset", required=False)
@options.sample_options
def rules_command(place: Place, ruleset: str | None) -> None:
    """Show the rules in force, or those of a built-in ruleset or TOML file."""
    try:
        place.show(RulesView(load_ruleset(ruleset)) if ruleset else place.table().rules())
    except NoCampaignError:
        place.show(RulesView(load_ruleset()))
