"""An entry of the ledger, as it is stored. It holds all that is needed to read and verify it."""

from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollfor.referee.story import Consequence, Story
from rollfor.rules.outcome import Outcome, plan_after
from rollfor.rules.plan import Cost, Plan, Spend

CheckKind = Literal["check", "contest", "group"]
Kind = Literal[CheckKind, "roll", "set", "wait", "rest", "new", "import"]
Ties = Literal["opponent", "actor", "nobody"]
CHECK_KINDS = ("check", "contest", "group")


class Offer(Struct, frozen=True):
    """Something that could be spent on a failed roll, and the chance that the roll then passes."""

    resource: str
    label: str
    chance: float
    left: int


class Spent(Struct, omit_defaults=True):
    spend: Spend
    faces: list[int]
    die: int | None = None
    entered: bool = False
    refunded: bool = False


class Throw(Struct, omit_defaults=True):
    """One character's part in an entry."""

    plan: Plan  # as it was frozen before the roll
    faces: list[int]
    outcome: Outcome  # as it stands after any spends
    chance: float
    file: str | None = None
    has_hp: bool = False
    spent: list[Spent] = []
    offers: list[Offer] = []
    outlasted: list[Spend] = []  # held when the check began, and ended by the time that it took
    xp: int = 0
    xp_paid: int = 0
    owed: list[Cost] = []  # not yet taken from the sheet

    @property
    def standing_plan(self) -> Plan:
        plan = self.plan
        for spent in self.spent:
            plan = plan_after(plan, spent.spend)
        return plan


class Thrown(Struct, omit_defaults=True):
    """A dice expression that was rolled."""

    shown: dict[str, Any]
    faces: list[int]
    entered: bool = False


class Entry(Struct, omit_defaults=True, kw_only=True):
    kind: Kind
    id: int = 0
    at: str = ""
    clock: int = 0  # game time when it ended, in seconds
    characters: list[str] = []
    throws: list[Throw] = []
    ties: Ties = "opponent"
    needed: int = 1
    success: bool = False
    chance: float = 0.0
    words: str | None = None
    story: Story | None = None
    model_narration: str | None = None
    rolls: list[Thrown] = []
    consequences: list[Consequence] = []  # those applied
    applied: list[str] = []  # what they did
    applied_in_secret: list[str] = []  # what they did to opponents' sheets
    notes: list[str] = []  # for everyone
    gm_notes: list[str] = []
    from_scene: tuple[str, ...] = ()  # reasons that players may not read
    retry_of: int | None = None
    entered: bool = False
    secret: bool = False
    hide_dc: bool = False
    revealed: bool = False
    undone: bool = False

    @property
    def hidden(self) -> bool:
        return self.secret and not self.revealed

    @property
    def dc_hidden(self) -> bool:
        return self.hide_dc and not self.revealed

    def plan_of(self, index: int) -> Plan:
        """A throw's plan as it now stands. In a contest, the other side's total is its DC."""
        plan = self.throws[index].standing_plan
        if self.kind != "contest":
            return plan
        others = self.throws[1:] if index == 0 else self.throws[:1]
        best = max((it.outcome.total for it in others if not it.plan.fails), default=-(10**6))
        return replace(plan, dc=best + (self.ties != ("actor" if index == 0 else "opponent")))


def encode(entry: Entry) -> str:
    return msgspec.json.encode(entry).decode()


def decode(record: str) -> Entry:
    return msgspec.json.decode(record, type=Entry)
