"""What the web table keeps beside the ledger: seats, attempts and settings."""

import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from rollfor.errors import RollforError
from rollfor.web.attempts import Attempt
from rollfor.web.forms import Refusal

GM = "gm"  # every other seat is named by its character's file
FOLDER = ".rollfor/web"
SCHEMA_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS seats (seat TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS attempts (
    id TEXT NOT NULL UNIQUE, campaign TEXT NOT NULL, closed INTEGER NOT NULL, record TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS attempts_in_play ON attempts (campaign) WHERE NOT closed;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class Room:
    def __init__(self, root: Path, campaign: str) -> None:
        self._campaign = campaign
        self._lock = threading.RLock()
        folder = root / FOLDER
        with self._using():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / ".gitignore").write_text("# The links in here are private.\n*\n", encoding="utf-8")
            self._db = sqlite3.connect(folder / "table.sqlite", isolation_level=None, check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise RollforError(f"{FOLDER}/ has format {version}, from a newer rollfor. Upgrade rollfor.")
            self._db.executescript(f"PRAGMA journal_mode = WAL; {_SCHEMA}")
            self._db.execute("INSERT OR IGNORE INTO settings VALUES ('salt', ?)", (secrets.token_hex(16),))
        self.salt = self._setting("salt").encode()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, UnicodeError, msgspec.DecodeError) as error:
                raise RollforError(
                    f"{FOLDER}/ can't be used: {error}. Check that it is writable, or delete it: it holds "
                    "only links and checks not yet rolled."
                ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._using():
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    @property
    def version(self) -> tuple[int, int]:
        """Differs after any change, made by this process or another."""
        with self._using():
            return self._db.total_changes, self._db.execute("PRAGMA data_version").fetchone()[0]

    def tokens(self, seats: Iterable[str]) -> dict[str, str]:
        """Each seat's token. One that has none is given one."""
        wanted = list(seats)
        with self._using():
            known = dict(self._db.execute("SELECT seat, token FROM seats"))
        if missing := [(seat, secrets.token_urlsafe(16)) for seat in wanted if seat not in known]:
            with self.transaction():
                self._db.executemany("INSERT OR IGNORE INTO seats VALUES (?, ?)", missing)
            return self.tokens(wanted)
        return {seat: known[seat] for seat in wanted}

    def seat_of(self, token: str) -> str | None:
        with self._using():
            row = self._db.execute("SELECT seat FROM seats WHERE token = ?", (token,)).fetchone()
        return row[0] if row else None

    def revoke(self, seat: str | None = None) -> None:
        """One seat's link, or everyone's."""
        with self._using():
            self._db.execute("DELETE FROM seats WHERE seat = coalesce(?, seat)", (seat,))

    def _setting(self, name: str) -> str:
        with self._using():
            row = self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else ""

    @property
    def own_dice(self) -> bool:
        """Whether players may enter dice that they threw by hand."""
        return bool(self._setting("own dice"))

    @own_dice.setter
    def own_dice(self, allowed: bool) -> None:
        with self._using():
            self._db.execute("REPLACE INTO settings VALUES ('own dice', ?)", ("yes" * allowed,))

    def attempts(self) -> list[Attempt]:
        """Those in play, oldest first."""
        query = "SELECT record FROM attempts WHERE campaign = ? AND NOT closed ORDER BY rowid"
        with self._using():
            return [
                msgspec.json.decode(it, type=Attempt) for (it,) in self._db.execute(query, (self._campaign,))
            ]

    def save(self, attempt: Attempt) -> None:
        with self._using():
            self._db.execute(
                "INSERT INTO attempts VALUES (?, ?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET closed = excluded.closed, record = excluded.record",
                (
                    attempt.id,
                    self._campaign,
                    attempt.state == "closed",
                    msgspec.json.encode(attempt).decode(),
                ),
            )

    @contextmanager
    def editing(self, attempt_id: str) -> Iterator[Attempt]:
        """An attempt to change. It is saved unless the block raises."""
        query = "SELECT record FROM attempts WHERE (id, campaign) = (?, ?)"
        with self.transaction():
            row = self._db.execute(query, (attempt_id, self._campaign)).fetchone()
            if row is None:
                raise Refusal("That is no longer on the table.")
            attempt = msgspec.json.decode(row[0], type=Attempt)
            yield attempt
            self.save(attempt)
