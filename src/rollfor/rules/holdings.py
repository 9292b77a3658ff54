"""Which effects a sheet gives its character: by name, race, armour or a field of its own."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import Any

from msgspec.structs import replace

from rollfor.names import fold, nearest, squash
from rollfor.rules.character import Held
from rollfor.rules.effects import Effect
from rollfor.rules.ruleset import Ruleset
from rollfor.rules.values import Fields, clock_seconds, misread
from rollfor.rules.wording import SMALL_NUMBERS

ACTIVE_LISTS = ("conditions", "effects")
_RANK = (
    r"(?<!day )(?<!dc )\b(?:x|lvl|l)?(\d{1,2}|i{1,3}|iv|vi?|one|two|three|four|five|six)(?:st|nd|rd|th|x)?\b"
    r"(?! (?:hour|day|min|round|ft|feet|foot))"
)
_NOT_WORN = (
    *("unequipped", "not equipped", "not worn", "stowed", "doffed", "spare"),
    *("in pack", "in the pack", "in backpack", "in the backpack"),
)
_WORN = ("equipped", "worn", "wearing", "wielded")
_FEATURE_LISTS = ("features", "feats")
# Other tools' names for the same lists. They hold other things too, so only lists count.
_OTHER_FEATURE_LISTS = ("traits", "class_features", "racial_traits", "species_traits")
_OTHER_ITEM_LISTS = ("equipment", "items", "gear", "magic_items")
_NOTHING = ("", "none", "normal", "healthy", "na")


class Item:
    """One entry of a sheet's list: text, or an object with a name."""

    def __init__(self, entry: Any, place: str) -> None:
        self.entry = entry
        self.fields = Fields(entry if isinstance(entry, dict) else None, place)
        names = (self.fields.get(key) for key in ("name", "item", "condition", "effect", "title"))
        blank = "" if "name" in self.fields else None  # an empty row of a form
        text = next(filter(None, names), blank) if isinstance(entry, dict) else entry or ""
        if not isinstance(text, str):
            raise misread(place, entry, 'a list of names, or of objects with a "name"')
        self.text = " ".join(text.split())

    @property
    def equipped(self) -> bool | None:
        marked = self.fields.flag("equipped")
        marked = self.fields.flag("worn") if marked is None else marked
        if marked is not None:
            return marked
        words = f" {fold(self.text[:200])} "
        if any(f" {phrase} " in words for phrase in _NOT_WORN):
            return False
        return any(f" {word} " in words for word in _WORN) or None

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
    inventory += _named_in(sheet, _OTHER_ITEM_LISTS)
    suits = _suits(sheet, inventory, rules, warnings)
    found = list(_granted(sheet, race, rules, warnings))
    for place in (*ACTIVE_LISTS, *_FEATURE_LISTS):
        for entry in sheet.items(place):
            found += _listed(Item(entry, place), place, race, rules, warnings)
    for item in _named_in(sheet, _OTHER_FEATURE_LISTS):
        found += _listed(item, "features", race, rules, warnings)
    for item in inventory:
        if name := rules.item_named(item.text):
            held = held_from(item.text, name, "inventory", rules)
            found.append(replace(held, dormant=_unused(item, rules.effects[name])))
    if len(suits) == 1:
        found += armor_effects(suits[0], rules)
    best: dict[tuple[str, str | None, bool], Held] = {}
    for held in found:
        key = held.name, held.choice, is_borrowed(held, rules.effects[held.name])
        if key not in best or _strength(held) > _strength(best[key]):
            best[key] = held
    return tuple(best.values()), suits


def is_borrowed(held: Held, effect: Effect) -> bool:
    return effect.lent and held.place not in _FEATURE_LISTS


def _named_in(sheet: Fields, keys: tuple[str, ...]) -> list[Item]:
    lists = [value for key in keys if isinstance(value := sheet.get(key), list)]
    return [Item(entry, keys[0]) for entries in lists for entry in entries if isinstance(entry, str | dict)]


def _strength(held: Held) -> tuple[bool, bool, int, int, float]:
    sides = int((held.dice or "d0").partition("d")[2])
    return not held.dormant, held.count > 0, held.rank or 0, sides, inf if held.ends is None else held.ends


def _race_names(sheet: Fields) -> Iterator[str]:
    for key in ("race", "subrace", "species"):
        yield Item(sheet.get(key), key).text


