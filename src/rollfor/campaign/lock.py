"""The folder's lock: a write transaction on an empty SQLite file, which a killed process gives up."""

import sqlite3
import time
from pathlib import Path

from rollfor.errors import RollforError

PATIENCE = 600


class Lock:
    def __init__(self, path: Path) -> None:
        # SQLite waits longer at each retry; a short time-out starts it afresh, so that no writer starves.
        self._db = sqlite3.connect(path, timeout=0.008, isolation_level=None, check_same_thread=False)

    def __enter__(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                self._db.execute("PRAGMA journal_mode = MEMORY")
                self._db.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
        raise RollforError("Another rollfor has held this folder for ten minutes. Stop it and try again.")

    def __exit__(self, *_: object) -> None:
        self._db.rollback()

    def close(self) -> None:
        self._db.close()
