"""What the commands share: where the campaign is, and the options of a check."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from rollfor.cli import output
from rollfor.errors import RollforError
from rollfor.table import Table

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Place:
    """The global options, and the table that they lead to."""

    def __init__(
        self,
        folder: Path | None,
        campaign: str | None,
        as_json: bool,
        on_close: Callable[[Callable[[], None]], object],
    ) -> None:
        self.folder, self.campaign, self.as_json = folder, campaign, as_json
        self.sample = False
        self.sample_rules: str | None = None
        self._on_close = on_close

    def table(self, who: str | None = None) -> Table:
        if self.sample_rules and not self.sample:
            raise RollforError('--rules goes with --sample. A campaign\'s rules are the "rules" in its file.')
        table = Table.sample(who, self.sample_rules) if self.sample else Table(self.folder, self.campaign)
        self._on_close(table.close)
        return table

    @property
    def interactive(self) -> bool:
        return not self.as_json and output.on_a_terminal()

    def command_line(self, *arguments: object) -> str:
        """A command to suggest, for this same campaign."""
        import shlex

        given = {"-C": self.folder, "--campaign": self.campaign}
        place = (it for option, value in given.items() if value for it in (option, value))
        return shlex.join(map(str, ("rollfor", *place, *arguments)))

    def show(self, result: output.Showable) -> None:
        output.show(result, self.as_json)


class _Option(click.Option):
    def __init__(self, *names: Any, help: str | None = None, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.help = help  # click would import `inspect` to tidy it


def option(*names: str, **settings: Any) -> Decorator:
    return click.option(*names, cls=_Option, **settings)


def printing_option(*names: str, text: Callable[[click.Context], str], help: str) -> Decorator:
    """As click's own --help and --version, which would load `inspect` for every command."""

    def show(ctx: click.Context, _: click.Parameter, given: bool) -> None:
        if given and not ctx.resilient_parsing:
            output.print_text(f"{text(ctx)}\n")
            ctx.exit()

    return option(*names, is_flag=True, is_eager=True, expose_value=False, callback=show, help=help)


help_option = printing_option("-h", "--help", text=click.Context.get_help, help="Show this help.")


def _remember(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
    if value and ctx.obj:
        setattr(ctx.obj, parameter.name or "", value)


def _kept_on_place(*names: str, **settings: Any) -> Decorator:
    return option(*names, expose_value=False, callback=_remember, **settings)


def together[F: Callable[..., Any]](*decorators: Decorator) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            decorator(function)
        return function

    return decorate


def command(
    name: str, *examples: str, cls: type[click.Command] = click.Command
) -> Callable[[Callable[..., Any]], click.Command]:
    """A command with `--json` and examples in its help. Its function is given the `Place` first."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        epilog = (
            "\b\nExample" + "s" * (len(examples) > 1) + ":" + "".join(f"\n  rollfor {it}" for it in examples)
        )
        made = click.command(name, cls, epilog=epilog, add_help_option=False)(click.pass_obj(function))
        _kept_on_place("--json", "as_json", is_flag=True, help="Print JSON.")(made)
        help_option(made)
        return made

    return decorate


def _completer(
    names: Callable[[Table], list[str]],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
        root = ctx.find_root().params
        with suppress(RollforError), Table(root.get("folder"), root.get("campaign")) as table:
            return completions(names(table), typed)
        return []

    return complete


def completions(names: Iterable[str], typed: str) -> list[str]:
    """Each as one word that needs no quotes. Names match whatever their punctuation."""
    words = ("-".join(re.findall(r"\w+", re.sub("['’]", "", name))) for name in names)
    return [word for word in words if word.lower().startswith(typed.lower())]


def complete_campaign(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    with suppress(RollforError), Table(ctx.params.get("folder")) as table:
        return completions((path.stem for path in table.root.glob("campaigns/*.json")), typed)
    return []


complete_who = _completer(lambda table: [sheet.name for sheet in table.party().characters])
complete_what = _completer(lambda table: [*table.rules().ruleset.skills, *table.rules().ruleset.abilities])
complete_dc = _completer(lambda table: list(table.rules().ruleset.ladder))
complete_effect = _completer(lambda table: list(table.rules().ruleset.effects))


def flag(*names: str, help: str) -> Decorator:
    return option(*names, is_flag=True, help=help)


def repeated(name: str, metavar: str, help: str, **settings: Any) -> Decorator:
    return option(name, metavar=metavar, multiple=True, help=help, **settings)


who_argument = click.argument("who", shell_complete=complete_who)
what_argument = click.argument("what", nargs=-1, required=True, shell_complete=complete_what)
who_option = repeated("--who", "NAME", "Only this member; may be repeated.", shell_complete=complete_who)
dice_option = option(
    "--dice", metavar="FACES", help="Faces thrown by hand, such as 14,3. Marked so for ever."
)
key_option = option("--key", metavar="K", help="The same request with the same key is done once.")
secret_option = flag("--secret", help="Players see nothing until `reveal`.")

sample_options = together(
    _kept_on_place("--sample", is_flag=True, help="Use the built-in party, and save nothing."),
    _kept_on_place("--rules", "sample_rules", metavar="R", help="With --sample: the rules to play by."),
)

check_options = together(
    option("--dc", metavar="DC", shell_complete=complete_dc, help="A number, or a word such as hard."),
    flag("--adv", "--advantage", "advantage", help="Advantage."),
    flag("--dis", "--disadvantage", "disadvantage", help="Disadvantage."),
    repeated("--because", "TEXT", "The reason for --adv or --dis, or else for --dc."),
    repeated("--help-from", "WHO", "A character who helps.", shell_complete=complete_who),
    repeated("--helper-background", "B", "The helper's background that is relevant."),
    repeated("--hindered-by", "NAME", "Someone who works against it."),
    repeated("--background", "B", "Accept that this background is relevant."),
    flag("--no-background", help="No background is relevant."),
    option(
        "--as", "as_skill", metavar="SKILL", shell_complete=complete_what, help="With words: the GM's choice."
    ),
    option("--scene", metavar="TEXT", help="What the GM knows; it outranks the player's words."),
    flag("--yes", "-y", help="Accept the background and XP that the referee proposes."),
    option("--ability", metavar="A", help="Use another ability."),
    option("--tool", metavar="T", help="A tool beside the skill."),
    repeated("--bonus", "DICE", "A bonus, such as 2 or 1d4."),
    flag("--passive", help="Use the passive score; no dice."),
    repeated("--use", "NAME", "Switch a situational effect on.", shell_complete=complete_effect),
    repeated("--ignore", "NAME", "Switch an automatic effect off.", shell_complete=complete_effect),
    flag("--significant", help="It earns XP."),
    option("--takes", metavar="TIME", help="How long it takes, such as 10m or 2h."),
)

rolling_options = together(
    dice_option,
    secret_option,
    flag("--hide-dc", help="Players see pass or fail, but no DC, until `reveal`."),
    key_option,
)

opponent_options = together(
    option("--their-mod", type=int, metavar="N", help="The opponent's whole modifier; any name will do."),
    flag("--their-adv", help="The opponent has advantage."),
    flag("--their-dis", help="The opponent has disadvantage."),
    flag("--their-passive", help="Against the opponent's passive score."),
    option("--count", type=int, metavar="N", help="This many such opponents; all must be beaten."),
    repeated("--also", "NAME", "One more opponent."),
)
