"""Rebuild the shipped model from the examples: `python training/train.py`. See docs/referee.md.

A large teacher learns the labels first. The small student then learns from the labels and the teacher,
while it also learns backgrounds and difficulty and keeps its sense of which texts are alike.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import data
import torch
from network import Network, padded
from torch.nn.functional import cross_entropy, normalize
from transformers import get_linear_schedule_with_warmup

from rollfor.referee.encoder import APPROACHES, MODEL_FILE
from rollfor.referee.evidence import listed_cues
from rollfor.referee.words import split_words

TEACHER = "sentence-transformers/all-mpnet-base-v2"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 32
IGNORED = -100
TEACHER_HEAT = 2.0
chance = random.Random(0)


def fit(network: Network, rows: list[data.Example], epochs: int, rate: float, loss_of: Callable) -> None:
    heads = [*network.heads.parameters(), *network.steps.parameters()]
    body = [weight for weight in network.body.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body, "lr": rate}, {"params": heads, "lr": 1e-3}], fused=True)
    steps = epochs * (len(rows) // BATCH + 1)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 15, steps)
    for epoch in range(epochs):
        network.train()
        # Texts of like length share a batch, which saves padding.
        order = sorted(range(len(rows)), key=lambda index: len(rows[index].text) * chance.uniform(0.75, 1.25))
        batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        chance.shuffle(batches)
        for batch in batches:
            loss_of(batch).backward()
            torch.nn.utils.clip_grad_norm_(body, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        print(f"epoch {epoch + 1} of {epochs}", flush=True)


def label_loss(outputs: dict, rows: list[data.Example], labels: list[str]) -> torch.Tensor:
    def loss(head, classes, wanted):
        targets = torch.tensor([classes.index(name) if name else IGNORED for name in wanted])
        return cross_entropy(outputs[head], targets, label_smoothing=0.02, reduction="sum") / len(rows)

    by_label = loss("label", labels, [row.label for row in rows])
    return by_label + 0.5 * loss("approach", APPROACHES, [row.approach for row in rows])


def teach(rows: list[data.Example], labels: list[str], epochs: int) -> dict[str, torch.Tensor]:
    """The fine-tuned teacher's scores for every example."""
    teacher = Network(TEACHER, labels)

    def loss_of(batch):
        chosen = [rows[index] for index in batch]
        return label_loss(teacher([data.vary(row, chance) for row in chosen]), chosen, labels)

    fit(teacher, rows, epochs, 5e-5, loss_of)
    return dict(
        zip(
            ("label", "approach"),
            teacher.predict([row.text for row in rows], "label", "approach"),
            strict=True,
        )
    )


def background_loss(student: Network, trades: list[data.Trade], related: torch.Tensor) -> torch.Tensor:
    """Draw backgrounds toward their own actions. Related trades don't count as each other's negatives."""
    picked = chance.sample(range(len(trades)), BATCH)
    names = [chance.choice(trades[index].names) for index in picked]
    actions = [chance.choice(trades[index].actions) for index in picked]
    cosines = normalize(student(names)["experience"]) @ normalize(student(actions)["experience"]).T
    own = torch.eye(BATCH, dtype=torch.bool)
    scores = (cosines * 12).masked_fill(related[picked][:, picked] & ~own, -1e4)
    return (cross_entropy(scores, torch.arange(BATCH)) + cross_entropy(scores.T, torch.arange(BATCH))) / 2


def widen_trades(student: Network, trades: list[data.Trade], texts: list[str], meanings: torch.Tensor):
    """Add to each trade the examples that say much the same as its actions, and find the related trades."""
    widened, vectors = [], []
    for trade in trades:
        actions = [f"I {action}" for action in trade.actions]
        (own,) = student.predict(actions, "whole")
        alike, nearest = (own @ meanings.T).topk(2)
        widened.append(
            data.Trade(trade.names, actions * 2 + [texts[index] for index in nearest[alike > 0.66]])
        )
        vectors.append(own)
    related = [[bool(((one @ other.T).amax(1) > 0.7).sum() >= 2) for other in vectors] for one in vectors]
    return widened, torch.tensor(related)


def difficulty_loss(student: Network, marked: list, plain: list[str]) -> torch.Tensor:
    rows = chance.sample(marked, 12) + [
        (text, [0] * len(split_words(text))) for text in chance.sample(plain, 4)
    ]
    outputs = student([text for text, _ in rows])
    targets = [
        [classes[owner] if owner >= 0 else IGNORED for owner in owners]
        for (_, classes), owners in zip(rows, outputs["owners"], strict=True)
    ]
    return cross_entropy(outputs["steps"].transpose(1, 2), padded(targets, IGNORED))


def train_student(rows: list[data.Example], labels: list[str], taught: dict, options) -> Network:
    student = Network(STUDENT, labels)
    texts = [row.text for row in rows]
    (meanings,) = student.predict(texts, "whole")
    trades = [trade for trade in data.trades() if not (options.hold_out and data.held_out(trade.names[0]))]
    trades, related = widen_trades(student, trades, texts, meanings)
    marked = [row for row in data.marked_difficulty() if not (options.hold_out and data.held_out(row[0]))]
    plain = [
        row.text
        for row in rows
        if row.label and len(row.text) < 80 and not listed_cues(row.text, split_words(row.text), row.label)
    ]

    def loss_of(batch):
        chosen = [rows[index] for index in batch]
        outputs = student([data.vary(row, chance) for row in chosen])
        loss = label_loss(outputs, chosen, labels)
        for head, scores in taught.items():
            soft = (scores[batch] / TEACHER_HEAT).softmax(1)
            loss += TEACHER_HEAT * cross_entropy(outputs[head] / TEACHER_HEAT, soft)
        spoken = torch.tensor([int(data.sounds_spoken(row.text)) for row in chosen])
        loss += 0.1 * cross_entropy(outputs["spoken"], spoken)
        loss += 4 * (1 - (normalize(outputs["meaning"]) * meanings[batch]).sum(1)).mean()
        if chance.random() < 0.2:
            loss += 0.5 * background_loss(student, trades, related)
        if chance.random() < 0.3:
            loss += difficulty_loss(student, marked, plain)
        return loss

    fit(student, rows, options.epochs, 1e-4, loss_of)
    return student


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--teacher-epochs", type=int, default=3, help="0 trains on the labels alone")
    parser.add_argument("--hold-out", action="store_true", help="keep a tenth back, for choosing settings")
    options = parser.parse_args()
    torch.manual_seed(0)
    rows = [row for row in data.examples() if not (options.hold_out and data.held_out(row.text))]
    labels = sorted({row.label for row in rows if row.label})
    taught = teach(rows, labels, options.teacher_epochs) if options.teacher_epochs else {}
    train_student(rows, labels, taught, options).export(options.out)
    print(f"{options.out}: {options.out.stat().st_size / 1e6:.1f} MB, from {len(rows):,} examples")


if __name__ == "__main__":
    main()
