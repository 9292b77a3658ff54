"""Checking the [narration] table of a house-rules file."""

import re
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import fold, nearest, unknown
from rollfor.referee.narration_pools import PLACEHOLDER, built_in_topics
from rollfor.referee.story import Consequence
from rollfor.rules import Ruleset
from rollfor.rules.durations import parse_duration

CONSEQUENCE_POOLS = ("extra", "cost", "setback", "disaster")
POOLS = {
    "attempt": ("name", "quality"),
    "action": ("name", "action"),
    **dict.fromkeys(("masterful", "exceptional", "success", "partial", "failure", "dramatic"), ("name",)),
    **dict.fromkeys(("offer", "narrow", *CONSEQUENCE_POOLS), ("name",)),
    **dict.fromkeys(("high_success", "high_failure", "low_success", "low_failure"), ("name",)),
    **dict.fromkeys(("unable", "foregone"), ("name",)),
    "momentum": ("name", "skill"),
    "opposed": ("name", "other", "quality"),
    **dict.fromkeys(("won", "lost", "drawn"), ("name", "other")),
    "tied": ("winner", "loser"),
    "together": ("quality",),
    "mixed": ("passed", "failed"),
    "all_passed": ("passed",),
    "all_failed": ("failed",),
    **dict.fromkeys(("carried", "dragged", "group_success", "group_failure"), ()),
}
"""Every pool, with the placeholders that its lines may use."""

_DAMAGE = r"[0-9]{1,3}|([1-9][0-9]?)?[dD][1-9][0-9]{0,2}( ?[+-] ?[0-9]{1,3})?"
_LONGEST_LINE = 500


def check_tellings(data: object, rules: Ruleset | None = None) -> None:
    """Refuse a mistaken [narration] table. With `rules`, its topics and conditions must be theirs."""
    if not isinstance(data, dict):
        raise RollforError("narration must be a table of topics, such as [narration.stealth].")
    for topic, pools in data.items():
        _check_topic(topic, rules)
        if not isinstance(pools, dict):
            raise RollforError(f"narration.{topic} must be a table of pools. Valid: {', '.join(POOLS)}.")
        for pool, lines in pools.items():
            key = f"narration.{topic}.{pool}"
            if pool not in POOLS:
                raise RollforError(f"{key}: {unknown('pool', pool, POOLS)}")
            if not isinstance(lines, list) or not lines:
                raise RollforError(f'{key} must be a list of one or more lines, such as ["It works."].')
            for line in lines:
                if isinstance(line, dict) and pool in CONSEQUENCE_POOLS:
                    _check_consequence(key, line, rules)
                    line = line["text"]
                _check_line(key, pool, line)


def _check_topic(topic: str, rules: Ruleset | None) -> None:
    known = set(built_in_topics())
    if rules:
        checks = [*rules.skills, *rules.abilities, *rules.tools]
        checks += [name for name, roll in rules.rolls.items() if roll.kind != "save"]
        saves = [*rules.abilities, *(name.removesuffix(" save") for name in rules.rolls)]
        known |= {*map(fold, checks), *(fold(f"{name} save") for name in saves)}
    if fold(topic).removeprefix("passive ") in known:
        return
    # Without the ruleset any name may be a skill of its own, so only a near miss is surely a mistake.
    if rules or nearest(topic, known, cutoff=0.85):
        raise RollforError(f"narration.{topic}: {unknown('topic', topic, sorted(known))}")


def _check_consequence(key: str, fields: dict[str, Any], rules: Ruleset | None) -> None:
    for field, value in fields.items():
        if field not in Consequence.__struct_fields__:
            raise RollforError(f"{key}: {unknown('key', field, Consequence.__struct_fields__)}")
        if not isinstance(value, str) or not value.strip():
            raise RollforError(f"{key}: {field} must be text in quotes.")
        if field == "damage" and not re.fullmatch(_DAMAGE, value):
            raise RollforError(f'{key}: damage must be like "1d6", "2d4+1" or "3", not "{value[:80]}".')
        if field in ("condition", "effect") and rules and not rules.effect_named(value):
            raise RollforError(f"{key}: {unknown(field, value, rules.effects)}")
    if "text" not in fields:
        raise RollforError(f'{key}: a consequence needs a text, as in {{ text = "A fall.", takes = "1m" }}.')
    for field in ("takes", "lasts"):
        try:
            parse_duration(fields.get(field, "0"))
        except RollforError as error:
            raise RollforError(f"{key}: {field}: {error}") from None


def _check_line(key: str, pool: str, line: object) -> None:
    if not isinstance(line, str) or not line.strip():
        raise RollforError(f"{key}: each line must be a sentence in quotes.")
    if len(line) > _LONGEST_LINE:
        raise RollforError(f"{key}: a line may have {_LONGEST_LINE} characters at most. Shorten it.")
    valid = ", ".join(f"{{{name}}}" for name in POOLS[pool]) or "none"
    for found in re.finditer(PLACEHOLDER, line):
        if found[1] not in POOLS[pool]:
            raise RollforError(f"{key}: unknown placeholder {found[0]}. Valid here: {valid}.")
    if re.search("[{}]", re.sub(PLACEHOLDER, "", line)):
        raise RollforError(f'{key}: a stray brace in "{line[:80]}". Valid placeholders here: {valid}.')
