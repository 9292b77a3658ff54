"""Rebuild the shipped model from the examples: `python training/train.py`. See docs/referee.md."""

import argparse
import random
import time
from pathlib import Path

import data
import numpy as np
import torch
from lessons import BATCH, Lessons
from network import Network
from phrasebook import fit_phrasebook
from transformers import get_linear_schedule_with_warmup

from rollfor.referee.encoder import MODEL_FILE

RATE = 1.5e-4
chance = random.Random(0)


def fit(network: Network, rows: list[data.Example], epochs: int) -> None:
    lessons = Lessons(network, rows, chance)
    heads = [*network.heads.parameters(), *network.marks.parameters()]
    body = [weight for weight in network.body.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body, "lr": RATE}, {"params": heads, "lr": 1e-3}], fused=True)
    courses = [rows + data.made_up(rows, chance) for _ in range(epochs)]
    steps = sum(len(course) // BATCH for course in courses)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 15, steps)
    for epoch, course in enumerate(courses):
        network.train()
        chance.shuffle(course)
        for end in range(BATCH, len(course) + 1, BATCH):
            batch = course[end - BATCH : end]
            loss = lessons.example_loss(network([data.vary(row, chance) for row in batch]), batch)
            if chance.random() < 0.2:
                loss += lessons.background_loss()
            if chance.random() < 0.35:
                loss += lessons.evidence_loss()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(body, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        print(f"epoch {epoch + 1} of {epochs}, after {time.process_time():.0f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    parser.add_argument("--epochs", type=int, default=5)
    options = parser.parse_args()
    torch.manual_seed(0)
    rows = data.examples()
    labels = sorted({row.label for row in rows if row.label})
    phrasebook = fit_phrasebook(rows)
    network = Network(labels)
    fit(network, rows, options.epochs)
    np.savez(options.out, **network.arrays(), **phrasebook)
    print(f"{options.out}: {options.out.stat().st_size / 1e6:.1f} MB, from {len(rows):,} examples")


if __name__ == "__main__":
    main()
