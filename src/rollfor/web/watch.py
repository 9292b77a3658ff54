"""The campaign as the pages show it, kept up with the ledger and the files."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rollfor.errors import RollforError
from rollfor.table import Table
from rollfor.table.results import Result

FEED = 25
_LOOK_BACK = 8 * FEED  # players are shown only rolls, which lie among edits and rests


class Watch:
    """`version` counts every change. What players get moves only with `public_version`.

    A secret roll passes time, and so can end an effect on a sheet. Players therefore keep the sheets that
    they last saw until something happens in the open.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self.version = self.public_version = 0
        self.trouble = ""
        self._start()

    def _start(self) -> None:
        table = self._table
        self._position, _ = table.news()
        self._stamp = _stamp(table.root)
        self.party, self.rules = table.party(), table.rules().ruleset
        self.feed = table.log(limit=FEED).entries
        self.public_feed = _latest(
            [], filter(_is_open_roll, table.log(limit=_LOOK_BACK, players=True).entries)
        )
        self.version += 1
        self._publish()

    def _publish(self) -> None:
        self.public_party = self.party
        self.public_sheets = {sheet.file: sheet for sheet in self.party.characters}
        self.public_version += 1

    def look(self, files: bool) -> None:
        """Catch up with the ledger and, if `files`, with edits made by hand."""
        if self.trouble and not files:
            return
        try:
            self._catch_up(files)
            self.trouble = ""
        except RollforError as error:
            self.trouble = str(error)

    def _catch_up(self, files: bool) -> None:
        table = self._table
        position, news = table.news(self._position)
        if position < self._position:  # an older ledger has been put back
            self._start()
            return
        if not news and not files:
            self._position = position
            return
        stamp = _stamp(table.root)
        if not news and stamp == self._stamp:
            return
        party, rules = table.party(), table.rules().ruleset
        if not news and table.news()[0] != position:
            return  # the files changed for a roll that is only now in the ledger, and may be secret
        self._position, self._stamp, self.party, self.rules = position, stamp, party, rules
        self.feed = _latest(self.feed, news)
        self.public_feed = _latest(self.public_feed, filter(_is_open_roll, news))
        self.version += 1
        if not news or any(not it.entry.hidden or it.entry.applied for it in news):
            self._publish()


def _is_open_roll(result: Result) -> bool:
    return not result.entry.hidden and bool(result.entry.throws or result.entry.rolls)


def _latest(feed: list[Result], news: Iterable[Result]) -> list[Result]:
    by_number = {result.entry.id: result for result in (*feed, *news)}
    return [by_number[number] for number in sorted(by_number)[-FEED:]]


def _stamp(folder: Path | str, depth: int = 1) -> set[tuple[str, int, int]]:
    """Differs when a sheet, a campaign or a file of house rules does."""
    found = set()
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.name.lower().endswith((".json", ".toml")):
                with suppress(OSError):
                    found.add((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
            elif depth and entry.is_dir():
                found |= _stamp(entry.path, depth - 1)
    return found
