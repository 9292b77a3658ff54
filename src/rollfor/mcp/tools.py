"""The tools. Each calls the `Table` method that the command of its name calls."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from msgspec import Struct

from rollfor import dice
from rollfor.errors import RollforError
from rollfor.mcp import replies
from rollfor.mcp.arguments import KINDS, NAMES, Kind, read_arguments
from rollfor.mcp.replies import Reply
from rollfor.names import unknown
from rollfor.table import Table
from rollfor.table.charts import distribution_chart
from rollfor.table.keeping import LOG_LIMIT
from rollfor.table.results import Test
from rollfor.table.rulings import Ruling

MOST_LOGGED = 200
Run = Callable[..., Reply]
Effect = Literal["reads", "adds", "alters"]

_CIRCUMSTANCES = "advantage disadvantage because help_from bonus use ignore ability"
_BOOKS = "significant takes secret hide_dc key dice"
_OF_A_CHECK = {
    "what": "A skill, ability, tool or 'dex save'; or the player's words, for a ruling",
    "dc": "A number, or easy, medium, hard...",
    "because": "Shown to players: why the advantage or disadvantage, else why this DC",
    "bonus": "2 or 1d4; only what the sheet lacks",
    "use": "Situational effects to switch on, such as inspiration",
    "ignore": "Effects that don't apply here",
    "ability": "In place of the skill's own",
    "background": "One of theirs that you accept as relevant",
    "as_skill": "Your choice, when `what` is words",
    "significant": "Real stakes: pays XP",
    "takes": "10m, 2h",
    "secret": "Players see nothing until reveal",
    "key": "Any unique text: a repeat with it rolls once",
    "dice": "Faces that a player threw: 14,3",
}


class Tool(Struct, frozen=True):
    run: Run
    description: str
    effect: Effect
    kinds: dict[str, Kind]
    required: tuple[str, ...]
    hints: Mapping[str, str]

    def offered(self, physical_dice: bool) -> dict[str, Kind]:
        return {name: kind for name, kind in self.kinds.items() if physical_dice or name != "dice"}

    def schema(self, physical_dice: bool) -> dict[str, Any]:
        properties = {
            name: kind.schema | ({"description": self.hints[name]} if name in self.hints else {})
            for name, kind in self.offered(physical_dice).items()
        }
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}


TOOLS: dict[str, Tool] = {}


def call_tool(table: Table, name: str, sent: Mapping[str, Any], physical_dice: bool) -> Reply:
    if name not in TOOLS:
        raise unknown("tool", name, TOOLS)
    tool = TOOLS[name]
    given = read_arguments(sent, tool.offered(physical_dice), tool.required)
    if "id" in given:
        given["entry"] = given.pop("id")
    return tool.run(table, **given)


def _tool(
    name: str,
    effect: Effect,
    description: str,
    required: str = "",
    optional: str = "",
    *,
    several: bool = False,
    hints: Mapping[str, str] | None = None,
) -> Callable[[Run], Run]:
    """With `several`, `who` is a list."""

    def register(run: Run) -> Run:
        kinds = {it: KINDS[it] for it in f"{required} {optional}".split()}
        kinds |= {"who": NAMES} if several else {}
        TOOLS[name] = Tool(run, description, effect, kinds, tuple(required.split()), hints or {})
        return run

    return register


def _played(table: Table, result: Test | Ruling) -> Reply:
    if isinstance(result, Ruling):
        rules = table.rules().ruleset
        return replies.ruling_reply(result, [*rules.skills, *rules.abilities])
    return replies.roll_reply(result)


@_tool(
    "check",
    "adds",
    "Roll a check or save when failing would cost something. Applies the sheet, throws the dice, pays XP "
    "and moves the clock. Show player_text unchanged, then narrate. The result stands.",
    "who what",
    f"dc {_CIRCUMSTANCES} tool passive background no_background helper_background hindered_by as_skill "
    f"scene {_BOOKS}",
    hints=_OF_A_CHECK,
)
def _check(table: Table, **given: Any) -> Reply:
    return _played(table, table.check(**given))


@_tool(
    "contest",
    "adds",
    "An opposed check. `other` is a character, an SRD monster, or any name with their_mod. `count` repeats "
    "it; `also` names more. The rest is as for check.",
    "who what other their_what",
    f"their_mod their_adv their_dis their_passive count also {_CIRCUMSTANCES} {_BOOKS}",
)
def _contest(table: Table, **given: Any) -> Reply:
    return _played(table, table.contest(**given))


@_tool(
    "group",
    "adds",
    "One check for the whole party, or those in `who`. The rest is as for check.",
    "what",
    f"who dc {_CIRCUMSTANCES} passive {_BOOKS}",
    several=True,
)
def _group(table: Table, **given: Any) -> Reply:
    return _played(table, table.group(**given))


@_tool(
    "spend",
    "alters",
    "When the player chooses to, spend an offered resource on their last failed check. `die` counts from 1.",
    "who",
    "resource die id key dice",
)
def _spend(table: Table, **given: Any) -> Reply:
    return replies.roll_reply(table.spend(**given))


@_tool(
    "apply",
    "alters",
    "Record the consequence of check `id` (default: the last): the proposal, or instead your own damage "
    "(1d6), condition, effect, note or time lost (takes).",
    optional="id damage condition effect note takes lasts who key dice",
    several=True,
)
def _apply(table: Table, **given: Any) -> Reply:
    return replies.applied_reply(table.apply(**given))


@_tool("rule", "reads", "Suggest a skill and DC for a player's words. No roll.", "who words", "scene")
def _rule(table: Table, **given: Any) -> Reply:
    return _played(table, table.rule(**given))


@_tool(
    "odds",
    "reads",
    "Exact odds of a check, contest, group check or dice `expression`. Without `who`: who should try. `want` "
    "(65%) finds the DC.",
    optional=f"who what dc {_CIRCUMSTANCES} tool passive background hindered_by other their_what their_mod "
    "count want group expression",
)
def _odds(table: Table, expression: str | None = None, group: bool = False, **given: Any) -> Reply:
    given = {name: value for name, value in given.items() if value is not False}
    if isinstance(expression, str) and not given and not group:
        odds = dice.odds(expression)
        facts = {"kind": "odds", "expression": odds.expression, "mean": float(odds.mean)}
        return Reply(facts=facts, gm_text=replies.plain(distribution_chart(odds).lines()))
    if expression or "what" not in given or (group and "who" in given):
        raise RollforError("Give `who` and `what`; or `what` for the party; or one `expression` alone.")
    if "who" in given or group or given.keys() & {"other", "their_what", "their_mod", "count", "want"}:
        result = table.odds(given.pop("who", ()), **given)
    else:
        result = table.who_should_try(**given)
    if isinstance(result, Ruling):
        return _played(table, result)
    return replies.view_reply(result, ("kind", "character", "chance", "fraction", "dc", "degrees"))


@_tool("roll", "adds", "Roll any other dice, such as 2d6+3 or 2d20kh1+5.", "expression", "secret key dice")
def _roll(table: Table, expression: str | list[str], **given: Any) -> Reply:
    expressions = [expression] if isinstance(expression, str) else expression
    return replies.entry_reply(table.roll(*expressions, **given))


@_tool("sheet", "reads", "A sheet. Start with no `who`: the party, clock and rules.", optional="who")
def _sheet(table: Table, who: str | None = None) -> Reply:
    if who:
        return replies.view_reply(table.sheet(who))
    party = table.party()
    reply = replies.view_reply(party, ("kind", "campaign", "rules", "clock", "npcs"))
    reply.facts["characters"] = [sheet.name for sheet in party.characters]
    reply.gm_text += f"\n{replies.plain(table.rules().summary())}"
    return reply


@_tool(
    "set",
    "alters",
    "Change a sheet. For hp, xp and adventure_points, '+5' or '-5' changes and 5 sets. `lasts` (10m) times "
    "what is added. Checks pay their own XP.",
    "who",
    "add_condition remove_condition add_effect remove_effect lasts hp xp adventure_points inspiration armor "
    "key",
)
def _set(table: Table, **given: Any) -> Reply:
    return replies.entry_reply(table.set(**given))


@_tool(
    "wait",
    "alters",
    "Pass `time` (10m, 2h), ending timed effects; or `rest` (short, long), restoring uses but no hp.",
    optional="time rest who key",
    several=True,
)
def _wait(table: Table, time: str | None = None, rest: str | None = None, **given: Any) -> Reply:
    if rest and not time:
        return replies.entry_reply(table.rest(rest, **given))
    if time and not rest and "who" not in given:
        return replies.entry_reply(table.wait(time, **given))
    raise RollforError("Give either `time`, such as 10m, or `rest`, short or long. `who` goes with `rest`.")


@_tool(
    "log",
    "reads",
    "The latest ledger entries, or entry `id` in full. `players`: only what they may see.",
    optional="id who limit players",
)
def _log(table: Table, entry: int | None = None, limit: int = LOG_LIMIT, **given: Any) -> Reply:
    if limit > MOST_LOGGED:
        raise RollforError(f"`limit` is at most {MOST_LOGGED}. Look an older entry up by its `id`.")
    log = table.log(number=entry, limit=limit, **given)
    facts = {"kind": "log", "entries": [replies.facts_of(it) for it in log.to_json()["entries"]]}
    if log.players:
        return Reply(facts=facts, player_text=log.text)
    return Reply(facts=facts, gm_text=replies.plain(log.lines()))


@_tool(
    "undo",
    "alters",
    "Take back a mistaken entry (default: the last). It stays in the log, and a repeat is marked as a retry.",
    optional="id",
)
def _undo(table: Table, **given: Any) -> Reply:
    return replies.entry_reply(table.undo(**given))


@_tool("reveal", "adds", "Show players a secret roll or hidden DC, and pay the XP that waited.", "id")
def _reveal(table: Table, **given: Any) -> Reply:
    return replies.entry_reply(table.reveal(**given))
