"""What a player's page is made from. Its templates are given nothing else, so they can't leak."""

import hmac
import re
from typing import Any

from rollfor.rules import Plan, Ruleset
from rollfor.table.odds import Odds, twists
from rollfor.table.overview import SheetView
from rollfor.table.results import Result
from rollfor.web.attempts import Attempt

Seen = dict[str, Any]
_UNTIL = re.compile(r", until day [\d,]+ \d\d:\d\d(?::\d\d)?")
_REMINDER = re.compile(r"(.*) \(--use (.*)\)")
_SHEET = (
    *("name", "level", "abilities", "modifiers", "proficiency_bonus", "skills", "saves", "tools", "ranks"),
    *("passive", "backgrounds", "hp", "xp", "armor", "conditions", "effects", "features", "resources"),
)


def handle_of(result: Result, salt: bytes) -> str:
    """Stands for an entry's number, as a gap in the numbers would show a secret roll."""
    return hmac.digest(salt, str(result.id).encode(), "sha256")[:8].hex()


def seen_result(result: Result) -> Seen:
    shown = result.player_json() or {}
    return {name: value for name, value in shown.items() if name not in ("id", "at", "text")} | {
        "retry_of": bool(shown.get("retry_of")),
        "applied": [_UNTIL.sub("", line) for line in shown.get("applied", ())],
    }


def seen_sheet(sheet: SheetView) -> Seen:
    return {name: getattr(sheet, name) for name in _SHEET}


def seen_attempt(attempt: Attempt, seat: str, names: dict[str, str]) -> Seen | None:
    """Everyone hears the action and the pleas. What the GM says of it is for its player."""
    own = attempt.seat == seat
    if not (attempt.is_public or (own and attempt.state == "answered")):
        return None
    called = attempt.state == "called"
    return {
        "id": attempt.id,
        "state": attempt.state,
        "words": attempt.words,
        "who": [names.get(it, "Someone") for it in attempt.actors],
        "acts": seat in attempt.actors,
        "leads": attempt.is_led_by(seat),
        "ready": called and seat in attempt.ready and len(attempt.rollers) > 1,
        "asked": own and attempt.awaits_player,
        "remarks": attempt.remarks if own else [],
        "pleas": [(it.name, it.kind, it.choice, it.text, it.accepted) for it in attempt.pleas],
        "offered": any(it.seat == seat and it.accepted is not False for it in attempt.pleas),
    }


def seen_call(attempt: Attempt, odds: Odds, name: str) -> Seen:
    """A called check, as the character `name` faces it."""
    call, plans = attempt.call, odds.plans
    assert call
    own_side = plans[:1] if call.kind == "contest" else plans
    rival = next((it for it in plans[len(own_side) :] if it.character == name), None)
    plan = rival or next((it for it in own_side if it.character == name), plans[0])
    others = plans[:1] if rival else plans[len(own_side) :]
    seen = {"kind": call.kind, **plan_in_short(plan), "against": [it.character for it in others]}
    if call.hide_dc:
        return seen
    return seen | {
        "dc": odds.dc,
        "dc_reason": plan.dc_reason,
        "chance": 1 - odds.chance if rival else odds.chance,
    }


def plan_in_short(plan: Plan) -> Seen:
    return {
        "character": plan.character,
        "label": plan.subject.label,
        "dice": plan.count + (plan.count > 0 and plan.mode != "normal"),
        "count": plan.count,
        "sides": plan.sides,
        "mode": plan.mode,
        "reasons": [*map(str, plan.reasons), *twists(plan)],
        "modifiers": [(it.source, f"{it.value:+}") for it in plan.modifiers]
        + [(it.source, it.dice if it.dice.startswith("-") else f"+{it.dice}") for it in plan.bonus_dice],
    }


def switches(plans: list[Plan]) -> dict[str, str]:
    """The effects that the GM could switch on for this roll, each with when it applies."""
    found = (_REMINDER.fullmatch(reminder) for plan in plans for reminder in plan.reminders)
    return {it[2]: it[1] for it in found if it}


def own_switches(sheet: SheetView, rules: Ruleset) -> dict[str, str]:
    """What the character has left that is spent before a roll, as Inspiration is: label and name."""
    names = {label: rules.effect_named(label) for label, left in sheet.resources.items() if left}
    return {
        label: name
        for label, name in names.items()
        if name and any(it.situation and not it.after for it in rules.effects[name].clauses)
    }
