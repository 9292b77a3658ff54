"""Finding the phrases of a text that bear on a check: those listed in evidence.toml, then the model's."""

import tomllib
from functools import cache
from itertools import groupby, takewhile
from pathlib import Path
from typing import Literal

import msgspec

from rollfor.referee.encoder import MARKS, Reading
from rollfor.referee.words import Word

Effect = Literal[
    "difficulty", "advantage", "disadvantage", "help", "stakes", "alone", "obstacle", "haste", "time"
]

_MARK_EFFECTS: dict[str, tuple[Effect, float]] = {
    "easier": ("difficulty", -1),
    "harder": ("difficulty", 1),
    "much harder": ("difficulty", 2),
    "advantage": ("advantage", 0),
    "disadvantage": ("disadvantage", 0),
    "stakes": ("stakes", 0),
}
# What the model is less sure of moves the DC by half as much, and is no circumstance at all.
_SURE, _HALF_SURE = 0.8, 0.5


class Cue(msgspec.Struct):
    """A phrase found in a text. `first` and `last` count words."""

    effect: Effect
    quote: str
    first: int
    last: int
    steps: float = 0.0
    seconds: int = 0
    denied: bool = False


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    phrases: str
    effect: Effect = "difficulty"
    steps: float = 0.0
    seconds: int = 0
    only: list[str] = []


class _PhraseFile(msgspec.Struct):
    negations: str
    bridges: str
    spoilers: str
    small_words: str
    multipliers: dict[str, float]
    groups: dict[str, list[str]]
    cues: list[_Entry]


_Phrase = list[list[str]]
"""For each word of the phrase, the words that may stand there."""


@cache
def _phrase_file() -> _PhraseFile:
    text = Path(__file__).with_name("evidence.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), _PhraseFile)


@cache
def _phrases_for(label: str) -> dict[str, list[tuple[_Phrase, _Entry]]]:
    """The phrases that count for this label, by first word: the longest first, then the most specific."""
    groups = _phrase_file().groups
    listed = [
        ([slot.split("/") for slot in phrase.split()], entry)
        for entry in _phrase_file().cues
        if not entry.only or any(label in groups.get(name, [name]) for name in entry.only)
        for phrase in entry.phrases.split(",")
    ]
    by_first: dict[str, list[tuple[_Phrase, _Entry]]] = {}
    for phrase, entry in sorted(listed, key=lambda pair: (-len(pair[0]), not pair[1].only)):
        for word in phrase[0]:
            by_first.setdefault(word, []).append((phrase, entry))
    return by_first


def listed_cues(text: str, words: list[Word], label: str) -> list[Cue]:
    """The listed phrases in `text`, for an action with this label. Those of one effect never overlap."""
    cues = []
    taken_until: dict[Effect, int] = {}
    for first, word in enumerate(words):
        for phrase, entry in _phrases_for(label).get(word.key, ()):
            effect = "time" if entry.seconds else entry.effect
            here = words[first : first + len(phrase)]
            if first <= taken_until.get(effect, -1) or len(here) < len(phrase):
                continue
            if all(found.key in slot or slot == ["*"] for found, slot in zip(here, phrase, strict=True)):
                taken_until[effect] = last = first + len(phrase) - 1
                cues.append(Cue(effect, "", first, last, entry.steps, entry.seconds))
    return _in_context(cues, text, words)


def find_cues(text: str, reading: Reading, label: str) -> list[Cue]:
    """The listed phrases, and the model's own finds where they leave a gap, in the order of the text."""
    listed = listed_cues(text, reading.words, label)
    learned = [
        cue
        for cue in _in_context(_learned_cues(reading), text, reading.words)
        if not any(_competes(cue, other) for other in listed)
    ]
    sure = [cue.steps for cue in listed + learned if abs(cue.steps) >= 1 and not cue.denied]
    # A guess that pulls against firm evidence is usually only a word that stands near it.
    learned = [cue for cue in learned if abs(cue.steps) >= 1 or all(cue.steps * way >= 0 for way in sure)]
    return sorted(listed + learned, key=lambda cue: cue.first)


def _competes(one: Cue, other: Cue) -> bool:
    """Whether the two would count the same words twice."""
    on_the_odds = {one.effect, other.effect} <= {"difficulty", "advantage", "disadvantage", "help"}
    reach = 1 if one.steps * other.steps > 0 else 0  # Neighbours that pull the same way are one phrase.
    touching = one.first - reach <= other.last and other.first - reach <= one.last
    return touching and (on_the_odds or one.effect == other.effect)


def _learned_cues(reading: Reading) -> list[Cue]:
    """Each run of words that the model marks alike, if it is sure enough of one that carries meaning."""
    words, small = reading.words, _phrase_file().small_words.split()
    harder, much_harder = MARKS.index("harder"), MARKS.index("much harder")
    chances = reading.marks.copy()
    chances[:, harder] += chances[:, much_harder]
    marks = [0 if word.is_mark else int(row.argmax()) for word, row in zip(words, chances, strict=True)]
    cues = []
    for mark, indexes in groupby(range(len(words)), key=marks.__getitem__):
        run = list(indexes)
        telling = [index for index in run if words[index].key not in small]
        if not mark or not telling:
            continue
        is_much = mark == harder and reading.marks[telling, much_harder].mean() > 0.5
        effect, steps = _MARK_EFFECTS[MARKS[much_harder if is_much else mark]]
        sureness = chances[telling, mark].max()
        if sureness >= (_HALF_SURE if steps else _SURE):
            first = run[0] + (words[run[0]].key in ("a", "an", "the"))
            cues.append(Cue(effect, "", first, telling[-1], steps if sureness >= _SURE else steps / 2))
    return cues


def _in_context(cues: list[Cue], text: str, words: list[Word]) -> list[Cue]:
    """Quote each cue, after weighing what stands before it: "not", "very", "slightly"."""
    denied_ends = set()
    for cue in cues:
        before = words[cue.first - 1].key if cue.first else ""
        negation = _negation_before(words, cue.first)
        if negation is not None:
            cue.first, cue.denied = negation, True
        elif (before == "or" and cue.first - 2 in denied_ends) or _is_spoiled(cue, words):
            cue.denied = True
        elif cue.steps and before in _phrase_file().multipliers:
            cue.steps *= _phrase_file().multipliers[before]
            cue.first -= 1
        if cue.denied:
            denied_ends.add(cue.last)
        cue.quote = text[words[cue.first].start : words[cue.last].end]
    return cues


def _is_spoiled(cue: Cue, words: list[Word]) -> bool:
    clause = takewhile(lambda word: not word.is_mark, words[cue.last + 1 : cue.last + 4])
    return cue.effect == "advantage" and any(word.key in _phrase_file().spoilers.split() for word in clause)


def _negation_before(words: list[Word], index: int) -> int | None:
    for earlier in range(index - 1, -1, -1):
        if words[earlier].key in _phrase_file().negations.split():
            return earlier
        if words[earlier].key not in _phrase_file().bridges.split():
            break
    return None
