"""The ledger: every event, appended to a hash chain in SQLite, with the indexes that find them."""

import sqlite3
import time
from _blake2 import blake2b  # hashlib's own, without the OpenSSL that would slow every command's start
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from rollfor.campaign.changes import Change
from rollfor.errors import RollforError

SCHEMA_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, entry INTEGER NOT NULL, action TEXT NOT NULL, at INTEGER NOT NULL,
    record TEXT NOT NULL, changes TEXT NOT NULL, hash TEXT NOT NULL
);
CREATE INDEX events_by_entry ON events (entry, seq);
CREATE TABLE entries (id INTEGER PRIMARY KEY, campaign TEXT NOT NULL, kind TEXT NOT NULL);
CREATE TABLE involved (character TEXT, entry INTEGER, PRIMARY KEY (character, entry)) WITHOUT ROWID;
CREATE TABLE owing (file TEXT, entry INTEGER, PRIMARY KEY (file, entry)) WITHOUT ROWID;
CREATE TABLE keys (
    campaign TEXT, key TEXT, request TEXT NOT NULL, entry INTEGER NOT NULL, expires INTEGER,
    PRIMARY KEY (campaign, key)
) WITHOUT ROWID;
CREATE TABLE tellings (pool TEXT PRIMARY KEY, draws INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE unfinished (seq INTEGER PRIMARY KEY);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_LATEST_RECORD = "(SELECT record FROM events WHERE entry = entries.id ORDER BY seq DESC LIMIT 1)"


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=32).hexdigest()


class Event(msgspec.Struct, frozen=True):
    """`record` is the whole entry as this event left it; `changes` are what the event did to the files."""

    seq: int
    entry: int
    action: str
    at: int
    record: str
    changes: str
    hash: str = ""

    def hash_after(self, previous: str) -> str:
        fields = (previous, self.seq, self.entry, self.action, self.at, self.record, self.changes)
        return digest("\n".join(map(str, fields)).encode())


