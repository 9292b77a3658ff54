"""Writing a draft as a native sheet."""

from typing import Any

from rollfor.rules import Ruleset
from rollfor.rules.holdings import title
from rollfor.rules.ruleset import at_step
from rollfor.rules.sheet import LONGEST_NAME
from rollfor.sheets.draft import PROFICIENT, RANK_NAMES, Draft, Possession, is_save, save_of


def native_sheet(draft: Draft, rules: Ruleset) -> dict[str, Any]:
    """Only what the source states. A proficiency bonus that follows from the level is left to follow it."""
    keys = {name: ability.short or title(name) for name, ability in rules.abilities.items()}
    follows_level = draft.level and draft.proficiency_bonus == at_step(
        rules.proficiency_by_level, draft.level
    )
    classes = {name: level for name, level in draft.classes.items() if name}
    current = draft.hp_max if draft.hp_current is None else draft.hp_current
    sheet = {
        "name": draft.name[:LONGEST_NAME],
        "race": draft.race,
        "subrace": draft.subrace,
        "class": "/".join(classes) or draft.class_name,
        "classes": classes,
        "level": draft.level,
        "xp": draft.xp,
        "xp_next": draft.xp_next,
        "hp": {"current": max(current or 0, 0), "max": draft.hp_max} if (draft.hp_max or 0) > 0 else None,
        "attributes": {key: draft.scores[ability] for ability, key in keys.items()},
        "backgrounds": draft.backgrounds if rules.backgrounds else None,
        "proficiency_bonus": None if follows_level else draft.proficiency_bonus,
        "skills": _ranks(draft, list(rules.skills)),
        "skill_abilities": {
            title(skill): keys[ability]
            for skill, ability in draft.skill_abilities.items()
            if ability != rules.skills[skill].ability
        },
        "saving_throws": [
            key for name, key in keys.items() if draft.ranks.get(save_of(name), 0) >= PROFICIENT
        ],
        "tools": _ranks(draft, list(rules.tools)),
        "bonuses": {
            target if is_save(target) or target in ("checks", "saves") else title(target): parts
            for target, parts in draft.bonuses.items()
            if parts
        },
        "conditions": list(dict.fromkeys(filter(None, draft.conditions))),
        "features": [feature.name for feature in draft.features],
        "effects": list(dict.fromkeys(draft.effects)),
        "inspiration": draft.inspiration or None,
        "adventure_points": draft.adventure_points,
        "armor": draft.armor,
        "inventory": [_item(item) for item in draft.inventory],
    }
    stated = {key: value for key, value in sheet.items() if value not in (None, "", [], {})}
    return stated | {"armor": None} if draft.wears_no_armor else stated


def _ranks(draft: Draft, targets: list[str]) -> dict[str, str]:
    return {title(target): RANK_NAMES[rank] for target in targets if (rank := draft.ranks.get(target))}


def _item(item: Possession) -> str | dict[str, Any]:
    state = {
        key: flag
        for key, flag in (("equipped", item.equipped), ("attuned", item.attuned))
        if flag is not None
    }
    return {"name": item.name, **state} if state else item.name
