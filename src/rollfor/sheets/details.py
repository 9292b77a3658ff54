"""A character's name, level, hit points and possessions, from labelled fields in any format."""

import re
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import fold, squash
from rollfor.sheets import spellings
from rollfor.sheets.draft import Draft, Possession, usual_bonus
from rollfor.sheets.spellings import first, keyed, spelt
from rollfor.sheets.values import Data, first_number, joined, pieces, shown, text_of, truth, whole
from rollfor.sheets.vocabulary import Vocabulary

CLASS_NAMES = (
    "artificer|barbarian|bard|blood hunter|cleric|druid|fighter|monk|paladin|ranger|rogue|sorcerer|"
    "warlock|wizard"
)
_LEVEL_WORD = re.compile(r"(?:\b|(?<=\d))(?:st|nd|rd|th)?[ -]?(?:level|lvl|lv)(?![a-z])\.?:?", re.I)
_LEVEL_NUMBER = re.compile(r"(?<![\d+])(?<!\dd)\d{1,2}(?!\d|d\d|e\b)")
_NOTHING = {
    "",
    "none",
    "n a",
    "na",
    "no",
    "normal",
    "healthy",
    "nil",
    "alive",
    "no conditions",
    "none active",
}
_UNEQUIPPED = re.compile(r"\b(unequipped|not (?:equipped|worn)|stowed|in (?:back)?pack)\b", re.I)
_EQUIPPED = re.compile(r"\b(equipped|worn|wearing)\b", re.I)
_UNATTUNED = re.compile(r"\b(unattuned|not attuned)\b", re.I)
_ATTUNED = re.compile(r"\battuned\b", re.I)


def read_details(fields: Data, draft: Draft, words: Vocabulary) -> None:
    """Fill in what the draft still lacks. `fields` has look-up keys."""
    draft.name = draft.name or _label(fields, spellings.NAME)
    draft.race = draft.race or _label(fields, spellings.RACE)
    draft.subrace = draft.subrace or _label(fields, spellings.SUBRACE)
    _read_level(fields, draft)
    _read_hit_points(fields, draft)
    _read_experience(fields, draft)
    _read_conditions(fields, draft)
    draft.backgrounds = draft.backgrounds or _names(first(fields, spellings.BACKGROUNDS))
    if draft.inspiration is None:
        draft.inspiration = truth(first(fields, spellings.INSPIRATION))
    if draft.adventure_points is None:
        draft.adventure_points = _current(first(fields, spellings.ADVENTURE_POINTS))
    beside_armor_class = _label(fields, spellings.ARMOR_CLASS).partition("(")[2].rstrip(")")
    suits = [_label(fields, spellings.ARMOR), *re.split(r",| \+ | and ", beside_armor_class)[:1]]
    draft.armor = draft.armor or next(filter(words.rules.suit_named, suits), None)


def possession(name: str, text: str = "", keep_unknown: bool = False) -> Possession:
    """An item or feature whose state, if any, is noted in its name: "Chain mail (worn)"."""
    equipped = False if _UNEQUIPPED.search(name) else True if _EQUIPPED.search(name) else None
    attuned = False if _UNATTUNED.search(name) else True if _ATTUNED.search(name) else None
    return Possession(name, text, equipped, attuned, keep_unknown)


def possessions(value: Any, depth: int = 0) -> list[Possession]:
    """The things in a list, in a map of names to descriptions, or in a map of lists."""
    if isinstance(value, str):
        return [possession(piece) for piece in pieces(value)]
    if depth > 3:
        return []
    if isinstance(value, list):
        found = []
        for member in value:
            plain = isinstance(member, str) and text_of(member)
            found += [possession(plain, keep_unknown=True)] if plain else possessions(member, depth + 1)
        return found
    if not isinstance(value, dict):
        return []
    fields = keyed(value)
    if name := text_of(first(fields, spellings.ITEM_NAME)):
        equipped, attuned = first(fields, ("equipped", "worn")), first(fields, ("attuned", "isattuned"))
        text = " ".join(map(joined, spelt(fields, spellings.DESCRIPTION)))
        return [Possession(name, text, truth(equipped), truth(attuned), keep_unknown=True)]
    found = []
    for key, member in value.items():
        inner = possessions(member, depth + 1)
        if squash(key[:100]) in {"equipped", "worn", "attuned", *spellings.ARMOR}:
            for thing in inner:
                thing.equipped = thing.equipped is not False
        named = [possession(text_of(key), text_of(member))] if member else []
        found += inner if squash(key[:100]) in spellings.ARMOR else [*named, *inner]
    return found


