"""Which of an actor's active effects are in force, and the order in which Foundry applies their changes."""

import re
from typing import Any

from msgspec import Struct

from rollfor.sheets.values import Data, dig, listed, mapping, records, text_of, whole

_MODES: dict[int | None, str] = dict(
    enumerate(["custom", "multiply", "add", "downgrade", "upgrade", "override"])
)
_DEFAULT_PRIORITIES = {mode: 10 * place for place, mode in enumerate(_MODES.values())}
_NEEDS_ATTUNING, _ATTUNED = 1, 2


class Change(Struct):
    source: str
    key: str
    mode: str
    value: str
    priority: int


def system_of(document: Data) -> Data:
    """An actor's or item's game data, which older versions keep under `data`."""
    return mapping(document.get("system")) or mapping(document.get("data"))


def attunement(item: Data) -> bool | None:
    """None if the item needs none."""
    system = system_of(item)
    if system.get("attuned") is True or system.get("attunement") == _ATTUNED:
        return True
    return False if system.get("attunement") in (_NEEDS_ATTUNING, "required") else None


def item_name(item: Data) -> str:
    """An enchantment may rename its item, as "Mithral {}" does."""
    name = text_of(item.get("name"))
    applied = [
        e for e in records(item.get("effects")) if e.get("type") == "enchantment" and e.get("transfer")
    ]
    for change in changes_of([(None, effect) for effect in applied if not effect.get("disabled")]):
        if change.key == "name":
            name = text_of(
                change.value.replace("{}", name) if change.mode == "override" else name + change.value
            )
    return name


def effect_name(effect: Data) -> str:
    return text_of(effect.get("name") or effect.get("label"))


def active_effects(actor: Data) -> list[tuple[Data | None, Data]]:
    """Each effect in force, after the item that it comes from, if any."""
    items = records(actor.get("items"))
    by_id = {text_of(item.get("_id")): item for item in items if item.get("_id")}
    transferred = [
        (item, effect)
        for item in items
        for effect in records(item.get("effects"))
        if effect.get("transfer")
        and effect.get("type") != "enchantment"
        and dig(effect, "flags.dnd5e.type") != "enchantment"
        # A rider waits to be copied onto whatever the item enchants.
        and effect.get("_id") not in listed(dig(item, "flags.dnd5e.riders.effect"))
    ]
    uncopied: dict[str, list[tuple[Data, Data]]] = {}
    for item, effect in transferred:
        uncopied.setdefault(_fingerprint(effect), []).append((item, effect))
    renamed = {(id(item), _keys_changed(effect)): _fingerprint(effect) for item, effect in transferred}
    found: list[tuple[Data | None, Data]] = []
    for effect in records(actor.get("effects")):
        # Older versions copy an item's effect onto the actor, and only that copy counts.
        origin = by_id.get(text_of(effect.get("origin")).rpartition(".")[2])
        twins = uncopied.get(_fingerprint(effect), [])
        if not twins and origin:
            twins = uncopied.get(renamed.get((id(origin), _keys_changed(effect)), ""), [])
        twins.sort(key=lambda twin: twin[0] is origin)
        found.append((twins.pop()[0] if twins else origin, effect))
    found += [pair for pairs in uncopied.values() for pair in pairs]
    return [(item, effect) for item, effect in found if not effect.get("disabled") and _in_use(item)]


def changes_of(effects: list[tuple[Data | None, Data]]) -> list[Change]:
    found = []
    for item, effect in effects:
        source = (item_name(item) if item else "") or effect_name(effect) or "Effect"
        for change in _raw_changes(effect):
            mode = text_of(change.get("type")) or _MODES.get(whole(change.get("mode")), "unknown")
            priority = whole(change.get("priority"))
            if priority is None:
                priority = _DEFAULT_PRIORITIES.get(mode, 20)
            key = re.sub(r"^(system|data)\.", "", text_of(change.get("key")))
            found.append(Change(source, key, mode, _as_text(change.get("value")), priority))
    return sorted(found, key=lambda change: change.priority)


def _raw_changes(effect: Data) -> list[Data]:
    return records(effect.get("changes") or dig(effect, "system.changes"))


def _as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else text_of(value)


def _fingerprint(effect: Data) -> str:
    return f"{effect_name(effect)}|{_keys_changed(effect)}"


def _keys_changed(effect: Data) -> str:
    return "|".join(sorted(text_of(change.get("key")).partition(".")[2] for change in _raw_changes(effect)))


def _in_use(item: Data | None) -> bool:
    if item is None:
        return True
    system = system_of(item)
    # A potion is drunk, never equipped; a wand counts as a consumable too, but is held.
    kind = dig(system, "type.value") or system.get("consumableType")
    is_used_up = item.get("type") == "consumable" and kind not in ("rod", "trinket", "wand")
    return (is_used_up or system.get("equipped") is not False) and attunement(item) is not False
