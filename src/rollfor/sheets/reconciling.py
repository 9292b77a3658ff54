"""Making the native sheet give the source's totals, with ranks where they fit and named bonuses where not.

Each total is measured with the rules themselves, so what a known feature or item adds never counts twice.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.rules import read_character, standing_total
from rollfor.rules.holdings import title
from rollfor.sheets.draft import (
    EXPERTISE,
    HALF,
    PROFICIENT,
    RANK_NAMES,
    UNTRAINED,
    Draft,
    is_save,
    modifier_of,
    save_of,
)
from rollfor.sheets.native import native_sheet
from rollfor.sheets.vocabulary import Vocabulary

PRINTED = "Printed total"
# A total that is one over the modifier means half proficiency only if this many others are too.
_HALVES_NEEDED = 6

Ladder = dict[str, dict[float, int]]


def reconcile(draft: Draft, words: Vocabulary) -> None:
    """Change the draft's ranks and bonuses until its native sheet gives `draft.totals`."""
    _drop_false_totals(draft, words)
    if draft.totals_or_ranks:
        _settle_small_numbers(draft, words)
    if draft.totals_or_extras:
        _settle_bonuses(draft, words)
    printed = set(draft.totals)
    known_sources: dict[str, str] = {}
    if draft.exhaustive:
        _drop_bonuses_of(draft.effects, draft, words)
        draft.totals = _added_up(draft, words) | draft.totals
        known_sources = _drop_bonuses_of(
            [thing.name for thing in (*draft.features, *draft.inventory)], draft, words
        )
    _agree_on_possessions(draft, words)
    ladder = _ladder(draft, [*draft.totals, *draft.ranks], words)
    if not draft.exhaustive:
        _refuse_parts_of_totals(draft, ladder, words)
        _infer_ranks(draft, ladder)
    for target, rank in draft.ranks.items():
        if rank == HALF and ladder[target][HALF] == ladder[target][UNTRAINED]:
            draft.ranks[target] = UNTRAINED  # Jack of All Trades already gives it.

    differences = []
    for target, total in draft.totals.items():
        by_rules = ladder[target][draft.ranks.get(target, UNTRAINED)]
        # An export that leaves a known feature out of a save is only less automated than rollfor.
        if total == by_rules or (total < by_rules and target not in printed and target not in words.skills):
            continue
        explained = target in known_sources and total > by_rules
        draft.add_bonus(target, known_sources[target] if explained else PRINTED, total - by_rules)
        if not explained:
            differences.append(f"{title(target)} {total:+} (not {by_rules:+})")
    if differences:
        draft.warnings.append(
            f"These totals don't follow from the scores, but were kept: {', '.join(differences)}."
        )


def _totals(draft: Draft, targets: list[str], words: Vocabulary) -> dict[str, int]:
    """Armour and conditions change no flat total, and an unclear suit would only be refused."""
    bare = replace(draft, wears_no_armor=True, conditions=[], effects=[], hp_max=None)
    character = read_character(native_sheet(bare, words.rules), words.rules)
    return {target: standing_total(character, target) for target in targets}


def _ladder(draft: Draft, targets: list[str], words: Vocabulary) -> Ladder:
    """Each target's total at every rank."""
    ladder: Ladder = {target: {} for target in targets}
    for rank in RANK_NAMES:
        at_rank = replace(draft, ranks=dict.fromkeys(ladder, rank))
        for target, total in _totals(at_rank, list(ladder), words).items():
            ladder[target][rank] = total
    return ladder


def _drop_false_totals(draft: Draft, words: Vocabulary) -> None:
    """Beside the marks of proficiency may stand a form's zeros, or a "Mod" that is only the ability's."""
    skills = draft.totals.keys() & words.skills.keys()
    trained = [skill for skill in skills if draft.ranks.get(skill, UNTRAINED) >= PROFICIENT]
    if not trained or not (draft.level or draft.proficiency_bonus):
        return
    if draft.called_modifiers >= skills and all(
        draft.totals[skill] == modifier_of(draft.scores[words.skills[skill]]) for skill in skills
    ):
        what = "modifier is its ability's alone"
    elif (
        len(trained) > 1
        and not any(map(draft.totals.get, skills))
        and any(_totals(draft, trained, words).values())
    ):
        what = "total is 0"
    else:
        return
    draft.totals = {target: total for target, total in draft.totals.items() if target not in skills}
    draft.warnings.append(f"Every skill's {what}, so the totals were worked out from the proficiencies.")


