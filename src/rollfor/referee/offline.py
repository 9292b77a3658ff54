"""The offline referee: a player's words to a Ruling, with no network and no key."""

from collections.abc import Iterable
from typing import NamedTuple

from rollfor.errors import RollforError
from rollfor.referee.choice import check_chances, claimed_check, label_chances, not_checks
from rollfor.referee.difficulty import set_dc, stated_seconds
from rollfor.referee.encoder import ATTACK, NO_CHECK, RESIST, VAGUE, Reading, read
from rollfor.referee.evidence import Cue, find_cues
from rollfor.referee.ruling import Kind, Mode, Ruling
from rollfor.rules import Character, Ruleset

MOST_CHARACTERS = 2000
# Table talk is further from the training examples than typed actions are, so it must clear a higher bar.
SURE_TYPED, SURE_SPOKEN = 0.75, 0.85
SURE_NO_CHECK = 0.55
RELEVANT = 0.3
_CLAIM_FITS = 0.1
_MOST_BACKGROUNDS = 40


class _Call(NamedTuple):
    kind: Kind
    candidates: list[str]
    confidence: float
    reason: str
    question: str | None = None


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
    claimed, deed = claimed_check(action, rules)
    reading = read(action)
    call = _decide(read(deed), rules, claimed) if chosen is None else _accept(reading, rules, chosen)

    label = _label(reading, rules, call.candidates[0])
    cues, scene_cues = find_cues(action, reading, label), _scene_cues(action, scene, label)
    dc, dc_reason = set_dc(rules.ladder, rules.default_dc, cues, scene_cues, scene)
    if call.kind == "no-check" and call.reason == _NOTHING_AT_RISK and scene and dc > rules.default_dc:
        question = f"Does the scene make this worth a check? If so: {_either(call.candidates)}?"
        call = call._replace(
            kind="question", reason="It sounds routine, but the scene is hard.", question=question
        )

    standing = _standing(cues, scene_cues)
    advantage, disadvantage = _quotes(standing, "advantage"), _quotes(standing, "disadvantage")
    return Ruling(
        kind=call.kind,
        words=words,
        candidates=call.candidates[:3],
        dc=dc,
        dc_reason=dc_reason,
        background=_background(reading, character.backgrounds) if character and rules.backgrounds else None,
        mode=_mode(bool(advantage), bool(disadvantage)),
        advantage=advantage,
        disadvantage=disadvantage,
        helpable=not any(cue.effect == "alone" and not cue.denied for cue in cues),
        significant=call.kind != "no-check" and (bool(_quotes(standing, "stakes")) or _is_hard(dc, rules)),
        seconds=_seconds(action, cues, rules, call.candidates[0]),
        question=call.question,
        reason=call.reason,
        confidence=round(call.confidence, 3),
    )


def _tidy(what: str, text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise RollforError(
            f"The {what} has {len(text):,} characters; the referee reads up to {MOST_CHARACTERS:,}. "
            "Keep to what bears on this one attempt."
        )
    return " ".join(text.split())


_NOTHING_AT_RISK = "No check is needed: nothing here is likely to fail at a cost."
_NO_CHECK_REASONS = {
    NO_CHECK: _NOTHING_AT_RISK,
    ATTACK: "This is an attack roll, not a skill check, so nothing is rolled.",
    RESIST: 'This calls for a saving throw, not a skill check. Name the save, as in "wis save".',
}


def _decide(reading: Reading, rules: Ruleset, claimed: str | None) -> _Call:
    """Roll, ask or wave it through. `reading` is of the deed alone, without the player's claim."""
    chances = check_chances(reading, rules)
    ranked = list(chances)
    labels = label_chances(reading)
    other = max(not_checks(rules), key=labels.__getitem__)
    # A ruleset's own example can outweigh the classifier, and then less is left for the other labels.
    other_chance = min(labels[other], 1 - sum(chances.values()))
    best = ranked[0]
    if claimed:
        return _judge_claim(
            chances, rules, claimed, says_no_more=not reading.words or other_chance > chances[best]
        )
    if chances[best] >= SURE_TYPED + (SURE_SPOKEN - SURE_TYPED) * reading.spoken:
        return _Call("ruling", ranked, chances[best], f"This calls for {_title(best)}.")

    which = f"{_either(ranked)}?"
    if other_chance <= chances[best]:
        reason, question = "More than one check could fit.", f"Which check is it: {which}"
    elif other == VAGUE:
        reason = "The goal or the approach is unclear."
        question = f"What is the character trying to achieve, and how? Or choose: {which}"
    elif other == RESIST and not rules.saves:
        reason, question = (
            "Resisting fits no one check plainly.",
            f"What does the character resist with: {which}",
        )
    elif other_chance >= SURE_NO_CHECK:
        return _Call("no-check", ranked, other_chance, _NO_CHECK_REASONS[other])
    else:
        reason, question = "This may need no check.", f"Is a check needed? If so: {which}"
    return _Call("question", ranked, chances[best], reason, question)


def _judge_claim(chances: dict[str, float], rules: Ruleset, claimed: str, says_no_more: bool) -> _Call:
    """The GM chooses the check, so a player's request stands only if it fits the deed."""
    ranked = list(chances)
    family = [name for name in ranked if claimed in (name, getattr(rules.skills.get(name), "ability", None))]
    fit = sum(chances[name] for name in family)
    if says_no_more or fit >= _CLAIM_FITS:
        best = claimed if says_no_more else family[0]
        reason = f"The player asks for {_title(claimed)}, and nothing said is against it."
        return _Call("ruling", _first(best, ranked), max(fit, SURE_TYPED), reason)
    candidates = _first(ranked[0], _first(claimed, ranked))
    reason = f"The player names {_title(claimed)}, but the action sounds like {_title(ranked[0])}."
    return _Call(
        "question", candidates, chances[ranked[0]], reason, f"{reason} Which is it: {_either(candidates)}?"
    )


def _accept(reading: Reading, rules: Ruleset, chosen: str) -> _Call:
    ranked = _first(chosen, check_chances(reading, rules))
    return _Call("ruling", ranked, 1.0, f"The GM chose {_title(chosen)}.")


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


def _first(name: str, names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([name, *names]))


def _title(name: str) -> str:
    return " ".join(word if word == "of" else word.capitalize() for word in name.split())


def _either(names: list[str]) -> str:
    *others, last = map(_title, names[:3])
    return f"{', '.join(others)} or {last}" if others else last
