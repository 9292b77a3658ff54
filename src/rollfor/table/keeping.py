"""The operations that keep the books: sheets, the clock, consequences and the ledger."""

from __future__ import annotations  # else inspect.signature trips on the types that are imported late

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Unpack, cast

import rollfor.dice
from rollfor.campaign.folder import CAMPAIGNS, CHARACTERS, NPCS, stem
from rollfor.campaign.store import Session
from rollfor.dice import Source, secure_face
from rollfor.errors import RollforError
from rollfor.names import pick
from rollfor.referee.story import Consequence
from rollfor.rules import Character, Ruleset
from rollfor.rules.durations import parse_duration, show_clock, show_duration
from rollfor.rules.plan import Cost
from rollfor.rules.request import Names
from rollfor.table import amending, books, editing
from rollfor.table.base import TableBase
from rollfor.table.editing import SheetEdits, each
from rollfor.table.entry import CHECK_KINDS, Entry, Kind, decode
from rollfor.table.keys import Key
from rollfor.table.lines import Progress
from rollfor.table.results import Check, Contest, Group, Result, Rolls, Undone, result_of
from rollfor.table.rolling import Cup, Faces

if TYPE_CHECKING:
    from rollfor.table.auditing import Verification
    from rollfor.table.history import Log
    from rollfor.table.luck import Stats

LOG_LIMIT = 20
_PAGE = 1000
MOST_EXPRESSIONS = 100


def roll_unstored(expressions: Sequence[str], dice: Faces = None, source: Source = secure_face) -> Rolls:
    if not 0 < len(expressions) <= MOST_EXPRESSIONS:
        raise RollforError(f"Give from 1 to {MOST_EXPRESSIONS} dice expressions, such as 2d6+3.")
    for expression in expressions:
        rollfor.dice.parse(expression)  # so that a mistake in the last one rolls nothing
    cup = Cup(source, dice)
    rolls = [cup.roll(expression) for expression in expressions]
    cup.finish()
    return Rolls(Entry(kind="roll", rolls=rolls))


def record(session: Session, entry: Entry) -> Entry:
    books.open_entry(session, entry)
    entry.clock = session.folder.campaign.clock()
    books.store(session, entry, entry.kind)
    return entry


def _write_off(session: Session, file: str, is_restored: Callable[[Cost], bool]) -> None:
    """A secret roll's costs wait for `reveal`, which may never come. They must not eat what is given since.

    Call it before any change, so that the changes are stored with their own entry alone.
    """
    for entry in map(decode, session.ledger.owing(file)):
        for throw in entry.throws:
            owed = [cost for cost in throw.owed if throw.file != file or not is_restored(cost)]
            if owed != throw.owed:
                throw.owed = owed
                session.ledger.mark_owing(entry.id, [file], bool(owed))
                books.store(session, entry, "write-off")


def _is_given_anew(cost: Cost, edits: SheetEdits, rules: Ruleset) -> bool:
    if cost.kind == "field":
        value = dict(edits).get(cost.key)
        return value is not None and not str(value).lstrip().startswith(("+", "-", "−"))
    added = (*each(edits.get("add_effect")), *each(edits.get("add_condition")))
    return cost.kind == "entry" and rules.effect_named(cost.label) in map(rules.effect_named, added)


def _restored_by(rest: str, character: Character) -> Callable[[Cost], bool]:
    effects = {held.name: character.rules.effects[held.name] for held in character.held}
    pools = [it.pool or name for name, it in effects.items() if rest == "long" or it.recharge == "short"]
    granted = [it.long_rest_grants for it in effects.values() if rest == "long"]
    return lambda cost: cost.key in (pools if cost.kind == "use" else granted)


