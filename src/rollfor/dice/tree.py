"""A parsed expression. Each node throws its own dice and leaves what happened on a trail."""

from msgspec import Struct

from rollfor.dice.arithmetic import OPERATORS, Number
from rollfor.dice.limits import MAX_THROWS
from rollfor.dice.operations import Operation
from rollfor.dice.sources import Source
from rollfor.errors import RollforError


class Die(Struct, gc=False):
    """One die as thrown. `value` is what it counts for, which `mi` and `ma` may change."""

    sides: int
    face: int
    value: int
    kept: bool = True
    exploded: bool = False
    fate: str = ""  # "dropped" or "rerolled"


type Node = Constant | Negation | Chain | Pool | Group
# The token after which to show something, with a pool's dice, or None for a dropped member of a set.
type Trail = list[tuple[int, list[Die] | None]]


class Constant(Struct):
    value: Number

    def throw(self, source: Source, trail: Trail) -> Number:
        return self.value


class Negation(Struct):
    operand: Node

    def throw(self, source: Source, trail: Trail) -> Number:
        return -self.operand.throw(source, trail)


class Chain(Struct):
    """Operators of one precedence, applied from left to right."""

    first: Node
    rest: list[tuple[str, Node]]

    def throw(self, source: Source, trail: Trail) -> Number:
        value = self.first.throw(source, trail)
        for symbol, operand in self.rest:
            value = OPERATORS[symbol](value, operand.throw(source, trail))
        return value


class Pool(Struct):
    """Like dice and their operators: `4d6ro1kh3`."""

    count: int
    sides: int
    operations: list[Operation]
    last_token: int

    def throw(self, source: Source, trail: Trail) -> Number:
        sides = self.sides
        thrown = []
        for _ in range(self.count):
            face = source(sides)
            thrown.append(Die(sides, face, face))
        trail.append((self.last_token, thrown))
        live = thrown
        for operation in self.operations:
            live = self._apply(operation, live.copy(), thrown, source)
        total = 0
        for die in live:
            total += die.value
        return total

    def _apply(self, operation: Operation, live: list[Die], thrown: list[Die], source: Source) -> list[Die]:
        """The dice that count after one operation. New dice also join `thrown`."""
        name = operation.name
        if name in ("mi", "ma"):
            for die in live:
                die.value = operation.clamp(die.value)
            return live
        values = [die.value for die in live]
        if name in ("k", "p"):
            return _drop_all_but(live, operation.survivors(values))
        picked = operation.select(values)
        if name in ("ro", "rr"):
            while picked:
                for place in picked:
                    live[place].kept, live[place].fate = False, "rerolled"
                    live[place] = self._another(thrown, source)
                picked = [place for place in picked if name == "rr" and operation.matches(live[place].value)]
        elif name == "ra":
            for place in picked[:1]:
                live[place].exploded = True
                live.append(self._another(thrown, source))
        else:
            while picked:
                first_new = len(live)
                for place in picked:
                    live[place].exploded = True
                    live.append(self._another(thrown, source))
                values += [die.value for die in live[first_new:]]
                picked = operation.select_new(values, first_new)
        return live

    def _another(self, thrown: list[Die], source: Source) -> Die:
        if len(thrown) >= MAX_THROWS:
            raise RollforError(f"The dice were still going after {MAX_THROWS:,} throws. Check their source.")
        face = source(self.sides)
        thrown.append(Die(self.sides, face, face))
        return thrown[-1]


def _drop_all_but(live: list[Die], places: list[int]) -> list[Die]:
    survivors = [live[place] for place in places]
    for die in live:
        die.kept, die.fate = False, "dropped"
    for die in survivors:
        die.kept, die.fate = True, ""
    return survivors


class Group(Struct):
    """A set of expressions, with keeps and drops: `(1d6,1d8)kh1`."""

    members: list[Node]
    last_tokens: list[int]
    operations: list[Operation]

    def throw(self, source: Source, trail: Trail) -> Number:
        trails: list[Trail] = [[] for _ in self.members]
        values = [member.throw(source, own) for member, own in zip(self.members, trails, strict=True)]
        live = list(range(len(values)))
        for operation in self.operations:
            live = [live[place] for place in operation.survivors([values[member] for member in live])]
        for member, own in enumerate(trails):
            trail.extend(own)
            if member not in live:
                trail.append((self.last_tokens[member], None))
                for _, dice in own:
                    for die in dice or ():
                        die.kept = False
        return sum(values[member] for member in live)


class Expression(Struct, frozen=True):
    """A valid expression within the limits. `text` is in lower case and without spaces, labels apart."""

    text: str
    has_dice: bool
    root: Node
    tokens: list[str]
