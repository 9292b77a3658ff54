"""The shipped model: a small fine-tuned BERT encoder with 8-bit weights, run with numpy.

`training/train.py` builds the file. Each of its heads answers one question about a text. A linear classifier
over words and word pairs, the phrasebook, has a vote on the label.
"""

from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from rollfor.referee.words import Word, encode, grams, split_words

Array = NDArray[np.float32]

MODEL_FILE = Path(__file__).with_name("model.npz")
MOST_PIECES = 256
ATTENTION_HEADS = 12
_ENCODER_VOTE, _PHRASEBOOK_VOTE = 0.75, 0.3

NO_CHECK, VAGUE, ATTACK, RESIST, UNREADABLE = "no check", "vague", "attack", "resist", "unreadable"
APPROACHES = ("force", "finesse", "charm", "knowledge", "senses")
MARKS = ("plain", "easier", "harder", "much harder", "advantage", "disadvantage", "stakes")
"""What a word may be evidence of."""


class Reading(msgspec.Struct):
    """What the model makes of one text."""

    words: list[Word]
    labels: dict[str, float]
    """The chance of each d20 skill and ability, and of no check, vague, attack, resist and unreadable."""
    approaches: dict[str, float]
    """The chance of each broad way of going about it, for games with few attributes."""
    spoken: float
    """The chance that this is talk at a table rather than a typed action."""
    meaning: Array
    """A unit vector; texts that say like things have a large dot product."""
    experience: Array
    """A unit vector; a background and an action that it prepares for have a large dot product."""
    marks: Array
    """For each word, the chance of each of MARKS."""


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def _unit(vector: Array) -> Array:
    scaled: Array = vector / np.linalg.norm(vector)
    return scaled


class Encoder:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._weights = dict(stored)
        self._vocabulary, self._grams = self._numbered("vocabulary"), self._numbered("phrasebook.grams")
        self.labels: list[str] = self._weights["labels"].tolist()
        self._layers = int(self._weights["layers"])

    def read(self, text: str) -> Reading:
        words = split_words(text)
        pieces, owners = encode(words, self._vocabulary, MOST_PIECES)
        states = self._rows("pieces", pieces) + self._rows("positions", list(range(len(pieces))))
        states = self._normalize("input_norm", states)
        for layer in range(self._layers):
            states = self._normalize(f"{layer}.attended_norm", states + self._attend(layer, states))
            states = self._normalize(f"{layer}.output_norm", states + self._feed_forward(layer, states))
        whole = _unit(states.mean(axis=0))

        def chances(scores: Array) -> list[float]:
            return [float(chance) for chance in softmax(scores)]

        votes = _ENCODER_VOTE * self._linear("label", whole) + _PHRASEBOOK_VOTE * self._phrasebook(words)
        return Reading(
            words=words,
            labels=dict(zip(self.labels, chances(votes), strict=True)),
            approaches=dict(zip(APPROACHES, chances(self._linear("approach", whole)), strict=True)),
            spoken=chances(self._linear("spoken", whole))[1],
            meaning=_unit(self._linear("meaning", whole)),
            experience=_unit(self._linear("experience", whole)),
            marks=self._word_marks(states, owners, len(words)),
        )

    def _numbered(self, name: str) -> dict[str, int]:
        lines = self._weights[name].tobytes().decode().split("\n")
        return dict(zip(lines, range(len(lines)), strict=True))

    def _phrasebook(self, words: list[Word]) -> Array:
        known = sorted(self._grams[gram] for gram in grams(words) if gram in self._grams)
        rarity = self._weights["phrasebook.rarity"][known]
        scores: Array = _unit(rarity) @ self._rows("phrasebook", known) + self._weights["phrasebook.bias"]
        return scores

    def _word_marks(self, states: Array, owners: list[int], count: int) -> Array:
        marks = np.zeros((count, len(MARKS)), np.float32)
        # Backwards, so that a word of several pieces ends with its first piece's chances.
        for owner, chances in zip(owners[::-1], softmax(self._linear("marks", states))[::-1], strict=True):
            if owner >= 0:
                marks[owner] = chances
        return marks

    def _attend(self, layer: int, states: Array) -> Array:
        query, key, value = (
            self._linear(f"{layer}.{part}", states).reshape(len(states), ATTENTION_HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5)
        return self._linear(f"{layer}.attended", (attention @ value).swapaxes(0, 1).reshape(states.shape))

    def _feed_forward(self, layer: int, states: Array) -> Array:
        wide = self._linear(f"{layer}.widen", states)
        gelu = 0.5 * wide * (1 + np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide)))
        return self._linear(f"{layer}.narrow", gelu)

    def _rows(self, name: str, indexes: list[int]) -> Array:
        rows: Array = self._weights[name][indexes] * self._weights[f"{name}.scale"][indexes, None]
        return rows

    def _linear(self, name: str, inputs: Array) -> Array:
        # Widening each matrix on use is quicker, for one command, than widening and keeping them all.
        product = inputs @ self._weights[name].astype(np.float32).T
        outputs: Array = product * self._weights[f"{name}.scale"] + self._weights[f"{name}.bias"]
        return outputs

    def _normalize(self, name: str, states: Array) -> Array:
        centred = states - states.mean(axis=-1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
        normal: Array = centred / spread * self._weights[name] + self._weights[f"{name}.bias"]
        return normal


@cache
def _shipped() -> Encoder:
    return Encoder(MODEL_FILE)


@lru_cache(maxsize=1024)
def read(text: str) -> Reading:
    """The shipped model's reading. Remembered, as backgrounds and a ruleset's examples come up again."""
    return _shipped().read(text)
