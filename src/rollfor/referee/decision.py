"""Whether to roll, to ask, or to let the action pass without a check."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rollfor.referee.choice import check_chances, not_checks
from rollfor.referee.claims import Claim
from rollfor.referee.encoder import ATTACK, NO_CHECK, RESIST, UNREADABLE, VAGUE, Reading, read
from rollfor.referee.ruling import Kind
from rollfor.rules import Ruleset
from rollfor.rules.holdings import title

# Table talk is further from the training examples than typed actions are, so it must clear a higher bar.
SURE_TYPED, SURE_SPOKEN = 0.75, 0.95
SURE_NO_CHECK = 0.55

_NO_CHECK_REASONS = {
    NO_CHECK: "Nothing here is likely to fail at a cost.",
    ATTACK: "This is an attack roll, not a skill check, so nothing is rolled.",
    RESIST: 'This calls for a saving throw, not a skill check. Name the save, as in "wis save".',
}
# A player who names a check makes it this many times likelier.
_CLAIM_WEIGHT = 30
# "I use Intimidation to convince him" says how he is to be convinced, so it is no misfit.
_WAYS_OF = {"intimidation": "persuasion", "deception": "persuasion"}


class Decision(NamedTuple):
    kind: Kind
    ranked: list[str]
    confidence: float
    reason: str
    question: str | None = None


def decide(claim: Claim, rules: Ruleset, chosen: str | None) -> Decision:
    if chosen is not None:
        ranked = _first(chosen, check_chances(read(claim.deed), rules))
        return Decision("ruling", ranked, 1.0, f"The GM chose {title(chosen)}.")
    if claim.name:
        return _judge_claim(claim.name, claim, rules)
    whole = _judge(read(claim.deed), rules)
    steps = _checks_in_turn(claim.deed, rules)
    if len(steps) < 2:
        return whole
    ranked = list(dict.fromkeys([*steps, *whole.ranked]))
    question = f"That is more than one check. Which is rolled now: {_either(ranked)}?"
    return Decision("question", ranked, 1 / len(steps), "Each step calls for a check of its own.", question)


def _checks_in_turn(deed: str, rules: Ruleset) -> list[str]:
    """The different checks that the steps of "I swim the moat, then pick the lock" plainly call for."""
    steps = re.split(r"(?:[,.;]| and|, and) (?:then|after that),? (?:i )?", deed, maxsplit=3, flags=re.I)
    judged = [_judge(read(step), rules) for step in (steps[0], *(f"I {step}" for step in steps[1:]))]
    return list(dict.fromkeys(step.ranked[0] for step in judged if step.kind == "ruling"))


def doubt_routine(decision: Decision, in_scene: Reading, rules: Ruleset) -> Decision:
    """For a hard scene: what sounded routine becomes a question, and anything else stands."""
    if decision.reason != _NO_CHECK_REASONS[NO_CHECK]:
        return decision
    chances = check_chances(in_scene, rules)
    ranked = list(chances)
    question = f"Does the scene make this worth a check? If so: {_either(ranked)}?"
    return Decision(
        "question", ranked, chances[ranked[0]], "It sounds routine, but the scene is hard.", question
    )


def _judge(reading: Reading, rules: Ruleset) -> Decision:
    chances = check_chances(reading, rules)
    ranked = list(chances)
    best = chances[ranked[0]]
    if best >= SURE_TYPED + (SURE_SPOKEN - SURE_TYPED) * reading.spoken:
        return Decision("ruling", ranked, best, f"This calls for {title(ranked[0])}.")

    labels = reading.labels
    other = max(not_checks(rules), key=labels.__getitem__)
    # A ruleset's own example can outweigh the classifier, and then less is left for the other labels.
    other_chance = min(labels[other], 1 - sum(chances.values()))
    if other_chance <= best:
        reason, question = "More than one check could fit.", "Which check is it"
    elif other == VAGUE:
        reason = "The goal or the approach is unclear."
        question = "What is the character trying to achieve, and how? Or choose"
    elif other == UNREADABLE:
        reason = "The offline referee can't read this as an action in English."
        question = "What does the character try, in plain English? Or choose"
    elif other == RESIST and not rules.saves:
        reason, question = "Resisting fits no one check plainly.", "What does the character resist with"
    elif other_chance >= SURE_NO_CHECK:
        return Decision("no-check", ranked, other_chance, _NO_CHECK_REASONS[other])
    else:
        reason, question = "This may need no check.", "Is a check needed? If so"
    return Decision("question", ranked, best, reason, f"{question}: {_either(ranked)}?")


def _judge_claim(claimed: str, claim: Claim, rules: Ruleset) -> Decision:
    """The GM chooses the check, so a player's request stands only if it fits the deed."""
    reading = read(claim.deed)
    chances = check_chances(reading, rules)
    ranked = list(chances)
    granted = f"The player asks for {title(claimed)}, and nothing said is against it."
    if claim.is_bare:
        return Decision("ruling", _first(claimed, ranked), 1.0, granted)

    # Naming an ability is a request for any of its skills too.
    its_skills = [name for name, skill in rules.skills.items() if skill.ability == claimed]
    family = [name for name in ranked if name == claimed or name in its_skills]
    fit = sum(chances[name] for name in family) + chances.get(_WAYS_OF.get(claimed, ""), 0)
    against = max(1 - fit - reading.labels[VAGUE], 0)
    support = _CLAIM_WEIGHT * fit + reading.labels[VAGUE]
    confidence = support / (support + against)
    if confidence >= SURE_TYPED:
        best = family[0] if fit > 0.5 else claimed
        return Decision("ruling", _first(best, ranked), confidence, granted)

    sounds_like = _judge(reading, rules)
    if sounds_like.kind == "no-check":
        return sounds_like
    ranked = _first(ranked[0], _first(claimed, ranked))
    reason = f"The player names {title(claim.said)}, which may not fit the action."
    return Decision("question", ranked, chances[ranked[0]], reason, f"{reason} Is it {_either(ranked)}?")


def _first(name: str, names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([name, *names]))


def _either(names: list[str]) -> str:
    *others, last = map(title, names[:3])
    return f"{', '.join(others)} or {last}" if others else last
