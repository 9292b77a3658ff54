"""What a network is taught: one loss for each of its heads, and one for copying a teacher."""

import random
import re

import data
import torch
from network import Network, padded
from torch.nn.functional import cosine_similarity, cross_entropy, normalize, softplus

from rollfor.referee.encoder import APPROACHES
from rollfor.referee.evidence import listed_cues
from rollfor.referee.words import split_words

BATCH = 32
IGNORED = -100
TEACHER_HEAT = 2.0
_MAYBE_A_TRADE = re.compile("[a-z]{3,}(?:er|or|ist|man|ian|smith|ant|ess)")


class Lessons:
    """Made before training, while the network still has its pretrained sense of which texts are alike."""

    def __init__(self, network: Network, rows: list[data.Example], chance: random.Random):
        self.network, self.rows, self.chance = network, rows, chance
        (self.meanings,) = network.predict([row.text for row in rows], "whole")
        self.trades, self.related = self._widened_trades()
        self.marked = data.marked_difficulty()
        self.plain = [
            row.text
            for row in rows
            if row.label
            and len(row.text) < 70
            and not listed_cues(row.text, split_words(row.text), row.label)
        ]
        self.words = [piece for piece in network.vocabulary if piece.isalpha() and len(piece) > 3]
        self.trade_words = [word for word in self.words if _MAYBE_A_TRADE.fullmatch(word)]

    def example_loss(self, outputs: dict, batch: list[int]) -> torch.Tensor:
        rows = [self.rows[index] for index in batch]

        def loss(head, classes, wanted):
            targets = torch.tensor([IGNORED if name is None else classes.index(name) for name in wanted])
            scores = outputs[head][: len(rows)]
            return cross_entropy(scores, targets, label_smoothing=0.02, reduction="sum") / len(rows)

        return (
            loss("label", self.network.labels, [row.label for row in rows])
            + 0.7 * loss("approach", APPROACHES, [row.approach for row in rows])
            + 0.1 * loss("spoken", (False, True), [data.sounds_spoken(row.text) for row in rows])
            + 3 * _distance(outputs["meaning"][: len(rows)], self.meanings[batch])
        )

    def background_loss(self, teacher: Network | None) -> torch.Tensor:
        """Draw backgrounds toward their own actions and away from those of unrelated trades."""
        picked = self.chance.sample(range(len(self.trades)), BATCH)
        names = [data.vary_background(self.chance.choice(self.trades[i].names), self.chance) for i in picked]
        names += self.chance.sample(self.trade_words, BATCH) if teacher else []
        actions = [self.chance.choice(self.trades[index].actions) for index in picked]
        named = self.network(names)["experience"]
        cosines = normalize(named[:BATCH]) @ normalize(self.network(actions)["experience"]).T
        own = torch.eye(BATCH, dtype=torch.bool)
        scores = (12 * (cosines - 0.3)).masked_fill(self.related[picked][:, picked] & ~own, -1e4)
        ranking = cross_entropy(scores, torch.arange(BATCH)) + cross_entropy(scores.T, torch.arange(BATCH))
        # Ranking alone would let each background settle at a level of its own; one threshold must serve all.
        level = softplus(-scores[own]).mean() + 2 * softplus(scores[~own]).mean()
        copying = 4 * _distance(named, teacher.predict(names, "experience")[0]) if teacher else 0
        return 0.25 * ranking + 0.5 * level + copying

    def difficulty_loss(self) -> torch.Tensor:
        plain = [(text, [0] * len(split_words(text))) for text in self.chance.sample(self.plain, 6)]
        rows = self.chance.sample(self.marked, 14) + plain
        outputs = self.network([text for text, _ in rows])
        targets = [
            [classes[owner] if owner >= 0 else IGNORED for owner in owners]
            for (_, classes), owners in zip(rows, outputs["owners"], strict=True)
        ]
        return 1.5 * cross_entropy(outputs["steps"].transpose(1, 2), padded(targets, IGNORED))

    def unlabelled(self, texts: list[str]) -> list[str]:
        """New texts, of about the same length, on which only the teacher has an opinion."""
        made = []
        for text in self.chance.choices(texts, k=BATCH // 4):
            words = text.split()
            if self.chance.random() < 0.5:
                words.insert(self.chance.randint(1, len(words)), self.chance.choice(self.words))
            else:
                donor = self.chance.choice(self.marked if self.chance.random() < 0.4 else self.rows)[
                    0
                ].split()
                kept = self.chance.randint(0, len(words) - 1)
                words[kept:] = donor[-(len(words) - kept) :]
            made.append(" ".join(words))
        return made

    def _widened_trades(self) -> tuple[list[data.Trade], torch.Tensor]:
        """Each trade with the examples that say much the same as its actions, and which trades overlap."""
        widened, vectors = [], []
        for trade in data.trades():
            names = [name for name in trade.names if name == trade.names[0] or not data.held_out(name)]
            actions = [action for action in trade.actions if not data.held_out(action)]
            (own,) = self.network.predict(actions, "whole")
            alike, nearest = (own @ self.meanings.T).topk(3)
            found = [self.rows[index].text for index in nearest[alike > 0.68]]
            widened.append(data.Trade(names + names[:1], actions * 2 + found))
            vectors.append(own)
        overlap = torch.tensor([[((a @ b.T).amax(1) > 0.7).float().mean() for b in vectors] for a in vectors])
        return widened, torch.maximum(overlap, overlap.T) > 0.15


def imitation_loss(outputs: dict, teacher: Network, texts: list[str]) -> torch.Tensor:
    with torch.no_grad():
        taught = teacher(texts)

    def soft(scores, wanted):
        return TEACHER_HEAT * cross_entropy(scores / TEACHER_HEAT, (wanted / TEACHER_HEAT).softmax(-1))

    # The two vocabularies split words alike, so the pieces line up.
    pieces = padded(outputs["owners"], -1) >= 0
    return (
        2 * soft(outputs["label"], taught["label"])
        + soft(outputs["approach"], taught["approach"])
        + soft(outputs["steps"][pieces], taught["steps"][pieces])
        + 3 * _distance(outputs["experience"], taught["experience"])
    )


def _distance(vectors: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return (1 - cosine_similarity(vectors, targets)).mean()
