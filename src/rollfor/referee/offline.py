"""The offline referee: a player's words to a Ruling, with no network and no key."""

import re
from collections.abc import Iterable

from rollfor.errors import RollforError
from rollfor.referee.choice import the_point
from rollfor.referee.claims import find_claim
from rollfor.referee.decision import decide, doubt_routine
from rollfor.referee.difficulty import STATED_DC, set_dc
from rollfor.referee.encoder import NO_CHECK, RESIST, UNREADABLE, VAGUE, Reading, read
from rollfor.referee.evidence import Cue, find_cues
from rollfor.referee.ruling import Mode, Ruling
from rollfor.referee.timing import offered_seconds, told_seconds
from rollfor.rules import Character, Ruleset

MOST_CHARACTERS = 2000
RELEVANT = 0.2
_MOST_BACKGROUNDS = 40
_UNHELPABLE = (RESIST, "constitution")


def make_ruling(
    words: str,
    rules: Ruleset,
    character: Character | None = None,
    scene: str | None = None,
    chosen: str | None = None,
) -> Ruling:
    """Rule on `words`. `chosen` is the GM's own pick of skill or ability; the rest is still ruled."""
    action, scene = _tidy("action", words), _tidy("scene", scene or "")
    if not any(letter.isalnum() for letter in action):
        raise RollforError('The action has no words. Say what the character tries, as in "I climb the wall".')
    notes = []
    if stated := re.search(STATED_DC, action, re.IGNORECASE):
        notes.append(f'"{stated[0]}" in the player\'s words sets nothing. The GM gives a DC with --dc.')
        action = re.sub(STATED_DC, "", action, flags=re.IGNORECASE)
    claim = find_claim(action, rules)
    if (point := the_point(claim.deed, rules)) != claim.deed:
        notes.append(f'The ruling is on "{point}"')
        claim = claim._replace(deed=point)
    decision = decide(claim, rules, chosen)

    reading = read(claim.deed)
    label = _label(reading, rules, decision.ranked[0])
    cues = [] if _is_unreadable(reading) else find_cues(claim.deed, reading, label)
    scene_cues = _scene_cues(claim.deed, scene, label)
    dc, dc_reason = set_dc(rules, cues, scene_cues, scene)
    if scene and (dc > rules.default_dc or _quotes(_standing([], scene_cues), "obstacle")):
        decision = doubt_routine(decision, read(_joined(claim.deed, scene)), rules)

    standing = _standing(cues, scene_cues)
    advantage, disadvantage = _quotes(standing, "advantage"), _quotes(standing, "disadvantage")
    helpable = (label not in _UNHELPABLE or decision.kind != "ruling") and not _quotes(standing, "alone")
    if helpable and (helping := _quotes(standing, "help")):
        if rules.help.needs == "nothing":
            advantage += helping
        else:
            notes.append(
                f"Help ({helping[0]}) counts only if the helper qualifies. Name them with --help-from."
            )
    return Ruling(
        kind=decision.kind,
        words=words,
        candidates=decision.ranked[:3],
        dc=dc,
        dc_reason=dc_reason,
        background=_background(reading, character.backgrounds) if character and rules.backgrounds else None,
        mode=_mode(bool(advantage), bool(disadvantage)),
        advantage=advantage,
        disadvantage=disadvantage,
        helpable=helpable,
        significant=decision.kind != "no-check"
        and (bool(_quotes(standing, "stakes")) or _is_hard(dc, rules)),
        seconds=told_seconds(scene)
        or offered_seconds(action, label)
        or _usual_seconds(cues, rules, decision.ranked[0]),
        question=decision.question,
        reason=decision.reason,
        confidence=round(decision.confidence, 3),
        notes=notes,
    )


def _tidy(what: str, text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise RollforError(
            f"The {what} has {len(text):,} characters; the referee reads up to {MOST_CHARACTERS:,}. "
            "Keep to what bears on this one attempt."
        )
    return " ".join(text.split())


def _label(reading: Reading, rules: Ruleset, name: str) -> str:
    """The classifier's likeliest label that `name` stands for. It decides which phrases are evidence."""
    entry = rules.skills.get(name) or rules.abilities.get(name)
    covered = [label for label in (name, *(entry.covers if entry else ())) if label in reading.labels]
    checks = [label for label in reading.labels if label not in (NO_CHECK, VAGUE, UNREADABLE)]
    return max(covered or checks, key=reading.labels.__getitem__)


def _is_unreadable(reading: Reading) -> bool:
    return reading.labels[UNREADABLE] > 0.5


def _joined(action: str, scene: str) -> str:
    return f"{action.rstrip('.')}. {scene}"


def _scene_cues(action: str, scene: str, label: str) -> list[Cue]:
    """The scene is read after the action, which tells the model what in it matters."""
    if not scene:
        return []
    both = _joined(action, scene)
    reading = read(both)
    return [
        cue
        for cue in find_cues(both, reading, label)
        if reading.words[cue.first].start >= len(both) - len(scene)
    ]


def _standing(cues: list[Cue], scene_cues: list[Cue]) -> list[Cue]:
    """The cues that nobody denies. A denial in the scene strikes out the player's claims of that effect."""
    struck = {cue.effect for cue in scene_cues if cue.denied}
    return [cue for cue in scene_cues + [cue for cue in cues if cue.effect not in struck] if not cue.denied]


def _quotes(cues: list[Cue], effect: str) -> list[str]:
    return list(dict.fromkeys(f'"{cue.quote}"' for cue in cues if cue.effect == effect))


def _mode(advantage: bool, disadvantage: bool) -> Mode:
    if advantage == disadvantage:
        return "normal"
    return "advantage" if advantage else "disadvantage"


def _is_hard(dc: int, rules: Ruleset) -> bool:
    return any(rules.default_dc < rung <= dc for rung in rules.ladder.values())


def _background(reading: Reading, backgrounds: Iterable[str]) -> str | None:
    relevance = {
        background: float(read(background[:MOST_CHARACTERS]).experience @ reading.experience)
        for background in list(backgrounds)[:_MOST_BACKGROUNDS]
    }
    best = max(relevance, key=relevance.__getitem__, default=None)
    return best if best and relevance[best] >= RELEVANT else None


def _usual_seconds(cues: list[Cue], rules: Ruleset, name: str) -> int | None:
    topic = rules.skills.get(name) or rules.abilities.get(name)
    if topic and topic.seconds:
        return topic.seconds
    if _quotes(_standing(cues, []), "haste"):
        return None
    return max((cue.seconds for cue in cues if not cue.denied), default=0) or None
