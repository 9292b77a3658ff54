"""An operator such as `kh3` or `rr<2`, and which dice it picks."""

from collections.abc import Sequence

from msgspec import Struct

from rollfor.dice.arithmetic import Number


class Operation(Struct):
    """An operator with its selectors. Neighbours of one name, as in `rr1rr2`, make one operation."""

    name: str  # k, p, rr, ro, ra, e, mi or ma
    highest: int = 0
    lowest: int = 0
    below: int | None = None
    above: int | None = None
    equal: tuple[int, ...] = ()
    by_rank: bool = False  # picks some highest or lowest dice
    by_value: bool = False  # picks dice for what they show

    def add_selector(self, kind: str, number: int) -> None:
        if kind == "h":
            self.highest = max(self.highest, number)
        elif kind == "l":
            self.lowest = max(self.lowest, number)
        elif kind == "<":
            self.below = number if self.below is None else max(self.below, number)
        elif kind == ">":
            self.above = number if self.above is None else min(self.above, number)
        elif number not in self.equal:
            self.equal += (number,)
        self.by_rank = self.highest > 0 or self.lowest > 0
        self.by_value = self.by_value or kind not in ("h", "l")

    def matches(self, value: Number) -> bool:
        """Whether the value alone picks a die, whatever the others show."""
        return (
            value in self.equal
            or (self.below is not None and value < self.below)
            or (self.above is not None and value > self.above)
        )

    def matching_faces(self, sides: int) -> int:
        """How many faces of a die match, without visiting each."""
        first_spared = max(self.below or 1, 1)
        last_spared = sides if self.above is None else min(self.above, sides)
        spared = range(first_spared, last_spared + 1)
        return sides - len(spared) + sum(face in spared for face in self.equal)

    def select(self, values: Sequence[Number]) -> list[int]:
        """The positions picked, ascending. Of equal dice, the earlier is picked."""
        places = range(len(values))
        picked: set[int] = set()
        if self.highest:
            picked.update(sorted(places, key=values.__getitem__, reverse=True)[: self.highest])
        if self.lowest:
            # Among equals, the lowest must not be a die that already counts as the highest.
            others = [place for place in places if place not in picked]
            picked.update(sorted(others, key=values.__getitem__)[: self.lowest])
        if self.by_value:
            picked.update(place for place in places if self.matches(values[place]))
        return sorted(picked)

    def select_new(self, values: Sequence[Number], first_new: int) -> list[int]:
        """The positions picked among the dice that an explosion has just added."""
        if self.by_rank:
            return [place for place in self.select(values) if place >= first_new]
        return [place for place in range(first_new, len(values)) if self.matches(values[place])]

    def survivors(self, values: Sequence[Number]) -> list[int]:
        """The positions that a keep or a drop leaves, ascending."""
        picked = self.select(values)
        if self.name == "k":
            return picked
        return sorted(set(range(len(values))).difference(picked))

    def clamp(self, value: int) -> int:
        """What `mi` or `ma` makes of a die."""
        return max(value, self.equal[0]) if self.name == "mi" else min(value, self.equal[0])
