"""The offline referee: a player's words to a Ruling, with no network and no key."""

from collections.abc import Iterable

from rollfor.errors import RollforError
from rollfor.referee.decision import decide, doubt_routine
from rollfor.referee.difficulty import set_dc, stated_seconds
from rollfor.referee.encoder import NO_CHECK, VAGUE, Reading, read
from rollfor.referee.evidence import Cue, find_cues
from rollfor.referee.ruling import Mode, Ruling
from rollfor.rules import Character, Ruleset

MOST_CHARACTERS = 2000
RELEVANT = 0.3
_MOST_BACKGROUNDS = 40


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
    reading = read(action)
    decision = decide(action, rules, chosen)

    label = _label(reading, rules, decision.ranked[0])
    cues, scene_cues = find_cues(action, reading, label), _scene_cues(action, scene, label)
    dc, dc_reason = set_dc(rules.ladder, rules.default_dc, cues, scene_cues, scene)
    if scene and dc > rules.default_dc:
        decision = doubt_routine(decision)

    standing = _standing(cues, scene_cues)
    advantage, disadvantage = _quotes(standing, "advantage"), _quotes(standing, "disadvantage")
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
        helpable=not any(cue.effect == "alone" and not cue.denied for cue in cues),
        significant=decision.kind != "no-check"
        and (bool(_quotes(standing, "stakes")) or _is_hard(dc, rules)),
        seconds=_seconds(action, cues, rules, decision.ranked[0]),
        question=decision.question,
        reason=decision.reason,
        confidence=round(decision.confidence, 3),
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
    checks = [label for label in reading.labels if label not in (NO_CHECK, VAGUE)]
    return max(covered or checks, key=reading.labels.__getitem__)


def _scene_cues(action: str, scene: str, label: str) -> list[Cue]:
    """The scene is read after the action, which tells the model what in it matters."""
    if not scene:
        return []
    both = f"{action.rstrip('.')}. {scene}"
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


def _seconds(action: str, cues: list[Cue], rules: Ruleset, name: str) -> int | None:
    skill = rules.skills.get(name)
    by_activity = max((cue.seconds for cue in cues if not cue.denied), default=0)
    return stated_seconds(action) or by_activity or (skill.seconds if skill else None)
