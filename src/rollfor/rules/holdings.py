"""Which effects a sheet gives its character: by name, race, armour or a field of its own."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from rollfor.names import fold, nearest, squash
from rollfor.rules.character import Held
from rollfor.rules.effects import Effect
from rollfor.rules.ruleset import Ruleset
from rollfor.rules.values import Fields, clock_seconds, misread

ACTIVE_LISTS = ("conditions", "effects")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
_SPELLED = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_RANK = (
    r"(?<!day )\b(\d{1,2}|i{1,3}|iv|vi?|one|two|three|four|five|six)(?:st|nd|rd|th)?\b"
    r"(?! (?:hour|day|min|round|ft|feet))"
)
_NOT_WORN = re.compile(
    r"\b(?:unequipped|not (?:equipped|worn)|stowed|doffed|spare|in (?:the )?(?:back)?pack)\b"
)
_WORN = re.compile(r"\b(?:equipped|worn|wearing|wielded)\b")
_NOTHING = ("", "none", "normal", "healthy", "na")


class Item:
    """One entry of a sheet's list: text, or an object with a name."""

    def __init__(self, entry: Any, place: str) -> None:
        self.entry = entry
        self.fields = Fields(entry if isinstance(entry, dict) else None, place)
        names = (self.fields.get(key) for key in ("name", "item", "condition", "effect", "title"))
        text = next(filter(None, names), None) if isinstance(entry, dict) else entry or ""
        if not isinstance(text, str):
            raise misread(place, entry, 'a list of names, or of objects with a "name"')
        self.text = " ".join(text.split())

    @property
    def equipped(self) -> bool | None:
        marked = self.fields.flag("equipped")
        marked = self.fields.flag("worn") if marked is None else marked
        if marked is not None:
            return marked
        words = fold(self.text[:200])
        return False if _NOT_WORN.search(words) else True if _WORN.search(words) else None

    @property
    def attuned(self) -> bool | None:
        words = fold(self.text[:200])
        if "attuned" in words:
            return "unattuned" not in words and "not attuned" not in words
        return self.fields.flag("attuned")


def read_holdings(
    sheet: Fields, rules: Ruleset, warnings: list[str]
) -> tuple[tuple[Held, ...], tuple[str, ...]]:
    """The effects held, each once, and the suits of armour that may be worn."""
    race = fold(" ".join(_race_names(sheet)))
    inventory = [Item(entry, "inventory") for entry in sheet.items("inventory")]
    suits = _suits(sheet, inventory, rules, warnings)
    found = list(_granted(sheet, race, rules))
    for place in (*ACTIVE_LISTS, "features", "feats"):
        for entry in sheet.items(place):
            found += _listed(Item(entry, place), place, race, rules, warnings)
    for item in inventory:
        if (name := rules.effect_named(item.text)) and rules.effects[name].kind == "item":
            found.append(
                replace(
                    held_from(item.text, name, "inventory", rules), dormant=_unused(item, rules.effects[name])
                )
            )
    if len(suits) == 1:
        found += armor_effects(suits[0], rules)
    best: dict[tuple[str, str | None], Held] = {}
    for held in found:
        key = held.name, held.choice
        if key not in best or _strength(held) > _strength(best[key]):
            best[key] = held
    return tuple(best.values()), suits


def _strength(held: Held) -> tuple[bool, bool, int, int]:
    return not held.dormant, held.count > 0, held.rank or 0, int((held.dice or "d0").partition("d")[2])


def _race_names(sheet: Fields) -> Iterator[str]:
    for key in ("race", "subrace", "species"):
        yield Item(sheet.get(key), key).text


def _granted(sheet: Fields, race: str, rules: Ruleset) -> Iterator[Held]:
    for name, effect in rules.effects.items():
        if effect.races and _is_of(race, effect):
            yield Held(name, title(name), "race")
        if effect.field and effect.field in sheet:
            value = sheet.get(effect.field)
            is_flag = isinstance(value, bool) or str(value).lower() in ("true", "false", "yes", "no")
            count = int(sheet.flag(effect.field) or 0) if is_flag else sheet.number(effect.field, 0) or 0
            if not effect.ranked:
                yield Held(name, title(name), "field", count=count)
            elif count:
                yield Held(name, f"{title(name)} {count}", "field", rank=count)


def _is_of(race: str, effect: Effect) -> bool:
    return any(f" {fold(name)} " in f" {race} " for name in effect.races)


