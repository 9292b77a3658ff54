"""JSON and YAML sheets that follow no standard: those of AI game masters, chat bots and people."""

import re
from collections.abc import Iterator
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import squash
from rollfor.rules.holdings import title
from rollfor.sheets import spellings
from rollfor.sheets.details import possessions, read_details
from rollfor.sheets.draft import PROFICIENT, Draft, modifier_of, save_of
from rollfor.sheets.plain.places import may_hold_own_skills
from rollfor.sheets.plain.skills import read_skills
from rollfor.sheets.scores import one_score, require_scores
from rollfor.sheets.spellings import first, keyed, spelt
from rollfor.sheets.values import Data, joined, mapping, required_whole, text_of, truth, whole
from rollfor.sheets.vocabulary import Vocabulary

_SCORE_PARTS = ("racial", "race", "species", "asi", "feat", "item", "background", "increase", "improvement")
_INCREASES = re.compile(r"(raci?al|race|species|background|ability|asi).*(bonus|increase|improvement)")
_LONGEST_SKILL = 30
_TAKEN_AS_FINAL = "Its scores were taken as final: the increases beside them were not added."


def is_character(data: Data, words: Vocabulary) -> bool:
    return any(2 * len(stated) > len(words.abilities) for stated in _score_sets(data, words))


def name_of(data: Data) -> str:
    return text_of(first(_own_fields(data), spellings.NAME))


def read_character_data(data: Data, words: Vocabulary) -> Draft:
    draft = Draft()
    read_data(data, draft, words)
    require_scores(draft.scores, words)
    if (
        not draft.has_any(words.skills)
        and len(named := set(_skills_named(data, words)) - spellings.EVERYDAY) > 1
    ):
        raise RollforError(
            f"It names {' and '.join(sorted(map(title, named))[:2])} in a form that was not understood. "
            'Put the character\'s own under "skills", such as {"Stealth": "proficient"}.'
        )
    draft.wears_no_armor = keyed(data).get("armor", "") is None
    return draft


def read_data(data: Data, draft: Draft, words: Vocabulary) -> None:
    """Add all that an object says about a character, be it a whole sheet or a note's front matter."""
    _read_scores(data, draft, words)
    fields = _own_fields(data)
    read_details(fields, draft, words)
    for key, value in fields.items():
        if _INCREASES.match(key) and any(words.ability(name) and n for name, n in mapping(value).items()):
            draft.warnings.append(_TAKEN_AS_FINAL)
    for value in spelt(fields, spellings.FEATURES):
        draft.features += possessions(value)
    for value in spelt(fields, spellings.INVENTORY):
        draft.inventory += possessions(value)
    read_skills(data, draft, words)


def _skills_named(value: Any, words: Vocabulary, depth: int = 0) -> Iterator[str]:
    """The skills in short keys and values, outside features, spells and the like."""
    if isinstance(value, str) and len(value) <= _LONGEST_SKILL:
        yield from words.skills_in(value)
    elif isinstance(value, dict) and depth < 5:
        for key, member in value.items():
            if may_hold_own_skills(squash(key[:100]), member):
                yield from _skills_named(key, words)
                yield from _skills_named(member, words, depth + 1)
    elif isinstance(value, list) and depth < 5:
        for member in value:
            yield from _skills_named(member, words, depth + 1)


def _own_fields(data: Data, depth: int = 0) -> Data:
    """An object's fields, and those of groups such as `info` and `combat`. Outer ones win."""
    fields = keyed(data)
    for group in spelt(fields, spellings.GROUPS) if depth < 2 else []:
        if isinstance(group, dict):
            fields = _own_fields(group, depth + 1) | {k: v for k, v in fields.items() if v is not None}
    if depth == 0:
        for holder in spelt(fields, spellings.CLASS):
            if isinstance(holder, dict):
                fields.setdefault("level", first(keyed(holder), spellings.LEVEL))
    return fields


def _score_sets(data: Any, words: Vocabulary, depth: int = 0) -> list[Data]:
    """Each map of abilities to values in the places where scores are kept, the likeliest first."""
    if isinstance(data, list):
        if len(data) == len(words.abilities) and all(whole(value) is not None for value in data):
            return [dict(zip(words.abilities, data, strict=True))]
        data = {
            key: value for member in data if isinstance(member, dict) for key, value in _named(member).items()
        }
    if not isinstance(data, dict) or depth > 2:
        return []
    own: Data = {}
    for key, value in data.items():
        if (
            (ability := words.ability(key))
            and value not in (None, "")
            and own.setdefault(ability, value) != value
        ):
            raise RollforError(f"{ability.title()} is given twice, with different values. Remove one.")
    fields = keyed(data)
    inner: list[Data] = []
    for key in spellings.SCORES:
        if key in fields and not (inner and key in spellings.BASE_SCORES):
            inner += _score_sets(fields[key], words, depth + 1)
    return [*inner, own] if own else inner


def _named(member: Data) -> Data:
    name = text_of(first(keyed(member), spellings.ENTRY_NAME))
    return {name: member} if name else member


def _read_scores(data: Data, draft: Draft, words: Vocabulary) -> None:
    sets = [stated for stated in _score_sets(data, words) if 2 * len(stated) > len(words.abilities)]
    if not words.scores_are_modifiers:
        # A second set of small numbers is the modifiers.
        sets = [s for s in sets if not all(whole(value) in range(-5, 6) for value in s.values())] or sets
    for stated in sets:
        scores = {ability: _score(value, ability, words) for ability, value in stated.items()}
        if draft.scores and any(
            draft.scores.get(ability, score) != score for ability, score in scores.items()
        ):
            raise RollforError(
                "It has two different sets of ability scores. Remove the one that is out of date."
            )
        draft.scores |= scores
        for ability, value in stated.items():
            fields = keyed(value) if isinstance(value, dict) else {}
            if any(_is_increase(key, part, scores[ability]) for key, part in fields.items()) and not (
                fields.keys() & {"total", "final", "base"}
            ):
                draft.warnings.append(_TAKEN_AS_FINAL)
            if truth(
                first(fields, ("saveproficient", "saveproficiency", "savingthrowproficient", "proficient"))
            ):
                draft.train(save_of(ability), PROFICIENT)
            if (total := whole(first(fields, ("save", "savingthrow")))) is not None:
                draft.totals[save_of(ability)] = total


def _is_increase(key: str, part: Any, score: int) -> bool:
    """A "bonus" beside a score is usually just its modifier."""
    is_bonus = key == "bonus" and whole(part) != modifier_of(score)
    return bool(whole(part)) and (is_bonus or key.startswith(_SCORE_PARTS))


def _score(value: Any, ability: str, words: Vocabulary) -> int:
    if isinstance(value, dict):
        fields = keyed(value)
        value = first(fields, spellings.SCORE)
        has_parts = any(key.startswith((*_SCORE_PARTS, "bonus")) and part for key, part in fields.items())
        if has_parts and all(key.startswith("base") for key in spellings.SCORE if key in fields):
            raise RollforError(
                f'{ability.title()} has a base and increases but no "score". Add the final score.'
            )
    if isinstance(value, str | list) and whole(value) is None:
        return one_score(joined(value), ability, words)
    return required_whole(value, f"{ability.title()}'s score")
