"""Text to an `Expression`. What is malformed or past a limit is refused here, before any die is thrown."""

import re
from collections.abc import Mapping
from functools import lru_cache

from rollfor.dice import limits
from rollfor.dice.arithmetic import (
    COMPARISONS,
    FUNCTIONS_OF_MANY,
    FUNCTIONS_OF_ONE,
    PRODUCTS,
    SUMS,
    Number,
    ratio,
)
from rollfor.dice.operations import Operation
from rollfor.dice.sources import secure_face
from rollfor.dice.tree import Chain, Constant, Expression, Group, Negation, Node, Pool
from rollfor.errors import RollforError

_TOKEN = re.compile(
    r"(?i)[0-9]*\.[0-9]+|[0-9]+|\[[^\]]*\]|@\w+(?:\.\w+|-[a-z]\w*)*|[a-z]{3,5}(?=\s*\()"
    r"|r[roa]|m[ia]|//|[<>=!]=|\S"
)
_TYPOGRAPHIC = {"−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">="}
_PRECEDENCE = (COMPARISONS, SUMS, PRODUCTS)
_SET_OPERATORS = ("k", "p")
_DICE_OPERATORS = (*_SET_OPERATORS, "rr", "ro", "ra", "e", "mi", "ma")
_DIGITS = frozenset("0123456789")
_END = ""

# What people most likely meant, by the token at which a whole expression should have ended.
_MENDS = {
    ",": "Add the parts with +, or put a set in brackets, as in (1d6,1d8)kh1.",
    "!": "To explode, write e and the face, as in 1d6e6.",
    "d": "Join dice with + or -. To drop dice, write pl or ph, as in 4d6pl1.",
    "r": "To reroll, write ro (once) or rr (until it passes), as in 2d6ro<3.",
    "x": "To multiply, write *.",
    ")": "Remove it, or add the ( that it closes.",
    "[": "Close the label with ].",
}


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Read dice notation, or raise a `RollforError` that points at the fault."""
    return _Parser(text, None).expression()


def evaluate(text: str, variables: Mapping[str, int]) -> int:
    """Work out a formula without dice, such as "max(1, @abilities.wis.mod)". Keys have no "@"."""
    return int(_Parser(text, variables).expression().root.throw(secure_face, []))


def _tidy(token: str) -> str:
    if token[0] in "[@":
        return " ".join(token.split())
    return _TYPOGRAPHIC.get(token) or token.lower()


class _Parser:
    """Recursive descent. With `variables` it reads a formula: names and functions, but no dice."""

    def __init__(self, text: str, variables: Mapping[str, int] | None) -> None:
        if not isinstance(text, str):
            raise RollforError(f'Dice are written as text, such as "1d20+5", not as {type(text).__name__}.')
        if len(text) > limits.MAX_LENGTH:
            raise RollforError(
                f"The expression is longer than the limit of {limits.MAX_LENGTH:,} characters. Shorten it."
            )
        self.text = text
        self.variables = variables
        self.tokens = [*map(_tidy, _TOKEN.findall(text)), _END]
        self.at = 0
        self.nesting = 0
        self.dice = 0
        self.throws = 0.0
        self.has_dice = False

    def expression(self) -> Expression:
        if self.tokens == [_END]:
            raise RollforError("The expression is empty. Write dice such as 1d20+5.")
        root = self.chain(0)
        if token := self.tokens[self.at]:
            mend = _MENDS.get(token, "Join parts with + or -, and put words in a [label].")
            raise self.fault(f"Unexpected {token[:20]!r}", mend)
        return Expression("".join(self.tokens), self.has_dice, root, self.tokens[:-1])

    def chain(self, level: int) -> Node:
        if level == len(_PRECEDENCE):
            return self.signed()
        first = self.chain(level + 1)
        rest = []
        while (symbol := self.tokens[self.at]) in _PRECEDENCE[level]:
            self.at += 1
            rest.append((symbol, self.chain(level + 1)))
        return Chain(first, rest) if rest else first

    def signed(self) -> Node:
        start = self.at
        while self.tokens[self.at] in SUMS:
            self.at += 1
        signs = self.tokens[start : self.at]
        node = self.operand()
        while self.tokens[self.at].endswith("]") and self.tokens[self.at] != "]":
            if not self.tokens[self.at].isprintable():
                raise self.fault("The label holds a control character", "Remove it.")
            self.at += 1
        if signs.count("-") % 2:
            return Negation(node)
        # Any sign makes dice one number, so that (+2d6)kh1 has one member, as (-2d6)kh1 has.
        return Chain(node, []) if signs else node

    def operand(self) -> Node:
        token = self.tokens[self.at]
        if token == "d" or (token[:1] in _DIGITS and self.tokens[self.at + 1] == "d"):
            return self.pool()
        if token[-1:] in _DIGITS and token[0] != "@":
            return Constant(self.number())
        if token == "(":
            return self.brackets()
        if self.variables is not None and token.startswith("@"):
            if token[1:] not in self.variables:
                raise self.fault(f"Unknown name {token[:60]!r}", "Put a number in its place.")
            self.at += 1
            return Constant(self.variables[token[1:]])
        if self.variables is not None and (token in FUNCTIONS_OF_ONE or token in FUNCTIONS_OF_MANY):
            return self.function()
        raise self.fault("Expected a number or dice", "Write dice such as 1d20+5.")

    def number(self) -> Number:
        whole, _, decimals = self.tokens[self.at].partition(".")
        if len(whole + decimals) > limits.MAX_DIGITS:
            raise self.fault("The number is too long", f"The limit is {limits.MAX_DIGITS} digits.")
        self.at += 1
        return ratio(int(whole + decimals), 10 ** len(decimals)) if decimals else int(whole)

    def whole_number(self, meaning: str, example: str) -> int:
        token = self.tokens[self.at]
        if token[:1] not in _DIGITS or "." in token:
            raise self.fault(f"Expected {meaning}", f"Write a whole number, as in {example}.")
        return int(self.number())

    def pool(self) -> Pool:
        start = self.at
        if self.variables is not None:
            raise self.fault("The formula has dice", "Only a fixed number can be used here.")
        count = 1 if self.tokens[start] == "d" else self.whole_number("the number of dice", "2d6")
        self.dice += count
        if self.dice > limits.MAX_DICE:
            raise self.fault("Too many dice", f"The limit is {limits.MAX_DICE:,} in an expression.", start)
        self.at += 1
        sides = 100 if self.take("%") else self.whole_number("the number of sides", "1d20")
        if not 1 <= sides <= limits.MAX_SIDES:
            mend = f"A die has from 1 to {limits.MAX_SIDES:,} sides."
            raise self.fault(f"There is no d{sides}", mend, self.at - 1)
        self.has_dice = True
        operations = self.operations(_DICE_OPERATORS, sides)
        self.count_throws(count, sides, operations, start)
        return Pool(count, sides, operations, self.at - 1)

    def operations(self, names: tuple[str, ...], sides: int = 0) -> list[Operation]:
        operations: list[Operation] = []
        while (name := self.tokens[self.at]) in names:
            start = self.at
            self.at += 1
            is_clamp = name in ("mi", "ma")
            if is_clamp or not operations or operations[-1].name != name:
                operations.append(Operation(name))
            operation = operations[-1]
            kind = self.tokens[self.at]
            if kind in ("h", "l", "<", ">") and not is_clamp:
                self.at += 1
            else:
                kind = ""
            example = f"4d6{name}{kind}{6 if name in ('e', 'ra') else 2}"
            operation.add_selector(kind, self.whole_number(f"a number after {name}{kind}", example))
            if name == "rr" and operation.by_rank:
                mend = "Some die is always highest or lowest. Use ro to reroll it once."
                raise self.fault("The reroll would never end", mend, start)
            if name in ("rr", "e") and operation.matching_faces(sides) == sides:
                what = "reroll" if name == "rr" else "explosion"
                mend = f"It takes every face of a d{sides}; leave at least one out."
                raise self.fault(f"The {what} would never end", mend, start)
        return operations

    def count_throws(self, count: int, sides: int, operations: list[Operation], start: int) -> None:
        """Add a pool's average work to the expression's, taking each operator at its worst."""
        dice: float = count
        self.throws += count
        for operation in operations:
            repeats = 1.0
            if operation.name in ("rr", "e"):
                repeats = sides / (sides - operation.matching_faces(sides))
            if operation.name == "e":
                ranked = operation.highest + operation.lowest
                # After a minimum or a reroll, every die may be one that explodes.
                first_round = 0 if operation is operations[0] else dice
                dice = (dice + 2 * ranked) * repeats + first_round
                # Ranks are worked out afresh in every round.
                self.throws += dice * (repeats * (1 + ranked / max(count, 1)) if ranked else 1)
            else:
                self.throws += dice * repeats
            if self.throws > limits.MAX_EXPECTED_THROWS:
                mend = f"The limit is {limits.MAX_EXPECTED_THROWS:,} throws on average. Use fewer dice."
                raise self.fault("Too much rerolling, exploding or sorting", mend, start)

    def members(self) -> tuple[list[Node], list[int]]:
        """The expressions between a pair of brackets, and the last token of each."""
        self.nesting += 1
        if self.nesting > limits.MAX_NESTING:
            raise self.fault("Brackets are nested too deeply", f"The limit is {limits.MAX_NESTING} levels.")
        self.at += 1
        members, last_tokens = [self.chain(0)], [self.at - 1]
        while self.take(",") and self.tokens[self.at] != ")":
            members.append(self.chain(0))
            last_tokens.append(self.at - 1)
        if not self.take(")"):
            raise self.fault("Expected )", "Close the bracket.")
        self.nesting -= 1
        return members, last_tokens

    def brackets(self) -> Node:
        start = self.at
        members, last_tokens = self.members()
        is_set = len(members) > 1 or self.tokens[self.at - 2] == ","
        operations = self.operations(_SET_OPERATORS)
        if self.tokens[self.at] in _DICE_OPERATORS:
            raise self.fault("Only k and p can follow a bracket", "Put it on the dice, as in (2d6ro1+3).")
        inner = members[0]
        if is_set or (operations and not isinstance(inner, Pool | Group)):
            return Group(members, last_tokens, operations)
        if isinstance(inner, Pool | Group):
            # (4d6)kh3 keeps three of the four dice.
            inner.operations += operations
        if isinstance(inner, Pool) and operations:
            self.count_throws(inner.count, inner.sides, inner.operations, start)
        return inner

    def function(self) -> Constant:
        start, name = self.at, self.tokens[self.at]
        self.at += 1
        values = [member.throw(secure_face, []) for member in self.members()[0]]
        if name in FUNCTIONS_OF_MANY:
            return Constant(FUNCTIONS_OF_MANY[name](values))
        if len(values) > 1:
            raise self.fault(f"{name} takes one number", "Remove the others.", start)
        return Constant(FUNCTIONS_OF_ONE[name](values[0]))

    def take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def fault(self, cause: str, mend: str, token: int | None = None) -> RollforError:
        """An error that shows the text with a caret under a token: the current one, unless given."""
        starts = [match.start() for match in _TOKEN.finditer(self.text)] + [len(self.text.rstrip())]
        column = starts[self.at if token is None else token]
        left = max(0, column - 40)
        shown = "".join(char if char.isprintable() else " " for char in self.text[left : column + 30])
        return RollforError(
            f"{cause} at character {column + 1}. {mend}\n  {shown}\n  {' ' * (column - left)}^"
        )
