"""D&D Beyond's JSON, which stores base scores and a heap of modifiers but no totals."""

import re
from collections.abc import Container
from typing import Any

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.sheets.draft import (
    EXPERTISE,
    HALF,
    PROFICIENT,
    UNTRAINED,
    Draft,
    Possession,
    modifier_of,
    save_of,
    usual_bonus,
)
from rollfor.sheets.scores import require_scores
from rollfor.sheets.values import (
    Data,
    dig,
    listed,
    mapping,
    records,
    required_whole,
    shortened,
    text_of,
    whole,
)
from rollfor.sheets.vocabulary import Vocabulary


def _numbered(names: str, start: int = 1) -> dict[int | None, str]:
    return dict(enumerate(names.split(", "), start))


_ABILITIES = _numbered("strength, dexterity, constitution, intelligence, wisdom, charisma")
_SKILLS = _numbered(
    "athletics, acrobatics, sleight of hand, stealth, arcana, history, investigation, nature, religion, "
    "animal handling, insight, medicine, perception, survival, deception, intimidation, "
    "performance, persuasion",
    start=2,
)
_CONDITIONS = _numbered(
    "Blinded, Charmed, Deafened, Exhaustion, Frightened, Grappled, Incapacitated, Invisible, Paralyzed, "
    "Petrified, Poisoned, Prone, Restrained, Stunned, Unconscious"
)
_HALF_UP = "half-proficiency-round-up"
_RANKS = {"proficiency": PROFICIENT, "expertise": EXPERTISE, "half-proficiency": HALF}
_EDITED_RANKS: dict[int | None, float] = {1: UNTRAINED, 2: HALF, 3: PROFICIENT, 4: EXPERTISE}
_SKILL_EDITS: dict[int | None, str] = {23: "total", 24: "bonus", 25: "bonus", 26: "rank", 27: "ability"}
_SAVE_EDITS: dict[int | None, str] = {38: "total", 39: "bonus", 40: "bonus", 41: "rank"}
_CUSTOM_SKILL, _CUSTOM_TOOL = 1, 2
_ADDS_PROFICIENCY_BONUS = 1
_USUAL_MAXIMUM = 20
# Class features and their options, such as invocations, are numbered apart, so one id can be both.
_CLASS_OPTION = 258900837
# The site keeps remarks in the same field as real conditions.
_REMARK = re.compile(r"already|\bmax|saving throw proficiency", re.I)


class Modifier(Struct):
    source: str
    kind: str
    subject: str
    value: int | None
    restriction: str
    raw: Data


def is_export(data: Data) -> bool:
    stats = records(data.get("stats"))
    return (
        bool(stats) and "id" in stats[0] and bool(data.keys() & {"modifiers", "bonusStats", "overrideStats"})
    )


def read_export(data: Data, words: Vocabulary) -> Draft:
    if not isinstance(data.get("modifiers"), dict) or not records(data.get("classes")):
        raise RollforError(
            "This D&D Beyond export has no classes or no modifiers. Finish the character and export it again."
        )
    draft = Draft(name=text_of(data.get("name")), exhaustive=True)
    for taken in records(data["classes"]):
        name = _name(taken) or "Class"
        draft.classes[name] = draft.classes.get(name, 0) + required_whole(
            taken.get("level"), f"{name}'s level"
        )
    modifiers = _active_modifiers(data, draft)
    draft.scores = {ability: _score(data, number, modifiers, draft) for number, ability in _ABILITIES.items()}
    require_scores(draft.scores, words)
    draft.proficiency_bonus = usual_bonus(sum(draft.classes.values()))
    for modifier in modifiers:
        if (modifier.kind, modifier.subject) == ("bonus", "proficiency-bonus"):
            draft.proficiency_bonus += modifier.value or 0
    edited_ranks = _apply_edits(data, draft, words)
    for modifier in modifiers:
        _apply(modifier, draft, words)
    _round_halves_up(modifiers, edited_ranks, draft, words)
    draft.ranks |= edited_ranks
    _read_state(data, modifiers, draft)
    return draft


