"""The time that a player offers to spend on an attempt, or that the GM says it takes."""

import re

from rollfor.rules.durations import HOUR, parse_duration

_AMOUNTS = {
    **{"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9},
    **{"ten": 10, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "forty-five": 45},
    **{"a": 1, "an": 1, "another": 1, "the next": 1, "half a": 0.5, "half an": 0.5, "a half": 0.5},
    **{"a couple": 2, "a couple of": 2, "a few": 3, "several": 4},
}
_HOURS = {"morning": 4, "afternoon": 4, "evening": 4, "day": 8, "night": 8}
_LENGTH = (
    r"(?:(?:about|around|like|roughly|the next|a good|a full) )?"
    rf"(?P<amount>\d{{1,3}}(?:\.\d)?|{'|'.join(_AMOUNTS)}) ?(?:full |whole |good |more )?"
    r"(?P<unit>second|sec|round|minute|min|hour|hr|day|week)s?\b(?![-'’]| old| ago| of (?:ale|drink|beer))"
)
_SPENDS = r"(?:for|spends?|spending|takes?|taking|over)"
_OFFERED = (
    rf"\b{_SPENDS} {_LENGTH}"
    rf"|\b(?:all|(?:{_SPENDS}|through) the(?: whole| entire| rest of the)?) (?P<part>{'|'.join(_HOURS)})\b"
    r"(?![-'’]| (?:watch|guard|shift|sky|market|patrol))"
)
_TOLD = rf"(?:^|[.,;] |\b(?:it|this|that|doing so)(?: will| would|['’]ll)? )takes? {_LENGTH}"
# After these, a length of time belongs to what is said or asked about, not to the attempt.
_OTHERS_TIME = r"\w.* (?:who|which|been|has|had|if|whether|was|were|we|he|she|they|it takes|enough)\b"
_TALK = ("persuasion", "deception", "intimidation", "charisma")
_TALKED_ABOUT = r"(?<!going)(?<!want)(?<!try)(?<!like)(?<!trying) (?:to|that|into|for|i)\b"


def offered_seconds(action: str, label: str) -> int | None:
    """For "I spend two hours in the archives", but not for "I persuade him to wait for two hours"."""
    for offer in re.finditer(_OFFERED, action, re.IGNORECASE | re.ASCII):
        clause = re.split(r"[.,;?!] ", action[: offer.start()].lower())[-1]
        if not re.search(_OTHERS_TIME, clause) and not (label in _TALK and re.search(_TALKED_ABOUT, clause)):
            return _HOURS[offer["part"].lower()] * HOUR if offer["part"] else _seconds(offer)
    return None


def told_seconds(scene: str) -> int | None:
    told = re.search(_TOLD, scene, re.IGNORECASE | re.ASCII)
    return _seconds(told) if told else None


def _seconds(length: re.Match[str]) -> int | None:
    amount, unit = length["amount"].lower(), length["unit"].lower()
    if amount == "a" and unit in ("second", "sec", "round"):  # Figures of speech, or drinks.
        return None
    return parse_duration(f"{_AMOUNTS.get(amount, amount)} {unit}") or None
