"""From evidence to a DC with its reason, and to the time that an attempt takes."""

import re
from collections.abc import Mapping

from rollfor.referee.evidence import Cue

_STATED_DC = re.compile(r"\bDC(?: of| is|:)? ?(\d{1,2})\b", re.IGNORECASE)
_MOST_QUOTED = 3
_UNIT_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
_AMOUNTS = {
    **{"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9},
    **{"ten": 10, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40},
    **{"a": 1, "an": 1, "the next": 1, "half an": 0.5, "a couple": 2, "a couple of": 2, "a few": 3},
}
_STATED_TIME = re.compile(
    r"\b(?:for|spends?|spending|takes?|taking|over)(?: about| around| like| the next)? "
    rf"(\d{{1,3}}|{'|'.join(_AMOUNTS)}) (?:full |whole |good )?"
    rf"({'|'.join(_UNIT_SECONDS)})s?\b(?![-'’]| old| ago)",
    re.IGNORECASE | re.ASCII,
)


def set_dc(
    ladder: Mapping[str, int], medium: int, cues: list[Cue], scene_cues: list[Cue], scene: str
) -> tuple[int, str]:
    """The DC and a line that quotes what moved it. Evidence in the GM's scene replaces the player's."""
    if stated := _STATED_DC.search(scene):
        return int(stated[1]), f'the scene says "{stated[0]}"'
    from_scene = [cue for cue in scene_cues if cue.effect == "difficulty"]
    evidence = from_scene or [cue for cue in cues if cue.effect == "difficulty"]
    moving = list({cue.quote.lower(): cue for cue in evidence if not cue.denied}.values())
    harder = [cue for cue in moving if cue.steps > 0]
    easier = [cue for cue in moving if cue.steps < 0]
    dc = _climb(sorted({*ladder.values(), medium}), medium, _combined(harder) - _combined(easier))

    where = " in the scene" if from_scene else ""
    if not evidence:
        why = "as nothing said makes it easier or harder"
    elif not moving:
        why = f"given {_quoted(evidence)}{where}"
    elif dc == medium and harder and easier:
        why = f"with {_quoted(harder)} offset by {_quoted(easier)}{where}"
    else:
        cause, despite = (harder, easier) if dc > medium or not easier else (easier, harder)
        why = f"because of {_quoted(cause)}{where}" + (f", despite {_quoted(despite)}" if despite else "")
    return dc, f"{_rung(ladder, dc)}, {why}"


def stated_seconds(words: str) -> int | None:
    """The time that the player offers to spend: "I spend two hours in the archives"."""
    stated = _STATED_TIME.search(words)
    if not stated:
        return None
    amount, unit = stated[1].casefold(), stated[2].casefold()
    if unit == "second" and amount == "a":  # "I take a second to look" is a figure of speech.
        return None
    return round((_AMOUNTS.get(amount) or int(amount)) * _UNIT_SECONDS[unit]) or None


def _combined(cues: list[Cue]) -> float:
    """The strongest counts in full, the next by half, and so on, so that adjectives can't pile up."""
    strengths = sorted((abs(cue.steps) for cue in cues), reverse=True)
    return sum(strength * 0.5**rank for rank, strength in enumerate(strengths))


def _climb(rungs: list[int], start: int, steps: float) -> int:
    """The DC that lies `steps` rungs from `start`; part of a step lands between two rungs."""
    place = min(max(rungs.index(start) + steps, 0), len(rungs) - 1)
    below, above = rungs[int(place)], rungs[min(int(place) + 1, len(rungs) - 1)]
    return below + round((above - below) * (place % 1))


def _rung(ladder: Mapping[str, int], dc: int) -> str:
    below = [word for word, value in ladder.items() if value <= dc][-1:]
    above = [word for word, value in ladder.items() if value >= dc][:1]
    return " to ".join(dict.fromkeys(below + above)) or f"DC {dc}"


def _quoted(cues: list[Cue]) -> str:
    strongest = sorted(cues, key=lambda cue: -abs(cue.steps))[:_MOST_QUOTED]
    return " and ".join(f'"{cue.quote}"' for cue in strongest)