class Keeping(TableBase):
    def roll(
        self, *expressions: str, dice: Faces = None, secret: bool = False, key: str | None = None
    ) -> Rolls:
        def operation(session: Session) -> Entry:
            entry = roll_unstored(expressions, dice, self._source).entry
            entry.secret = secret
            return record(session, entry)

        return cast(Rolls, self._once(Key(key, "roll", expressions, dice, secret), operation))

    def set(self, who: str, *, key: str | None = None, **edits: Unpack[SheetEdits]) -> Result:
        """An edit to a non-player character is the GM's secret."""

        def operation(session: Session) -> Entry:
            file = session.folder.find(who, (CHARACTERS, NPCS))
            name = session.folder.sheet(file).character.name
            _write_off(session, file, lambda cost: _is_given_anew(cost, edits, session.folder.rules))
            notes = editing.edit_sheet(session.folder, file, edits)
            return record(
                session, Entry(kind="set", characters=[name], notes=notes, secret=file.startswith(NPCS))
            )

        return self._once(Key(key, "set", who.casefold(), edits), operation)

    def wait(self, time: str, *, key: str | None = None) -> Result:
        seconds = parse_duration(str(time))

        def operation(session: Session) -> Entry:
            return record(session, _waited(session, "wait", seconds))

        return self._once(Key(key, "wait", seconds), operation)

    def rest(self, length: str, *, who: Names = (), key: str | None = None) -> Result:
        """A "short" or "long" rest moves the clock and restores uses: the party's, unless `who` is given."""

        def operation(session: Session) -> Entry:
            folder = session.folder
            rests = {str(name): takes for name, takes in folder.rules.rests.items()}
            if not rests:
                raise RollforError(
                    f"The {folder.rules.name} rules have no rests. Use `wait` and `set` instead."
                )
            chosen = pick("rest", length.lower().removesuffix(" rest"), rests)
            files = (
                dict.fromkeys(folder.find(name, (CHARACTERS, NPCS)) for name in each(who)) or folder.party()
            )
            for file in files:
                _write_off(session, file, _restored_by(chosen, folder.sheet(file).character))
            entry = _waited(session, "rest", parse_duration(rests[chosen]))
            entry.notes += [
                note for file in files for note in editing.restore(folder, file, chosen == "long")
            ]
            sheets = [folder.sheet(file).character for file in files]
            hurt = ", ".join(it.name for it in sheets if it.hp is not None and it.hp < (it.hp_max or 0))
            entry.characters = [it.name for it in sheets]
            if hurt:
                entry.gm_notes.append(f"A rest leaves hit points alone. Heal {hurt} with --hp in `set`.")
            return record(session, entry)

        return self._once(Key(key, "rest", length, who), operation)

    def apply(
        self,
        entry: int | None = None,
        *,
        damage: str | int | None = None,
        condition: str | None = None,
        effect: str | None = None,
        note: str | None = None,
        takes: str | None = None,
        lasts: str | None = None,
        who: Names = (),
        dice: Faces = None,
        key: str | None = None,
    ) -> Check | Contest | Group:
        """Record a check's proposed consequence or, if any part is given, the GM's own instead."""
        own = Consequence(
            note or "", None if damage is None else str(damage), condition, effect, takes, lasts
        )
        cup, given = Cup(self._source, dice), None if own == Consequence("") else own
        result = self._once(
            Key(key, "apply", entry, own, who, dice),
            lambda session: amending.apply(session, entry, given, each(who), cup),
        )
        return cast(Check | Contest | Group, result)

    def reveal(self, entry: int) -> Result:
        return self._once(Key(None), lambda session: amending.reveal(session, entry))

    def undo(self, entry: int | None = None) -> Undone:
        """Take back an entry, the latest by default, with its spends and consequences."""
        with self._store.writing() as session:
            result = Undone(*amending.undo(session, entry))
        result.notices = session.notices
        return result

    def entry(self, number: int) -> Result:
        with self._store.reading() as session:
            return result_of(books.entry_numbered(session, number))

    def log(
        self,
        who: str | None = None,
        *,
        limit: int | None = LOG_LIMIT,
        number: int | None = None,
        players: bool = False,
    ) -> Log:
        """The latest entries, oldest first; all of them if `limit` is None; or the one with this `number`."""
        from rollfor.table.history import Log

        if limit is not None and limit < 1:
            raise RollforError("The log's limit is at least 1.")
        short = limit is not None and limit <= _PAGE
        with self._store.reading() if short else self._store.browsing() as session:
            if number is None:
                entries = books.newest(session, _known_as(session, who))
            else:
                entries = iter([books.entry_numbered(session, number)])
            shown = islice(_results(entries, players), limit and min(limit, 2**62))
            results = list(shown)[::-1]
            notices = session.notices + ([] if results else _unfiled(session))
            return Log(results, players, number is not None, notices)

    def pages(
        self, who: str | None = None, *, players: bool = False, progress: Progress | None = None
    ) -> Iterator[Log]:
        """The whole log, oldest first, in one page or more, so that its length costs no memory."""
        from rollfor.table.history import Log

        with self._store.browsing() as session:
            results = _results(_reported(session, _known_as(session, who), (), progress), players)
            yield Log(list(islice(results, _PAGE)), players, notices=session.notices)
            while page := list(islice(results, _PAGE)):
                yield Log(page, players)

    def news(self, since: int | None = None) -> tuple[int, list[Result]]:
        """A position in the ledger, and each entry made or amended since an earlier position."""
        with self._store.reading() as session:
            ledger = session.ledger
            records = [] if since is None else ledger.changed_since(since, session.folder.campaign_filter)
            return ledger.last_seq(), [result_of(decode(record)) for record in records]

    def stats(
        self, who: str | None = None, *, players: bool = False, progress: Progress | None = None
    ) -> Stats:
        """Each player's dice against what fair ones would give."""
        from rollfor.table.luck import stats_of

        with self._store.browsing() as session:
            only = _known_as(session, who)
            return stats_of(_reported(session, only, CHECK_KINDS, progress), only, players)

    def verify(self, *, head: str | None = None, progress: Progress | None = None) -> Verification:
        """`head` is a last hash noted earlier, which must still be in the chain."""
        from rollfor.table.auditing import verify

        with self._store.browsing() as session:
            return verify(session.ledger, session.notices, progress, head)