def _refuse_parts_of_totals(draft: Draft, ladder: Ladder, words: Vocabulary) -> None:
    """One odd total is a slip or a bonus. When all are odd in the same way, they may be no totals at all."""
    numbers = {skill: number for skill, number in draft.totals.items() if skill in words.skills}
    trained = [skill for skill in numbers if draft.ranks.get(skill, UNTRAINED) >= PROFICIENT]
    steps = {ladder[skill][PROFICIENT] - ladder[skill][UNTRAINED] for skill in numbers}
    if len(trained) > 1 and all(
        numbers[it] == ladder[it][UNTRAINED] < ladder[it][PROFICIENT] for it in trained
    ):
        part = "each ability's modifier"
    elif set(numbers.values()) == steps and len(numbers) - _fitting(numbers, draft, ladder) > 1:
        part = "the proficiency bonus"
    else:
        return
    raise RollforError(f"Its skills' numbers are only {part}, and may not be totals. Write each whole total.")


def _fitting(numbers: dict[str, int], draft: Draft, ladder: Ladder) -> int:
    return sum(_exact_rank(target, n, draft, ladder) is not None for target, n in numbers.items())


def _settle_small_numbers(draft: Draft, words: Vocabulary) -> None:
    """Skills that are all 0, 1 or 2 are read only if the sheet shows whether they are totals or ranks."""
    small = draft.totals_or_ranks
    ladder = _ladder(draft, list(small), words)
    all_listed = len(small) == len(words.skills)
    raised = {target: number for target, number in small.items() if number}
    as_proficient = all(ladder[target][PROFICIENT] == number for target, number in raised.items())
    shows_totals = (
        all_listed
        or all(draft.ranks.get(target) for target in small)
        # A 1 that is the proficient total means the same either way.
        or (as_proficient and (draft.among_totals or EXPERTISE not in small.values()))
    )
    impossible_zeros = [target for target in small.keys() - raised.keys() if ladder[target][UNTRAINED]]
    if shows_totals and _fitting(small, draft, ladder) == len(small):
        draft.totals = small | draft.totals
    elif (
        all_listed
        and PROFICIENT in small.values()  # Zeros and twos alone could be the proficiency bonus.
        and len(impossible_zeros) > 2
        and 2 * _fitting(raised, draft, ladder) < len(raised)
        and (draft.level or draft.proficiency_bonus)
    ):
        for target, rank in small.items():
            draft.train(target, rank)
        draft.warnings.append(
            "Its skills' numbers can't be totals, so 1 was read as proficient and 2 as expertise."
        )
    else:
        target, number = max(small.items(), key=lambda pair: pair[1])
        raise RollforError(
            f"{title(target)} is {number}, which could be a rank or a total. "
            'Write ranks as "proficient" or "expertise", and totals with a sign, such as "+2".'
        )


def _settle_bonuses(draft: Draft, words: Vocabulary) -> None:
    bonuses = {target: n for target, n in draft.totals_or_extras.items() if target not in draft.totals}
    if 2 * _fitting(bonuses, draft, _ladder(draft, list(bonuses), words)) > len(bonuses):
        draft.totals |= bonuses
    elif 2 * list(bonuses.values()).count(0) >= len(bonuses):
        for target, number in bonuses.items():
            draft.add_bonus(target, "Bonus", number)
    else:
        raise RollforError(
            'Its skills\' "bonus" could be the total or an extra. Call it "total", or "misc" for an extra.'
        )


def _added_up(draft: Draft, words: Vocabulary) -> dict[str, int]:
    """The totals that the exporting program shows."""
    abilities = (
        words.skills | draft.skill_abilities | {save_of(ability): ability for ability in words.abilities}
    )
    abilities |= {tool: ability for tool, ability in words.rules.tools.items() if tool in draft.ranks}
    return {
        target: modifier_of(draft.scores[ability])
        + int(draft.ranks.get(target, UNTRAINED) * (draft.proficiency_bonus or 0))
        + sum(sum(draft.bonuses.get(aim, {}).values()) for aim in _aims_at(target, ability))
        for target, ability in abilities.items()
    }


def _aims_at(target: str, ability: str) -> tuple[str, ...]:
    return (target, "saves") if is_save(target) else (target, ability, "checks")


