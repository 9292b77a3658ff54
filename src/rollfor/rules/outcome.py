"""Throwing a plan, and amending a throw with a spend."""

from msgspec import Struct
from msgspec.structs import replace

import rollfor.dice
from rollfor.dice import Source
from rollfor.errors import RollforError
from rollfor.rules.plan import Modifier, Plan, Reason, Spend, mode_of
from rollfor.rules.ruleset import Band


class Rerolled(Struct, frozen=True, array_like=True):
    source: str
    old: int
    new: int


class Outcome(Struct, frozen=True, omit_defaults=True, gc=False):
    dice: list[int]  # as they finally stand, in the order thrown
    kept: list[int]  # high to low
    total: int
    band: Band
    natural: int | None = None
    added: tuple[Modifier, ...] = ()  # bonus dice as they fell, and what spends added
    rerolled: tuple[Rerolled, ...] = ()


def throw(plan: Plan, source: Source) -> Outcome:
    dice, rerolled = throw_dice(plan, source)
    added: tuple[Modifier, ...] = ()
    for bonus in plan.bonus_dice:
        added += (_bonus_thrown(bonus.source, bonus.dice, source),)
    return _settle(plan, dice, added, rerolled)


def _bonus_thrown(label: str, dice: str, source: Source) -> Modifier:
    return Modifier(f"{label} ({dice})", rollfor.dice.roll(dice, source).total)


def throw_dice(plan: Plan, source: Source) -> tuple[list[int], tuple[Rerolled, ...]]:
    """The check's own dice, with the one automatic reroll."""
    count = plan.count
    if count and plan.mode != "normal":
        count += 1
    dice = [*map(source, [plan.sides] * count)]
    if plan.reroll and min(dice) <= plan.reroll.value:
        return _rethrown(dice, dice.index(min(dice)), plan.reroll.source, source(plan.sides))
    return dice, ()


def _rethrown(dice: list[int], index: int, why: str, face: int) -> tuple[list[int], tuple[Rerolled, ...]]:
    return [*dice[:index], face, *dice[index + 1 :]], (Rerolled(why, dice[index], face),)


def keep(plan: Plan, dice: list[int]) -> list[int]:
    ranked = sorted(dice, reverse=True)
    return ranked[-plan.count :] if plan.mode == "disadvantage" else ranked[: plan.count]


def total_of(plan: Plan, kept: int, added: int) -> int:
    if plan.die_floor and kept < plan.die_floor.value:
        kept = plan.die_floor.value
    total = kept + plan.flat + added
    return max(total, plan.total_floor.value) if plan.total_floor else total


def lifts(plan: Plan, outcome: Outcome) -> list[Modifier]:
    """What each floor added, so that the dice and the listed modifiers always sum to the total."""
    kept, added = sum(outcome.kept), sum(modifier.value for modifier in outcome.added)
    unfloored = total_of(replace(plan, total_floor=None), kept, added)
    found = []
    if plan.die_floor and (lift := unfloored - kept - plan.flat - added):
        found.append(Modifier(f"{plan.die_floor.source} ({kept} counts as {plan.die_floor.value})", lift))
    if plan.total_floor and outcome.total > unfloored:
        found.append(
            Modifier(f"{plan.total_floor.source} (at least {outcome.total})", outcome.total - unfloored)
        )
    return found


def natural_of(plan: Plan, kept: int) -> int | None:
    is_extreme = kept == plan.count or kept == plan.count * plan.sides
    return kept if is_extreme and plan.naturals != "ignored" else None


def judge(plan: Plan, total: int, natural: int | None) -> Band:
    margin = total - plan.dc
    for band in plan.bands:
        if margin >= band.margin:
            break
    automatic = natural is not None and plan.naturals == "automatic"
    if plan.fails or (automatic and natural == plan.count):
        if band.success or band.tone == "partial":
            return next((it for it in plan.bands if it.tone == "failure"), plan.bands[-1])
    elif automatic and not band.success:
        return [it for it in plan.bands if it.success][-1]
    return band


def _settle(
    plan: Plan, dice: list[int], added: tuple[Modifier, ...], rerolled: tuple[Rerolled, ...]
) -> Outcome:
    kept = keep(plan, dice)
    shown = sum(kept)
    total = total_of(plan, shown, sum([modifier.value for modifier in added]) if added else 0)
    natural = natural_of(plan, shown)
    return Outcome(dice, kept, total, judge(plan, total, natural), natural, added, rerolled)


def rejudge(plan: Plan, outcome: Outcome) -> Outcome:
    """The same throw against another DC, as when the other side of a contest has spent something."""
    return replace(outcome, band=judge(plan, outcome.total, outcome.natural))


def plan_after(plan: Plan, spend: Spend) -> Plan:
    """The plan as a spend leaves it. The DC and the modifiers stay."""
    if spend.die_floor and spend.die_floor > (plan.die_floor.value if plan.die_floor else 0):
        plan = replace(plan, die_floor=Modifier(spend.label, spend.die_floor))
    if spend.reroll == "with advantage":
        reasons = (*plan.reasons, Reason("advantage", spend.label))
        plan = replace(plan, reasons=reasons, mode=mode_of(reasons))
    return plan


def amend(plan: Plan, outcome: Outcome, spend: Spend, source: Source, die: int | None = None) -> Outcome:
    """`die` counts from 1; left out, the lowest is thrown again, which is never worse than another."""
    if die is not None and spend.reroll != "any":
        raise RollforError(f"{spend.label} doesn't throw one die again. Leave out --die.")
    if die is not None and not 1 <= die <= len(outcome.dice):
        raise RollforError(f"There is no die {die}: choose from 1 to {len(outcome.dice)}.")
    plan = plan_after(plan, spend)
    dice, added = outcome.dice, outcome.added
    rerolled: tuple[Rerolled, ...] = ()
    if spend.reroll == "any":
        index = dice.index(min(dice)) if die is None else die - 1
        dice, rerolled = _rethrown(dice, index, spend.label, source(plan.sides))
    elif spend.reroll:
        dice, rerolled = throw_dice(plan, source)
        rerolled += (Rerolled(spend.label, sum(outcome.kept), sum(keep(plan, dice))),)
    if spend.bonus:
        added += (Modifier(spend.label, spend.bonus),)
    if spend.bonus_dice:
        added += (_bonus_thrown(spend.label, spend.bonus_dice, source),)
    return _settle(plan, dice, added, outcome.rerolled + rerolled)
