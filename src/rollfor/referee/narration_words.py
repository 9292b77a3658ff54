"""A player's words as a phrase that can follow "tries to", where that is sure to be grammatical."""

import re
from functools import cache
from pathlib import Path

from rollfor.referee.narration_pools import stems
from rollfor.referee.story import Attempt

_LONGEST = 120
# What people say before the verb. Each may be followed by another: "okay, I'm going to try to".
_LEAD_INS = (
    *("okay", "ok", "alright", "so", "well", "then", "now", "just", "also", "please"),
    *("can i", "could i", "may i", "can we", "could we", "let me", "let's"),
    *("i", "we", "i'll", "we'll", "i'm", "we're", "i'd", "we'd", "am", "are", "will", "would"),
    *("going to", "gonna", "want to", "wants to", "wanna", "like to", "try and"),
    *("try to", "tries to", "trying to", "attempt to", "attempts to", "attempting to"),
)
_THIRD_PERSON = {
    **dict.fromkeys(("i", "we"), "they"),
    **dict.fromkeys(("me", "us"), "them"),
    **dict.fromkeys(("my", "our"), "their"),
    **dict.fromkeys(("myself", "ourselves"), "themselves"),
    **dict.fromkeys(("i'm", "we're"), "they're"),
    **dict.fromkeys(("i've", "we've"), "they've"),
    **dict.fromkeys(("i'll", "we'll"), "they'll"),
    **dict.fromkeys(("i'd", "we'd"), "they'd"),
    "ours": "theirs",
}
_AGREEMENT = {"am": "are", "was": "were"}
_OTHER_PEOPLE = {"they", "them", "their", "they're", "themselves"}
# Table talk, direct speech and dice words don't belong in a line read aloud.
_NOT_NARRATIVE = {
    *("you", "your", "you're", "um", "uh", "guess", "maybe", "please", "okay", "ok", "gonna", "wanna"),
    *("roll", "dc", "advantage", "disadvantage", "gm", "dm", "but", "mine", "i'll", "we'll"),
}
_JOINERS = {"and", "then", "or"}


def action_phrase(attempt: Attempt) -> str | None:
    """ "I draw my bow" gives "draw their bow". None when the words are anything but one plain clause."""
    text = (attempt.words or "").strip().replace("’", "'").rstrip(".!? ")
    if len(text) > _LONGEST or not all(letter.isalnum() or letter in " ',-" for letter in text):
        return None
    words = _without_lead_ins(text.split(), attempt)
    verb_at = 1 if len(words) > 1 and words[0].lower().endswith("ly") and not _verb(words[0]) else 0
    verb = _verb(words[verb_at]) if words else None
    if verb is None or not _is_one_clause(words[verb_at:], verb):
        return None
    if re.search(rf"\b{re.escape(attempt.topic)} (check|save)\b", text, re.IGNORECASE):
        return None
    adverb = [word.lower() for word in words[:verb_at]]
    return " ".join([*adverb, verb, *_in_third_person(words[verb_at + 1 :])])


def _without_lead_ins(words: list[str], attempt: Attempt) -> list[str]:
    topic = attempt.topic
    lead_ins = [*_LEAD_INS, attempt.character.lower(), f"use {topic} to", f"use my {topic} to"]
    longest_first = sorted(
        (lead_in.split() for lead_in in lead_ins if lead_in.strip()), key=len, reverse=True
    )
    while True:
        spoken = [word.lower().rstrip(",") for word in words]
        found = next((lead_in for lead_in in longest_first if spoken[: len(lead_in)] == lead_in), None)
        if found is None:
            return words
        words = words[len(found) :]


def _is_one_clause(words: list[str], verb: str) -> bool:
    plain = [word.lower() for word in words]
    if any("," in word for word in plain) or _NOT_NARRATIVE.intersection(plain):
        return False
    if _OTHER_PEOPLE.intersection(plain) and _THIRD_PERSON.keys() & plain:
        return False  # "I tell them I'm a noble" would leave two meanings of "they".
    for word, following in zip(plain, [*plain[1:], ""], strict=True):
        # After "Kael sneaks in and..." or "...and I", a second verb would no longer agree with the first.
        if word in _JOINERS and (plain[0] != verb or following in ("", "i", "we", "i'm", "we're")):
            return False
    return True


def _in_third_person(words: list[str]) -> list[str]:
    told = []
    for before, word in zip(["", *words], words, strict=False):
        swaps = _AGREEMENT if before.lower() == "i" else _THIRD_PERSON
        told.append(swaps.get(word.lower(), word))
    return told


def _verb(word: str) -> str | None:
    return next((stem for stem in stems(word.lower()) if stem in _verbs()), None)


@cache
def _verbs() -> frozenset[str]:
    return frozenset((Path(__file__).parent / "tellings" / "verbs.txt").read_text(encoding="utf-8").split())
