"""A ruleset: everything that tells one game from another, as data."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from rollfor.errors import RollforError
from rollfor.names import fold, pick, squash
from rollfor.rules.durations import parse_duration
from rollfor.rules.effects import Effect, RollKind

Tone = Literal["masterful", "exceptional", "success", "partial", "failure", "dramatic"]
HIGHEST_DC = 1000

_DETAIL = re.compile(r"[(\[:,;–—]| - |\. ")
_COUNTS = re.compile(r"\b(?:\d*d\d+|x?\d+(?:st|nd|rd|th|x)?|levels?(?: of)?|lvl|i{1,3}|iv|vi?)\b")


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
    dc: int | None = None


class Degree(Section, frozen=True):
    margin: int | None = None
    success: bool | None = None
    tone: Tone | None = None


class Band(Struct, frozen=True, array_like=True):
    """A degree as a plan freezes it."""

    name: str
    margin: int
    success: bool
    tone: str


class Experience(Section, frozen=True):
    success: dict[str, Annotated[int, Meta(ge=0)]] = {}
    failure: dict[str, Annotated[int, Meta(ge=0)]] = {}
    significant_only: bool = True


class Passive(Section, frozen=True):
    base: int
    advantage: int


class Contest(Section, frozen=True):
    ties: Literal["opponent", "actor", "nobody"] = "opponent"
    xp_base: int = 10


class Group(Section, frozen=True):
    threshold: Literal["one", "half", "majority", "all"] | Annotated[float, Meta(gt=0, le=1)] = "half"


class Help(Section, frozen=True):
    needs: Literal["nothing", "proficiency", "score or background"] = "nothing"
    score: int = 2


class Ruleset(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True, eq=False):
    name: str
    dice: Dice
    abilities: dict[str, Ability]
    ladder: dict[str, int]
    degrees: dict[str, Degree]
    default_difficulty: str | int = "medium"
    usual_dc: tuple[int, int] | None = None
    modifier: Literal["halved", "score"] = "score"
    proficiency_by_level: dict[int, int] = {}
    skills: dict[str, Skill] = {}
    tools: dict[str, str] = {}
    rolls: dict[str, NamedRoll] = {}
    saves: bool = False
    backgrounds: bool = False
    attacks_are_checks: bool = False
    tool_with_skill: Literal["nothing", "advantage"] = "nothing"
    naturals: Literal["ignored", "told", "automatic"] = "ignored"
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
        if isinstance(dc, str):
            number = re.fullmatch(r"\s*(?:dc)?\s*([+-]?\d{1,9})\s*", dc, re.IGNORECASE)
            dc = int(number[1]) if number else self.ladder[pick("difficulty", dc, self.ladder)]
        if not 0 <= dc <= HIGHEST_DC:
            raise RollforError(f"A DC is from 0 to {HIGHEST_DC}, not {dc}.")
        return dc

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
        passed, failed = (
            at_step({self.dc_named(rung): xp for rung, xp in table.items()}, dc) or 0
            for table in (self.xp.success, self.xp.failure)
        )
        return passed, failed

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

    def effect_named(self, text: str) -> str | None:
        """The effect that a sheet means by "Exhaustion (2)" or "Rage: you fight with fury"."""
        text = text[:200]
        head, *details = _DETAIL.split(text, 2)
        for name in (text, head + "".join(details[:1]), head):
            if found := self.effect_keys.get(squash(name)):
                return found
        return self.effect_keys.get(squash(_COUNTS.sub("", fold(head))))

    def suit_named(self, text: str) -> str | None:
        """The suit of armour that an item is. A bare "Plate" counts, a "Dinner plate" doesn't."""
        head = _DETAIL.split(text[:200], 1)[0]
        bare = squash(_COUNTS.sub("", fold(head)))
        # In "Armor (plate)" the suit comes after the bracket.
        named_later = bare.endswith("armor") or bare.startswith("armor")
        words = f" {fold(text[:200] if named_later else head).replace('armour', 'armor')} "
        for phrase, suit, is_enough in self._suit_phrases:
            if bare == squash(phrase) or ((is_enough or named_later) and f" {phrase} " in words):
                return suit
        return None

    @cached_property
    def _suit_phrases(self) -> list[tuple[str, str, bool]]:
        phrases = [(fold(suit), suit, " " in suit) for suit in self.armor]
        phrases += [(fold(alias), suit, True) for suit, aliases in self.armor.items() for alias in aliases]
        # A suit that is named outright ("half plate") comes before one whose name it contains ("plate").
        inner = {
            a
            for a, one, _ in phrases
            for b, other, _ in phrases
            if one != other and a.split()[0] in b.split()[1:]
        }
        return sorted(phrases, key=lambda found: (found[0] in inner, -len(found[0])))


def tool_key(text: str) -> str:
    """ "Thieves' Tools", "thieves tool" and "Thief's tools" are one tool."""
    return squash(text).replace("thiefs", "thieves").replace("s", "")


def at_step(steps: dict[int, Any], value: int) -> Any:
    """What a table holds for the highest step that `value` has reached."""
    reached = [step for step in steps if step <= value]
    return steps[max(reached)] if reached else None
