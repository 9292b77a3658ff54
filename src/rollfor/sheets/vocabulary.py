"""Recognising a ruleset's abilities, skills and tools as other people write them."""

import re
from functools import lru_cache

from rollfor.names import fold, matches, nearest, squash
from rollfor.rules import Ruleset
from rollfor.rules.wording import tool_key
from rollfor.sheets.spellings import ALIASES

_BRACKETED = re.compile(r"\([^()]*\)")
_LONGEST_NAME = 60


class Vocabulary:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.abilities = list(rules.abilities)
        self.skills = {name: skill.ability for name, skill in rules.skills.items()}
        # Whirlwind adds the score itself, so there a score may be small, signed or negative.
        self.scores_are_modifiers = rules.modifier == "score"
        self._abilities = (
            _with_aliases(self.abilities) | {name[:3]: name for name in self.abilities} | rules.ability_keys
        )
        self._skills = _with_aliases(list(self.skills))

    def ability(self, text: str) -> str | None:
        """The ability that "STR", "Strength (STR)" or "💪 strength_score" names."""
        key = _key(text)
        return self._abilities.get(key) or self._abilities.get(
            key.removesuffix("score").removeprefix("stats")
        )

    def saved_ability(self, text: str) -> str | None:
        """The ability of "DEX_save", "Dexterity saving throws" or "ST Dexterity"; not of "DEX" alone."""
        key = _key(text)
        for bare in (re.sub(r"(saves?|savingthrows?)$", "", key), re.sub(r"^(st|save)", "", key)):
            if bare != key and bare in self._abilities:
                return self._abilities[bare]
        return None

    def skill(self, text: str) -> str | None:
        return self._skills.get(_key(text))

    def misspelt_skill(self, text: str) -> str | None:
        """The skill that "Slight of Hand" or "Invest." means. Only for text that stands among skills."""
        key = _key(text)
        if key in self._skills or not 3 < len(key) < 20:
            return self._skills.get(key)
        if self.skill(text.strip().rpartition(" ")[0]) and " " in text.strip()[-4:]:
            return None  # "Stealth is" begins a sentence.
        if len(begun := matches(key, self.skills)) == 1:
            return begun[0]
        close = nearest(key, self.skills, cutoff=0.86)
        return close if close and close[0] == key[0] else None

    def skills_in(self, text: str) -> list[str]:
        words = f" {fold(text)} "
        return [skill for skill in self.skills if f" {skill} " in words]

    def tool(self, text: str) -> str | None:
        return self.rules.tool_keys.get(tool_key(_key(text)))


@lru_cache(maxsize=8192)
def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", squash(_BRACKETED.sub("", text[:_LONGEST_NAME])))


def _with_aliases(names: list[str]) -> dict[str, str]:
    return {squash(name): name for name in names} | {a: name for a, name in ALIASES.items() if name in names}
