"""A result as a model needs it: what to show, what to keep to itself, how to narrate, and what may follow."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct, structs

from rollfor.mcp.arguments import in_tool_terms
from rollfor.table import blocks
from rollfor.table.lines import Line, Shown, joined
from rollfor.table.results import Check, Group, Result, Test
from rollfor.table.rulings import Ruling

_OF_A_ROLL = ("character", "dice", "total", "success", "degree")
_OF_AN_ENTRY = ("kind", "id", *_OF_A_ROLL, "mode", "dc", "xp", "winner", "successes")
_MARKS = ("retry_of", "replayed", "undone", "entered", "secret")
_OF_A_RULING = ("kind", "candidates", "dc", "mode", "background", "significant", "question", "chances")

OUTPUT_SCHEMA = {
    "type": "object",
    "properties": {
        "kind": {"type": "string"},
        "player_text": {"type": "string"},
        "gm_text": {"type": "string"},
        "guidance": {"type": "string"},
        "next": {"type": "array"},
    },
    "required": ["kind"],
}


class Reply(Struct, kw_only=True):
    """Some clients give a model only the text and others only the structure, so each is whole."""

    facts: dict[str, Any]
    player_text: str | None = None
    gm_text: str = ""
    guidance: str = ""
    next: list[str] = []

    def structured(self) -> dict[str, Any]:
        told = {name: value for name, value in structs.asdict(self).items() if value and name != "facts"}
        return self.facts | ({} if self.player_text is None else {"player_text": ""}) | told

    def text(self) -> str:
        shown = f"Show the players:\n{self.player_text}" if self.player_text else "Show the players nothing."
        parts = (
            "" if self.player_text is None else shown,
            self.gm_text and f"For the GM:\n{self.gm_text}",
            self.guidance,
            "\n".join(f"Next: {step}" for step in self.next),
        )
        return "\n\n".join(filter(None, parts))


def picked(shown: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: shown[name] for name in names if shown.get(name) is not None}


def facts_of(shown: Mapping[str, Any]) -> dict[str, Any]:
    """The short form of an entry's JSON."""
    facts = picked(shown, _OF_AN_ENTRY) | {name: shown[name] for name in _MARKS if shown.get(name)}
    facts |= {side: picked(shown[side], _OF_A_ROLL) for side in ("actor", "opponent") if side in shown}
    for name, keys in (("members", _OF_A_ROLL), ("rolls", ("expression", "total"))):
        if name in shown:
            facts[name] = [picked(part, keys) for part in shown[name]]
    return facts


def _without_story(lines: Iterable[Line]) -> list[Line]:
    """The model tells the story, and a stock telling beside its own could contradict it."""
    return [(style, text) for style, text in lines if text and style != "story"]


def entry_reply(result: Result) -> Reply:
    seen = _without_story(blocks.block(result.entry, players=True))
    unseen = [line for line in _without_story(result.lines()) if line not in seen]
    return Reply(
        facts=facts_of(result.to_json()), player_text=joined(seen), gm_text=in_tool_terms(joined(unseen))
    )


def roll_reply(result: Test) -> Reply:
    reply = entry_reply(result)
    if not result.undone and not result.entry.applied:
        reply.guidance, reply.next = result.guidance, list(_next_steps(result))
    return reply


def _next_steps(result: Test) -> Iterator[str]:
    entry = result.entry
    parts = result.members if isinstance(result, Group) else [Check(entry)]
    for part in () if result.success or entry.hidden else parts:
        for offer in part.offers:
            yield f"spend(who={part.character}, resource={offer.resource}, id={result.id}): ask first"
    if result.consequence:
        costs = structs.asdict(result.consequence)
        named = ", ".join(f"{name} {value}" for name, value in costs.items() if value and name != "text")
        yield f"apply(id={result.id}) records the proposal{f' ({named})' if named else ''}, or give your own"
    elif not result.success:
        yield f"apply(id={result.id}, note=...) if something lasting follows"
    if entry.hidden or entry.dc_hidden:
        yield f"reveal(id={result.id}) when it can be known; XP waits for it"


def applied_reply(result: Test) -> Reply:
    shown = result.to_json()
    facts = picked(shown, ("kind", "id", "applied", "replayed"))
    if "applied" in (result.player_json() or {}):
        seen = joined(result.applied_lines(players=True))
        return Reply(facts=facts, player_text=seen, gm_text="\n".join(result.entry.applied_in_secret))
    return Reply(facts=facts, player_text="", gm_text=joined(result.applied_lines()))


def ruling_reply(ruling: Ruling, choices: Iterable[str]) -> Reply:
    """`choices` are the skills and abilities of the rules in force."""
    if ruling.asks == "background":
        step = f"decide, and call again with background={ruling.background} or no_background=true"
    elif ruling.asks == "skill":
        step = f"ask the player what they do, or call again with `what` as one of: {', '.join(choices)}"
    elif ruling.kind == "no-check":
        step = "narrate it without dice; to roll anyway, name the skill or ability as `what`"
    else:
        step = f"check(what={ruling.candidates[0]}, dc={ruling.dc}), or your own choice of either"
    gm_text = in_tool_terms(f"{ruling.text}\nNothing was rolled.")
    return Reply(facts=picked(ruling.to_json(), _OF_A_RULING), gm_text=gm_text, next=[step])


def plain(lines: Iterable[Line]) -> str:
    """Without the charts' bars, which only a person's eye can use."""
    return in_tool_terms(re.sub(r"[█·]{2,} +", "", joined(it for it in lines if it[1])))


def view_reply(view: Shown, names: Iterable[str] | None = None) -> Reply:
    """Something looked up for the GM, with the named parts of its JSON, or all."""
    shown = view.to_json()
    return Reply(
        facts=picked(shown, names or (it for it in shown if it != "text")), gm_text=plain(view.lines())
    )
