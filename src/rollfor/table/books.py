"""Keeping the books: what entries do to the sheets and the clock, and how they reach the ledger."""

import time
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from rollfor.campaign.document import KeyPath
from rollfor.campaign.folder import CHARACTERS, NPCS, Folder, stem
from rollfor.campaign.store import Session
from rollfor.errors import RollforError
from rollfor.names import squash
from rollfor.rules import Character
from rollfor.rules.holdings import ACTIVE_LISTS, Item, title
from rollfor.rules.plan import Cost
from rollfor.rules.values import Fields, clock_seconds
from rollfor.table.entry import Entry, decode, encode


def character_now(session: Session, file: str, as_players_see: bool = False) -> Character:
    """The character without what has run out, or what a secret roll has used and the sheet still shows."""
    folder = session.folder
    records = [] if as_players_see else session.ledger.owing(file)
    if records:
        folder = Folder(folder.root, stem(folder.campaign_file) if folder.campaign_filter else None)
        for record in records:
            for throw in decode(record).throws:
                for cost in throw.owed if throw.file == file else ():
                    charge(folder, file, cost)
    character = folder.sheet(file).character
    if any(held.ends is not None for held in character.held):
        now = folder.campaign.clock()
        return replace(character, held=tuple(it for it in character.held if it.ends is None or it.ends > now))
    return character


def add(folder: Folder, file: str, path: KeyPath, amount: int) -> int:
    total = max(0, (folder.document(file).number(path) or 0) + amount)
    folder.change(file, path, "count", total)
    return total


def charge(folder: Folder, file: str, cost: Cost) -> None:
    document = folder.document(file)
    if document.data is None:
        return
    if cost.kind == "use":
        add(folder, file, ("uses_spent", cost.key), 1)
    elif cost.kind == "entry":
        items = list(document.items(cost.key))
        if cost.entry in items:
            items.remove(cost.entry)
            folder.change(file, (cost.key,), "items", items)
    elif str(document.get((cost.key,))).lower() in ("true", "yes", "false", "no"):
        folder.change(file, (cost.key,), "value", False)
    else:
        add(folder, file, (cost.key,), -1)


def settle(session: Session, entry: Entry) -> None:
    """Pay the XP and take the costs that are due, unless that would give a secret away."""
    folder = session.folder
    for throw in entry.throws:
        if throw.file is None:
            continue
        if throw.owed:
            session.ledger.mark_owing(entry.id, [throw.file], entry.hidden)
        if entry.hidden:
            continue
        file = folder.moved(throw.file, throw.plan.character)
        if file is None:
            session.notices.append(f"{throw.file} is gone, so nothing was paid to it or taken from it.")
            continue
        for cost in throw.owed:
            charge(folder, file, cost)
        throw.owed = []
        if not entry.dc_hidden and (due := throw.xp - throw.xp_paid):
            xp, goal = add(folder, file, ("xp",), due), folder.document(file).number(("xp_next",))
            throw.xp_paid = throw.xp
            if goal and xp - due < goal <= xp:
                entry.notes.append(f"{throw.plan.character} has reached {goal:,} XP, and can level up.")


def pass_time(folder: Folder, seconds: int, entry: Entry) -> list[str]:
    """Move the clock, and end the effects whose time is up. Says which; an opponent's are for the GM."""
    if not seconds:
        return []
    folder.ensure_campaign()
    now = folder.campaign.clock() + seconds
    folder.change(folder.campaign_file, ("time",), "clock", now)
    # With several campaigns, another one's characters keep another clock.
    players = folder.party() if folder.campaign_filter else folder.sheets(CHARACTERS)
    entry.gm_notes += [line for file in folder.sheets(NPCS) for line in _end_effects(folder, file, now)]
    return [line for file in players for line in _end_effects(folder, file, now)]


def _end_effects(folder: Folder, file: str, now: int) -> Iterator[str]:
    for place in ACTIVE_LISTS:
        try:
            items = folder.document(file).items(place)
            over = [item for item in items if _has_ended(item, now)]
            names = [Item(item, place).text for item in over]
        except RollforError:
            return  # a broken sheet is reported when it is used, and its effects end when it is read
        if over:
            folder.change(file, (place,), "items", [item for item in items if item not in over])
            yield from (f"{title(name)} ends for {folder.name_in(file)}." for name in names)


def _has_ended(item: Any, now: int) -> bool:
    ends = Fields(item, "effect").get("ends") if isinstance(item, dict) else None
    return isinstance(ends, dict) and clock_seconds(ends, "ends") <= now


def open_entry(session: Session, entry: Entry) -> Entry:
    entry.id = session.ledger.next_id()
    entry.at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    campaign = stem(session.folder.campaign_file)
    files = [it.file for it in entry.throws if it.file]
    files += [it.file for it in session.folder.changes if entry.kind == "set"]
    session.ledger.index(entry.id, campaign, entry.kind, _keys([*entry.characters, *files]))
    return entry


def store(session: Session, entry: Entry, action: str) -> None:
    """Append the entry as it now stands, with all that this operation changed."""
    session.ledger.append(entry.id, action, encode(entry), session.folder.changes)


def entry_numbered(session: Session, number: int) -> Entry:
    if not isinstance(number, int):
        raise RollforError(f"An entry's number is a whole number, such as 12, not {type(number).__name__}.")
    record = session.ledger.record(number, session.folder.campaign_filter)
    if record is None:
        raise RollforError(f"This campaign has no entry {number}. `rollfor log` shows the numbers.")
    return decode(record)


def newest(
    session: Session, who: Sequence[str] = (), kinds: tuple[str, ...] = (), *, oldest_first: bool = False
) -> Iterator[Entry]:
    """`who` is a character's name and file: a history outlives a change to either. Empty, it is everyone."""
    campaign = session.folder.campaign_filter
    keys: Sequence[str | None] = _keys(who) if who else (None,)
    found = [session.ledger.records(campaign, key, kinds, oldest_first) for key in keys]
    return (decode(record) for (_, record), _ in groupby(merge(*found, reverse=not oldest_first)))


def _keys(who: Iterable[str]) -> list[str]:
    return [it if it.startswith((f"{CHARACTERS}/", f"{NPCS}/")) else squash(it) for it in who]
