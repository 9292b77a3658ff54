"""Where lines come from: the files in tellings/, a ruleset's replacements, and the rotation over them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from rollfor.names import fold
from rollfor.referee.story import Attempt, Turn
from rollfor.rules import Ruleset

GENERAL = "general"
ROTATION = 10
"""A built-in line is not heard again within this many like results."""
PLACEHOLDER = re.compile(r"\{(\w*)\}")

Line = str | Mapping[str, str]
"""A sentence, or the fields of a consequence."""

_FOLDER = Path(__file__).parent / "tellings"
# What follows these is not the deed: "I hold the door while the others climb", "over my shoulder".
_ASIDE = re.compile(r"\b(?:while|before|after|because|until|when|who|without|unless|instead)\b.*")
_OWNED = re.compile(r"\b(?:my|our|his|her|their|its) \w+")


class _Source(NamedTuple):
    topic: str
    label: str
    pools: Mapping[str, Any]


@cache
def built_in_topics() -> dict[str, Path]:
    return {path.stem.replace("-", " "): path for path in _FOLDER.glob("*.toml")}


@cache
def built_in(topic: str) -> dict[str, Any]:
    """A topic's file, or nothing for a topic that a house rule brought."""
    path = built_in_topics().get(topic)
    return tomli.loads(path.read_text(encoding="utf-8")) if path else {}


def fill(line: str, values: Mapping[str, str]) -> str:
    """Put the values in, in one pass, so that braces in a name or an action stay as they were typed."""
    text = PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), line)
    return text[:1].upper() + text[1:]


class Pools:
    """The lines that suit one attempt, from the closest fit (its action) to the loosest (general)."""

    def __init__(self, rules: Ruleset, attempt: Attempt, turn: Turn) -> None:
        self._house = {fold(topic): pools for topic, pools in rules.narration.items()}
        self._sources = list(_sources(rules, attempt))
        self._turn = turn

    def is_replaced(self, pool: str) -> bool:
        """Whether the ruleset has lines of its own for this attempt."""
        return any(self._house_lines(source.topic, pool) for source in self._sources)

    def _house_lines(self, topic: str, pool: str) -> Sequence[Line]:
        lines: Sequence[Line] = self._house.get(topic, {}).get(pool, ())
        return lines

    def draw(self, pool: str, usable: Callable[[Line], bool] = lambda line: True) -> Line:
        """The next line. A pool too short for the rotation hands its spare turns to the next source."""
        replaced_everywhere = any(map(usable, self._house_lines(GENERAL, pool)))
        for source in self._sources:
            if lines := list(filter(usable, self._house_lines(source.topic, pool))):
                return lines[self._turn(f"{source.topic}/{pool}") % len(lines)]
            own = source.pools.get(pool, ())
            if isinstance(own, str):  # A rule, such as what follows a failed save, keeps one wording.
                return own
            if not replaced_everywhere and (lines := list(filter(usable, own))):
                place = self._turn(f"{source.label}/{pool}") % max(len(lines), ROTATION)
                if place < len(lines):
                    return lines[place]
        raise LookupError(f"tellings/general.toml needs {ROTATION} lines in {pool}")

    def say(self, pool: str, **values: str) -> str:
        return fill(str(self.draw(pool)), values)

    @property
    def quality(self) -> str:
        """What the attempt puts to the test, as a noun: "watchfulness" for Perception."""
        return next(str(source.pools["quality"]) for source in self._sources if "quality" in source.pools)


def _sources(rules: Ruleset, attempt: Attempt) -> Iterator[_Source]:
    words = fold(attempt.words or "")
    deed = _OWNED.sub("", _ASIDE.sub("", words))
    topics = _topics(rules, attempt)
    topic = next(topic for topic in [*topics, GENERAL] if built_in(topic))
    closer = _cued(built_in(topic).get("told_as", {}), _ASIDE.sub("", words))
    # Sources with no lines of their own, so that a ruleset's lines for these topics come first.
    for name in topics if topic == GENERAL else topics[: topics.index(topic) + 1]:
        yield _Source(name, name, {})
    topic = closer or topic
    while topic != GENERAL:
        pools = built_in(topic)
        actions = pools.get("actions", {})
        if action := _cued({name: table["cues"] for name, table in actions.items()}, deed):
            yield _Source(topic, f"{topic}/{action}", actions[action])
        yield _Source(topic, topic, pools)
        topic = pools.get("like", GENERAL)
    yield _Source(GENERAL, GENERAL, built_in(GENERAL))


def _topics(rules: Ruleset, attempt: Attempt) -> list[str]:
    """The attempt's own topic, then those that stand in when it has no file."""
    topic, ability = fold(attempt.topic), fold(attempt.ability)
    if attempt.kind == "passive":
        return [f"passive {topic}", "passive"]
    if attempt.kind == "save":
        return [topic if topic.endswith(" save") else f"{topic} save", f"{ability} save", "save"]
    tool_family = _cued(built_in(GENERAL)["tools"], topic)
    skill, governing = rules.skills.get(attempt.topic), rules.abilities.get(attempt.ability)
    return [
        topic,
        *(skill.covers if skill else ()),
        tool_family or ability,
        ability,
        *(governing.covers if governing else ()),
    ]


def _cued(cues: Mapping[str, str], words: str) -> str | None:
    """The one key that the words point to, by a cue in any regular form: climb, climbs, climbing."""
    spoken = {stem for word in words.split() for stem in stems(word)}
    found = [key for key, listed in cues.items() if spoken.intersection(listed.split())]
    return found[0] if len(found) == 1 else None


def stems(word: str) -> list[str]:
    """The word, then what it might be a regular -s or -ing form of."""
    if word.endswith("ing"):
        root = word[:-3]
        undoubled = [root[:-1]] if root[-1:] == root[-2:-1] else []
        return [word, root + "e", root, *undoubled]
    if word.endswith("ies"):
        return [word, word[:-1], word[:-3] + "y"]
    if word.endswith("s"):
        return [word, word[:-1], word.removesuffix("es")]
    return [word]
