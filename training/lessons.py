"""What a network is taught: one loss for each of its heads."""

import random

import data
import torch
from network import Network
from torch.nn.functional import cosine_similarity, cross_entropy, normalize, softplus

from rollfor.referee.encoder import APPROACHES, MARKS, NO_CHECK, UNREADABLE
from rollfor.referee.evidence import Cue, listed_cues
from rollfor.referee.words import split_words

BATCH = 32
IGNORED = -100
# Most words are evidence of nothing, and would otherwise drown those that are.
_MARK_WEIGHTS = torch.tensor([0.5] + [1.0] * (len(MARKS) - 1))


class Lessons:
    """Made before training, while the network still has its pretrained sense of which texts are alike."""

    def __init__(self, network: Network, rows: list[data.Example], chance: random.Random):
        self.network, self.rows, self.chance = network, rows, chance
        (self.meanings,) = network.predict([row.text for row in rows], "whole")
        self.places = {row.text: index for index, row in enumerate(rows)}
        self.trades, self.related = self._widened_trades()
        self.marked = data.marked_lines()
        self.listed, self.plain = [], []
        for row in rows:
            if row.label in (None, UNREADABLE) or len(row.text) > 70:
                continue
            words = split_words(row.text)
            cues = listed_cues(row.text, words, row.label)
            if cues and row.label != NO_CHECK:
                self.listed.append((row.text, _listed_marks(cues, len(words))))
            elif not cues:
                self.plain.append(row.text)

    def example_loss(self, outputs: dict, rows: list[data.Example]) -> torch.Tensor:
        def loss(head, classes, wanted):
            targets = torch.tensor([IGNORED if name is None else classes.index(name) for name in wanted])
            return cross_entropy(outputs[head], targets, label_smoothing=0.02, reduction="sum") / len(rows)

        written = [index for index, row in enumerate(rows) if row.text in self.places]
        meanings = self.meanings[[self.places[rows[index].text] for index in written]]
        return (
            loss("label", self.network.labels, [row.label for row in rows])
            + 0.7 * loss("approach", APPROACHES, [row.approach for row in rows])
            + 0.1 * loss("spoken", (False, True), [data.sounds_spoken(row.text) for row in rows])
            + 3 * _distance(outputs["meaning"][written], meanings)
        )

    def background_loss(self) -> torch.Tensor:
        """Draw backgrounds toward their own actions and away from those of unrelated trades."""
        picked = self.chance.sample(range(len(self.trades)), BATCH)
        names = [data.vary_background(self.chance.choice(self.trades[i].names), self.chance) for i in picked]
        actions = [self.chance.choice(self.trades[index].actions) for index in picked]
        named, done = normalize(self.network(names + actions)["experience"]).split(BATCH)
        cosines = named @ done.T
        own = torch.eye(BATCH, dtype=torch.bool)
        scores = (12 * (cosines - 0.3)).masked_fill(self.related[picked][:, picked] & ~own, -1e4)
        ranking = cross_entropy(scores, torch.arange(BATCH)) + cross_entropy(scores.T, torch.arange(BATCH))
        # Ranking alone would let each background settle at a level of its own; one threshold must serve all.
        level = softplus(-scores[own]).mean() + 2 * softplus(scores[~own]).mean()
        return 0.25 * ranking + 0.5 * level

    def evidence_loss(self) -> torch.Tensor:
        sample = self.chance.sample
        lines = sample(self.marked, 22) + sample(self.plain, 7)
        lines[::6] = [data.with_manner(line, self.chance) for line in lines[::6]]
        rows = [data.unmarked(line) for line in lines] + sample(self.listed, 3)
        outputs = self.network([text for text, _ in rows])
        targets = [
            classes[owner] if owner >= 0 else IGNORED
            for (_, classes), owners in zip(rows, outputs["owners"], strict=True)
            for owner in owners
        ]
        return 1.5 * cross_entropy(outputs["marks"], torch.tensor(targets), _MARK_WEIGHTS)

    def _widened_trades(self) -> tuple[list[data.Trade], torch.Tensor]:
        """Each trade with the examples that say much the same as its actions, and which trades overlap."""
        widened, vectors = [], []
        for trade in data.trades():
            names, actions = trade
            (own,) = self.network.predict(actions, "whole")
            alike, nearest = (own @ self.meanings.T).topk(3)
            found = [self.rows[index].text for index in nearest[alike > 0.68]]
            widened.append(data.Trade(names + names[:1], actions * 2 + found))
            vectors.append(own)
        overlap = torch.tensor([[((a @ b.T).amax(1) > 0.7).float().mean() for b in vectors] for a in vectors])
        return widened, torch.maximum(overlap, overlap.T) > 0.15


def _listed_marks(cues: list[Cue], count: int) -> list[int]:
    """What the phrase list says of each word. It is silent on the words next to its phrases."""
    classes = [0] * count
    for cue in cues:
        for index in range(max(cue.first - 1, 0), min(cue.last + 2, count)):
            classes[index] = classes[index] or IGNORED
        if cue.effect == "difficulty" and abs(cue.steps) >= 1 and not cue.denied:
            mark = "easier" if cue.steps < 0 else "harder" if cue.steps < 2 else "much harder"
            classes[cue.first : cue.last + 1] = [MARKS.index(mark)] * (cue.last + 1 - cue.first)
    return classes


def _distance(vectors: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return (1 - cosine_similarity(vectors, targets)).mean()