def _name(holder: Data) -> str:
    return text_of(dig(holder, "definition.name"))


def _id(holder: Data) -> int | None:
    return whole(dig(holder, "definition.id"))


def _active_modifiers(data: Data, draft: Draft) -> list[Modifier]:
    """The modifiers in force, each named for its feature. Notes the features and items on the way."""
    features = {
        "race": records(dig(data, "race.racialTraits")),
        "feat": records(data.get("feats")),
        "class": [],
    }
    replaced = {
        whole(option.get("affectedClassFeatureId")) for option in records(data.get("optionalClassFeatures"))
    }
    dormant, multiclassed = replaced - {None}, set()
    for taken in records(data["classes"]):
        for feature in records(taken.get("classFeatures")):
            if (whole(dig(feature, "definition.requiredLevel")) or 0) > (whole(taken["level"]) or 0):
                dormant.add(_id(feature))
            elif _id(feature) not in dormant:
                features["class"].append(feature)
            if taken.get("isStartingClass") is False and len(draft.classes) > 1:
                multiclassed.add(_id(feature))

    found = []
    for group, members in data["modifiers"].items():
        if group == "item":
            continue
        options = {_id(option): _name(option) for option in records(mapping(data.get("options")).get(group))}
        names = {_id(feature): _name(feature) for feature in features.get(group, [])}
        draft.features += [Possession(name) for name in (*names.values(), *options.values()) if name]
        for raw in records(members):
            owner = whole(raw.get("componentId"))
            is_option = whole(raw.get("componentTypeId")) == _CLASS_OPTION
            first_class_only = owner in multiclassed and raw.get("availableToMulticlass") is False
            if group == "class" and not is_option and (owner in dormant or first_class_only):
                continue
            if group == "race" and _is_score_increase(raw) and _background_raises_scores(data):
                draft.warnings.append(
                    "The species' score increases were left out: the background's replace them."
                )
                continue
            source = options.get(owner) if is_option or owner not in names else names[owner]
            found.append(_modifier(raw, source or text_of(group).title()))
    return found + _item_modifiers(data, draft)


def _is_score_increase(raw: Data) -> bool:
    return raw.get("type") == "bonus" and text_of(raw.get("subType")).endswith("-score")


def _background_raises_scores(data: Data) -> bool:
    granted = records(dig(data, "background.definition.grantedFeats"))
    feats = [
        n
        for feat in granted
        if "Ability Score" in text_of(feat.get("name"))
        for n in listed(feat.get("featIds"))
    ]
    return any(raw.get("componentId") in feats for raw in records(data["modifiers"].get("feat")))


def _item_modifiers(data: Data, draft: Draft) -> list[Modifier]:
    """The export lists the modifiers of every item owned, in use or not."""
    active = {}
    for item in records(data.get("inventory")):
        definition = mapping(item.get("definition"))
        attuned = bool(item.get("isAttuned")) if definition.get("canAttune") else None
        worn = bool(item.get("equipped")) or bool(attuned and definition.get("canEquip") is False)
        used_up = definition.get("filterType") in ("Potion", "Scroll")
        in_use = worn and attuned is not False and not used_up
        draft.inventory.append(Possession(_name(item), "", worn and not used_up, attuned, keep_unknown=True))
        if in_use:
            active[_id(item)] = _name(item)
    # Two copies of an item list their modifiers twice, but they don't stack.
    unique = {
        (owner, text_of(raw.get("id")), text_of(raw.get("type")), text_of(raw.get("subType"))): raw
        for raw in records(data["modifiers"].get("item"))
        if (owner := whole(raw.get("componentId"))) in active
    }
    return [_modifier(raw, active[owner]) for (owner, *_), raw in unique.items()]


