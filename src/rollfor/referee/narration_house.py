"""Checking the [narration] table of a house-rules file."""

import re
from collections.abc import Collection

from rollfor.errors import RollforError
from rollfor.names import fold, nearest, unknown
from rollfor.referee.narration_pools import PLACEHOLDER, built_in_topics

CONSEQUENCE_POOLS = ("extra", "cost", "setback", "disaster")
POOLS = {
    "attempt": ("name", "quality"),
    "action": ("name", "action"),
    **dict.fromkeys(("masterful", "exceptional", "success", "partial", "failure", "dramatic"), ("name",)),
    **dict.fromkeys(("offer", "narrow", *CONSEQUENCE_POOLS), ("name",)),
    **dict.fromkeys(("high_success", "high_failure", "low_success", "low_failure"), ("name",)),
    "opposed": ("name", "other", "quality"),
    **dict.fromkeys(("won", "lost"), ("name", "other")),
    "tied": ("winner", "loser"),
    "together": ("quality",),
    "mixed": ("passed", "failed"),
    "all_passed": ("passed",),
    "all_failed": ("failed",),
    **dict.fromkeys(("carried", "dragged", "group_success", "group_failure"), ()),
}
"""Every pool, with the placeholders that its lines may use."""

_CONSEQUENCE_KEYS = ("text", "damage", "condition", "effect", "takes")
_LONGEST_LINE = 500


def check_tellings(data: object, own_topics: Collection[str] = ()) -> None:
    """Refuse a mistaken [narration] table. `own_topics` are the ruleset's skills and abilities."""
    if not isinstance(data, dict):
        raise RollforError("narration must be a table of topics, such as [narration.stealth].")
    known = sorted({*built_in_topics(), *map(fold, own_topics)})
    for topic, pools in data.items():
        _check_topic(topic, known)
        if not isinstance(pools, dict):
            raise RollforError(f"narration.{topic} must be a table of pools. Valid: {', '.join(POOLS)}.")
        for pool, lines in pools.items():
            key = f"narration.{topic}.{pool}"
            if pool not in POOLS:
                raise RollforError(f"{key}: {unknown('pool', pool, POOLS)}")
            if not isinstance(lines, list) or not lines:
                raise RollforError(f'{key} must be a list of one or more lines, such as ["It works."].')
            for line in lines:
                _check_line(key, pool, line)


def _check_topic(topic: str, known: list[str]) -> None:
    # Any tool can be a topic, so the list is open: only a near miss of a known name is a mistake.
    bare = fold(topic).removeprefix("passive ").removesuffix(" save")
    if fold(topic) not in known and bare not in known and nearest(topic, known, cutoff=0.85):
        raise RollforError(f"narration.{topic}: {unknown('topic', topic, known)}")


def _check_line(key: str, pool: str, line: object) -> None:
    if isinstance(line, dict) and pool in CONSEQUENCE_POOLS:
        for field, value in line.items():
            if field not in _CONSEQUENCE_KEYS:
                raise RollforError(f"{key}: {unknown('key', field, _CONSEQUENCE_KEYS)}")
            if not isinstance(value, str) or not value.strip():
                raise RollforError(f"{key}: {field} must be text in quotes.")
        if "text" not in line:
            raise RollforError(
                f'{key}: a consequence needs a text, as in {{ text = "A fall.", damage = "1d6" }}.'
            )
        line = line["text"]
    if not isinstance(line, str) or not line.strip():
        raise RollforError(f"{key}: each line must be a sentence in quotes.")
    if len(line) > _LONGEST_LINE:
        raise RollforError(f"{key}: a line may have {_LONGEST_LINE} characters at most. Shorten it.")
    valid = ", ".join(f"{{{name}}}" for name in POOLS[pool]) or "none"
    for found in PLACEHOLDER.finditer(line):
        if found[1] not in POOLS[pool]:
            raise RollforError(f"{key}: unknown placeholder {found[0]}. Valid here: {valid}.")
    if re.search("[{}]", PLACEHOLDER.sub("", line)):
        raise RollforError(f'{key}: a stray brace in "{line[:80]}". Valid placeholders here: {valid}.')
