"""What a reader found in a file: the one form from which a native sheet is built.

A *target* is something that can be rolled, by its lower-case name: a skill, a tool or "dex save". A bonus may
also aim at an ability (its checks), "checks" or "saves".
"""

from collections.abc import Container

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.names import fold
from rollfor.rules.sheet import RANKS

# A rank is the multiple of the proficiency bonus that is added.
UNTRAINED, HALF, PROFICIENT, EXPERTISE = 0.0, 0.5, 1.0, 2.0
RANK_NAMES = {rank: name for name, rank in RANKS.items()}
MOST_CHARACTERS = 100


class NoScoresError(RollforError):
    """The file lacks this ruleset's ability scores. It may have another's."""


class Possession(Struct):
    """A feature or an item."""

    name: str
    text: str = ""
    equipped: bool | None = None
    attuned: bool | None = None
    keep_unknown: bool = False


class Draft(Struct):
    name: str = ""
    race: str = ""
    subrace: str = ""
    class_name: str = ""
    classes: dict[str, int] = {}
    level: int | None = None
    proficiency_bonus: int | None = None
    scores: dict[str, int] = {}
    backgrounds: list[str] = []

    ranks: dict[str, float] = {}
    skill_abilities: dict[str, str] = {}
    bonuses: dict[str, dict[str, int]] = {}
    totals: dict[str, int] = {}
    # Numbers that some authors mean as totals and others as extras, or as ranks; the scores decide.
    totals_or_extras: dict[str, int] = {}
    totals_or_ranks: dict[str, int] = {}
    # Totals that the sheet calls modifiers, as some authors call the ability's share alone.
    called_modifiers: set[str] = set()
    # Some other number in the file is too large for a rank, so its author writes totals.
    among_totals: bool = False
    # The ranks and bonuses are all that the source adds up, as in a program's export.
    exhaustive: bool = False

    features: list[Possession] = []
    inventory: list[Possession] = []
    conditions: list[str] = []
    effects: list[str] = []
    armor: str | None = None
    wears_no_armor: bool = False
    hp_current: int | None = None
    hp_max: int | None = None
    xp: int | None = None
    xp_next: int | None = None
    inspiration: bool | None = None
    adventure_points: int | None = None

    unknown_skills: list[str] = []
    # (source, what it does): worth a warning unless the ruleset knows the source by name.
    unapplied: list[tuple[str, str]] = []
    warnings: list[str] = []

    def train(self, target: str, rank: float) -> None:
        """Ranks don't add up: the best one counts."""
        self.ranks[target] = max(rank, self.ranks.get(target, UNTRAINED))

    def add_bonus(self, target: str, source: str, value: int) -> None:
        if value:
            parts = self.bonuses.setdefault(target, {})
            parts[source] = parts.get(source, 0) + value

    def set_exhaustion(self, level: int | None) -> None:
        if level and level > 0:
            others = [name for name in self.conditions if not fold(name).startswith("exhaust")]
            self.conditions = [*others, f"Exhaustion {level}"]

    def has_any(self, skills: Container[str]) -> bool:
        stated = [*self.ranks, *self.totals, *self.totals_or_extras, *self.totals_or_ranks]
        return any(target in skills for target in stated)


def require_few_characters(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise RollforError(f"It holds more than {MOST_CHARACTERS} characters. Split it.")


def save_of(ability: str) -> str:
    return f"{ability[:3]} save"


def is_save(target: str) -> bool:
    return target.endswith(" save")


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def usual_bonus(level: int) -> int:
    """The proficiency bonus that the source formats assume at a level or challenge rating."""
    return (max(level, 1) + 7) // 4