def _listed(item: Item, place: str, race: str, rules: Ruleset, warnings: list[str]) -> list[Held]:
    name = rules.effect_named(item.text)
    if place in ACTIVE_LISTS and re.search(r"(?i)[,;/&] ?|\band\b", item.text.partition("(")[0]):
        parts = [part for part in re.split(r"(?i)[,;/&]|\band\b", item.text) if rules.effect_named(part)]
        if len({rules.effect_named(part) for part in parts}) > 1:
            raise misread(place, item.entry, "a list with one name in each entry")
    if name is None:
        if place in ACTIVE_LISTS and squash(item.text) not in _NOTHING:
            guess = nearest(item.text, rules.effects, 0.8)
            hint = f" Did you mean {guess}?" if guess else ""
            warnings.append(
                f'"{item.text[:80]}" in {place} is not in the rules, so it changes nothing.{hint}'
            )
        return []
    effect = rules.effects[name]
    by_alias = not squash(item.text).startswith(squash(name))
    if effect.races and by_alias and race and not _is_of(race, effect):
        return []  # the feat Lucky is not the halfling's trait of that name
    held = held_from(item.text, name, place, rules, item.fields)
    dormant = None
    if item.fields.flag("active") is False:
        dormant = "it is marked inactive"
    elif place not in ACTIVE_LISTS and effect.kind not in ("feature", "item"):
        dormant = "it is known, but not active"
    elif place in ACTIVE_LISTS and effect.lent and held.rank is None:
        warnings.append(f'{held.label} adds nothing until its bonus is named, as in "{title(name)} (+3)".')
        return []
    ends = item.fields.get("ends")
    return [
        replace(
            held,
            entry=item.entry,
            dormant=dormant,
            ends=clock_seconds(ends, "ends") if isinstance(ends, dict) else None,
        )
    ]


def held_from(text: str, name: str, place: str, rules: Ruleset, fields: Fields | None = None) -> Held:
    """Read what the text says beside the effect's name: a die, a level, a skill or an ability."""
    effect = rules.effects[name]
    words = f" {fold(text[:200])} "
    label, choice, rank, dice = title(name), None, None, None
    if any(clause.chosen for clause in effect.clauses):
        choice = _choice(words.replace(f" {fold(name)} ", " ", 1), effect, rules)
        label += f" ({title(choice)})" if choice else ""
    if effect.ranked or (effect.lent and place != "features"):
        number = re.search(_RANK, words)
        rank = (_ROMAN | _SPELLED).get(number[1]) or int(number[1]) if number else None
        if fields and "level" in fields:
            rank = fields.number("level", 0, 99)
        label += f" {rank}" if effect.ranked and rank is not None else ""
    if die := re.search(r" 1?d([1-9]\d?) ", words):
        dice = f"1d{die[1]}"
    return Held(name, label, place, choice=choice, rank=rank, dice=dice)


def _choice(words: str, effect: Effect, rules: Ruleset) -> str | None:
    named = {**{skill: skill for skill in rules.skills}, **effect.choices}
    found = next((choice for text, choice in named.items() if f" {fold(text)} " in words), None)
    return found or next(
        (rules.ability_keys[word] for word in words.split() if word in rules.ability_keys), None
    )


def _unused(item: Item, effect: Effect) -> str | None:
    if effect.attunement and item.attuned is False:
        return "it is not attuned"
    if item.equipped is False:
        return "it is not equipped"
    return None if item.equipped or item.attuned else "it is carried, but not marked equipped"


def _suits(sheet: Fields, inventory: list[Item], rules: Ruleset, warnings: list[str]) -> tuple[str, ...]:
    if not rules.armor:
        return ()
    if "armor" in sheet:
        worn = Item(sheet.get("armor"), "armor").text
        if rules.suit_named(worn):
            return (worn,)
        if squash(worn) not in (*_NOTHING, "unarmored", "noarmor", "shield"):
            warnings.append(f'The armor "{worn[:80]}" is not in the rules, so it changes nothing.')
        return ()
    suits = [item for item in inventory if rules.suit_named(item.text) and item.equipped is not False]
    return tuple(dict.fromkeys(item.text for item in [item for item in suits if item.equipped] or suits))


def armor_effects(suit: str, rules: Ruleset) -> list[Held]:
    """The effects of wearing a suit, by its kind ("plate") or by a word in its name ("mithral")."""
    kind, words = rules.suit_named(suit), fold(suit).split()
    label = suit.partition("(")[0].strip()
    return [
        Held(name, label, "armor")
        for name, effect in rules.effects.items()
        if any(key == kind if key in rules.armor else key in words for key in effect.armor)
    ]


def title(name: str) -> str:
    """ "sleight of hand" as "Sleight of Hand"."""
    small = ("of", "the", "and", "in", "from", "without")
    return " ".join(word if word in small else word[:1].upper() + word[1:] for word in name.split(" "))
