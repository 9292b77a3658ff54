"""What can be done to an entry afterwards: apply its consequence, reveal it, undo it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollfor.campaign.changes import reversal
from rollfor.campaign.folder import CHARACTERS, NPCS, Folder
from rollfor.campaign.store import Session
from rollfor.errors import RollforError
from rollfor.referee.story import Consequence
from rollfor.rules.durations import parse_duration, show_clock, show_duration
from rollfor.rules.request import LONGEST_TEXT
from rollfor.table import books, editing
from rollfor.table.entry import CHECK_KINDS, Entry
from rollfor.table.lines import sentences

if TYPE_CHECKING:
    from rollfor.table.rolling import Cup


def _target(session: Session, number: int | None, kinds: tuple[str, ...], verb: str) -> Entry:
    if number is None:
        entry = next((entry for entry in books.newest(session, (), kinds) if not entry.undone), None)
        if entry is None:
            raise RollforError(f"There is nothing to {verb} yet.")
        return entry
    entry = books.entry_numbered(session, number)
    if entry.undone:
        raise RollforError(f"#{number} is already undone, so there is nothing to {verb}.")
    if kinds and entry.kind not in kinds:
        raise RollforError(
            f"#{number} is no check, so there is nothing to {verb}. `rollfor log` shows the numbers."
        )
    return entry


def apply(
    session: Session, number: int | None, own: Consequence | None, who: Sequence[str], cup: Cup
) -> Entry:
    entry = _target(session, number, CHECK_KINDS, "apply")
    bring_about(session, entry, own, who, cup)
    books.store(session, entry, "apply")
    return entry


def bring_about(
    session: Session, entry: Entry, own: Consequence | None, who: Sequence[str], cup: Cup
) -> None:
    """Write a consequence, the GM's own or else the proposed one, to the sheets and the session log."""
    folder = session.folder
    consequence = own or (entry.story.consequence if entry.story else None)
    if consequence is None:
        raise RollforError(
            f"#{entry.id} proposes no consequence. Give your own with --damage, --condition or --note."
        )
    if len(consequence.text) > LONGEST_TEXT:
        raise RollforError(f"A note is at most {LONGEST_TEXT:,} characters.")
    files = list(dict.fromkeys(folder.find(name, (CHARACTERS, NPCS)) for name in who)) or _affected(
        folder, entry
    )
    names = [folder.name_in(file) for file in files]
    untouched = who and not any(
        line.startswith(f"{name} ") for name in names for line in (*entry.applied, *entry.applied_in_secret)
    )
    if (consequence in entry.consequences and not untouched) or (entry.applied and not own and not who):
        raise RollforError(f"That is already applied to #{entry.id}. To take it back, undo the entry.")
    if consequence.lasts and not (consequence.condition or consequence.effect):
        raise RollforError("--for says how long something lasts. Give it with --condition or --effect.")
    said = [consequence.text] if consequence.text else []
    unsaid: list[str] = []  # an opponent's sheet is the GM's secret
    if consequence.takes:
        seconds = parse_duration(consequence.takes)
        said += [f"{show_duration(seconds)} passes.", *books.pass_time(folder, seconds, entry)]
    if consequence.damage:
        entry.rolls.append(cup.roll(consequence.damage))
    cup.finish()
    for file in files:
        changes = []
        if consequence.damage:
            shown = entry.rolls[-1].shown
            if shown["total"] < 0 and not entry.rolls[-1].faces:
                raise RollforError("Damage can't be negative. To heal, use `set --hp +N`.")
            lost = editing.set_hit_points(folder, file, f"-{max(0, shown['total'])}")
            amount = shown["text"] if entry.rolls[-1].faces else shown["total"]
            changes.append(f"takes {amount} damage, and {lost}")
        if consequence.condition:
            changes.append(
                editing.add_entry(folder, file, "conditions", consequence.condition, consequence.lasts)
            )
        if consequence.effect:
            changes.append(editing.add_entry(folder, file, "effects", consequence.effect, consequence.lasts))
        told = unsaid if file.startswith(NPCS) else said
        told += [f"{folder.sheet(file).character.name} {change}." for change in changes]
    said = said or [f"A consequence befalls {', '.join(names)}."]
    entry.consequences.append(consequence)
    entry.applied += said
    entry.applied_in_secret += unsaid
    for throw in entry.throws:
        throw.offers = []
    folder.ensure_campaign()
    when = show_clock(folder.campaign.clock()).capitalize()
    about = [f"#{entry.id}", *names, entry.throws[0].plan.subject.label, *["secret"] * entry.hidden]
    heading = f"{when} ({', '.join(about)})"
    folder.change(folder.campaign_file, ("session_log",), "line", f"{heading}: {sentences(said + unsaid)}")


def _affected(folder: Folder, entry: Entry) -> list[str]:
    """The one who rolled or, in a group, those who failed."""
    throws = entry.throws if entry.kind == "group" else entry.throws[:1]
    throws = [it for it in throws if not it.outcome.band.success] or throws
    return [folder.moved(it.file, it.plan.character) or it.file for it in throws if it.file]


def reveal(session: Session, number: int) -> Entry:
    entry = _target(session, number, (), "reveal")
    if not entry.hidden and not entry.dc_hidden:
        raise RollforError(f"#{entry.id} hides nothing, so there is nothing to reveal.")
    entry.revealed = True
    books.settle(session, entry)
    books.store(session, entry, "reveal")
    return entry


def undo(session: Session, number: int | None) -> tuple[Entry, list[str]]:
    """Reverse all that the entry did, by difference. Also says what was taken back, and what stayed."""
    folder = session.folder
    entry = _target(session, number, (), "undo")
    said = []
    names = {it.file: it.plan.character for it in entry.throws}
    for change in reversed(session.ledger.changes_of(entry.id)):
        if not change.path and change.file == folder.campaign_file:
            continue  # a campaign file that was made on the way may have other uses by now
        if change.path:
            name = entry.characters[0] if entry.kind == "set" else names.get(change.file)
            if not (file := folder.moved(change.file, name)):
                said.append(f"{change.file} is gone, so nothing comes off its {'.'.join(change.path)}.")
                continue
            change = replace(change, file=file)
        reverse = reversal(folder.document(change.file), change)
        if reverse is None and not change.path:
            raise RollforError(
                f"{change.file} has changed since #{entry.id} made it. Delete it by hand if you mean to."
            )
        if reverse is None:
            said.append(f"{change.field} has been edited since, and stays as it is.")
        elif reverse.before != reverse.after:
            folder.record(reverse)
            said.append(reverse.describe())
    session.ledger.mark_owing(entry.id, [throw.file for throw in entry.throws if throw.file], False)
    entry.undone = True
    for throw in entry.throws:
        throw.offers = []
    books.store(session, entry, "undo")
    return entry, said[::-1]