def _granted(sheet: Fields, race: str, rules: Ruleset, warnings: list[str]) -> Iterator[Held]:
    for name, effect in rules.unlisted_effects.items():
        if race and _is_of(race, effect):
            yield Held(name, title(name), "race")
        if not effect.field:
            continue
        for key in effect.aliases:
            if squash(key) != squash(effect.field) and sheet.get(key):
                warnings.append(f'"{sheet.spelling(key)}" changes nothing. Call the key "{effect.field}".')
        if effect.field in sheet:
            value = sheet.get(effect.field)
            is_flag = isinstance(value, bool) or str(value).lower() in ("true", "false", "yes", "no")
            count = int(sheet.flag(effect.field) or 0) if is_flag else sheet.number(effect.field, 0) or 0
            if not effect.ranked:
                yield Held(name, title(name), "field", count=count)
            elif count:
                yield Held(name, f"{title(name)} {count}", "field", rank=count)


def zero_hp_effects(rules: Ruleset) -> tuple[Held, ...]:
    names = (name for name, effect in rules.unlisted_effects.items() if effect.at_zero_hp)
    return tuple(Held(name, f"{title(name)} at 0 hit points", "hp") for name in names)


def _is_of(race: str, effect: Effect) -> bool:
    return any(f" {fold(name)} " in f" {race} " for name in effect.races)


def _listed(item: Item, place: str, race: str, rules: Ruleset, warnings: list[str]) -> list[Held]:
    name = rules.effect_named(item.text)
    if place in ACTIVE_LISTS and squash(item.text) not in rules.effect_keys:
        parts = re.split(r"(?i)[,;/&]|\band\b", re.split(r"[(:]", item.text[:200])[0])
        if len(parts) > 1 and len({rules.effect_named(part) for part in parts} - {None}) > 1:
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
    if effect.races and not squash(item.text).startswith(squash(name)) and not _is_of(race, effect):
        is_feat = place == "feats" or "feat" in fold(item.text[:200]).split()
        if race or is_feat:
            return []  # the feat Lucky is not the halfling's trait of that name
    held = held_from(item.text, name, place, rules, item.fields)
    dormant = None
    if item.fields.flag("active") is False:
        dormant = "it is marked inactive"
    elif place not in ACTIVE_LISTS and (effect.activated or effect.kind not in ("feature", "item")):
        if effect.kind == "spell" and effect.harms:
            return []  # it is known in order to cast it on others
        dormant = "it is known, but not active"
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
    if chosen := next((clause.chosen for clause in effect.clauses if clause.chosen), None):
        beside = " ".join(str(fields.get(key) or "")[:200] for key in (chosen, "choice")) if fields else ""
        choice = _choice(f" {fold(beside)}{words.replace(f' {fold(name)} ', ' ', 1)}", chosen, effect, rules)
        label += f" ({title(choice)})" if choice else ""
    lends_number = effect.lent and effect.bonus is not None and place not in _FEATURE_LISTS
    if effect.ranked or effect.variable or lends_number:
        number = re.search(_RANK, re.sub(r"(?<=[a-z]{4})(?=\d )", " ", words))
        rank = SMALL_NUMBERS.get(number[1]) or int(number[1]) if number else None
        for key in ("level", "rank", "value") if effect.ranked else ("bonus", "value"):
            if fields and (given := fields.number(key, 0 if effect.ranked else -99, 99)) is not None:
                rank = abs(given)
        label += f" {rank}" if effect.ranked and rank is not None else ""
    named_die = fold(str(fields.get("die") or fields.get("dice") or "")[:20]) if fields else ""
    if any(map(str.isdigit, named_die + words)) and (
        die := re.search(r" 1?d([1-9]\d?) ", f" {named_die}{words}")
    ):
        dice = f"1d{die[1]}"
    unsized = rank is None if lends_number else effect.lent and not dice and place not in _FEATURE_LISTS
    return Held(name, label, place, choice=choice, rank=rank, dice=dice, unsized=unsized)


def _choice(words: str, chosen: str, effect: Effect, rules: Ruleset) -> str | None:
    """The skill or ability that the words name first."""
    named = {skill: skill for skill in rules.skills} if chosen == "skill" else rules.ability_keys
    places = [(words.find(f" {fold(text)} "), choice) for text, choice in (named | effect.choices).items()]
    return min((it for it in places if it[0] >= 0), default=(0, None))[1]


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
        for name, effect in rules.unlisted_effects.items()
        if any(key == kind if key in rules.armor else key in words for key in effect.armor)
    ]


@lru_cache(maxsize=4096)
def title(name: str) -> str:
    """ "sleight of hand" as "Sleight of Hand"."""
    small = ("of", "the", "and", "in", "from", "without")
    return " ".join(word if word in small else word[:1].upper() + word[1:] for word in name.split(" "))
