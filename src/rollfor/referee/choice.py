"""From the model's reading to the chance of each skill and ability of the ruleset in force."""

import math
import re

from rollfor.referee.encoder import ATTACK, NO_CHECK, RESIST, UNREADABLE, VAGUE, Reading, read
from rollfor.referee.words import telling
from rollfor.rules import Ruleset
from rollfor.rules.ruleset import Topic

# Where the words say too little, the commonest checks make better offers than the classifier's stray guesses.
_COMMON = ("persuasion", "intimidation", "deception", "stealth", "athletics", "investigation", "perception")
_COMMON_SHARE = 0.01
_MOST_EXAMPLES = 40
_LONG_SPEECH, _MOST_SENTENCES, _PLAIN_CALL = 45, 30, 0.5
# Likeness is a cosine. At _ALIKE, an example and the classifier have an equal say.
_ALIKE, _ALIKE_SPREAD = 0.45, 0.04
_UNALIKE, _MUCH_ALIKE = 0.3, 0.62
_VERBS_UNALIKE, _VERBS_ALIKE, _SAME_VERB, _VERB_WEIGHT = 0.2, 0.55, 0.95, 0.3
_READ_OTHERWISE = 0.45
# By the number of doubts: the name may be rolled, may lead a question, or may only be a runner-up.
_MOST_ODDS = (math.inf, 1.2, 0.2, 0.05)
_AFFINITY_SPREAD = 0.1


def check_chances(reading: Reading, rules: Ruleset) -> dict[str, float]:
    """Each skill and ability with its chance, best first. The chance that none is wanted is left over."""
    topics: dict[str, Topic] = {**rules.abilities, **rules.skills}
    chances = dict.fromkeys(topics, 0.0)
    for label, chance in reading.labels.items():
        if label in not_checks(rules):
            continue
        if label in _COMMON:
            chance += _COMMON_SHARE * (reading.labels[VAGUE] + reading.labels[UNREADABLE])
        takers = [name for name, topic in topics.items() if label in (name, *topic.covers)] or list(topics)
        weights = {name: _affinity(reading, name, topics[name]) if takers[1:] else 1.0 for name in takers}
        for name, share in _shares(weights).items():
            chances[name] += chance * share
    odds = {
        name: _example_odds(reading, _examples(name, topic))
        for name, topic in topics.items()
        if topic.examples or not (name in reading.labels or topic.covers)
    }
    total = 1 + sum(odds.values())
    chances = {name: (chance + odds.get(name, 0)) / total for name, chance in chances.items()}
    return dict(sorted(chances.items(), key=lambda pair: -pair[1]))


def the_point(text: str, rules: Ruleset) -> str:
    """Of a long passage, the sentences that plainly call for a check, if any. The rest would drown them."""
    if len(text.split()) <= _LONG_SPEECH:
        return text
    sentences = list(dict.fromkeys(re.split(r"(?<=[.?!]) ", text)))[-_MOST_SENTENCES:]
    calls = {sentence: max(check_chances(read(sentence), rules).values()) for sentence in sentences}
    bar = max(_PLAIN_CALL, max(calls.values()) - 0.1)
    return " ".join(sentence for sentence, chance in calls.items() if chance >= bar) or text


def not_checks(rules: Ruleset) -> list[str]:
    """The classifier's labels that lead to no skill or ability under these rules."""
    return [NO_CHECK, VAGUE, RESIST, UNREADABLE] + ([] if rules.attacks_are_checks else [ATTACK])


def _examples(name: str, topic: Topic) -> list[Reading]:
    return [read(example) for example in (name, *topic.examples[:_MOST_EXAMPLES])]


def _likeness(reading: Reading, examples: list[Reading]) -> float:
    return max(float(example.meaning @ reading.meaning) for example in examples)


def _affinity(reading: Reading, name: str, topic: Topic) -> float:
    """How well a name suits the action, for sharing out a label that several names cover, or none."""
    if approaches := [reading.approaches[label] for label in topic.covers if label in reading.approaches]:
        return sum(approaches)
    # A name known only by its examples suits actions that the model reads as it reads those.
    examples = _examples(name, topic)
    agreement = max(
        (_overlap(reading.approaches, example.approaches) + _overlap(reading.labels, example.labels)) / 2
        for example in examples
    )
    return math.exp(((agreement + _likeness(reading, examples)) / 2 - 1) / _AFFINITY_SPREAD)


def _example_odds(reading: Reading, examples: list[Reading]) -> float:
    """The odds on a name, against the classifier's choice, for how like its examples the action is.

    Likeness follows the subject matter, and "I steal the bread" is no Cooking. So it is enough to roll on
    only if the verbs are alike too, and the classifier reads the action as it reads some example.
    """
    likeness = _likeness(reading, examples)
    if likeness < _UNALIKE:
        return 0.0
    verbs = _likeness(_verb(reading), [_verb(example) for example in examples])
    label = max(reading.labels, key=reading.labels.__getitem__)
    gap = reading.labels[label] - max(example.labels[label] for example in examples)
    odds = math.exp((likeness + _VERB_WEIGHT * (verbs - _VERBS_ALIKE) - _ALIKE) / _ALIKE_SPREAD)
    if likeness >= _MUCH_ALIKE and verbs >= _SAME_VERB:
        return odds
    doubts = (verbs < _VERBS_ALIKE) + (verbs < _VERBS_UNALIKE) + (gap > _READ_OTHERWISE)
    return min(odds, _MOST_ODDS[doubts])


def _verb(reading: Reading) -> Reading:
    return read(" ".join(word.key for word in telling(reading.words)[:1]))


def _overlap(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(min(chance, other[label]) for label, chance in one.items())


def _shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}
