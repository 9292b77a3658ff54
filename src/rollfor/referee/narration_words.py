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
_SUBJECTS = {"i", "we", "i'm", "we're", "he", "she", "it", "they"}
# With no "I" before it, a word is surely a verb only if one of these follows: "Drinking contest" is a noun.
_AFTER_A_VERB = re.compile(
    r"(?:the|an?|my|our|his|her|their|its|this|that|these|those|some|him|them|it|what|whether|if|for|to|at|in"
    r"|into|on|onto|up|down|out|off|over|under|past|through|across|around|along|away|behind|with|from|open)"
    r"|[A-Z]|$"
)
_REMARK = re.compile(
    r"(?:think(?! (?:about|back|of|over|through))|(?:see|hear|notice)(?! (?:if|whether|what))"
    r"|(?:feel|look) like)"
)
_QUESTION = re.compile(r"(?:do|does|did|can|could|is|are|am|would|will) (?:i|we|there|it|he|she|they)")


def action_phrase(attempt: Attempt) -> str | None:
    """The words "I draw my bow" give "draw their bow". None for anything but one plain statement."""
    text = " ".join((attempt.words or "").split()).replace("’", "'").rstrip(".!? ")
    if len(text) > _LONGEST or text.isupper() or not all(c.isalnum() or c in " ',-" for c in text):
        return None
    words = _without_lead_ins(text.split(), attempt)
    adverb = [words.pop(0).lower()] if words and words[0].endswith("ly") and not _verb(words[0]) else []
    verb = _verb(words[0]) if words else None
    if verb is None or not _is_one_statement(words, verb):
        return None
    rest = " ".join(words[1:])
    if text.startswith(words[0]) and not _AFTER_A_VERB.match(rest):
        return None
    if _REMARK.match(f"{verb} {rest}".lower()) or f"{attempt.topic} check" in text.lower():
        return None
    return " ".join([*adverb, verb, *_in_third_person(words[1:])])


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


def _is_one_statement(words: list[str], verb: str) -> bool:
    plain = [word.lower().rstrip(",") for word in words]
    if _NOT_NARRATIVE.intersection(plain) or _QUESTION.search(" ".join(plain)):
        return False
    if _OTHER_PEOPLE.intersection(plain) and _THIRD_PERSON.keys() & plain:
        return False  # "I tell them I'm a noble" would leave two meanings of "they".
    for word, following in zip(words, [*plain[1:], ""], strict=True):
        if "," in word and not following.endswith("ing"):
            return False
        # After "Kael sneaks in and..." or "...and he", a second verb would no longer agree with the first.
        inflected = plain[0] != verb or _verb(following) not in (None, following)
        if word.lower() in _JOINERS and (inflected or not following or following in _SUBJECTS):
            return False
    return True


def _in_third_person(words: list[str]) -> list[str]:
    told = []
    for before, word in zip(["", *words], words, strict=False):
        swaps = _AGREEMENT if before.lower() == "i" else _THIRD_PERSON
        bare = word.rstrip(",")
        told.append(swaps.get(bare.lower(), bare) + word[len(bare) :])
    return told


def _verb(word: str) -> str | None:
    return next((stem for stem in stems(word.lower()) if stem in _verbs()), None)


@cache
def _verbs() -> frozenset[str]:
    return frozenset((Path(__file__).parent / "tellings" / "verbs.txt").read_text(encoding="utf-8").split())
