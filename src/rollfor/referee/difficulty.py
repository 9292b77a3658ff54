"""From evidence to a DC with its reason."""

import re
from collections.abc import Mapping

from rollfor.referee.evidence import Cue
from rollfor.rules import Ruleset

STATED_DC = r"(?<!not )\b(?:DC|difficulty(?: class)?)(?: of| is|:| ?=)? ?(\d{1,4})\b"
# A whole clause that gives a rung: "Very hard", "This is an easy climb", but not "The ground is hard".
_STATED_RUNG = (
    r"(?:^|[.,;:!] |\bDC )"
    r"(?:(?:this|it|that)(?: one)?(?: is|['’]s| (?:should|will|would) be) |(?:make|call) it )?"
    r"(?:an? (RUNG) \w+|(RUNG)(?: difficulty| check| DC)?)(?=[.,;!]|$)"
)
_MOST_QUOTED = 3


def set_dc(rules: Ruleset, cues: list[Cue], scene_cues: list[Cue], scene: str) -> tuple[int, str]:
    """The DC and a line that quotes what moved it."""
    if stated := _stated(rules, scene):
        return stated[0], f'{_rung(rules.ladder, stated[0])}, as the scene says "{stated[1]}"'
    from_scene = [cue for cue in scene_cues if cue.effect == "difficulty"]
    from_words = [cue for cue in cues if cue.effect == "difficulty" and not _overruled(cue, from_scene)]
    evidence = from_words + from_scene
    moving = {cue.quote.lower(): cue for cue in evidence if not cue.denied}.values()
    harder = [cue for cue in moving if cue.steps > 0]
    easier = [cue for cue in moving if cue.steps < 0]
    medium = rules.default_dc
    dc = _climb(sorted({*rules.ladder.values(), medium}), medium, _combined(harder) - _combined(easier))

    def quoted(found: list[Cue]) -> str:
        strongest = sorted(found, key=lambda cue: -abs(cue.steps))[:_MOST_QUOTED]
        sources = (
            ([cue for cue in strongest if cue not in from_scene], ""),
            ([cue for cue in strongest if cue in from_scene], " in the scene"),
        )
        return " and ".join(
            " and ".join(f'"{cue.quote}"' for cue in some) + where for some, where in sources if some
        )

    if not evidence:
        why = "as nothing said makes it easier or harder"
    elif not harder and not easier:
        why = f"given {quoted(evidence)}"
    elif dc == medium and harder and easier:
        why = f"with {quoted(harder)} offset by {quoted(easier)}"
    else:
        cause, despite = (harder, easier) if dc > medium or not easier else (easier, harder)
        why = f"because of {quoted(cause)}" + (f", despite {quoted(despite)}" if despite else "")
    return dc, f"{_rung(rules.ladder, dc)}, {why}"


def _stated(rules: Ruleset, scene: str) -> tuple[int, str] | None:
    """The DC that the scene gives outright, as a number or a rung, and the words that give it."""
    if not scene:
        return None
    if number := re.search(STATED_DC, scene, re.IGNORECASE | re.ASCII):
        return rules.dc_named(int(number[1])), number[0]
    rungs = "|".join(map(re.escape, [*rules.ladder, *rules.ladder_aliases]))
    if rung := re.search(_STATED_RUNG.replace("RUNG", rungs), scene, re.IGNORECASE | re.ASCII):
        word = rung[1] or rung[2]
        return rules.dc_named(word), word
    return None


def _overruled(cue: Cue, from_scene: list[Cue]) -> bool:
    """The scene strikes out the player's evidence unless all of its own pulls the same way."""
    return any(cue.steps * (-told.steps if told.denied else told.steps) <= 0 for told in from_scene)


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
