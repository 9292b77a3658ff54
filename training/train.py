"""Rebuild the shipped model from the examples: `python training/train.py`. See docs/referee.md.

A large teacher learns the lessons first. The small student then learns them too, and copies the teacher.
"""

import argparse
import random
import time
from pathlib import Path

import data
import torch
from lessons import BATCH, Lessons, imitation_loss
from network import Network
from transformers import get_linear_schedule_with_warmup

from rollfor.referee.encoder import MODEL_FILE

TEACHER = "sentence-transformers/all-mpnet-base-v2"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
chance = random.Random(0)


def fit(
    network: Network, rows: list[data.Example], epochs: int, rate: float, teacher: Network | None
) -> None:
    lessons = Lessons(network, rows, chance)
    heads = [*network.heads.parameters(), *network.marks.parameters()]
    body = [weight for weight in network.body.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body, "lr": rate}, {"params": heads, "lr": 1e-3}], fused=True)
    courses = [rows + data.made_up(rows, chance) for _ in range(epochs)]
    steps = sum(len(course) // BATCH for course in courses)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 15, steps)
    for epoch, course in enumerate(courses):
        network.train()
        chance.shuffle(course)
        for end in range(BATCH, len(course) + 1, BATCH):
            batch = course[end - BATCH : end]
            texts = [data.vary(row, chance) for row in batch]
            outputs = network(texts)
            loss = lessons.example_loss(outputs, batch)
            if teacher:
                loss += imitation_loss(outputs, teacher, texts)
            if chance.random() < 0.25:
                loss += lessons.background_loss()
            if chance.random() < 0.3:
                loss += lessons.evidence_loss()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(body, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        print(f"epoch {epoch + 1} of {epochs}, after {time.process_time():.0f} s of CPU", flush=True)


def trained_teacher(rows: list[data.Example], labels: list[str], kept: Path | None) -> Network:
    teacher = Network(TEACHER, labels)
    if kept and kept.exists():
        teacher.load_state_dict(torch.load(kept))
    else:
        fit(teacher, rows, epochs=2, rate=6e-5, teacher=None)
        if kept:
            torch.save(teacher.state_dict(), kept)
    teacher.body.to(torch.bfloat16)
    return teacher.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--keep-teacher", type=Path, help="save the teacher here, or reuse the one saved")
    parser.add_argument("--no-teacher", action="store_true", help="quicker, and less accurate")
    options = parser.parse_args()
    torch.manual_seed(0)
    rows = [row for row in data.examples() if not row.held_out]
    labels = sorted({row.label for row in rows if row.label})
    teacher = None if options.no_teacher else trained_teacher(rows, labels, options.keep_teacher)
    student = Network(STUDENT, labels)
    fit(student, rows, options.epochs, 1.5e-4, teacher)
    student.export(options.out)
    print(f"{options.out}: {options.out.stat().st_size / 1e6:.1f} MB, from {len(rows):,} examples")


if __name__ == "__main__":
    main()
