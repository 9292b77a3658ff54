"""The general method: list every hand (the sorted values of the dice that count) and follow each operator."""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations_with_replacement

from rollfor.dice.exact.ranks import surviving
from rollfor.dice.exact.recipes import check_steps, multisets
from rollfor.dice.exact.single import explosion_depth, replacement
from rollfor.dice.exact.weights import Odds, fair_die, joined, mapped, split
from rollfor.dice.operations import Operation

Hand = tuple[int, ...]


def hands_of(die: Odds, count: int) -> Odds:
    weights = {}
    for hand in combinations_with_replacement(sorted(die.weights), count):
        ways, alike = 1, 0
        for place, face in enumerate(hand):
            alike = alike + 1 if place and face == hand[place - 1] else 1
            ways = ways * die.weights[face] * (place + 1) // alike
        weights[hand] = ways
    return Odds(weights, die.denominator**count)


def after(hands: Odds, operation: Operation, sides: int) -> Odds:
    """The hands that one operation leaves."""
    if operation.name in ("mi", "ma"):
        return mapped(hands, lambda hand: tuple(map(operation.clamp, hand)))
    if operation.name in ("k", "p"):
        return mapped(hands, partial(surviving, operation))
    if operation.name == "e":
        return _exploded(hands, operation, sides)

    def before_throw(hand: Hand) -> tuple[Hand, int]:
        picked = operation.select(hand)
        if operation.name == "ra":
            return hand, min(1, len(picked))
        return tuple([value for place, value in enumerate(hand) if place not in picked]), len(picked)

    waiting = mapped(hands, before_throw)
    return _thrown(waiting, replacement(operation, sides), lambda hand, new: tuple(sorted(hand + new)))


def _thrown(waiting: Odds, die: Odds, outcome: Callable[[Hand, Hand], object]) -> Odds:
    """Each pair of a hand and a number of dice to throw becomes the outcomes of that throw."""
    throws = cache(partial(hands_of, die))
    most = max((count for _, count in waiting.weights), default=0)
    weights: dict[object, int] = {}
    for (hand, count), weight in waiting.weights.items():
        weight *= die.denominator ** (most - count)
        for new, ways in throws(count).weights.items():
            key = outcome(hand, new)
            weights[key] = weights.get(key, 0) + weight * ways
    return Odds(weights, waiting.denominator * die.denominator**most)


def _rounds(operation: Operation, sides: int) -> int:
    """How many rounds of explosion to follow."""
    # A die explodes by rank only if it fills a place in that rank or betters one, which can't go on.
    return explosion_depth(operation, sides) + (operation.highest + operation.lowest) * (sides + 1)


def _exploded(hands: Odds, operation: Operation, sides: int) -> Odds:
    def next_round(hand: Hand, new: Hand) -> tuple[Hand, int]:
        return tuple(sorted(hand + new)), len(operation.select_new(hand + new, len(hand)))

    finished = []
    states = mapped(hands, lambda hand: next_round((), hand))
    for _ in range(max(1, _rounds(operation, sides))):
        waiting, done = split(states, lambda state: state[1] > 0)
        finished.append(done)
        states = _thrown(waiting, fair_die(sides), next_round)
    finished.append(split(states, lambda state: state[1] > 0)[1])
    return mapped(joined(finished), lambda state: state[0])


class Tally:
    """Upper bounds on a listing as it passes through its operations."""

    def __init__(self, count: int, sides: int, die_bits: float) -> None:
        self.sides = sides
        self.kinds = sides  # of value on a die
        self.dice = count  # in a hand
        self.hands = multisets(count, sides)
        self.bits = count * die_bits
        self.depth = 0
        self.steps = 0.0
        self._visit(self.hands)

    def follow(self, operation: Operation) -> None:
        self._visit(self.hands)
        ranked = operation.highest + operation.lowest
        picked = self.dice if operation.by_value else min(ranked, self.dice)
        if operation.name in ("mi", "ma"):
            self.kinds += not 1 <= operation.equal[0] <= self.sides
        elif operation.name == "k":
            self.dice = picked
        elif operation.name == "p":
            self.dice -= min(ranked, self.dice)
        elif operation.name == "e":
            self._explode(operation, ranked)
        else:
            thrown = 1 if operation.name == "ra" else picked
            self.dice += operation.name == "ra"
            # Rerolled dice leave the hand, so the throws are split between old dice and new ones.
            ways = multisets(self.dice, self.kinds + self.sides + 1)
            self.hands = min(self.hands * multisets(thrown, self.sides), ways)
            self.bits += thrown * math.log2(self.sides)
            self._visit(self.hands / 3)
        self.hands = min(self.hands, multisets(self.dice, self.kinds + 1))

    def _explode(self, operation: Operation, ranked: int) -> None:
        rounds, matching = max(1, _rounds(operation, self.sides)), operation.matching_faces(self.sides)
        self.depth = max(self.depth, explosion_depth(operation, self.sides))
        at_once = self.dice if operation.by_value else min(ranked, self.dice)
        runs = multisets(at_once * rounds, matching + 1)
        if ranked:
            # Each place in the rank passes through some of the faces in order, and ends on any face.
            records = math.exp(min(60, ranked * (self.sides * math.log(2) + math.log(self.sides))))
            self.hands *= runs * records * (multisets(at_once, self.sides) if operation.by_value else 1)
            if not matching:
                self.hands = min(self.hands, multisets(self.dice + rounds, self.kinds + 1) * rounds)
            throws = self.hands * (rounds if matching else 2)
        else:
            self.hands = runs * multisets(self.dice, self.kinds - matching + 1)
            per_round = runs * multisets(self.dice, self.kinds - matching + self.sides)
            throws = per_round * rounds / (matching + 1)
        self.bits += at_once * rounds * math.log2(self.sides)
        self._visit(throws, self.dice + rounds)
        self.dice += at_once * rounds

    def _visit(self, hands: float, dice: int = 0) -> None:
        self.steps += hands * (50 + 6 * max(dice, self.dice))
        check_steps(self.steps)