def classes_in(text: str) -> dict[str, int]:
    """The levels in "Bard 9", "Level 6 Druid", "5th-level rogue" or "Fighter 3 / Wizard 2"."""
    text = re.sub(r"(?i)\b(from|at) (level|lvl) \d+", "", text)  # When a subclass begins.
    # "Level 5 (Fighter 3 / Wizard 2)" states its levels twice; "Rogue (Level 5)" only in brackets.
    outside = re.sub(r"\([^()]*\)", " ", text)
    counted = outside if _LEVEL_NUMBER.search(outside) else re.sub(r"[()]", " ", text)
    bare = _LEVEL_WORD.sub(" ", counted)
    numbers = [int(number) for number in _LEVEL_NUMBER.findall(bare)]
    names = [name for part in _LEVEL_NUMBER.split(bare) if (name := part.strip(" /,;&+|:-–—"))]
    if len(numbers) > 2 and numbers[0] == sum(numbers[1:]) and _LEVEL_WORD.match(counted):
        numbers = numbers[1:]
    elif len(numbers) > 2 and numbers[-1] == sum(numbers[:-1]) and _LEVEL_WORD.search(counted):
        numbers = numbers[:-1]
    known = [name.title() for name in dict.fromkeys(re.findall(CLASS_NAMES, fold(text)))]
    for labels in (known, names):
        if numbers and len(set(labels)) == len(numbers) == len(labels):
            return dict(zip(labels, numbers, strict=True))
    return {"/".join(known or names): sum(numbers)} if numbers else {}


def _label(fields: Data, field: tuple[str, ...]) -> str:
    for value in spelt(fields, field):
        if text := text_of(keyed(value).get("name") if isinstance(value, dict) else value):
            return text
    return ""


def _names(value: Any) -> list[str]:
    if isinstance(value, dict) and "name" not in keyed(value):
        counts = {text_of(key): whole(state) for key, state in value.items() if truth(state) or whole(state)}
        return [f"{key} {n}" if n and fold(key) == "exhaustion" else key for key, n in counts.items()]
    return [thing.name for thing in possessions(value) if fold(thing.name) not in _NOTHING]


def _read_level(fields: Data, draft: Draft) -> None:
    draft.class_name = draft.class_name or _label(fields, spellings.CLASS)
    for value in spelt(fields, spellings.CLASS):
        draft.classes = draft.classes or _classes(value)
    for value in spelt(fields, spellings.LEVEL):
        if draft.level is None and not isinstance(value, dict | list):
            draft.level = _level(value)
    for value in spelt(fields, spellings.PROFICIENCY_BONUS):
        if draft.proficiency_bonus is None and re.match(r"\(?[+-]? ?\d+(?:\.0)?(?:$|[ (),])", text_of(value)):
            draft.proficiency_bonus = first_number(value)
    challenge = text_of(first(fields, spellings.CHALLENGE))
    if challenge[:1].isdigit() and not (draft.level or draft.classes or draft.proficiency_bonus):
        draft.proficiency_bonus = usual_bonus(first_number(challenge) or 0)


def _level(value: Any) -> int | None:
    text = text_of(value)
    if re.match(r"-?\d+[.,]\d*[1-9]|\d+ ?(/|-|–|→|->|to) ?\d", text):
        raise RollforError(
            f"The level is {shown(value)}. Give the character's total level as one whole number."
        )
    leading = first_number(text) if re.match(r"-?\d", text) else None
    return leading if leading is not None else sum(classes_in(text).values()) or None


def _classes(value: Any) -> dict[str, int]:
    if isinstance(value, str):
        return classes_in(text_of(value))
    found: dict[str, int] = {}
    if isinstance(value, list):
        for member in value:
            found |= _classes(member) if not isinstance(member, list) else {}
    elif isinstance(value, dict):
        fields = keyed(value)
        if name := _label(fields, ("name", "class", "classname")):
            levels = {name: first(fields, (*spellings.LEVEL, "classlevel"))}
        else:
            levels = {
                text_of(key): first(keyed(level), spellings.LEVEL) if isinstance(level, dict) else level
                for key, level in value.items()
                if isinstance(level, dict) or not re.search(r"level|di[cs]?e|total|\bid\b", fold(key[:100]))
            }
        found = {name: number for name, level in levels.items() if (number := whole(level))}
    return found


def _current(value: Any) -> int | None:
    return first_number(first(keyed(value), spellings.CURRENT) if isinstance(value, dict) else value)


def _limit(value: Any, field: tuple[str, ...]) -> int | None:
    """The second number of "27/30", or its like in an object."""
    if isinstance(value, dict):
        return first_number(first(keyed(value), field))
    return first_number(text_of(value).partition("/")[2])


def _read_hit_points(fields: Data, draft: Draft) -> None:
    if draft.hp_max is not None:
        return
    both = first(fields, spellings.HP)
    current, most = (
        first_number(first(fields, spellings.HP_CURRENT)),
        first_number(first(fields, spellings.HP_MAX)),
    )
    draft.hp_current = _current(both) if current is None else current
    draft.hp_max = most or _limit(both, spellings.MAXIMUM) or _current(both) or current


def _read_experience(fields: Data, draft: Draft) -> None:
    if draft.xp is None:
        stated = first(fields, spellings.XP)
        draft.xp = _current(stated)
        draft.xp_next = first_number(first(fields, spellings.XP_NEXT)) or _limit(stated, spellings.NEXT)


def _read_conditions(fields: Data, draft: Draft) -> None:
    for value in spelt(fields, spellings.CONDITIONS):
        draft.conditions += _names(value)
    draft.set_exhaustion(_current(first(fields, spellings.EXHAUSTION)))
    for value in spelt(fields, spellings.EFFECTS):
        draft.effects += _names(value)
