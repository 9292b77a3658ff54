"""From an entry's throws to its verdict, its XP and its story."""

from collections.abc import Sequence
from fractions import Fraction

from rollfor.referee import narration
from rollfor.referee.story import Attempt, Story, Turn
from rollfor.rules import Character, Ruleset
from rollfor.rules.applying import spends_for
from rollfor.rules.chances import chance, contest_chance, group_chance, spend_chance
from rollfor.rules.outcome import rejudge
from rollfor.rules.plan import Plan, Spend
from rollfor.table.entry import Entry, Offer, Throw, Ties


def chance_of(kind: str, plans: Sequence[Plan], ties: Ties, needed: int) -> Fraction:
    if kind == "contest":
        return contest_chance(plans[0], plans[1:], ties == "actor")
    return group_chance([chance(plan) for plan in plans], needed)


def conclude(entry: Entry) -> None:
    """Set the verdict, and each throw's XP, from the throws as they stand."""
    contest = entry.kind == "contest"
    if contest:
        for index, throw in enumerate(entry.throws):
            throw.outcome = rejudge(entry.plan_of(index), throw.outcome)
    own_side = entry.throws[:1] if contest else entry.throws
    entry.success = sum(throw.outcome.band.success for throw in own_side) >= entry.needed
    for throw in own_side:
        passed = throw.outcome.band.success if throw.plan.own_xp else entry.success
        throw.xp = throw.plan.xp[0 if passed else 1]


def best_opponent(entry: Entry) -> Throw:
    return max(entry.throws[1:], key=lambda throw: (not throw.plan.fails, throw.outcome.total))


def is_tie(entry: Entry) -> bool:
    actor, opponent = entry.throws[0], best_opponent(entry)
    return actor.outcome.total == opponent.outcome.total and not actor.plan.fails and not opponent.plan.fails


def owned_spends(throw: Throw, character: Character) -> list[Spend]:
    owned = [*spends_for(character, throw.plan.subject, throw.plan.trained), *throw.outlasted]
    return list({it.resource: it for it in owned}.values())


def open_spends(throw: Throw, character: Character) -> list[Spend]:
    """What the character owns for this roll and hasn't yet spent on it."""
    spent = {it.spend.resource for it in throw.spent}
    return [it for it in owned_spends(throw, character) if it.resource not in spent]


def offers_for(entry: Entry, index: int, character: Character) -> list[Offer]:
    """Hopeless ones are kept: leaving them out would tell a player something of a hidden DC."""
    throw = entry.throws[index]
    if throw.outcome.band.success or throw.plan.fails:
        return []
    return [
        Offer(
            it.resource,
            f"{it.label}, {it.situation}" if it.situation else it.label,
            float(spend_chance(entry.plan_of(index), throw.outcome, it)),
            it.left,
        )
        for it in open_spends(throw, character)
        if it.left
    ]


def attempts(entry: Entry) -> list[Attempt]:
    found = []
    for index, throw in enumerate(entry.throws):
        subject, outcome = throw.plan.subject, throw.outcome
        natural = (
            None if outcome.natural is None else "low" if outcome.natural == throw.plan.count else "high"
        )
        found.append(
            Attempt(
                character=throw.plan.character,
                topic=subject.topic,
                ability=subject.ability or "",
                kind="passive" if subject.passive else subject.kind,
                tone=outcome.band.tone,
                success=outcome.band.success,
                natural=None if throw.plan.fails else natural,
                words=entry.words if index == 0 or entry.kind == "group" else None,
                has_hp=throw.has_hp,
                has_sheet=throw.file is not None,
                automatic=bool(throw.plan.fails),
            )
        )
    return found


def tell(entry: Entry, rules: Ruleset, turn: Turn) -> Story:
    first, *others = attempts(entry)
    if entry.kind == "contest":
        # A tie would give away the hidden total that the player rolled against.
        tie = is_tie(entry) and not entry.hide_dc
        return narration.narrate_contest(rules, first, others, entry.success, tie, turn)
    if entry.kind == "group":
        return narration.narrate_group(rules, [first, *others], entry.success, turn)
    return narration.narrate_check(rules, first, turn)
