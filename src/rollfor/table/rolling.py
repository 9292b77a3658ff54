"""Throwing a call, and spending on a throw."""

from collections.abc import Sequence

from msgspec.structs import replace

import rollfor.dice
from rollfor.campaign.folder import CHARACTERS, NPCS
from rollfor.campaign.store import Session
from rollfor.dice import EnteredFaces, RecordedFaces, Source
from rollfor.errors import RollforError
from rollfor.names import matches
from rollfor.referee.story import Turn
from rollfor.rules import Character
from rollfor.rules.applying import resource_name, spends_for
from rollfor.rules.chances import chance
from rollfor.rules.durations import HOUR, MINUTE
from rollfor.rules.holdings import held_from
from rollfor.rules.lending import sized
from rollfor.rules.outcome import amend, throw
from rollfor.rules.plan import Spend
from rollfor.table import amending, books, verdicts
from rollfor.table.calls import Call
from rollfor.table.entry import CHECK_KINDS, Entry, Spent, Throw, Thrown
from rollfor.table.lineup import line_up, ready_to_roll

Faces = str | int | Sequence[int] | None
RETRY_WINDOW = HOUR  # of game time


class Cup:
    """The dice of one operation: thrown by the source, or entered by hand."""

    def __init__(self, source: Source, faces: Faces) -> None:
        self._entered = None if faces is None else EnteredFaces(faces)
        self.generator = source
        self.source = self._entered or source
        self.entered = faces is not None
        self.faces = self._entered and self._entered.faces

    def recorder(self) -> RecordedFaces:
        return RecordedFaces(self.source)

    def roll(self, expression: str) -> Thrown:
        recorder = self.recorder()
        return Thrown(rollfor.dice.roll(expression, recorder).to_json(), recorder.faces, self.entered)

    def finish(self) -> None:
        if self._entered:
            self._entered.finish()


def roll_call(session: Session, call: Call, cup: Cup) -> Entry:
    lineup = line_up(session, call)
    entry = Entry(
        kind=call.kind,
        characters=[roller.character.name for roller in lineup.rollers],
        ties=lineup.ties,
        needed=lineup.needed,
        chance=float(verdicts.chance_of(call.kind, lineup.plans, lineup.ties, lineup.needed)),
        words=call.words,
        notes=lineup.notes,
        gm_notes=list(call.gm_notes),
        from_scene=call.from_scene,
        entered=cup.entered,
        secret=call.secret,
        hide_dc=call.hide_dc,
    )
    for roller in lineup.rollers:
        plan, recorder = roller.plan, cup.recorder()
        own_chance = float(chance(plan)) if call.kind == "group" else entry.chance
        has_hp = roller.character.hp is not None
        outcome = throw(plan, recorder)
        entry.throws.append(
            Throw(plan, recorder.faces, outcome, own_chance, roller.file, has_hp, owed=list(plan.costs))
        )
    cup.finish()
    entry.retry_of = _retry_of(session, entry)
    books.open_entry(session, entry)
    verdicts.conclude(entry)
    for index, roller in enumerate(lineup.rollers):
        entry.throws[index].offers = verdicts.offers_for(entry, index, roller.character)
    entry.story = verdicts.tell(entry, session.folder.rules, _turns(session, entry))
    books.settle(session, entry)
    entry.notes += books.pass_time(session.folder, lineup.plans[0].seconds, entry)
    entry.clock = session.folder.campaign.clock()
    for own, roller in zip(entry.throws, lineup.rollers, strict=True):
        own.outlasted = _outlasted(own, roller.character, entry.clock) if own.offers else []
    _apply_by_rule(session, entry, cup)
    books.store(session, entry, call.kind)
    return entry


def _outlasted(own: Throw, character: Character, now: int) -> list[Spend]:
    """What was offered must stay spendable, though it is off the sheet and so costs nothing."""
    ended = tuple(held for held in character.held if held.ends is not None and held.ends <= now)
    spends = spends_for(replace(character, held=ended), own.plan.subject, own.plan.trained) if ended else []
    return [replace(it, cost=None) if it.cost and it.cost.kind == "entry" else it for it in spends]


def _apply_by_rule(session: Session, entry: Entry, cup: Cup) -> None:
    """Under a house rule, a consequence needs no `apply`, unless it is hidden or a player has a choice."""
    if session.folder.rules.consequences == "proposed" or not (entry.story and entry.story.consequence):
        return
    is_offer = entry.kind == "check" and entry.throws[0].outcome.band.tone == "partial"
    can_spend = any(offer.chance for it in entry.throws for offer in it.offers)
    if not (entry.hidden or entry.dc_hidden or is_offer or can_spend):
        amending.bring_about(session, entry, None, (), Cup(cup.generator, None))


def _turns(session: Session, entry: Entry) -> Turn:
    # Secret rolls keep their own count, or a skipped line would show that one was made.
    return (lambda pool: session.ledger.turn(f"secret {pool}")) if entry.secret else session.ledger.turn


def _retry_of(session: Session, entry: Entry) -> int | None:
    """The entry that this one repeats, if that had just failed or been undone."""
    first = entry.throws[0]
    now = session.folder.campaign.clock()
    for earlier in books.newest(session, [first.file], CHECK_KINDS) if first.faces and first.file else ():
        if earlier.clock + RETRY_WINDOW < now:
            break
        own = next((it for it in earlier.throws if it.file == first.file and it.faces), None)
        if own is None or (earlier.hidden and not entry.secret):
            continue
        passed = earlier.success if earlier.kind == "group" else own.outcome.band.success
        subject, again = own.plan.subject, first.plan.subject
        if (subject.kind, subject.topic) == (again.kind, again.topic):
            return earlier.id if earlier.undone or not passed else None
        if not earlier.undone:
            break
    return None