def _drop_bonuses_of(names: list[str], draft: Draft, words: Vocabulary) -> dict[str, str]:
    """Drop each bonus whose source the rules apply by themselves. Returns such a source for each target."""
    held = {words.rules.effect_named(name) for name in names} - {None}
    dropped = {}
    for aim, parts in draft.bonuses.items():
        for source in [source for source in parts if words.rules.effect_named(source) in held]:
            del parts[source]
            dropped[aim] = source
    return {
        target: dropped[aim]
        for target in draft.totals
        for aim in _aims_at(target, words.skills.get(target, ""))
        if aim in dropped
    }


def _misfits(draft: Draft, words: Vocabulary) -> int:
    """How many totals no rank explains."""
    if draft.exhaustive:
        totals = _totals(draft, list(words.skills), words)
        return sum(total != draft.totals[skill] for skill, total in totals.items())
    ladder = _ladder(draft, list(draft.totals), words)
    return sum(_exact_rank(target, total, draft, ladder) is None for target, total in draft.totals.items())


def _agree_on_possessions(draft: Draft, words: Vocabulary) -> None:
    """The totals show whether the author counts a feature, or wears an item."""
    misfits = _misfits(draft, words)
    for trial, warning in _trials(draft, words) if misfits else []:
        if (fewer := _misfits(trial, words)) < misfits:
            misfits, draft.features, draft.inventory = fewer, trial.features, trial.inventory
            draft.warnings.append(warning)


def _trials(draft: Draft, words: Vocabulary) -> Iterator[tuple[Draft, str]]:
    effects = words.rules.effects
    flat = {name for name, it in effects.items() if any(c.bonus or c.proficiency for c in it.clauses)}
    for feature in list(draft.features):
        if words.rules.effect_named(feature.name) in flat:
            others = [other for other in draft.features if other is not feature]
            yield (
                replace(draft, features=others),
                f"{feature.name} was left out, as the totals don't include it.",
            )
    for item in list(draft.inventory):
        if (effect := words.rules.effect_named(item.name)) in flat and item.equipped is not False:
            flat.remove(effect)
            worn = not (item.equipped or item.attuned)
            inventory = [
                replace(item, equipped=worn) if other is item else other for other in draft.inventory
            ]
            state = (
                "equipped, as the totals include it"
                if worn
                else "not equipped, as the totals don't include it"
            )
            yield replace(draft, inventory=inventory), f"{item.name} was marked {state}."


def _exact_rank(target: str, total: int, draft: Draft, ladder: Ladder) -> float | None:
    """The lowest rank that gives the total. A dot can't show expertise, so a higher one may fit."""
    stated = draft.ranks.get(target, UNTRAINED)
    ranks = (
        [stated]
        if stated == HALF
        else [rank for rank in (UNTRAINED, PROFICIENT, EXPERTISE) if rank >= stated]
    )
    return next((rank for rank in ranks if ladder[target][rank] == total), None)


def _infer_ranks(draft: Draft, ladder: Ladder) -> None:
    exact = {target: _exact_rank(target, total, draft, ladder) for target, total in draft.totals.items()}
    halves = [t for t, rank in exact.items() if rank is None and ladder[t][HALF] == draft.totals[t]]
    unmarked = []
    for target, rank in exact.items():
        stated, total = draft.ranks.get(target), draft.totals[target]
        if rank and not stated and (stated is not None or _has_marks_like(target, draft)):
            unmarked.append(title(target))
        if rank is None and not stated and target in halves and len(halves) >= _HALVES_NEEDED:
            rank = HALF
        elif rank is None and not stated and not _has_marks_like(target, draft):
            distances = {
                each: abs(ladder[target][each] - total) for each in (UNTRAINED, PROFICIENT, EXPERTISE)
            }
            rank = min(distances, key=distances.__getitem__)
        exact[target] = (stated or UNTRAINED) if rank is None else rank
    draft.ranks |= {target: rank or UNTRAINED for target, rank in exact.items()}
    if unmarked:
        draft.warnings.append(
            f"Not marked proficient, but their totals say so and were kept: {', '.join(unmarked)}."
        )


def _has_marks_like(target: str, draft: Draft) -> bool:
    """Whether the sheet marks its proficient skills (or saves), so that a missing mark means something."""
    marks = [
        other
        for other, rank in draft.ranks.items()
        if rank == PROFICIENT and is_save(other) == is_save(target) and other in draft.totals
    ]
    return len(marks) > 1
