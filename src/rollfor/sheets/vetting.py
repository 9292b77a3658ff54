"""Checking a draft against the rules: what is refused, what is kept, and what must be named as left out."""

import re

from rollfor.errors import RollforError
from rollfor.names import fold, squash
from rollfor.rules.holdings import title
from rollfor.rules.ruleset import at_step
from rollfor.sheets.draft import EXPERTISE, PROFICIENT, Draft, Possession, is_save
from rollfor.sheets.spellings import OTHER_EDITIONS
from rollfor.sheets.values import shown
from rollfor.sheets.vocabulary import Vocabulary

HIGHEST_LEVEL = 100
HIGHEST_BONUS = 100
_HIGHEST_USUAL_SCORE = 30
MOST_POSSESSIONS = 5000
_MOST_NAMED = 12
_CHANGES_A_ROLL = re.compile(r"advantage|\bbonus\b(?! action)|\+ ?\d|\bd\d|double|re-?roll|\btreat", re.I)
_ABOUT_CHECKS = re.compile(r"\bchecks?\b", re.I)


def vet(draft: Draft, words: Vocabulary) -> None:
    if len(draft.features) + len(draft.inventory) + len(draft.conditions) > MOST_POSSESSIONS:
        raise RollforError(f"It lists more than {MOST_POSSESSIONS:,} features and items. Remove some.")
    for ability, score in draft.scores.items():
        if score > _HIGHEST_USUAL_SCORE:
            draft.warnings.append(f"{title(ability)} {score} is beyond any in the rules, but was kept.")
    _vet_level(draft, words)
    _vet_skills(draft, words)
    _take_expertise_features(draft, words)
    _vet_possessions(draft, words)


def _vet_level(draft: Draft, words: Vocabulary) -> None:
    by_classes = sum(draft.classes.values())
    if draft.level and by_classes and draft.level != by_classes:
        if not (draft.proficiency_bonus or draft.totals):
            raise RollforError(
                f"Its level is {draft.level}, but its classes add up to {by_classes}. Correct one."
            )
        draft.warnings.append(f"Level {draft.level} was used, though the classes add up to {by_classes}.")
        draft.classes = {}
    draft.level = draft.level or by_classes or None
    if not all(0 <= level <= HIGHEST_LEVEL for level in (draft.level or 0, *draft.classes.values())):
        raise RollforError(f"Its level is {draft.level}, but a level is 1 to {HIGHEST_LEVEL}. Correct it.")
    if not 0 <= (draft.proficiency_bonus or 0) <= HIGHEST_BONUS:
        raise RollforError(
            f"Its proficiency bonus is {draft.proficiency_bonus}, not 0 to {HIGHEST_BONUS}. Correct it."
        )
    by_level = at_step(words.rules.proficiency_by_level, draft.level or 1)
    if draft.proficiency_bonus == 0 and by_level:
        draft.proficiency_bonus = None  # An unfilled box.
    if draft.proficiency_bonus is not None:
        return
    by_rank_alone = [
        t for t, rank in draft.ranks.items() if rank and t in words.skills and t not in draft.totals
    ]
    if by_level and not draft.level and by_rank_alone:
        raise RollforError(
            "It has proficiencies, but no level or proficiency bonus to count them by. Add its level."
        )
    if not by_level and draft.backgrounds:
        draft.warnings.append("It has no proficiency bonus, which is needed once a background counts.")


