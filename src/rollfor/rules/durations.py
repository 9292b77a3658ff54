"""Lengths of game time, as people type them and as rollfor shows them."""

import re
from functools import lru_cache

from rollfor.errors import RollforError

MINUTE, HOUR, DAY = 60, 3600, 86400
LONGEST = 100 * 365 * DAY

_UNITS = {
    name: seconds
    for names, seconds in [
        ("s sec secs second seconds", 1),
        ("r round rounds", 6),
        ("m min mins minute minutes", MINUTE),
        ("h hr hrs hour hours", HOUR),
        ("d day days", DAY),
        ("w week weeks", 7 * DAY),
    ]
    for name in names.split()
}
_PART = r"\s*(\d{1,12}(?:\.\d{1,6})?|an? |one |half an? )\s*([a-z]+)(?:\s*,|\s+and\b)?"
_WORDS = {"a ": 1.0, "an ": 1.0, "one ": 1.0, "half a ": 0.5, "half an ": 0.5}


@lru_cache(maxsize=256)
def parse_duration(text: str) -> int:
    """Seconds in "2h", "1h30m", "10 minutes" or "an hour"."""
    plain = " ".join(text.lower().split())
    if plain == "0":
        return 0
    parts = re.findall(_PART, plain) if len(plain) <= 100 else []
    if not parts or re.sub(_PART, "", plain) or any(unit not in _UNITS for _, unit in parts):
        raise RollforError(
            f'"{text[:80]}" is not a length of time. Give a number and a unit, such as 30s, 10m, 1h30m, '
            "2d or 3 rounds."
        )
    seconds = round(sum((_WORDS.get(count) or float(count)) * _UNITS[unit] for count, unit in parts))
    if seconds > LONGEST:
        raise RollforError(f'"{text}" is too long: the limit is 100 years.')
    return seconds


def show_duration(seconds: int) -> str:
    parts = []
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1)):
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count}{unit}")
    return " ".join(parts) or "0s"


CLOCK_PARTS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}


def clock_parts(seconds: int) -> dict[str, int]:
    parts = {}
    for name, size in CLOCK_PARTS.items():
        parts[name], seconds = divmod(seconds, size)
    return parts


def show_clock(seconds: int) -> str:
    return "day {day}, {hour:02}:{minute:02}:{second:02}".format(**clock_parts(seconds))
