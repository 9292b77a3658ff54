"""A ruleset: everything that tells one game from another, as data."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from rollfor.errors import RollforError
from rollfor.names import fold, matches, pick, squash
from rollfor.rules.durations import parse_duration
from rollfor.rules.effects import Count, Effect, RollKind, Small
from rollfor.rules.wording import (
    LONGEST_ENTRY,
    before_link,
    is_heading,
    pieces,
    tool_key,
    uncounted,
    without_kind,
)

Tone = Literal["masterful", "exceptional", "success", "partial", "failure", "dramatic"]
Naturals = Literal["ignored", "told", "automatic"]
HIGHEST_DC = 1000
MONSTER_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Dice(Section, frozen=True):
    count: Annotated[int, Meta(ge=1, le=10)]
    sides: Annotated[int, Meta(ge=2, le=100)]


class Topic(Section, frozen=True, kw_only=True):
    """What the referee knows of an ability or skill."""

    covers: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    takes: str | None = None

    @property
    def seconds(self) -> int | None:
        return parse_duration(self.takes) if self.takes else None


class Ability(Topic, frozen=True, kw_only=True):
    short: str | None = None


class Skill(Topic, frozen=True, kw_only=True):
    ability: str


class NamedRoll(Section, frozen=True):
    """A roll with a name of its own that is no skill, such as initiative."""

    kind: RollKind = "check"
    ability: str | None = None
    dc: Count | None = None
    naturals: Naturals | None = None
    reminder: str | None = None


class Degree(Section, frozen=True):
    margin: Small | None = None
    success: bool | None = None
    tone: Tone | None = None


class Band(Struct, frozen=True, array_like=True):
    """A degree as a plan freezes it."""

    name: str
    margin: int
    success: bool
    tone: str


class Experience(Section, frozen=True):
    success: dict[str, Annotated[int, Meta(ge=0, le=10**9)]] = {}
    failure: dict[str, Annotated[int, Meta(ge=0, le=10**9)]] = {}
    significant_only: bool = True


class Passive(Section, frozen=True):
    base: Small
    advantage: Count


class Contest(Section, frozen=True):
    ties: Literal["opponent", "actor", "nobody"] = "opponent"
    xp_base: Small = 10


class Group(Section, frozen=True):
    threshold: Literal["one", "half", "majority", "all"] | Annotated[float, Meta(gt=0, le=1)] = "half"
    pays: Literal["everyone", "each by their own roll"] = "everyone"


class Help(Section, frozen=True):
    needs: Literal["nothing", "proficiency", "score or background"] = "nothing"
    score: int = 2


class Ruleset(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True, eq=False):
    name: str
    dice: Dice
    abilities: dict[str, Ability]
    ladder: dict[str, int]
    degrees: dict[str, Degree]
    ladder_aliases: dict[str, str] = {}
    default_difficulty: str | int = "medium"
    usual_dc: tuple[int, int] | None = None
    modifier: Literal["halved", "score"] = "score"
    proficiency_by_level: dict[int, Count] = {}
    skills: dict[str, Skill] = {}
    tools: dict[str, str] = {}
    rolls: dict[str, NamedRoll] = {}
    saves: bool = False
    backgrounds: bool = False
    attacks_are_checks: bool = False
    tool_with_skill: Literal["nothing", "advantage"] = "nothing"
    naturals: Naturals = "ignored"
    consequences: Literal["proposed", "applied"] = "proposed"
    takes: str = "6s"
    rests: dict[Literal["short", "long"], str] = {}
    xp: Experience = Experience()
    help: Help = Help()
    passive: Passive | None = None
    contest: Contest | None = None
    group: Group | None = None
    monsters: Literal["srd-2014", "srd-2024"] | None = None
    armor: dict[str, tuple[str, ...]] = {}
    effects: dict[str, Effect] = {}
    narration: dict[str, Any] = {}

    @cached_property
    def default_dc(self) -> int:
        return self.dc_named(self.default_difficulty)

    @cached_property
    def seconds(self) -> int:
        return parse_duration(self.takes)

    def dc_named(self, dc: int | str) -> int:
        """A DC from a number or a word on the ladder."""
        if dc in self.ladder:
            return self.ladder[str(dc)]
        if isinstance(dc, str):
            number = re.fullmatch(r"(?:dc)? *([+-]?\d{1,100})", dc.strip(), re.IGNORECASE)
            dc = int(number[1]) if number else self.ladder[self._rung_named(dc)]
        if not 0 <= dc <= HIGHEST_DC:
            raise RollforError(f"A DC is from 0 to {HIGHEST_DC}, not {dc}.")
        return dc

    def _rung_named(self, word: str) -> str:
        aliases = {alias: rung for alias, rung in self.ladder_aliases.items() if rung in self.ladder}
        rungs = aliases | {rung: rung for rung in self.ladder}
        meant = {rungs[name] for name in matches(word, rungs)}
        return meant.pop() if len(meant) == 1 else pick("difficulty", word, rungs if meant else self.ladder)

    @cached_property
    def rung_names(self) -> dict[int, str]:
        return {dc: word for word, dc in self.ladder.items()}

    @cached_property
    def bands(self) -> tuple[Band, ...]:
        """The degrees, best first. The last one has no lower end."""
        bands = []
        for name, degree in self.degrees.items():
            margin = -(10**9) if degree.margin is None else degree.margin
            success = margin >= 0 if degree.success is None else degree.success
            bands.append(Band(name, margin, success, degree.tone or ("success" if success else "failure")))
        return tuple(sorted(bands, key=lambda band: -band.margin))

    def xp_for(self, dc: int, significant: bool) -> tuple[int, int]:
        """The XP for passing and for failing; a DC between rungs pays as the rung below."""
        if self.xp.significant_only and not significant:
            return 0, 0
        passed, failed = self._xp_steps
        return at_step(passed, dc) or 0, at_step(failed, dc) or 0

    @cached_property
    def _xp_steps(self) -> list[dict[int, int]]:
        tables = self.xp.success, self.xp.failure
        return [{self.dc_named(rung): xp for rung, xp in table.items()} for table in tables]

    @cached_property
    def ability_keys(self) -> dict[str, str]:
        """Each ability under its full and its short name."""
        return {squash(key): name for name, it in self.abilities.items() for key in (name, it.short or name)}

    def ability_named(self, text: str) -> str:
        return self.ability_keys.get(squash(text)) or pick("ability", text, self.abilities)

    @cached_property
    def skill_keys(self) -> dict[str, str]:
        return {squash(name): name for name in self.skills}

    @cached_property
    def tool_keys(self) -> dict[str, str]:
        return {tool_key(name): name for name in self.tools}

    @cached_property
    def effect_keys(self) -> dict[str, str]:
        aliases = {squash(alias): name for name, it in self.effects.items() for alias in it.aliases}
        choices = {squash(choice): name for name, it in self.effects.items() for choice in it.choices}
        return aliases | choices | {squash(name): name for name in self.effects}

    @cached_property
    def unlisted_effects(self) -> dict[str, Effect]:
        """Those that a sheet can have without naming them: by race, armour, a field or hit points."""
        return {
            name: it for name, it in self.effects.items() if it.races or it.armor or it.field or it.at_zero_hp
        }

    @cached_property
    def incapacitating(self) -> dict[str, int]:
        """Each effect that stops checks, with the level from which it does."""
        return {
            name: min(ranks)
            for name, effect in self.effects.items()
            if (ranks := [clause.from_rank for clause in effect.clauses if clause.incapacitates])
        }

    def effect_named(self, text: str) -> str | None:
        """The effect that a sheet means by "Exhaustion (2)" or "Rage: you fight with fury"."""
        keys = self.effect_keys
        head, *details = pieces(text)
        for name in (text[:LONGEST_ENTRY], head + "".join(details[:1]), head):
            if found := keys.get(squash(name)):
                return found
        if details and is_heading(head):
            return self.effect_named(":".join(details))
        words = without_kind(uncounted(head))
        if found := keys.get(squash("".join(words))):
            return found
        # A feature's name is whole: "Luck of the Draw" is not Luck.
        found = keys.get("".join(before_link(words)))
        return found if found and self.effects[found].kind in ("condition", "spell") else None

    def item_named(self, text: str) -> str | None:
        """As `effect_named`, for what is carried: a "Luck Blade Longsword" is a Luck Blade."""
        name = self.effect_named(text)
        if name is None:
            words = f" {fold(pieces(text)[0])} "
            name = next((item for phrase, item in self._item_phrases if phrase in words), None)
        return name if name and self.effects[name].kind == "item" else None

    @cached_property
    def _item_phrases(self) -> list[tuple[str, str]]:
        return [(f" {fold(name)} ", name) for name, it in self.effects.items() if it.attunement]

    def suit_named(self, text: str) -> str | None:
        """The suit of armour that an item is. A bare "Plate" counts, a "Dinner plate" doesn't."""
        head = pieces(text)[0]
        bare = squash("".join(uncounted(head)))
        # In "Armor (plate)" the suit comes after the bracket.
        named_later = bare.endswith("armor") or bare.startswith("armor")
        words = f" {fold(text[:LONGEST_ENTRY] if named_later else head).replace('armour', 'armor')} "
        for phrase, suit, is_enough in self._suit_phrases:
            if bare == squash(phrase) or ((is_enough or named_later) and f" {phrase} " in words):
                return suit
        return None

    @cached_property
    def _suit_phrases(self) -> list[tuple[str, str, bool]]:
        phrases = [(fold(suit), suit, " " in suit) for suit in self.armor]
        phrases += [(fold(alias), suit, True) for suit, aliases in self.armor.items() for alias in aliases]
        # A suit that is named outright ("half plate") comes before one whose name it contains ("plate").
        later: dict[str, set[str]] = {}
        for phrase, suit, _ in phrases:
            for word in phrase.split()[1:]:
                later.setdefault(word, set()).add(suit)
        inner = {phrase for phrase, suit, _ in phrases if later.get(phrase.partition(" ")[0], set()) - {suit}}
        return sorted(phrases, key=lambda found: (found[0] in inner, -len(found[0])))


def at_step[T](steps: dict[int, T], value: int) -> T | None:
    """What a table holds for the highest step that `value` has reached."""
    reached = [step for step in steps if step <= value]
    return steps[max(reached)] if reached else None
