"""One operation on a campaign, all or nothing.

Under the lock: finish what an earlier process left, work on the files in memory, stage them, commit the
ledger, then rename the staged files. The ledger's commit is the moment at which the operation has happened.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from threading import RLock

import msgspec

from rollfor.campaign.changes import Change, complete
from rollfor.campaign.folder import OWN, Folder, RulesLoader
from rollfor.campaign.ledger import Ledger
from rollfor.campaign.lock import Lock
from rollfor.campaign.writing import Staged, flush_directory
from rollfor.errors import RollforError

_IGNORED_BY_GIT = "# Only the ledger itself is worth keeping.\n*\n!.gitignore\n!ledger.sqlite\n"


class Session(msgspec.Struct):
    folder: Folder
    ledger: Ledger
    notices: list[str]


class Store:
    def __init__(self, root: Path, campaign: str | None, load_rules: RulesLoader) -> None:
        self.root, self.campaign, self._load_rules = root, campaign, load_rules
        self._path = root / OWN / "ledger.sqlite"
        self._threads = RLock()
        self._open: tuple[Lock, Ledger, tuple[int, int]] | None = None

    def folder(self) -> Folder:
        return Folder(self.root, self.campaign, self._load_rules)

    def close(self) -> None:
        with self._threads:
            if self._open:
                self._open[1].db.close()
                self._open[0].close()
                self._open = None

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """The files and the ledger, agreeing with each other. Creates nothing."""
        with self._threads, _plain_errors():
            if not self._path.exists():
                with closing((empty := Ledger(None)).db):
                    yield Session(self.folder(), empty, [])
                return
            lock, ledger = self._connect()
            with lock:
                try:
                    notices = self._finish(ledger)
                except RollforError as error:
                    notices = [str(error)]
                yield Session(self.folder(), ledger, notices)

    @contextmanager
    def browsing(self) -> Iterator[Session]:
        """For a long read: the ledger as it is now, without keeping writers waiting."""
        with self.reading() as session:
            exists = self._path.exists()
        with _plain_errors(), closing((ledger := Ledger(self._path if exists else None)).db):
            ledger.db.execute("BEGIN")
            yield Session(session.folder, ledger, session.notices)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._threads, _plain_errors():
            lock, ledger = self._connect()
            with lock:
                session = Session(self.folder(), ledger, self._finish(ledger))
                with ExitStack() as on_failure:
                    on_failure.callback(ledger.db.rollback)
                    ledger.begin()
                    yield session
                    staged = _stage(session.folder, on_failure)
                    ledger.db.commit()
                    on_failure.pop_all()
                try:
                    if _install(staged):
                        ledger.finish()
                    else:
                        session.notices += self._finish(ledger)
                except (OSError, sqlite3.Error, RollforError) as error:
                    session.notices.append(
                        f"This is stored, and the next command will finish writing it: {error}"
                    )

    def _connect(self) -> tuple[Lock, Ledger]:
        # A connection must outlive neither its file, which a restore or git may replace, nor its process.
        if self._open and not (self._path.exists() and self._open[2] == self._identity()):
            self.close()
        if not self._open:
            own = self.folder().path(f"{OWN}/ledger.sqlite").parent
            own.mkdir(exist_ok=True)
            lock = Lock(self.folder().path(f"{OWN}/lock"))
            with ExitStack() as on_failure:
                on_failure.callback(lock.close)
                with lock:
                    if not self._path.exists():
                        self.folder().path(f"{OWN}/.gitignore").write_text(_IGNORED_BY_GIT, encoding="utf-8")
                    self._open = lock, Ledger(self._path), self._identity()
                on_failure.pop_all()
        return self._open[:2]

    def _identity(self) -> tuple[int, int]:
        return os.getpid(), self._path.stat().st_ino

    def _finish(self, ledger: Ledger) -> list[str]:
        """Complete what the ledger has committed and the files may lack."""
        by_file: dict[str, list[Change]] = {}
        for change in ledger.unfinished():
            by_file.setdefault(change.file, []).append(change)
        while by_file:
            folder = self.folder()
            with ExitStack() as on_failure:
                try:
                    notices = [
                        it for file in by_file for it in complete(folder.document(file), by_file[file])
                    ]
                    staged = _stage(folder, on_failure)
                except RollforError as error:
                    raise RollforError(f"An earlier change is stored but not yet written. {error}") from None
                on_failure.pop_all()
            if _install(staged):
                ledger.finish()
                return notices
        return []


def _stage(folder: Folder, on_failure: ExitStack) -> list[Staged]:
    staged = []
    for file, document in folder.documents.items():
        if document.edited:
            staged.append(Staged(folder.path(file), document))
            on_failure.callback(staged[-1].discard)
    return staged


def _install(staged: list[Staged]) -> bool:
    installed = [file.install() for file in staged]
    for directory in {file.path.parent for file in staged}:
        flush_directory(directory)
    return all(installed)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise RollforError(
            f"The campaign folder can't be used: {error}. Check that it is writable and the disk isn't full."
        ) from None
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise RollforError(
            f"The ledger in {OWN}/ is damaged: {error}. Restore a copy, or move it away to start anew."
        ) from None
    except UnicodeEncodeError:
        raise RollforError(
            "Some of that text is not valid Unicode. Retype it, or save the file as UTF-8."
        ) from None
