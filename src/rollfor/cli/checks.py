"""Commands that rule on and roll checks."""

from collections.abc import Callable
from typing import Any

import click

from rollfor.cli import options, output
from rollfor.cli.options import Place, command, option
from rollfor.table import Table
from rollfor.table.lines import Line, percent
from rollfor.table.results import Check, Contest, Group, Test
from rollfor.table.rulings import Ruling

_ANSWERS = {
    "skill": "Nothing was rolled. Answer with --as SKILL, or say more.",
    "background": "Nothing was rolled. Answer with --background NAME or --no-background.",
    None: "Nothing was rolled. To roll anyway, add --as SKILL.",
}


@command("check", 'check Kael "I sneak past the dozing guard"', "check Kael stealth --dc hard --adv")
@options.who_argument
@options.what_argument
@options.together(options.check_options, options.rolling_options, options.sample_options)
def check_command(place: Place, who: str, what: tuple[str, ...], **given: Any) -> None:
    """Roll a check.

    WHAT is a skill, an ability, "dex save", a tool, or the player's own words.
    """
    table = place.table(who)
    _play(place, table, given, lambda: table.check(who, " ".join(what), **given))


@command(
    "contest", "contest Kael stealth goblin perception", "contest Kael stealth guard perception --count 3"
)
@options.who_argument
@click.argument("what", shell_complete=options.complete_what)
@click.argument("other", shell_complete=options.complete_who)
@click.argument("their_what", metavar="WHAT", shell_complete=options.complete_what)
@options.together(
    options.opponent_options, options.check_options, options.rolling_options, options.sample_options
)
def contest_command(place: Place, who: str, what: str, other: str, their_what: str, **given: Any) -> None:
    """Roll one character against another.

    OTHER is a character, an SRD monster, or any name with --their-mod.
    """
    table = place.table(who)
    _play(place, table, given, lambda: table.contest(who, what, other, their_what, **given))


@command("group", "group stealth --dc 12", "group athletics --who Kael --who Torvin")
@options.what_argument
@options.together(options.who_option, options.check_options, options.rolling_options, options.sample_options)
def group_command(place: Place, what: tuple[str, ...], **given: Any) -> None:
    """Roll for the whole party at once."""
    table = place.table()
    _play(place, table, given, lambda: table.group(" ".join(what), **given))


@command("spend", "spend Wren", "spend Kael bardic-inspiration")
@options.who_argument
@click.argument("resource", nargs=-1)
@option("--die", type=int, metavar="N", help="Which die to throw again, from 1. [default: the lowest]")
@option("--entry", type=int, metavar="ID", help="Only this check; secret rolls since are passed over.")
@options.together(options.dice_option, options.key_option)
def spend_command(place: Place, who: str, resource: tuple[str, ...], **given: Any) -> None:
    """Spend something on a character's last, failed check."""
    _show(place, place.table().spend(who, " ".join(resource) or None, **given))


@command("apply", "apply", 'apply 12 --damage 1d6 --condition prone --note "fell from the wall"')
@click.argument("entry", metavar="[ID]", type=int, required=False)
@option("--damage", metavar="DICE", help="Damage, such as 1d6 or 4.")
@option("--condition", metavar="C", shell_complete=options.complete_effect, help="A condition gained.")
@option("--effect", metavar="E", shell_complete=options.complete_effect, help="An effect gained.")
@option("--note", metavar="TEXT", help="What happened, for the session log.")
@option("--takes", metavar="TIME", help="Time lost.")
@option("--for", "lasts", metavar="TIME", help="How long the condition or effect lasts.")
@options.repeated("--who", "NAME", "Whom it befalls. [default: whoever failed]")
@options.together(options.dice_option, options.key_option)
def apply_command(place: Place, entry: int | None, **given: Any) -> None:
    """Record a check's proposed consequence, or your own instead."""
    result = place.table().apply(entry, **given)
    if place.as_json:
        place.show(result)
    else:
        output.print_lines(result.applied_lines())


@command("rule", 'rule Kael "I climb the slick wall" --scene "it is pouring with rain"')
@options.who_argument
@click.argument("words", nargs=-1, required=True)
@options.together(options.check_options, options.sample_options)
def rule_command(place: Place, who: str, words: tuple[str, ...], **given: Any) -> None:
    """Show the ruling on an action, and its odds. Nothing is rolled."""
    table = place.table(who)
    place.show(output.while_showing("Refereeing", lambda: table.rule(who, " ".join(words), **given)))


def _play(place: Place, table: Table, given: dict[str, Any], attempt: Callable[[], Test | Ruling]) -> None:
    """On a terminal, put the referee's questions before the roll, and offer spends after it."""
    result = output.while_showing("Refereeing", attempt)
    while isinstance(result, Ruling):
        place.show(result)
        answer = _answer(result) if place.interactive else None
        if answer is None:
            if not place.as_json:
                output.print_lines([("quiet", _ANSWERS[result.asks])])
            return
        given |= answer
        result = output.while_showing("Refereeing", attempt)
    while place.interactive and given["dice"] is None and (offers := _offers(result)):
        place.show(result)
        chosen = _choose_spend(offers)
        if chosen is None:
            output.print_lines(_next_steps(place, result))
            return
        result = table.spend(*chosen, entry=result.id)
    _show(place, result)


def _answer(ruling: Ruling) -> dict[str, Any] | None:
    if ruling.asks == "background":
        answers: dict[str, dict[str, Any]] = {
            "y": {"background": ruling.background},
            "n": {"no_background": True},
        }
        return answers.get(output.ask("[y/n]", "yn") or "")
    if ruling.asks == "skill":
        keys = "123"[: len(ruling.candidates)]
        key = output.ask(f"Press {', '.join(keys)} to roll, or any other key to stop:", keys)
        return {"as_skill": ruling.candidates[int(key) - 1]} if key else None
    return None


def _offers(result: Test) -> list[tuple[str, str, str]]:
    """Each open offer: whose it is, what is spent, and how to put it."""
    parts: list[Check] = []
    if not result.success and not result.replayed:
        if isinstance(result, Contest):
            parts = [result.actor]
        else:
            parts = result.members if isinstance(result, Group) else [Check(result.entry)]
    return [
        (
            part.character,
            offer.resource,
            f"{part.character}'s {offer.label} ({percent(offer.chance)} to pass)",
        )
        for part in parts
        for offer in part.offers
    ][:9]


def _choose_spend(offers: list[tuple[str, str, str]]) -> tuple[str, str] | None:
    if len(offers) == 1:
        return offers[0][:2] if output.ask(f"Spend {offers[0][2]}? [y/N]", "yn") == "y" else None
    output.print_lines(("offer", f"  {number}. {offer[2]}") for number, offer in enumerate(offers, 1))
    key = output.ask("Press a number to spend, or any other key not to:", "123456789"[: len(offers)])
    return offers[int(key) - 1][:2] if key else None


def _show(place: Place, result: Test) -> None:
    place.show(result)
    if not place.as_json and (steps := _next_steps(place, result)):
        output.print_lines(steps)


def _next_steps(place: Place, result: Test) -> list[Line]:
    if place.sample:
        return [("quiet", "This is the sample party, so nothing was saved.")]
    steps = [
        place.command_line("spend", who, resource, "--entry", result.id)
        for who, resource, _ in _offers(result)[:2]
    ]
    if result.consequence and not result.entry.applied and not result.undone:
        steps.append(place.command_line("apply", result.id))
    return [("quiet", f"Next: {'  or  '.join(steps)}")] if steps else []
