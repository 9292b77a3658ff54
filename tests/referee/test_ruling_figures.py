"""Floors under the shipped model's figures, on the sets that it was never trained on."""

import importlib
from pathlib import Path

import pytest

from rollfor.referee.encoder import MODEL_FILE

TYPED = {"top-1": 0.90, "top-3": 0.98, "rolls": 0.65, "right": 0.95}


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("typed-5e.jsonl", TYPED),
        ("typed-whirlwind.jsonl", TYPED),
        ("trivial.txt", {"no-check": 0.85}),
        ("vague.txt", {"question": 0.85}),
        ("difficulty.jsonl", {"higher": 0.85}),
        ("backgrounds.jsonl", {"right": 0.85}),
    ],
)
def test_each_figure_keeps_above_its_floor(monkeypatch, name, floors):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "training")
    marks = importlib.import_module("measure").measure(name)
    for figure, floor in floors.items():
        assert len(marks[figure]) >= 70, "too many rows have found their way into the training examples"
        assert sum(marks[figure]) / len(marks[figure]) >= floor, figure


def test_the_model_stays_under_25_mb():
    assert MODEL_FILE.stat().st_size < 25_000_000