class Ledger:
    """Without a path, an empty ledger in memory."""

    def __init__(self, path: Path | None) -> None:
        self.db = sqlite3.connect(
            path or ":memory:", timeout=60, isolation_level=None, check_same_thread=False
        )
        try:
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
            if version == 0:
                self.db.execute("PRAGMA journal_mode = WAL")
                self.db.executescript(_SCHEMA)
            elif version != SCHEMA_VERSION:
                raise RollforError(f"The ledger has format {version}, from a newer rollfor. Upgrade rollfor.")
        except BaseException:
            self.db.close()
            raise

    def begin(self) -> None:
        self.db.execute("PRAGMA synchronous = FULL")
        self.db.execute("BEGIN IMMEDIATE")

    def next_id(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(id), 0) + 1 FROM entries").fetchone()[0])

    def last_seq(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0])

    def index(self, entry: int, campaign: str, kind: str, characters: Iterable[str]) -> None:
        self.db.execute("INSERT INTO entries VALUES (?, ?, ?)", (entry, campaign, kind))
        self.db.executemany(
            "INSERT OR IGNORE INTO involved VALUES (?, ?)", [(it, entry) for it in characters]
        )

    def append(self, entry: int, action: str, record: str, changes: list[Change]) -> None:
        last = self.db.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone() or (0, "")
        event = Event(
            last[0] + 1, entry, action, int(time.time()), record, msgspec.json.encode(changes).decode()
        )
        row = (*msgspec.structs.astuple(event)[:-1], event.hash_after(last[1]))
        self.db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if changes:
            self.db.execute("INSERT INTO unfinished VALUES (?)", (event.seq,))

    def unfinished(self) -> list[Change]:
        return self._changes("seq IN (SELECT seq FROM unfinished)")

    def finish(self) -> None:
        # If this is lost in a power cut, the next command finds the changes already made.
        self.db.execute("PRAGMA synchronous = NORMAL")
        self.db.execute("DELETE FROM unfinished")

    def changes_of(self, entry: int) -> list[Change]:
        return self._changes("entry = ?", entry)

    def _changes(self, condition: str, *values: int) -> list[Change]:
        rows = self.db.execute(f"SELECT changes FROM events WHERE {condition} ORDER BY seq", values)
        return [
            change for (text,) in rows.fetchall() for change in msgspec.json.decode(text, type=list[Change])
        ]

    def record(self, entry: int, campaign: str | None = None) -> str | None:
        query = f"SELECT {_LATEST_RECORD} FROM entries WHERE id = ? AND coalesce(?, campaign) = campaign"
        row = self.db.execute(query, (entry, campaign)).fetchone() if 0 < entry < 2**62 else None
        return row[0] if row else None

    def records(
        self, campaign: str | None, character: str | None, kinds: tuple[str, ...], oldest_first: bool
    ) -> Iterator[tuple[int, str]]:
        """Entries as they now stand, fetched in pages that grow, as most callers want only a few."""
        source, order = "entries", "id"
        conditions = "coalesce(:campaign, campaign) = campaign"
        if character is not None:
            source, order = "involved JOIN entries ON id = involved.entry", "involved.entry"
            conditions += " AND character = :character"
        if kinds:
            conditions += f" AND kind IN ({', '.join(map(repr, kinds))})"
        beyond, direction, last = (">", "ASC", 0) if oldest_first else ("<", "DESC", 2**62)
        query = (
            f"SELECT id, {_LATEST_RECORD} FROM {source} WHERE {order} {beyond} :last AND {conditions} "
            f"ORDER BY {order} {direction} LIMIT :page"
        )
        values, page = {"campaign": campaign, "character": character}, 2
        while rows := self.db.execute(query, values | {"last": last, "page": page}).fetchall():
            yield from (row for row in rows if row[1] is not None)
            last, page = rows[-1][0], min(page * 10, 2000)

    def campaigns(self) -> list[str]:
        return [name for (name,) in self.db.execute("SELECT DISTINCT campaign FROM entries")]

    def changed_since(self, seq: int, campaign: str | None) -> list[str]:
        query = (
            f"SELECT {_LATEST_RECORD} FROM entries WHERE id IN (SELECT entry FROM events WHERE seq > ?) "
            "AND coalesce(?, campaign) = campaign ORDER BY id"
        )
        return [record for (record,) in self.db.execute(query, (seq, campaign))]

    def events(self) -> Iterator[Event]:
        return (Event(*row) for row in self.db.execute("SELECT * FROM events ORDER BY seq"))

    def unmatched_entries(self) -> list[int]:
        """Entries that are in the index or in the chain, but not in both."""
        query = (
            "SELECT id FROM entries WHERE id NOT IN (SELECT entry FROM events) "
            "UNION SELECT entry FROM events WHERE entry NOT IN (SELECT id FROM entries)"
        )
        return [entry for (entry,) in self.db.execute(query)]

    def mark_owing(self, entry: int, files: Iterable[str], owing: bool) -> None:
        query = (
            "INSERT OR IGNORE INTO owing VALUES (?, ?)"
            if owing
            else "DELETE FROM owing WHERE (file, entry) = (?, ?)"
        )
        self.db.executemany(query, [(file, entry) for file in files])

    def owing(self, file: str) -> list[str]:
        query = f"SELECT {_LATEST_RECORD} FROM owing JOIN entries ON id = owing.entry WHERE file = ?"
        return [record for (record,) in self.db.execute(query, (file,))]

    def keyed(self, campaign: str, key: str) -> tuple[str, int] | None:
        """The request that a live key was used for, and its entry."""
        query = "SELECT request, entry FROM keys WHERE (campaign, key) = (?, ?) AND coalesce(expires > ?, 1)"
        row: tuple[str, int] | None = self.db.execute(query, (campaign, key, time.time())).fetchone()
        return row

    def keep_key(self, campaign: str, key: str, request: str, entry: int, seconds: int | None) -> None:
        expires = None if seconds is None else int(time.time()) + seconds
        self.db.execute("REPLACE INTO keys VALUES (?, ?, ?, ?, ?)", (campaign, key, request, entry, expires))

    def turn(self, pool: str) -> int:
        """How often a pool of narration was drawn on before; this draw is counted."""
        row = self.db.execute("SELECT draws FROM tellings WHERE pool = ?", (pool,)).fetchone()
        draws: int = row[0] if row else 0
        self.db.execute("REPLACE INTO tellings VALUES (?, ?)", (pool, draws + 1))
        return draws