def _modifier(raw: Data, source: str) -> Modifier:
    restriction = text_of(raw.get("restriction"))
    value = whole(raw.get("value"))
    return Modifier(
        source=source,
        kind=text_of(raw.get("type")),
        subject=text_of(raw.get("subType")),
        value=whole(raw.get("fixedValue")) if value is None and not raw.get("dice") else value,
        restriction="" if _REMARK.search(restriction) else restriction,
        raw=raw,
    )


def _stat(data: Data, key: str, number: int | None) -> Any:
    return next(
        (stat.get("value") for stat in records(data.get(key)) if whole(stat.get("id")) == number), None
    )


def _score(data: Data, number: int | None, modifiers: list[Modifier], draft: Draft) -> int:
    ability = _ABILITIES[number]
    if override := whole(_stat(data, "overrideStats", number)):
        return override
    score = required_whole(_stat(data, "stats", number), f"The base {ability.title()} score")
    maximum, stated_maximum, floor = _USUAL_MAXIMUM, 0, 0
    for modifier in modifiers:
        if modifier.subject == "ability-score-maximum" and whole(modifier.raw.get("statId")) in (
            number,
            None,
        ):
            maximum += modifier.value or 0
        elif modifier.subject != f"{ability}-score":
            continue
        elif modifier.restriction:
            draft.unapplied.append((modifier.source, f"changes {ability.title()} ({modifier.restriction})"))
        elif modifier.kind == "set":
            floor = max(floor, modifier.value or 0)
        elif modifier.kind in ("bonus", "stacking-bonus"):
            score += modifier.value or 0
            stated_maximum = max(stated_maximum, _maximum_in(text_of(modifier.raw.get("restriction"))))
    capped = min(score, max(maximum, stated_maximum))
    return max(capped + (whole(_stat(data, "bonusStats", number)) or 0), floor)


def _maximum_in(remark: str) -> int:
    if raised := re.search(r"\+(\d) to (?:score )?maximum", remark, re.I):
        return _USUAL_MAXIMUM + int(raised[1])
    stated = re.search(r"max(?:imum)?(?: of| is now)? (\d\d)", remark, re.I)
    return int(stated[1]) if stated else 0


def _target(subject: str, words: Vocabulary) -> str | None:
    if subject in ("ability-checks", "saving-throws"):
        return "checks" if subject == "ability-checks" else "saves"
    if subject.endswith("-ability-checks"):
        return words.ability(subject.removesuffix("-ability-checks"))
    ability = words.saved_ability(subject)
    return save_of(ability) if ability else words.skill(subject) or words.tool(subject)


def _covered(target: str, draft: Draft, words: Vocabulary) -> list[str]:
    """The skills or saves that have their own rank under a wider target."""
    if target == "saves":
        return [save_of(ability) for ability in words.abilities]
    if target == "checks" or target in words.abilities:
        abilities = words.skills | draft.skill_abilities
        return [skill for skill, ability in abilities.items() if target in ("checks", ability)]
    return [target]


def _apply(modifier: Modifier, draft: Draft, words: Vocabulary) -> None:
    target = _target(modifier.subject, words)
    if not target:
        if modifier.subject.startswith("choose-a") and re.search("skill|expertise|score", modifier.subject):
            draft.warnings.append(
                f"{modifier.source} has a skill or score that was never chosen on D&D Beyond."
            )
        return
    if modifier.kind in _RANKS and (modifier.kind != "expertise" or not modifier.restriction):
        for each in _covered(target, draft, words):
            draft.train(each, _RANKS[modifier.kind])
    elif modifier.kind == "bonus" and not modifier.restriction and not dig(modifier.raw, "dice.diceValue"):
        value = modifier.value or 0
        if ability := _ABILITIES.get(whole(modifier.raw.get("statId"))):
            value += modifier_of(draft.scores[ability])
        if _ADDS_PROFICIENCY_BONUS in listed(modifier.raw.get("bonusTypes")):
            value += draft.proficiency_bonus or 0
        draft.add_bonus(target, modifier.source, value)
    elif modifier.kind != _HALF_UP:
        condition = f" ({shortened(modifier.restriction, 100)})" if modifier.restriction else ""
        draft.unapplied.append((modifier.source, f"{modifier.kind} on {target}{condition}"))


