"""A character as the rules see one: a sheet, read and checked."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from rollfor.rules.effects import Amount, Clause, Effect
from rollfor.rules.ruleset import Ruleset, at_step


class Held(Struct, frozen=True):
    """An effect that a sheet names."""

    name: str
    label: str
    place: str
    entry: Any = None  # as it stands in the sheet's list, so that it can be taken out again
    dormant: str | None = None  # why it doesn't apply by itself
    choice: str | None = None
    rank: int | None = None
    dice: str | None = None
    ends: int | None = None
    count: int = 1
    unsized: bool = False  # lent by someone else, with no word of how large it is


class Bonus(Struct, frozen=True):
    """A flat bonus from the sheet to a skill, tool, ability, "dexterity save", "check" or "save"."""

    target: str
    source: str
    value: int


class Character(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    name: str
    rules: Ruleset
    scores: dict[str, int]
    level: int | None = None
    classes: dict[str, int] = {}
    proficiency_bonus: int | None = None
    ranks: dict[str, float] = {}  # skills and tools, as multiples of the proficiency bonus
    tools: tuple[str, ...] = ()
    skill_abilities: dict[str, str] = {}
    saving_throws: tuple[str, ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    backgrounds: tuple[str, ...] = ()
    held: tuple[Held, ...] = ()
    suits: tuple[str, ...] = ()  # more than one when the sheet doesn't say which is worn
    uses_spent: dict[str, int] = {}
    hp: int | None = None
    hp_max: int | None = None
    xp: int = 0
    xp_next: int | None = None
    warnings: tuple[str, ...] = ()
    allies: tuple[Character, ...] = ()  # looked up only to size what is lent

    def __repr__(self) -> str:
        return f"<Character {self.name} ({self.rules.name})>"

    @cached_property
    def plans(self) -> dict[Any, Any]:
        """Plans already made for this character, who never changes."""
        return {}

    def modifier(self, ability: str) -> int:
        score = self.scores[ability]
        return (score - 10) // 2 if self.rules.modifier == "halved" else score

    @property
    def incapacity(self) -> str | None:
        """Why the character can make no check, if so."""
        ranks = self.rules.incapacitating
        for held in self.held:
            stops = held.name in ranks and (held.rank or 1) >= ranks[held.name]
            if stops and held.place != "hp" and not held.dormant:
                return f"{'has' if ranks[held.name] else 'is'} {held.label.lower()}"
        return "is at 0 hit points" if self.hp is not None and self.hp <= 0 else None

    def level_for(self, effect: Effect) -> int:
        return self.classes.get(effect.level_of or "") or self.level or 1

    def amount(self, amount: Amount, held: Held) -> int:
        if isinstance(amount, int):
            return amount
        if amount == "level":
            return self.level_for(self.rules.effects[held.name])
        if amount == "rank":
            return 1 if held.rank is None else held.rank
        if amount == "proficiency":
            return self.proficiency_bonus or 0
        return (
            self.scores[amount.removesuffix(" score")] if amount not in self.scores else self.modifier(amount)
        )

    def bonus_of(self, held: Held, clause: Clause) -> int:
        if clause.bonus is None:
            return 0
        effect = self.rules.effects[held.name]
        if held.rank is not None and (effect.lent or effect.variable):
            return -held.rank if clause.harms else held.rank
        value = self.amount(clause.bonus, held) * clause.times
        return value if clause.at_least is None else max(value, clause.at_least)

    def uses_of(self, held: Held) -> int | None:
        """How often the effect can be used between rests; None if it isn't counted."""
        effect = self.rules.effects[held.name]
        if isinstance(effect.uses, dict):
            return at_step(effect.uses, self.level_for(effect)) or min(effect.uses.values(), default=0)
        return None if effect.uses is None else max(1, self.amount(effect.uses, held))

    def uses_left(self, held: Held) -> int:
        uses = self.uses_of(held)
        pool = self.rules.effects[held.name].pool or held.name
        return held.count if uses is None else max(0, uses - self.uses_spent.get(pool, 0))
