"""Fuzz the dice parser, the roller and the odds: python fuzz/notation.py -max_total_time=600 -timeout=20

Needs the `fuzz` extra. Anything but a result or a RollforError is a fault.
"""

import contextlib
import random
import sys

import atheris

with atheris.instrument_imports(include=["rollfor.dice"]):
    from rollfor import dice
    from rollfor.dice.exact.expressions import recipe_for
    from rollfor.errors import RollforError

# Random bytes seldom spell notation, so half of the inputs are read as a choice among these.
PIECES = [
    *"0123456789dkphle<>()+-*/%,. [−",
    *(
        "1d6",
        "4d6",
        "2d20",
        "3d2",
        "d%",
        "kh1",
        "kl2",
        "ph1",
        "pl1",
        "rr",
        "ro",
        "ra",
        "mi",
        "ma",
        "e6",
        "e2",
    ),
    *("//", ">=", "==", "[fire]", "1000", "999999", "@prof", "floor(", "max("),
]
# Instrumented code is slow, and costly odds use the same code as cheap ones.
MOST_STEPS = 100_000


def try_text(text: str) -> None:
    with contextlib.suppress(RollforError):
        assert isinstance(dice.evaluate(text, {"prof": 3}), int)
    try:
        parsed = dice.parse(text)
    except RollforError:
        return
    assert dice.parse(parsed.text).text == parsed.text
    generator = random.Random(text)
    with contextlib.suppress(RollforError):
        rolled = dice.roll(text, lambda sides: generator.randint(1, sides))
        assert rolled.to_json()["text"].endswith(f" = {rolled.total}")
        if recipe_for(parsed.root).steps <= MOST_STEPS:
            odds = dice.odds(text)
            assert odds.to_json()["distribution"]
            assert 0 <= odds.remainder < 1e-4
            assert odds.remainder or rolled.total in odds.weights


def try_bytes(data: bytes) -> None:
    if data and data[0] % 2:
        try_text("".join(PIECES[byte % len(PIECES)] for byte in data[1:]))
    else:
        try_text(data[1:].decode(errors="replace"))


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_bytes)
    atheris.Fuzz()