def _round_halves_up(
    modifiers: list[Modifier], edited: Container[str], draft: Draft, words: Vocabulary
) -> None:
    """Once for each check that is left without proficiency, and whose rank wasn't set by hand."""
    sources = {
        each: modifier.source
        for modifier in modifiers
        if modifier.kind == _HALF_UP and (target := _target(modifier.subject, words))
        for each in _covered(target, draft, words)
    }
    bonus = draft.proficiency_bonus or 0
    for each, source in sources.items():
        if (rank := draft.ranks.get(each, UNTRAINED)) < PROFICIENT and each not in edited:
            draft.add_bonus(each, source, (bonus + 1) // 2 - int(rank * bonus))


def _apply_edits(data: Data, draft: Draft, words: Vocabulary) -> dict[str, float]:
    """What the player changed by hand on the site. Returns the ranks, which overrule every modifier."""
    ranks = {}
    for edit in records(data.get("characterValues")):
        kind, subject, value = (whole(edit.get(key)) for key in ("typeId", "valueId", "value"))
        if kind in _SKILL_EDITS and _SKILLS.get(subject) in words.skills:
            action, target = _SKILL_EDITS[kind], _SKILLS[subject]
        elif kind in _SAVE_EDITS and subject in _ABILITIES:
            action, target = _SAVE_EDITS[kind], save_of(_ABILITIES[subject])
        else:
            continue
        if action == "total" and value is not None:
            draft.totals[target] = value
        elif action == "bonus":
            draft.add_bonus(target, "Manual bonus", value or 0)
        elif action == "rank" and value in _EDITED_RANKS:
            ranks[target] = _EDITED_RANKS[value]
        elif action == "ability" and value in _ABILITIES:
            draft.skill_abilities[target] = _ABILITIES[value]
    for custom in records(data.get("customProficiencies")):
        name = text_of(custom.get("name"))
        if custom.get("type") == _CUSTOM_TOOL and (tool := words.tool(name)):
            draft.train(tool, _EDITED_RANKS.get(whole(custom.get("proficiencyLevel")), PROFICIENT))
        elif custom.get("type") in (_CUSTOM_SKILL, _CUSTOM_TOOL):
            draft.unknown_skills.append(name)
    return ranks


def _read_state(data: Data, modifiers: list[Modifier], draft: Draft) -> None:
    draft.race = text_of(dig(data, "race.fullName"))
    draft.backgrounds = [name] if (name := _name(mapping(data.get("background")))) else []
    draft.xp = whole(data.get("currentXp"))
    draft.inspiration = bool(data.get("inspiration"))
    for condition in records(data.get("conditions")):
        name = _CONDITIONS.get(whole(condition.get("id")), f"Condition {text_of(condition.get('id'))}")
        draft.conditions.append(
            f"{name} {whole(condition.get('level')) or 1}" if name == "Exhaustion" else name
        )

    level = sum(draft.classes.values())
    class_levels = {
        _id(feature): whole(taken["level"])
        for taken in records(data["classes"])
        for feature in records(taken.get("classFeatures"))
    }
    most = sum(whole(data.get(key)) or 0 for key in ("baseHitPoints", "bonusHitPoints"))
    most += level * modifier_of(draft.scores["constitution"])
    for modifier in modifiers:
        if (modifier.kind, modifier.subject) == ("bonus", "hit-points-per-level"):
            most += (modifier.value or 0) * (
                class_levels.get(whole(modifier.raw.get("componentId"))) or level
            )
    if data.get("baseHitPoints"):
        draft.hp_max = whole(data.get("overrideHitPoints")) or max(most, level)
        draft.hp_current = draft.hp_max - (whole(data.get("removedHitPoints")) or 0)
