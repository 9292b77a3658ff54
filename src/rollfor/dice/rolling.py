"""Throwing an expression, and showing what was thrown."""

from typing import Any

from msgspec import Struct

from rollfor.dice.arithmetic import OPERATORS
from rollfor.dice.notation import parse
from rollfor.dice.sources import Source, secure_face
from rollfor.dice.tree import Die, Expression, Trail


class Roll(Struct, frozen=True):
    """A thrown expression. Its text and its list of dice are made only when asked for."""

    total: int
    _parsed: Expression
    _trail: Trail

    @property
    def expression(self) -> str:
        return self._parsed.text

    @property
    def dice(self) -> list[Die]:
        """Every die in the order thrown, dropped and rerolled ones included."""
        return [die for _, dice in self._trail for die in dice or ()]

    @property
    def text(self) -> str:
        """Such as "2d20kh1 (17, 4 dropped) + 5 = 22"."""
        pieces = _spaced(self._parsed.tokens)
        for token, dice in self._trail:
            pieces[token] += " dropped" if dice is None else f" ({', '.join(map(_die_text, dice))})"
        return f"{''.join(pieces)} = {self.total}"

    def to_json(self) -> dict[str, Any]:
        dice = [
            {"sides": die.sides, "face": die.face, "value": die.value, "kept": die.kept} for die in self.dice
        ]
        return {"expression": self.expression, "total": self.total, "text": self.text, "dice": dice}

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Roll {self.text}>"


def roll(text: str, source: Source = secure_face) -> Roll:
    """Throw dice such as "4d6kh3" or "2d20kh1 + 1d4 [bless] + 7"."""
    parsed = parse(text)
    trail: Trail = []
    return Roll(int(parsed.root.throw(source, trail)), parsed, trail)


def _spaced(tokens: list[str]) -> list[str]:
    pieces = []
    after_operand = False  # tells 1d6 > 3 from 1d6k>3, and a subtraction from a sign
    for token in tokens:
        is_operator = after_operand and token in OPERATORS
        if is_operator:
            pieces.append(f" {token} ")
        elif token.startswith("["):
            pieces.append(f" {token}")
        else:
            pieces.append(", " if token == "," else token)
        after_operand = not is_operator and token[-1] in "0123456789)]%"
    return pieces


def _die_text(die: Die) -> str:
    text = str(die.face) if die.value == die.face else f"{die.face}->{die.value}"
    if die.exploded:
        text += "!"
    return f"{text} {die.fate}" if die.fate else text
