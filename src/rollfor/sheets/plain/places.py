"""What a key in a JSON or YAML sheet says about the skills named below it."""

import re
from typing import Any

from msgspec import Struct

from rollfor.names import squash
from rollfor.sheets import spellings
from rollfor.sheets.draft import EXPERTISE, HALF, PROFICIENT, UNTRAINED
from rollfor.sheets.spellings import keyed
from rollfor.sheets.values import mapping

NOT_A_LIST = re.compile(
    "choose|option|available|points|passive|advantage|count|note|usage|armor|weapon|language|companion|"
    "familiar|.history|log$|previous"
)


class Place(Struct, frozen=True):
    """What the keys above a value say about the names in it."""

    key: str = ""
    about_checks: bool = False
    only_skills: bool = False
    saves: bool = False
    # The rank of a name that stands alone, where a key states one.
    rank: float | None = None
    says_totals: bool = False
    says_bonuses: bool = False
    in_class: bool = False

    @property
    def may_be_options(self) -> bool:
        """Whether a list here may be what a class offers, not what the player took."""
        return bool(re.search("choice|classskills", squash(self.key)))

    def below(self, key: str) -> Place:
        word = squash(key)
        rank = self.rank
        if "half" in word:
            rank = HALF
        elif "expert" in word or word.startswith("doubleprof"):
            rank = EXPERTISE
        elif re.match("(not|non|un)(proficient|trained)", word):
            rank = UNTRAINED
        elif "prof" in word or word == "trained":
            rank = PROFICIENT
        saves = self.saves or word in spellings.SAVES
        about_checks = (
            self.about_checks or saves or rank is not None or "skill" in word or word in spellings.TOOLS
        )
        only_skills = (
            word not in spellings.SAVES and ("skill" in word or self.only_skills) and "tool" not in word
        )
        totals = bool(re.search("mod|total|check|skillsaves", word))
        in_class = self.in_class or word in spellings.CLASS
        return Place(key, about_checks, only_skills, saves, rank, totals, "bonus" in word, in_class)


def may_hold_own_skills(word: str, value: Any) -> bool:
    inner = keyed(mapping(value)).keys()
    if word in spellings.SCORES or word in spellings.GROUPS or re.match("(skills|proficiencies)and", word):
        return True
    if word in spellings.FEATURES:
        return any("skill" in key or key == "expertise" for key in inner)
    is_creature = "name" in inner and not inner.isdisjoint(
        (*spellings.HP, *spellings.SCORES, *spellings.ARMOR_CLASS)
    )
    return not (is_creature or word in spellings.FOREIGN or NOT_A_LIST.search(word))
