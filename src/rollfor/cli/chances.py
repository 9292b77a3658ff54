"""Commands for exact odds and for any dice."""

import re
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rollfor import dice
from rollfor.cli import options, output
from rollfor.cli.options import Place, command, option
from rollfor.errors import RollforError
from rollfor.table.base import NoCampaignError
from rollfor.table.keeping import roll_unstored
from rollfor.table.rulings import Ruling

if TYPE_CHECKING:
    from rollfor.table.charts import Chart


class _DiceCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In `roll 1d20 -1` the minus starts no option. The notation reads a typographic one as well."""
        valued = {name for it in self.params if not getattr(it, "is_flag", False) for name in it.opts}
        plain = [
            argument if before in valued else re.sub(r"^-(?=[\d(]|d[\d%])", "−", argument)
            for before, argument in pairwise(["", *args])
        ]
        return super().parse_args(ctx, plain)


def _expressions(arguments: tuple[str, ...]) -> list[str]:
    """The shell splits `1d20 + 5` into three, so pieces that meet at an operator are joined again."""
    expressions: list[str] = []
    for argument in arguments:
        if expressions and (re.match(r"[-+−*/)\[]", argument) or expressions[-1].endswith(tuple("-+−*/("))):
            expressions[-1] += f" {argument}"
        else:
            expressions.append(argument)
    return expressions


@command("roll", "roll 4d6kh3", 'roll "2d20kh1 + 1d4 [bless] + 7" 8d6', cls=_DiceCommand)
@click.argument("expressions", metavar="EXPR...", nargs=-1, required=True)
@options.together(options.dice_option, options.secret_option, options.key_option, options.sample_options)
def roll_command(place: Place, expressions: tuple[str, ...], **given: Any) -> None:
    """Roll any dice. Inside a campaign, the roll goes in the ledger."""
    joined = _expressions(expressions)
    try:
        throw = partial(place.table().roll, *joined, **given)
    except NoCampaignError:
        if given["key"] or given["secret"]:
            raise
        throw = partial(roll_unstored, joined, given["dice"])
    place.show(output.while_showing("Rolling", throw))


@command(
    "odds",
    "odds Kael stealth --dc hard",
    "odds Kael stealth goblin perception",
    "odds --party persuasion",
    "odds 4d6kh3 --svg chart.svg",
    cls=_DiceCommand,
)
@click.argument(
    "arguments",
    metavar="WHO WHAT [OTHER WHAT] | EXPR",
    nargs=-1,
    required=True,
    shell_complete=options.complete_who,
)
@options.flag("--party", help="With WHAT alone: who should try.")
@options.flag("--group", help="With WHAT alone: the odds of a group check.")
@options.who_option
@option("--want", metavar="CHANCE", help="Find the DC that leaves this chance, such as 65%.")
@option("--svg", type=click.Path(path_type=Path), metavar="FILE", help="Also draw the chart in this file.")
@options.together(options.opponent_options, options.check_options, options.sample_options)
def odds_command(
    place: Place,
    arguments: tuple[str, ...],
    party: bool,
    group: bool,
    who: tuple[str, ...],
    svg: Path | None,
    **given: Any,
) -> None:
    """Show the exact odds of a check, a contest, a group check or any dice."""
    given = {name: value for name, value in given.items() if value or type(value) is int}
    expressions = _expressions(arguments)
    if party:
        result = place.table().who_should_try(" ".join(arguments), who=who, **given)
    elif group or who:
        result = place.table().odds(who, " ".join(arguments), **given)
    elif len(expressions) == 1:
        if given:
            raise RollforError("Those options are for a check. Give WHO and WHAT, or the dice alone.")
        _show_distribution(place, output.while_showing("Counting", lambda: dice.odds(expressions[0])), svg)
        return
    elif len(arguments) in (2, 4):
        result = place.table(arguments[0]).odds(*arguments, **given)
    else:
        raise RollforError(
            'Give WHO WHAT, or WHO WHAT OTHER WHAT. Put several words in quotes: "sleight of hand".'
        )
    if svg and not isinstance(result, Ruling):
        _draw(result.chart(), svg)
    place.show(result)


def _show_distribution(place: Place, odds: dice.Distribution, svg: Path | None) -> None:
    from rollfor.table.charts import distribution_chart

    if svg:
        _draw(distribution_chart(odds), svg)
    if place.as_json:
        output.print_json(odds.to_json())
    else:
        output.print_lines(distribution_chart(odds).lines())


def _draw(chart: Chart, path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise RollforError(
            f"Give the chart a name that ends in .svg, so that {path} isn't overwritten by mistake."
        )
    try:
        path.write_text(chart.svg(), encoding="utf-8", errors="replace")
    except OSError as error:
        raise RollforError(f"{path} can't be written: {error.strerror}.") from None