def spend_on_latest(
    session: Session, who: str, resource: str | None, die: int | None, number: int | None, cup: Cup
) -> Entry:
    file = session.folder.find(who, (CHARACTERS, NPCS))
    character = ready_to_roll(session, file)
    entry, index = _latest_throw(session, file, character.name, number)
    own = entry.throws[index]
    if own.outcome.band.success:
        raise RollforError(
            f"{character.name}'s last check, #{entry.id}, passed. Only a failure can be spent on."
        )
    if own.plan.fails:
        raise RollforError(
            f"#{entry.id} fails automatically ({own.plan.fails}), and no spend can change that."
        )
    if entry.applied:
        raise RollforError(f"The consequence of #{entry.id} is applied, so it is too late to spend on it.")
    spend = _choose(_with_die_named(character, resource or ""), own, resource)
    offered = any(offer.resource == spend.resource for offer in own.offers)
    if not offered and session.folder.campaign.clock() > entry.clock + MINUTE:
        raise RollforError(
            f"{character.name} had no {spend.label} at #{entry.id}, and time has moved on since."
        )
    recorder = cup.recorder()
    own.outcome = amend(entry.plan_of(index), own.outcome, spend, recorder, die)
    cup.finish()
    refunded = spend.refund and not own.outcome.band.success
    own.spent.append(Spent(spend, recorder.faces, die, cup.entered, refunded))
    if spend.cost and not refunded:
        own.owed.append(spend.cost)
    verdicts.conclude(entry)
    for position, other in enumerate(entry.throws):
        if other is own:
            other.offers = verdicts.offers_for(entry, position, character)
        elif entry.kind == "contest" and other.file:
            other.offers = verdicts.offers_for(entry, position, ready_to_roll(session, other.file))
    entry.story = verdicts.tell(entry, session.folder.rules, _turns(session, entry))
    entry.model_narration = None
    books.settle(session, entry)
    _apply_by_rule(session, entry, cup)
    books.store(session, entry, "spend")
    return entry


def _latest_throw(session: Session, file: str, name: str, number: int | None) -> tuple[Entry, int]:
    for entry in books.newest(session, [file], CHECK_KINDS):
        index = next((i for i, it in enumerate(entry.throws) if it.file == file and it.faces), None)
        # A player who names their check knows of no secret one since.
        if index is None or entry.undone or (number not in (None, entry.id) and entry.hidden):
            continue
        if number in (None, entry.id):
            return entry, index
        raise RollforError(f"Only {name}'s latest check can be spent on, and that is #{entry.id}.")
    raise RollforError(f"{name} has no check to spend on. Make one first.")


def _with_die_named(character: Character, resource: str) -> Character:
    """As in "bardic-inspiration d8", for a lent die that the sheet doesn't name."""
    name = character.rules.effect_named(resource)
    die = held_from(resource, name, "gm", character.rules).dice if name else None
    for held in character.held if die else ():
        if held.name == name and held.dice not in (None, die):
            raise RollforError(f"{character.name}'s {held.label} is {held.dice}. Leave out the die.")
    held_now = (
        replace(it, dice=die, unsized=False) if die and it.name == name and it.unsized else it
        for it in character.held
    )
    return replace(character, held=tuple(held_now))


def _choose(character: Character, own: Throw, resource: str | None) -> Spend:
    rules = character.rules
    owned = verdicts.owned_spends(own, character)
    usable = [spend for spend in verdicts.open_spends(own, character) if spend.left]
    names = ", ".join(spend.resource for spend in usable)
    if resource is None:
        if len(usable) > 1:
            raise RollforError(f"Say what {character.name} spends: {names}.")
        meant = [spend.resource for spend in usable or [it.spend for it in own.spent] or owned][:1]
    else:
        effect = rules.effect_named(resource)
        resources = [spend.resource for spend in owned]
        meant = [it for it in resources if effect and it == resource_name(effect)] or matches(
            resource, resources
        )
        meant = meant or [it.resource for it in owned if it.cost and matches(resource, [it.cost.key])]
        if effect and not meant and not any(clause.after for clause in rules.effects[effect].clauses):
            raise RollforError(
                f"Under the {rules.name} rules {effect} comes before the roll: --use {resource_name(effect)}."
            )
        meant = meant or [resource_name(effect or resource)]
    if len(meant) == 1:
        for spend in usable:
            if spend.resource == meant[0]:
                return spend
        if any(it.spend.resource == meant[0] for it in own.spent):
            raise RollforError(f"{meant[0]} was already spent on this check, and counts once for each.")
        if any(spend.resource == meant[0] for spend in owned):
            raise RollforError(
                f"{character.name} has no {meant[0]} left. The GM restores it with `set` or `rest`."
            )
    for held in character.held:
        is_meant = meant in ([], [resource_name(held.name)]) and rules.effects[held.name].after
        if is_meant and held.unsized and not held.dormant and (doubt := sized(held, character))[0] is None:
            raise RollforError(doubt[1])
    wanted = f'no "{resource[:80]}"' if resource else "nothing"
    raise RollforError(
        f"{character.name} has {wanted} to spend on this roll." + (f" Valid: {names}." if names else "")
    )
