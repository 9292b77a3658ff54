"""A plan: everything about a roll that is fixed before a die is thrown. The ledger stores these types."""

from typing import Any, Literal

from msgspec import Struct

from rollfor.rules.effects import Mode
from rollfor.rules.ruleset import Band, Naturals
from rollfor.rules.subject import Subject


class Modifier(Struct, frozen=True, array_like=True, gc=False):
    source: str
    value: int


class BonusDice(Struct, frozen=True, array_like=True, gc=False):
    source: str
    dice: str


class Reason(Struct, frozen=True, array_like=True, gc=False):
    """Why a roll has advantage or disadvantage or, as "normal", why something gave neither."""

    mode: Mode
    source: str

    def __str__(self) -> str:
        return self.source if self.mode == "normal" else f"{self.mode}: {self.source}"


class Cost(Struct, frozen=True, array_like=True, gc=False):
    """What using an effect takes from the sheet: one off a field, a use of a pool, or an entry of a list."""

    label: str
    kind: Literal["field", "use", "entry"]
    key: str
    entry: Any = None


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    character: str
    subject: Subject
    count: int  # dice that count; advantage or disadvantage throws one more
    sides: int
    flat: int
    modifiers: tuple[Modifier, ...]
    bands: tuple[Band, ...]
    dc: int
    dc_reason: str = ""
    mode: Mode = "normal"
    reasons: tuple[Reason, ...] = ()
    trained: bool = False
    bonus_dice: tuple[BonusDice, ...] = ()
    reroll: Modifier | None = None  # one die that shows this face or less is thrown again
    die_floor: Modifier | None = None
    total_floor: Modifier | None = None
    fails: str | None = None
    naturals: Naturals = "ignored"
    xp: tuple[int, int] = (0, 0)  # for passing, for failing
    own_xp: bool = False  # in a group, this roll and not the group's verdict earns it
    seconds: int = 0
    costs: tuple[Cost, ...] = ()
    reminders: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Spend(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that can be spent on a roll already made."""

    resource: str
    label: str
    situation: str | None = None
    cost: Cost | None = None
    left: int = 1
    reroll: Literal["any", "with advantage"] | None = None
    bonus: int = 0
    bonus_dice: str | None = None
    die_floor: int | None = None
    refund: bool = False  # not spent if the roll still fails


def mode_of(reasons: tuple[Reason, ...] | list[Reason]) -> Mode:
    """Any amount of one with any amount of the other is a normal roll."""
    mode: Mode = "normal"
    for reason in reasons:
        if mode == "normal":
            mode = reason.mode
        elif reason.mode not in (mode, "normal"):
            return "normal"
    return mode
