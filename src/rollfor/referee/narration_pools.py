"""Where lines come from: the files in tellings/, a ruleset's replacements, and the rotation over them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from rollfor.names import fold
from rollfor.referee.story import Attempt, Turn
from rollfor.rules import Ruleset

GENERAL = "general"
ROTATION = 10
"""A built-in line is not heard again within this many like results."""
PLACEHOLDER = r"\{(\w*)\}"

Line = str | Mapping[str, str]
"""A sentence, or the fields of a consequence."""
_Source = tuple[str, str, Mapping[str, Any]]
"""A topic, the name that its draws are counted under, and its pools."""

_FOLDER = Path(__file__).parent / "tellings"


@cache
def built_in_topics() -> dict[str, str]:
    """Each topic's file name."""
    files = [path.name for path in _FOLDER.iterdir()]
    return {file.removesuffix(".toml").replace("-", " "): file for file in files if file.endswith(".toml")}


@cache
def built_in(topic: str) -> dict[str, Any]:
    return tomli.loads((_FOLDER / built_in_topics()[topic]).read_text(encoding="utf-8"))


def fill(line: str, values: Mapping[str, str]) -> str:
    """Put the values in, in one pass, so that braces in a name or an action stay as they were typed."""
    text = re.sub(PLACEHOLDER, lambda found: values.get(found[1], found[0]), line)
    return text[:1].upper() + text[1:]


class Pools:
    """The lines that suit one attempt, from the closest fit (its action) to the loosest (general)."""

    def __init__(self, rules: Ruleset, attempt: Attempt, turn: Turn) -> None:
        self._house = {fold(topic): pools for topic, pools in rules.narration.items()}
        self._reached: list[_Source] = []
        self._unread = _sources(rules, attempt)
        self._turn = turn

    def _sources(self) -> Iterator[_Source]:
        """A file is read only when a draw gets as far as it."""
        yield from self._reached
        for source in self._unread:
            self._reached.append(source)
            yield source

    def is_replaced(self, pool: str) -> bool:
        """Whether the ruleset has lines of its own for this attempt."""
        return any(self._house_lines(topic, pool) for topic, _, _ in self._sources())

    def is_rule(self, pool: str) -> bool:
        """Whether the pool is one fixed sentence, such as what follows a failed save."""
        return isinstance(self._first(pool), str)

    def _first(self, key: str) -> object:
        return next(pools[key] for _, _, pools in self._sources() if key in pools)

    def _house_lines(self, topic: str, pool: str) -> Sequence[Line]:
        lines: Sequence[Line] = self._house.get(topic, {}).get(pool, ())
        return lines

    def draw(self, pool: str, usable: Callable[[Line], bool] = lambda line: True) -> Line:
        """The next line. A pool too short for the rotation hands its spare turns to the next source."""
        replaced_everywhere = list(filter(usable, self._house_lines(GENERAL, pool)))
        for topic, label, pools in self._sources():
            if lines := list(filter(usable, self._house_lines(topic, pool))):
                return lines[self._turn(f"{topic}/{pool}") % len(lines)]
            own = pools.get(pool, ())
            if isinstance(own, str):
                return own
            if not replaced_everywhere and (lines := list(filter(usable, own))):
                place = self._turn(f"{label}/{pool}") % max(len(lines), ROTATION)
                if place < len(lines):
                    return lines[place]
        raise LookupError(f"tellings/general.toml needs {ROTATION} lines in {pool}")

    def say(self, pool: str, **values: str) -> str:
        return fill(str(self.draw(pool)), values)

    @property
    def quality(self) -> str:
        """What the attempt puts to the test, as a noun: "watchfulness" for Perception."""
        return str(self._first("quality"))


def _sources(rules: Ruleset, attempt: Attempt) -> Iterator[_Source]:
    for topic in _topics(rules, attempt):
        # A source with no lines of its own, so that a ruleset's lines for this topic come first.
        yield topic, topic, {}
        if topic in built_in_topics():
            break
    if attempt.kind != "check":
        yield attempt.kind, attempt.kind, {}
    topic = _cued(built_in(topic).get("told_as"), attempt.words) or topic
    while topic:
        pools = built_in(topic)
        actions = pools.get("actions", {})
        if action := _cued({name: table["cues"] for name, table in actions.items()}, attempt.words):
            yield topic, f"{topic}/{action}", actions[action]
        yield topic, topic, pools
        topic = pools.get("like", GENERAL)


def _topics(rules: Ruleset, attempt: Attempt) -> Iterator[str]:
    """The attempt's own topic, then those that stand in when it has no file."""
    topic, ability = fold(attempt.topic), fold(attempt.ability)
    if attempt.kind == "passive":
        yield from (f"passive {topic}", "passive")
    elif attempt.kind == "save":
        yield from (topic.removesuffix(" save") + " save", f"{ability} save", "save")
    else:
        yield topic
        if skill := rules.skills.get(attempt.topic):
            yield from skill.covers
        if tool_family := _cued(built_in(GENERAL)["tools"], topic):
            yield tool_family
        yield ability
        if governing := rules.abilities.get(attempt.ability):
            yield from governing.covers
        yield GENERAL


def _cued(cues: Mapping[str, str] | None, words: str | None) -> str | None:
    if not cues or not words:
        return None
    from rollfor.referee.narration_cues import cued

    return cued(cues, words)
