"""Skills, saves and tools in a JSON or YAML sheet, wherever and however its author put them."""

import re
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import fold, squash
from rollfor.rules.holdings import title
from rollfor.sheets import spellings
from rollfor.sheets.draft import EXPERTISE, HALF, PROFICIENT, RANK_NAMES, UNTRAINED, Draft, is_save, save_of
from rollfor.sheets.entries import Entry, are_options, entries_in, rank_in
from rollfor.sheets.plain.places import NOT_A_LIST, Place, may_hold_own_skills
from rollfor.sheets.spellings import first, keyed, spelt
from rollfor.sheets.values import Data, mapping, required_whole, shown, text_of, truth, whole
from rollfor.sheets.vocabulary import Vocabulary

_DEEPEST = 5
_MOST_FROM_A_CLASS = 6
_SUFFIXED = re.compile(
    r"(?:skill)?(.+?)(proficiency|proficient|prof|expe(?:rt|rtise)?|modifier|mod|bonus|total)?"
)
_LABEL = re.compile(r"^(skills?|tools?)( proficienc(y|ies))?(: |[-_])", re.I)
_PREFIXED = re.compile(r"(?:skills|savingthrows|saves)(.+)")
_DESCRIBING = {*spellings.ENTRY_NAME, *spellings.ENTRY_ABILITY, *spellings.ENTRY_REMARK}
_ENTRY_KEYS = {
    *_DESCRIBING,
    *spellings.ENTRY_RANK,
    *spellings.ENTRY_EXPERTISE,
    *spellings.ENTRY_HALF,
    *spellings.ENTRY_MODIFIER,
    *spellings.ENTRY_EXTRA,
    "bonus",
}
# Parts of a total that the scores and the rank already give.
_IMPLIED = re.compile("ability|stat|prof|base|passive")
_NOT_SKILLS = {"initiative", "none", "na"}


def read_skills(data: Data, draft: Draft, words: Vocabulary) -> None:
    reader = _SkillReader(draft, words)
    reader.read_group(data, Place(), depth=0)
    if reader.strays and not draft.has_any(words.skills):
        raise RollforError(
            f"It names skills under {shown(reader.strays[0])}, which may or may not be the character's own. "
            'Put them under "skills".'
        )
    draft.warnings += [
        f"The skills under {shown(key)} were not read." for key in dict.fromkeys(reader.strays)
    ]


