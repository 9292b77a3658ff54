"""The GM's edits to a sheet: conditions, effects, hit points and the rest; and rests."""

import re
from collections.abc import Sequence
from typing import Any, TypedDict

from msgspec import UNSET

from rollfor.campaign.document import KeyPath
from rollfor.campaign.folder import Folder
from rollfor.errors import RollforError
from rollfor.names import matches, nearest, pick, squash, unknown
from rollfor.rules.durations import clock_parts, parse_duration, show_clock
from rollfor.rules.holdings import ACTIVE_LISTS, Item, held_from, title
from rollfor.rules.request import Names
from rollfor.rules.values import LARGEST, whole_number

LONGEST_NAME = 200


class SheetEdits(TypedDict, total=False):
    """Keywords of `Table.set`. A number sets a value; one with a sign, as -5 or "+5", changes it."""

    add_condition: Names
    remove_condition: Names
    add_effect: Names
    remove_effect: Names
    lasts: str | None
    hp: int | str | None
    xp: int | str | None
    adventure_points: int | str | None
    inspiration: bool | None
    armor: str | None


def each(names: Names | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else names or ()


def edit_sheet(folder: Folder, file: str, edits: SheetEdits) -> list[str]:
    for key in edits:
        if key not in SheetEdits.__annotations__:
            raise unknown("option", key, SheetEdits.__annotations__)
    lasts = edits.get("lasts")
    if lasts and not (edits.get("add_effect") or edits.get("add_condition")):
        raise RollforError(
            "--for says how long something lasts. Give it with --add-effect or --add-condition."
        )
    lines = [
        _remove(folder, file, text)
        for text in (*each(edits.get("remove_condition")), *each(edits.get("remove_effect")))
    ]
    lines += [add_entry(folder, file, "conditions", text, lasts) for text in each(edits.get("add_condition"))]
    lines += [add_entry(folder, file, "effects", text, lasts) for text in each(edits.get("add_effect"))]
    if (hp := edits.get("hp")) is not None:
        lines.append(set_hit_points(folder, file, hp))
    if (xp := edits.get("xp")) is not None:
        lines.append(_set_count(folder, file, ("xp",), "XP", xp))
    if (points := edits.get("adventure_points")) is not None:
        lines.append(_set_count(folder, file, ("adventure_points",), "adventure points", points))
    if (inspired := edits.get("inspiration")) is not None:
        folder.change(file, ("inspiration",), "value", bool(inspired))
        lines.append("has inspiration" if inspired else "has no inspiration")
    if (armor := edits.get("armor")) is not None:
        lines.append(_wear(folder, file, armor))
    if not lines:
        raise RollforError("Say what to change, such as --add-condition poisoned or --hp -5.")
    name = folder.sheet(file).character.name  # reading it back refuses an edit that would break the sheet
    return [f"{name} {line}." for line in lines]


def add_entry(folder: Folder, file: str, place: str, text: str, lasts: str | None = None) -> str:
    """Put a condition or effect on the sheet, in the place of an older one of its name."""
    rules, text = folder.rules, " ".join(text.split())
    if not text or len(text) > LONGEST_NAME:
        raise RollforError(f"Name the condition or effect, in at most {LONGEST_NAME} characters.")
    name = rules.effect_named(text)
    if name is None and len(begun := matches(text, rules.effects)) == 1 and len(text) > 3:
        name, text = begun[0], title(begun[0])
    if name is None and (meant := nearest(text, rules.effects, 0.85)):
        raise RollforError(f'Unknown condition or effect "{text}". Did you mean {meant}?')
    if name and text == name.replace(" ", "-").replace("'", "") != name:  # as the shell completes it
        text = title(name)
    if name and rules.effects[name].ranked:
        text = _next_rank(folder, file, name, text)
    _drop(folder, file, text, exact_choice=True)
    entry: Any = text
    said = f"gains {text}" + ("" if name else " (not in the rules, so it changes no roll)")
    if lasts := lasts or (rules.effects[name].lasts if name else None):
        ends = folder.campaign.clock() + parse_duration(lasts)
        entry, said = {"name": text, "ends": clock_parts(ends)}, f"{said}, until {show_clock(ends)}"
    folder.change(file, (place,), "items", [*folder.document(file).items(place), entry])
    return said


def _next_rank(folder: Folder, file: str, name: str, text: str) -> str:
    """One more level of exhaustion, unless the level is named."""
    had = [held.rank or 1 for held in folder.sheet(file).character.held if held.name == name]
    return (
        f"{title(name)} {max(had) + 1}"
        if had and held_from(text, name, "", folder.rules).rank is None
        else text
    )


def _drop(folder: Folder, file: str, text: str, exact_choice: bool) -> list[str]:
    rules, document = folder.rules, folder.document(file)
    name = rules.effect_named(text)
    choice = held_from(text, name, "", rules).choice if name else None

    def is_meant(other: str) -> bool:
        if name is None or rules.effect_named(other) != name:
            return squash(other) == squash(text)
        return held_from(other, name, "", rules).choice == choice or not (choice or exact_choice)

    dropped = []
    for place in ACTIVE_LISTS:
        items = document.items(place)
        if gone := [item for item in items if is_meant(Item(item, place).text)]:
            folder.change(file, (place,), "items", [item for item in items if item not in gone])
            dropped += [Item(item, place).text for item in gone]
    if name and (effect := rules.effects[name]).ranked and effect.field and document.number((effect.field,)):
        folder.change(file, (effect.field,), "count", 0)
        dropped.append(title(name))
    return dropped


def _remove(folder: Folder, file: str, text: str) -> str:
    dropped = _drop(folder, file, text, exact_choice=False)
    if not dropped:
        listed = [
            Item(item, place).text for place in ACTIVE_LISTS for item in folder.document(file).items(place)
        ]
        dropped = _drop(
            folder, file, pick(f"condition or effect of {folder.name_in(file)}", text, listed), True
        )
    return f"loses {', '.join(dropped)}"


def set_hit_points(folder: Folder, file: str, value: int | str) -> str:
    character = folder.sheet(file).character
    if character.hp is None and _is_relative(value):
        raise RollforError(f"{character.name} has no hit points on the sheet. Give some with `set --hp N`.")
    plain = character.hp is not None and not isinstance(folder.document(file).get(("hp",)), dict)
    path = ("hp",) if plain else ("hp", "current")
    most = character.hp_max
    if most is not None and not _is_relative(value) and whole_number(value, "hp") > most:
        raise RollforError(
            f"{character.name} has at most {most} hit points. Raise hp.max on the sheet first."
        )
    return _set_count(folder, file, path, "hit points", value, character.hp, most)


def _is_relative(value: int | str) -> bool:
    return bool(re.match(r"\s*[-+−]", str(value)))


def _set_count(
    folder: Folder,
    file: str,
    path: KeyPath,
    label: str,
    value: int | str,
    was: int | None = None,
    most: int | None = None,
) -> str:
    before = folder.document(file).number(path) or 0 if was is None else was
    if _is_relative(value):
        ceiling = LARGEST if most is None else max(most, before)
        after = min(max(0, before + whole_number(value, label)), ceiling)
    else:
        after = whole_number(value, label, 0)
    folder.change(
        file, path, "count" if was is None or folder.document(file).get(path) is not UNSET else "value", after
    )
    return f"goes from {before:,} to {after:,} {label}"


def _wear(folder: Folder, file: str, armor: str) -> str:
    rules = folder.rules
    if squash(armor) in ("none", "null", ""):
        folder.change(file, ("armor",), "value", None)
        return "wears no armor"
    carried = [Item(item, "inventory").text for item in folder.document(file).items("inventory")]
    suits = matches(armor, [item for item in carried if rules.suit_named(item)])
    if len(suits) == 1:
        armor = suits[0]
    elif not rules.suit_named(armor):
        armor = title(pick("armor", armor, [*rules.armor, "none"]))
    folder.change(file, ("armor",), "value", armor)
    return f"wears {armor}"


def restore(folder: Folder, file: str, long: bool) -> list[str]:
    """Give back the uses that a rest restores."""
    character = folder.sheet(file).character
    spent, regained = dict(character.uses_spent), []
    for held in character.held:
        effect = folder.rules.effects[held.name]
        pool = effect.pool or held.name
        back = spent.get(pool, 0) if long or effect.recharge == "short" else effect.short_rest_restores
        if effect.uses is not None and back and spent.get(pool):
            folder.change(file, ("uses_spent", pool), "count", max(0, spent.pop(pool) - back))
            regained.append(title(pool))
        granted = effect.long_rest_grants
        if long and granted and not any(it.count for it in character.held if it.name == granted):
            folder.change(file, (granted,), "value", True)
            regained.append(title(granted))
    return [f"{character.name} regains {', '.join(regained)}."] if regained else []
