"""Replacing files so that each is always whole: written beside itself, flushed, then renamed."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from rollfor.campaign.document import Document, read_bytes
from rollfor.errors import RollforError


class Staged:
    """An edited document, safely on disk under another name. A full disk or read-only file shows here."""

    def __init__(self, path: Path, document: Document) -> None:
        self.path, self.document = path, document
        # One fixed name is enough, as only the lock's holder writes; a killed writer's is overwritten.
        self._temporary = path.with_name(f".{path.name}.new")
        self._content = document.encoded()
        try:
            self._write()
        except OSError as error:
            self.discard()
            raise RollforError(
                f"{document.name} can't be written: {error.strerror}. Mend that and try again."
            ) from None

    def _write(self) -> None:
        mode = None if self.document.raw is None else stat.S_IMODE(self.path.stat().st_mode)
        if mode is not None and not os.access(self.path, os.W_OK):
            raise RollforError(f"{self.document.name} is read-only. Make it writable and try again.")
        if self._content is None:
            return
        if mode is None:
            self.path.parent.mkdir(exist_ok=True)
        self.discard()
        with self._temporary.open("xb") as file:
            if mode is not None:
                self._temporary.chmod(mode)
            file.write(self._content)
            file.flush()
            os.fsync(file.fileno())

    def discard(self) -> None:
        with suppress(OSError):
            self._temporary.unlink()

    def install(self) -> bool:
        """Put the file in place, unless someone has edited it since it was read."""
        if read_bytes(self.path, self.document.name) != self.document.raw:
            self.discard()
            return False
        if self._content is None:
            self.path.unlink()
        else:
            self._temporary.replace(self.path)
        return True


def flush_directory(directory: Path) -> None:
    """Make renames survive a power cut. Windows has no such call, and needs none."""
    if sys.platform != "win32":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