def _vet_skills(draft: Draft, words: Vocabulary) -> None:
    unknown = list(dict.fromkeys(draft.unknown_skills))
    foreign = [name for name in unknown if squash(name) in OTHER_EDITIONS]
    if len(foreign) > 2 and not draft.exhaustive:
        raise RollforError(
            f"Its skills ({_listing(foreign[:3])}) are those of another game or edition. "
            f"Convert it to the {words.rules.name} rules, or add them as house rules."
        )
    if len(unknown) > 1 and words.skills and not draft.has_any(words.skills):
        raise RollforError(
            f"None of its skills ({_listing(unknown[:4])}) is in the {words.rules.name} rules. "
            "Use their English names, or add them as house rules."
        )
    numbered = {*draft.totals, *draft.totals_or_extras, *draft.totals_or_ranks}
    by_name_alone = [s for s in words.skills if draft.ranks.get(s) == PROFICIENT and s not in numbered]
    if words.skills and len(by_name_alone) == len(words.skills) and not draft.exhaustive:
        raise RollforError("It lists every skill alike. Keep only the proficient ones, or give their totals.")
    if by_name_alone and not draft.exhaustive and len(draft.totals.keys() & words.skills.keys()) > 1:
        names = ", ".join(map(title, by_name_alone))
        draft.warnings.append(f"These have no total, and were counted as proficient: {names}.")
    if unknown:
        draft.warnings.append(f"These skills are not in the rules and were left out: {_listing(unknown)}.")
    if words.skills and not draft.has_any(words.skills) and not draft.exhaustive:
        draft.warnings.append("No skills were found, so every skill is the bare ability modifier.")
    if not words.rules.saves:
        draft.ranks = {target: rank for target, rank in draft.ranks.items() if not is_save(target)}
        draft.totals = {target: total for target, total in draft.totals.items() if not is_save(target)}


def _take_expertise_features(draft: Draft, words: Vocabulary) -> None:
    """A list of proficiencies can't show expertise, but the feature "Expertise (Stealth)" does."""
    features = [feature for feature in draft.features if fold(feature.name).startswith("expertise")]
    if draft.exhaustive or not features or EXPERTISE in draft.ranks.values():
        return
    named = words.skills_in(" ".join(f"{feature.name} {feature.text}" for feature in features))
    raised = [skill for skill in named if draft.ranks.get(skill) == PROFICIENT and skill not in draft.totals]
    draft.ranks |= dict.fromkeys(raised, EXPERTISE)
    if raised:
        draft.warnings.append(
            f"Expertise in {', '.join(map(title, raised))} was taken from the feature's text."
        )
    elif not (draft.totals.keys() | draft.totals_or_extras.keys()) & words.skills.keys():
        draft.warnings.append("It has the Expertise feature, but doesn't say in which skills.")


def _vet_possessions(draft: Draft, words: Vocabulary) -> None:
    rules = words.rules

    def kind(name: str) -> str | None:
        effect = rules.effect_named(name)
        return rules.effects[effect].kind if effect else None

    unread = [
        thing.name
        for thing in (*draft.features, *draft.inventory)
        if not kind(thing.name) and not rules.suit_named(thing.name) and _may_change_checks(thing, words)
    ]
    if unread:
        draft.warnings.append(f"These may change a check but are not in the rules: {_listing(unread)}.")
    for source, what in draft.unapplied[:100]:
        if not kind(source):
            draft.warnings.append(f"Not applied: {source}, {what}.")
    features = {
        rules.effect_named(feature.name) or feature.name: feature for feature in reversed(draft.features)
    }
    draft.features = [
        feature
        for feature in reversed(features.values())
        if feature.keep_unknown or kind(feature.name) in ("feature", "spell")
    ]
    draft.inventory = [
        item
        for item in draft.inventory
        if item.name and (item.keep_unknown or kind(item.name) == "item" or rules.suit_named(item.name))
    ]
    suits = [item for item in draft.inventory if rules.suit_named(item.name) and item.equipped is not False]
    worn = {rules.suit_named(item.name) for item in [item for item in suits if item.equipped] or suits}
    if len(suits) > 1 and len(worn) == 1:
        draft.armor = draft.armor or next((item for item in suits if item.equipped), suits[0]).name


def _may_change_checks(thing: Possession, words: Vocabulary) -> bool:
    text = f"{thing.name} {thing.text}"
    if fold(thing.name).startswith("expertise") or not _CHANGES_A_ROLL.search(text):
        return False
    return bool(_ABOUT_CHECKS.search(text) or words.skills_in(text))


def _listing(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _MOST_NAMED} more" if len(distinct) > _MOST_NAMED else ""
    return ", ".join(map(shown, distinct[:_MOST_NAMED])) + more
