"""Rolls beside d20 and dicelet, and exact odds beside icepool. Times are CPU seconds for one call."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import d20
import dicelet
import icepool

from rollfor import dice

Row = tuple[str, str, float, float]

ROLLS = ["1d20+5", "2d20kh1+1d4+7", "8d6", "4d6ro1kh3", "100d6"]
DICELET_ROLLS = {"1d20+5": "1d20+5", "2d20kh1+1d4+7": "2d20k1+1d4+7", "8d6": "8d6"}
# More than either parser's cache holds.
UNSEEN = [f"{count}d{sides}+{bonus}" for count in (1, 2, 3) for sides in range(4, 24) for bonus in range(60)]

d = icepool.d
ODDS: dict[str, Callable[[], object]] = {
    "1d20+5": lambda: d(20) + 5,
    "2d6": lambda: 2 @ d(6),
    "2d20kh1+1d4+7": lambda: d(20).highest(2) + d(4) + 7,
    "4d6kh3": lambda: d(6).highest(4, 3),
    "4d6ro1kh3": lambda: d(6).reroll([1], depth=1).highest(4, 3),
    "8d6mi2": lambda: 8 @ d(6).clip(2, None),
    "3d6e6": lambda: 3 @ d(6).explode(depth=11),
    "(1d4+1)*2": lambda: (d(4) + 1) * 2,
    "1d20/2": lambda: d(20) // 2,
    "(1d6,1d8)kh1": lambda: icepool.highest(d(6), d(8)),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "50d10kh25": lambda: d(10).highest(50, 25),
    "100d20": lambda: 100 @ d(20),
    "100d100": lambda: 100 @ d(100),
}


def rows() -> Iterator[Row]:
    """Each piece of work, with the peer's name, the peer's time and ours."""
    for text in ROLLS:
        yield f"roll {text}", "d20", *_side_by_side(d20.roll, dice.roll, [text] * 1000)
    yield "roll, a new expression each time", "d20", *_side_by_side(d20.roll, dice.roll, UNSEEN)
    for text, theirs in DICELET_ROLLS.items():
        peer = min(_each(dicelet.roll, [theirs] * 1000) for _ in range(7))
        yield f"roll {text}", "dicelet", peer, min(_each(dice.roll, [text] * 1000) for _ in range(7))
    for text, work in ODDS.items():
        yield f"odds {text}", "icepool", _cold(work), _cold(partial(dice.odds, text))


def _each(roll: Callable[[str], object], texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        roll(text)
    return (time.process_time() - start) / len(texts)


def _side_by_side(
    peer: Callable[[str], object], ours: Callable[[str], object], texts: list[str]
) -> tuple[float, float]:
    rounds = [(_each(peer, texts), _each(ours, texts)) for _ in range(7)]
    return min(theirs for theirs, _ in rounds), min(own for _, own in rounds)


def _cold(work: Callable[[], object]) -> float:
    """The best of up to 30 runs, each with empty caches."""
    times: list[float] = []
    while len(times) < 30 and sum(times) < 1:
        _clear_caches()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _clear_caches() -> None:
    dice.parse.cache_clear()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] != "icepool":
            continue
        for key, value in vars(module).items():
            if hasattr(value, "cache_clear"):
                value.cache_clear()
            elif isinstance(value, dict) and key.endswith("_cache"):
                value.clear()
            elif isinstance(value, icepool.MultisetEvaluator):
                vars(value).pop("_cache", None)


if __name__ == "__main__":
    for work, peer_name, theirs, ours in rows():
        print(f"{work:34} {peer_name:8} {theirs * 1e6:12.1f} µs {ours * 1e6:9.1f} µs {theirs / ours:8.1f}x")