class _SkillReader:
    def __init__(self, draft: Draft, words: Vocabulary) -> None:
        self.draft = draft
        self.words = words
        self.strays: list[str] = []

    def read_group(self, value: Any, place: Place, depth: int) -> None:
        if depth > _DEEPEST:
            return
        if isinstance(value, dict):
            self._read_map(value, place, depth)
        elif isinstance(value, list):
            self._read_list(value, place, depth)
        elif isinstance(value, str) and place.about_checks:
            self._read_list([value], place, depth)

    def _read_list(self, members: list[Any], place: Place, depth: int) -> None:
        texts = [_LABEL.sub("", member) for member in members if isinstance(member, str)]
        if not place.about_checks:
            if sum(self.words.skill(text) is not None for text in texts) > 1:
                self.strays.append(place.key)
            return
        entries = [
            entry for text in texts for entry in entries_in(text, self.words, saves=not place.only_skills)
        ]
        if place.may_be_options and are_options(entries):
            return
        if place.in_class and len(entries) > _MOST_FROM_A_CLASS and are_options(entries):
            self.strays.append(f"class: {place.key}")
            return
        for entry in entries:
            self._take_text(entry, place)
        read = {entry.target for entry in entries}
        for text in texts:
            if unread := [skill for skill in self.words.skills_in(text) if skill not in read]:
                self._report_unread(unread[0], text, is_fatal=place.only_skills and not place.may_be_options)
        merged: Data = {}
        for member in members:
            if not keyed(mapping(member)).keys().isdisjoint(("roll", "dc", "result")):
                continue  # A past roll.
            name = text_of(first(keyed(mapping(member)), spellings.ENTRY_NAME))
            merged |= {name: member} if name else mapping(member)
        self._read_map(merged, place, depth)

    def _report_unread(self, target: str, value: Any, is_fatal: bool) -> None:
        if is_fatal:
            raise _not_understood(target, value)
        self.draft.warnings.append(f"{title(target)} is {shown(value)}, which was not understood.")

    def _read_map(self, data: Data, place: Place, depth: int) -> None:
        values: Data = {}
        for long_key, value in data.items():
            key = text_of(long_key)[:100]
            word = squash(key)
            if value in (None, "", "-", "–", "—"):
                continue
            if target := self._target(key, place):
                if place.about_checks or _states_a_check(value):
                    values[target] = value
            elif word == "bonuses":
                self._read_bonuses(value)
            elif word == "skillabilities":
                for skill, ability in mapping(value).items():
                    self._swap_ability(self.words.skill(skill), ability)
            elif depth == 0 and self._take_suffixed(word, value):
                continue
            elif place.only_skills and self._is_home_made(key, value):
                self.draft.unknown_skills.append(key)
            elif place.only_skills and (
                word in _NOT_SKILLS or (self.words.ability(key) and "value" in mapping(value))
            ):
                continue  # Avrae keeps initiative and plain ability checks among the skills.
            elif may_hold_own_skills(word, value):
                self.read_group(value, place.below(key), depth + 1)
        if place.about_checks:
            self._take_all(values, place)
        else:
            self._take_loose(values, place, depth)

    def _target(self, key: str, place: Place) -> str | None:
        ability = self.words.saved_ability(key) or (self.words.ability(key) if place.saves else None)
        if ability:
            return save_of(ability)
        skill = self.words.misspelt_skill(key) if place.only_skills else self.words.skill(key)
        return skill or (self.words.tool(key) if place.about_checks else None)

    def _is_home_made(self, key: str, value: Any) -> bool:
        if self.words.ability(key) or squash(key) in _NOT_SKILLS or NOT_A_LIST.search(squash(key)):
            return False
        if isinstance(value, dict):
            parts = (
                *spellings.ENTRY_RANK,
                *spellings.ENTRY_TOTAL,
                *spellings.ENTRY_MODIFIER,
                "value",
                "bonus",
            )
            return any(not isinstance(part, list | dict) for part in spelt(keyed(value), parts))
        return whole(value) is not None or value is True or squash(text_of(value)) in spellings.RANK_WORDS

    def _take_loose(self, values: Data, place: Place, depth: int) -> None:
        """Skills' names used as keys outside any list of skills."""
        lone_field = len(values) == 1 and values.keys() <= spellings.EVERYDAY
        if depth == 0 and lone_field and whole(*values.values()) is not None:
            self.strays += values
        elif (
            depth == 0
            or self.words.ability(place.key)
            or squash(place.key) in (*spellings.GROUPS, "modifiers")
        ):
            self._take_all(values, place)
        elif not all(map(is_save, values)):
            self.strays.append(place.key)

    def _take_suffixed(self, word: str, value: Any) -> bool:
        """Flat keys such as `stealth_prof` and `dexSaveBonus`."""
        if prefixed := _PREFIXED.fullmatch(word):
            word = prefixed[1] if word.startswith("skills") else f"{prefixed[1][:3]}save"
        parts = _SUFFIXED.fullmatch(word)
        target = self._target(parts[1], Place()) if parts else None
        if not parts or not target or isinstance(value, dict | list):
            skill = next((skill for skill in self.words.skills if word.startswith(squash(skill))), None)
            if skill and (value is True or whole(value)) and not re.search("passive|adv", word):
                self._report_unread(skill, f"{word}: {value}", is_fatal=False)
            return False
        self._take_all({target: value}, Place().below(re.sub("^exp.*", "expertise", parts[2] or "skills")))
        return True

    def _take_all(self, values: Data, place: Place) -> None:
        """One map's values, together: whether its 2 is a rank depends on the numbers beside it."""
        numbers = [
            text_of(value) for value in values.values() if re.fullmatch(r"[+-]?[\d.]+", text_of(value))
        ]
        rank_like = all(_numeric_rank(number) is not None for number in numbers) and not place.says_totals
        are_flags = place.saves and set(numbers) == {"0", "1"}
        has_half = any(_numeric_rank(number) == HALF for number in numbers)
        are_ranks = rank_like and (place.rank is not None or are_flags or has_half)
        for target, value in values.items():
            number = whole(value)
            if isinstance(value, dict):
                self._take_object(target, keyed(value), place)
            elif are_ranks and (rank := _numeric_rank(text_of(value))) is not None:
                self.draft.train(target, rank and max(rank, place.rank if place.rank == EXPERTISE else 0))
            elif number is None:
                self._take_word(target, value, place)
            elif place.says_bonuses:
                self.draft.totals_or_extras[target] = number
            elif rank_like and not is_save(target):
                self.draft.totals_or_ranks[target] = number
            else:
                self._take_total(target, number)
                if place.rank is not None and len(values) < len(self.words.skills) and not is_save(target):
                    self.draft.train(target, place.rank)

    def _take_total(self, target: str, total: int) -> None:
        if self.draft.totals.setdefault(target, total) != total:
            raise RollforError(
                f"{target.title()} is both {self.draft.totals[target]:+} and {total:+}. Remove the wrong one."
            )

    def _take_word(self, target: str, value: Any, place: Place) -> None:
        if isinstance(value, bool):
            self.draft.train(target, (place.rank or PROFICIENT) if value else UNTRAINED)
            return
        text = text_of(value)
        if self.words.ability(text):
            self._swap_ability(target, text)
            return
        entries = entries_in(f"{target}: {text}", self.words) if text else []
        if not entries or (entries[0].total is None and entries[0].rank is None and not entries[0].starred):
            self._report_unread(target, value, is_fatal=target in self.words.skills)
        else:
            self._take_text(entries[0], place)

    def _take_text(self, entry: Entry, place: Place) -> None:
        if not entry.target:
            if (
                place.only_skills
                and fold(entry.name) not in _NOT_SKILLS
                and not self.words.ability(entry.name)
            ):
                self.draft.unknown_skills.append(entry.name)
            return
        if entry.unreadable:
            raise _not_understood(entry.target, entry.name)
        if entry.total is not None:
            self._take_total(entry.target, entry.total)
        if entry.rank is not None:
            self.draft.train(entry.target, entry.rank)
        elif entry.total is None:
            self.draft.train(entry.target, PROFICIENT if place.rank is None else place.rank)

    def _take_object(self, target: str, fields: Data, place: Place) -> None:
        total, value = first(fields, spellings.ENTRY_TOTAL), first(fields, spellings.ENTRY_VALUE)
        # Beside a total, a "proficiency" of 3 is one of its parts.
        stated = [
            rank for rank in spelt(fields, spellings.ENTRY_RANK) if total is None or (whole(rank) or 0) < 2
        ]
        ranks = [_rank_of(target, rank) for rank in stated]
        ranks += [EXPERTISE for value in spelt(fields, spellings.ENTRY_EXPERTISE) if truth(value)]
        ranks += [HALF for value in spelt(fields, spellings.ENTRY_HALF) if truth(value)]
        bonus = fields.get("bonus")
        if total is None and not (bonus and ranks):
            # Beside a rank and a bonus, a "modifier" may be only the ability's.
            total = first(fields, spellings.ENTRY_MODIFIER)
            if total is not None:
                self.draft.called_modifiers.add(target)
        if ranks:
            self.draft.train(target, max(ranks))
        if total is not None or (value is not None and (ranks or is_save(target))):
            self._take_total(target, required_whole(value if total is None else total, target.title()))
        elif value is not None and not isinstance(value, dict):
            self._take_all({target: value}, place)
        elif bonus is not None:
            self.draft.totals_or_extras[target] = required_whole(bonus, f"{target.title()}'s bonus")
        elif not ranks and fields.keys() <= _DESCRIBING:
            self.draft.train(target, PROFICIENT if place.rank is None else place.rank)
        elif not ranks and not fields.keys() & {*spellings.ENTRY_EXPERTISE, *spellings.ENTRY_EXTRA}:
            raise _not_understood(target, ", ".join(fields))
        for key, part in fields.items() if total is None and value is None else []:
            if key not in _ENTRY_KEYS and whole(part) and not _IMPLIED.match(key):
                self._report_unread(target, f"{key}: {part}", is_fatal=False)
        for extra in spelt(fields, spellings.ENTRY_EXTRA):
            self._take_extra(target, extra)
        self._swap_ability(target, first(fields, spellings.ENTRY_ABILITY))

    def _swap_ability(self, skill: str | None, value: Any) -> None:
        if skill in self.words.skills and (ability := self.words.ability(text_of(value))):
            self.draft.skill_abilities[skill] = ability

    def _read_bonuses(self, value: Any) -> None:
        """`{"Stealth": 1}` as on a native sheet, or `[{"target": "stealth", "value": 1}]`."""
        aimed = (
            [(text_of(keyed(m).get("target")), m) for m in value if isinstance(m, dict)]
            if isinstance(value, list)
            else []
        )
        for name, extra in aimed or mapping(value).items():
            everything = fold(name) if fold(name) in ("checks", "saves") else None
            if (
                target := self._target(name, Place(about_checks=True))
                or self.words.ability(name)
                or everything
            ):
                self._take_extra(target, extra)
            elif extra:
                self.draft.warnings.append(
                    f"The bonus to {shown(name)} was left out: it isn't a check or a save."
                )

    def _take_extra(self, target: str, extra: Any, source: str = "Bonus", depth: int = 0) -> None:
        fields = keyed(mapping(extra))
        amount = first(fields, ("value", "bonus", "amount", "modifier"))
        if depth < 3 and amount is not None:
            self._take_extra(target, amount, text_of(first(fields, ("name", "source"))) or source, depth + 1)
        elif depth < 3 and isinstance(extra, dict | list):
            parts = extra.items() if isinstance(extra, dict) else [(source, member) for member in extra]
            for name, part in parts:
                self._take_extra(target, part, text_of(name) or source, depth + 1)
        elif (number := whole(extra)) is not None:
            self.draft.add_bonus(target, source, number)
        elif extra:
            self.draft.warnings.append(
                f"{target.title()}'s bonus {shown(extra)} isn't a number and was left out."
            )


def _states_a_check(value: Any) -> bool:
    """Whether a value is a rank or a total: "history" may well hold a life story."""
    if isinstance(value, dict):
        return bool(spelt(keyed(value), (*spellings.ENTRY_RANK, *spellings.ENTRY_MODIFIER)))
    is_word = squash(text_of(value)) in ("proficient", "expertise")
    return is_word or isinstance(value, bool) or whole(value) is not None


def _numeric_rank(text: str) -> float | None:
    """A sign shows a total, so "+2" is no rank."""
    return float(text) if re.fullmatch(r"\d?\.?\d", text, re.ASCII) and float(text) in RANK_NAMES else None


def _rank_of(target: str, value: Any) -> float:
    if isinstance(value, bool):
        return PROFICIENT if value else UNTRAINED
    for rank in (_numeric_rank(text_of(value)), rank_in(text_of(value))):
        if rank is not None:
            return rank
    raise _not_understood(target, value)


def _not_understood(target: str, value: Any) -> RollforError:
    return RollforError(
        f"{target.title()} is given as {shown(value)}, which is neither a rank nor a total. "
        'Write "proficient", "expertise", "half", "none" or a total such as "+5".'
    )
