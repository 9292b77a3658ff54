"""The form of an effect in a ruleset: what it applies to, what it does and what it costs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

RollKind = Literal["check", "save"]
Mode = Literal["normal", "advantage", "disadvantage"]
Small = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=0, le=1000)]
# A number, or "level", "rank", "proficiency", an ability (its modifier) or "<ability> score".
Amount = Small | str


class Clause(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One rule of an effect. Each condition that is set must hold."""

    on: tuple[RollKind, ...] = ("check",)
    abilities: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    chosen: Literal["ability", "skill"] | None = None
    trained: bool | None = None
    uses_skill: bool | None = None
    uses_tool: bool | None = None
    passive: bool | None = None
    from_rank: Count = 0
    requires: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    situation: str | None = None
    after: bool = False
    opposing: bool = False

    bonus: Amount | None = None
    times: Small = 1
    at_least: Small | None = None
    bonus_dice: str | dict[int, str] | None = None
    mode: Literal["advantage", "disadvantage"] | None = None
    proficiency: Annotated[float, Meta(ge=0, le=10)] | None = None
    round_up: bool = False
    raises_proficiency: Count = 0
    ability: str | None = None
    die_floor: Count | None = None
    total_floor: Amount | None = None
    reroll: Count | Literal["any", "with advantage"] | None = None
    fail: bool = False
    incapacitates: bool = False

    @property
    def harms(self) -> bool:
        lowers = isinstance(self.bonus, int) and self.bonus * self.times < 0
        dice = self.bonus_dice.values() if isinstance(self.bonus_dice, dict) else [self.bonus_dice or ""]
        return self.fail or self.mode == "disadvantage" or lowers or any(it[:1] == "-" for it in dice)


class Effect(Clause, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A named condition, feature, spell, item or circumstance. Its own keys are its first clause."""

    kind: Literal["condition", "spell", "feature", "item", "circumstance"] = "feature"
    also: tuple[Clause, ...] = ()
    aliases: tuple[str, ...] = ()
    choices: dict[str, str] = {}
    races: tuple[str, ...] = ()
    armor: tuple[str, ...] = ()
    field: str | None = None
    level_of: str | None = None
    ranked: bool = False
    lent: bool = False
    variable: bool = False
    activated: bool = False
    at_zero_hp: bool = False
    attunement: bool = False
    cancels: tuple[str, ...] = ()

    used_up: bool = False
    lasts: str | None = None
    uses: Amount | dict[int, Count] | None = None
    pool: str | None = None
    recharge: Literal["short", "long"] = "long"
    short_rest_restores: Count = 0
    refund: bool = False
    long_rest_grants: str | None = None

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return (self, *self.also)
