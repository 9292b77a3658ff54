"""`Table`: each operation on a campaign, once. Every front end calls it."""

from __future__ import annotations  # else inspect.signature trips on the types that are imported late

from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from rollfor.campaign.folder import CHARACTERS, NPCS, stem
from rollfor.campaign.store import Session
from rollfor.dice import Source, secure_face
from rollfor.errors import RollforError
from rollfor.rules.durations import show_clock
from rollfor.table import books
from rollfor.table.entry import Entry
from rollfor.table.keeping import Keeping, record
from rollfor.table.playing import Playing

if TYPE_CHECKING:
    from rollfor.table.founding import Imported, NewCharacter
    from rollfor.table.overview import Party, RulesView, SheetView


class Table(Playing, Keeping):
    """A campaign folder. Its files are read afresh for each operation; threads and processes may share it."""

    @classmethod
    def init(
        cls, folder: str | Path, rules: str = "5e", *, sample: bool = False, source: Source = secure_face
    ) -> Self:
        """Start a campaign, with the built-in party if `sample`."""
        from rollfor.table.founding import found_campaign

        root = Path(folder).expanduser().resolve()
        try:
            found_campaign(root, rules, sample)
        except OSError as error:
            raise RollforError(f"{root} can't be written: {error.strerror}. Name another folder.") from None
        return cls(root, source=source)

    @classmethod
    def sample(
        cls, who: str | None = None, rules: str | None = None, *, source: Source = secure_face
    ) -> Self:
        """The built-in party that `who` is in, in a folder that goes when the table is closed."""
        from tempfile import TemporaryDirectory

        from rollfor.table.founding import sample_rules

        scratch = TemporaryDirectory(prefix="rollfor-")
        table = cls.init(scratch.name, rules or sample_rules(who), sample=True, source=source)
        table._on_close.callback(scratch.cleanup)
        return table

    def sheet(self, who: str) -> SheetView:
        with self._store.reading() as session:
            view = _view(session, session.folder.find(who, (CHARACTERS, NPCS)))
        view.warnings += session.notices
        return view

    def party(self) -> Party:
        """A sheet that can't be read is left out, with a warning."""
        from rollfor.table.overview import Party

        with self._store.reading() as session:
            folder, views, warnings = session.folder, [], session.notices
            for file in folder.party():
                try:
                    views.append(_view(session, file))
                except RollforError as error:
                    warnings.append(str(error))
            name = str(folder.campaign.get(("name",)) or stem(folder.campaign_file))
            npcs = [folder.name_in(file) for file in folder.sheets(NPCS)]
            clock = show_clock(folder.campaign.clock())
            return Party(name, folder.campaign_file, folder.rules.name, clock, views, npcs, warnings)

    def rules(self) -> RulesView:
        from rollfor.table.overview import RulesView

        return RulesView(self._store.folder().rules)

    def new(self, name: str, *, npc: bool = False, **given: Unpack[NewCharacter]) -> SheetView:
        from rollfor.table.founding import blank_sheet, create_sheet, refuse_namesake

        with self._store.writing() as session:
            refuse_namesake(session.folder, name)
            file = create_sheet(session.folder, blank_sheet(name, session.folder.rules, given), npc)
            view = _view(session, file)
            record(
                session, Entry(kind="new", characters=[view.name], notes=[f"{view.name} joins."], secret=npc)
            )
        view.warnings += session.notices
        return view

    def import_sheets(self, *paths: str | Path, npc: bool = False) -> Imported:
        """Bring in sheets of other formats, all or none. A character who is already here is updated."""
        from rollfor.sheets import read_sheets
        from rollfor.table.founding import Imported, bring_in

        if not paths:
            raise RollforError("Name at least one file to import.")
        rules = self._store.folder().rules
        read = [(Path(path), found) for path in paths for found in read_sheets(Path(path), rules)]
        with self._store.writing() as session:
            folder = session.folder
            views = [bring_in(folder, path, found.sheet, list(found.warnings), npc) for path, found in read]
            differences = [change.describe() for change in folder.changes if change.path]
            names = [view.name for view in views]
            entry = Entry(
                kind="import", characters=names, notes=[f"Imported {', '.join(names)}."], secret=npc
            )
            record(session, entry)
        return Imported(entry.id, views, differences, session.notices)


def _view(session: Session, file: str) -> SheetView:
    from rollfor.table.overview import sheet_view

    character = books.character_now(session, file, as_players_see=True)
    return sheet_view(file, session.folder.document(file).data or {}, character)
