"""From the model's reading to the chance of each skill and ability of the ruleset in force."""

import math

from rollfor.referee.encoder import ATTACK, NO_CHECK, RESIST, UNREADABLE, VAGUE, Reading, read
from rollfor.rules import Ruleset
from rollfor.rules.ruleset import Topic

# At a real table most calls are for these two, far more than among the training examples.
TABLE_PRIOR = {"perception": 2.0, "investigation": 1.3}
_MOST_EXAMPLES = 40
# Likeness is a cosine. At _ALIKE, an example and the classifier have an equal say.
_ALIKE, _ALIKE_SPREAD = 0.55, 0.04
_AFFINITY_SPREAD = 0.1


def label_chances(reading: Reading) -> dict[str, float]:
    """The classifier's chances, leaning toward what tables really call for as far as this is table talk."""
    return _shares(
        {
            label: chance * TABLE_PRIOR.get(label, 1) ** reading.spoken
            for label, chance in reading.labels.items()
        }
    )


def check_chances(reading: Reading, rules: Ruleset) -> dict[str, float]:
    """Each skill and ability with its chance, best first. The chance that none is wanted is left over."""
    topics: dict[str, Topic] = {**rules.abilities, **rules.skills}
    chances = dict.fromkeys(topics, 0.0)
    for label, chance in label_chances(reading).items():
        if label in not_checks(rules):
            continue
        takers = [name for name, topic in topics.items() if label in (name, *topic.covers)] or list(topics)
        weights = {name: _affinity(reading, name, topics[name]) if takers[1:] else 1.0 for name in takers}
        for name, share in _shares(weights).items():
            chances[name] += chance * share
    likeness = {
        name: _likeness(reading, _examples(name, topic))
        for name, topic in topics.items()
        if topic.examples or not (name in reading.labels or topic.covers)
    }
    return dict(sorted(_with_examples(chances, likeness).items(), key=lambda pair: -pair[1]))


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


def _with_examples(chances: dict[str, float], likeness: dict[str, float]) -> dict[str, float]:
    """Give names whose examples resemble the action a share, and the classifier the rest."""
    odds = {name: math.exp((alike - _ALIKE) / _ALIKE_SPREAD) for name, alike in likeness.items()}
    total = 1 + sum(odds.values())
    return {name: (chance + odds.get(name, 0)) / total for name, chance in chances.items()}


def _overlap(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(min(chance, other[label]) for label, chance in one.items())


def _shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}