def _results(entries: Iterator[Entry], players: bool) -> Iterator[Result]:
    return (result_of(entry) for entry in entries if not (players and entry.hidden))


def _reported(
    session: Session, who: Sequence[str], kinds: tuple[str, ...], progress: Progress | None
) -> Iterator[Entry]:
    last = session.ledger.next_id() - 1
    for count, entry in enumerate(books.newest(session, who, kinds, oldest_first=True), 1):
        if progress and count % _PAGE == 0:
            progress(entry.id, last)
        yield entry
    if progress:
        progress(last, last)


def _waited(session: Session, kind: Kind, seconds: int) -> Entry:
    entry = Entry(kind=kind)
    ended = books.pass_time(session.folder, seconds, entry)
    now = show_clock(session.folder.campaign.clock())
    entry.notes = [f"{show_duration(seconds)} passes. It is {now}.", *ended]
    return entry


def _known_as(session: Session, who: str | None) -> tuple[str, ...]:
    """A character's full name and file. One whose sheet is gone is still found in the ledger."""
    if who is None:
        return ()
    folder, everyone = session.folder, (CHARACTERS, NPCS)
    if not folder.named(who, everyone, exactly=True) and next(books.newest(session, [who]), None):
        return (who,)
    file = folder.find(who, everyone)
    return folder.name_in(file), file


def _unfiled(session: Session) -> list[str]:
    """With several campaigns, entries go by the file's name, so renaming one parts it from its log."""
    folder = session.folder
    lost = set(session.ledger.campaigns() if folder.campaign_filter else ()) - set(
        map(stem, folder.files(CAMPAIGNS))
    )
    return [
        f"The ledger has entries of campaigns/{it}.json. Give a file that name to see them."
        for it in sorted(lost)
    ]
