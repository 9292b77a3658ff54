"""One table in play: what the GM's and the players' actions share."""

from collections.abc import Callable

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.table import Table
from rollfor.table.calls import named_roll
from rollfor.table.overview import SheetView
from rollfor.table.results import Result
from rollfor.web.attempts import Attempt, proposed
from rollfor.web.forms import Form, Refusal
from rollfor.web.room import Room
from rollfor.web.watch import Watch


class Game:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.watch = Watch(table)
        self.room = Room(table.root, self.watch.party.file)
        self.arrived: set[str] = set()  # the seats whose pages have been opened
        self._rolling: dict[str, int] = {}  # each attempt, with the public version from before its roll

    def sheet_at(self, seat: str) -> SheetView:
        if (sheet := self.watch.public_sheets.get(seat)) is None:
            raise Refusal("Your character isn't at the table just now. Ask the GM.")
        return sheet

    def consult(self, attempt: Attempt) -> None:
        """Fill in the GM's form from the attempt's words. The referee may be slow, so nothing is held."""
        draft, words = attempt.draft, attempt.story
        named, ruling, trouble = None, None, ""
        try:
            named = named_roll(words, self.watch.rules)
            ruling = None if named else self.table.rule(draft.who or None, words)
        except RollforError as error:
            trouble = str(error)
        with self.room.editing(attempt.id) as now:
            if now.state != "open" or now.rolled_in_secret or now.story != words:
                return
            now.ruling, now.trouble = ruling, trouble
            if named:
                now.draft = replace(now.draft, what=named[0], passive=named[1])
            elif ruling and now.draft == draft:  # else the GM has been quicker
                now.draft = proposed(draft, ruling)

    def roll(self, attempt: Attempt, dice: str | None) -> None:
        """`Table` rolls a call once, so this may be repeated after a double tap or a crash."""
        assert attempt.call
        if not attempt.call.secret:
            self._rolling.setdefault(attempt.id, self.watch.public_version)
        try:
            self.table.answer(attempt.call, dice=dice)
            with self.room.editing(attempt.id) as now:
                if attempt.call.secret and attempt.seat:
                    now.rolled_in_secret = True
                else:
                    now.state = "closed"
        finally:
            self._rolling.pop(attempt.id, None)

    def landed(self) -> set[str]:
        """Attempts whose result is on show while they are still open, as a language model narrates."""
        return {name for name, before in self._rolling.copy().items() if before < self.watch.public_version}

    def spend(self, who: str, number: int, form: Form) -> None:
        resource = form.text("resource")
        key = f"web {number} {resource} {who}"[:200]
        self.table.spend(who, resource, entry=number, dice=form.get("dice"), key=key)


def latest_rolls(feed: list[Result]) -> dict[str, int]:
    """For each character's file, the one entry on which they could still spend."""
    return {
        throw.file: result.entry.id
        for result in feed
        for throw in result.entry.throws
        if throw.file and throw.faces and not result.undone
    }


Action = Callable[[Game, str, Form], str | None]
"""Given the seat that acts. It may return a line to show."""
