"""Importing a character again, after a level-up."""

from typing import Any

from rollfor.names import squash
from rollfor.rules import Ruleset, read_character
from rollfor.sheets.spellings import keyed
from rollfor.sheets.values import whole

# Taken from the new import, and removed if it lacks them.
_BUILD = (
    *("name", "race", "subrace", "class", "classes", "level", "xp_next", "attributes", "backgrounds"),
    *("proficiency_bonus", "skills", "skill_abilities", "saving_throws", "tools", "bonuses", "features"),
    *("armor", "inventory"),
)
_PLAY = ("xp", "conditions", "effects", "inspiration", "adventure_points", "uses_spent")


def update_sheet(existing: dict[str, Any], imported: dict[str, Any], rules: Ruleset) -> dict[str, Any]:
    """The new build, with what play changed and every other key as they were, in their order and spelling."""
    fresh = keyed(imported)
    build, play = set(map(squash, _BUILD)), set(map(squash, _PLAY))
    if "armor" not in fresh and len(read_character(imported, rules).suits) != 1:
        build.remove("armor")  # The file doesn't say what is worn, so the choice made in play stands.
    updated = {}
    for key, value in existing.items():
        own = squash(key)
        if own == "hp" and own in fresh:
            updated[key] = _hit_points(value, fresh[own])
        elif own not in build:
            updated[key] = value
        elif own in fresh:
            updated[key] = fresh[own]
    had = keyed(existing)
    # A sheet without a list of conditions has none: the export's may have ended in play.
    absent_means_none = play - {"xp", "adventurepoints"}
    return updated | {
        key: value
        for key, value in imported.items()
        if squash(key) not in had and squash(key) not in absent_means_none
    }


def _hit_points(old: Any, new: dict[str, int]) -> Any:
    """The new maximum, and the current hit points up to it."""
    parts = dict(old) if isinstance(old, dict) else {"current": old}
    spelling = {squash(key): key for key in parts}
    current = whole(parts.get(spelling.get("current", "")))
    parts[spelling.get("current", "current")] = (
        new["current"] if current is None else min(current, new["max"])
    )
    parts[spelling.get("max", "max")] = new["max"]
    return parts
