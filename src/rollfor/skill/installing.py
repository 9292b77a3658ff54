"""Putting the skill's files in place, without losing a skill that was there."""

import os
import shutil
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.table.lines import Line, Shown

NAME = "skill-check"
_AGENT_FOLDERS = (".agents", ".claude")
# Beside skills/ and not in it, where an agent would load the copy as well.
_COPIES = "skill-backups"


class Installed(Struct, Shown):
    written: list[Path]
    unchanged: list[Path]
    copies: list[Path]

    def to_json(self) -> dict[str, Any]:
        paths = {name: list(map(str, getattr(self, name))) for name in self.__struct_fields__}
        return {"kind": "skill", "name": NAME, **paths}

    def lines(self) -> list[Line]:
        lines: list[Line] = [("warning", f"Kept the earlier skill as {path}") for path in self.copies]
        lines += [("good", f"Installed {path}") for path in self.written]
        lines += [("plain", f"Already up to date: {path}") for path in self.unchanged]
        if not shutil.which("rollfor"):
            lines.append(("warning", "! The skill runs `rollfor`, which is not on the PATH. Put it there."))
        return lines


def install(files: dict[str, str], base: Path, force: bool) -> Installed:
    targets = [base / folder / "skills" / NAME for folder in _AGENT_FOLDERS]
    installed = Installed([], [], [])
    try:
        others = [str(it) for it in targets if _is_taken(it) and not _holds(it, files)]
        if others and not force:
            raise RollforError(
                f"A different skill is at {' and '.join(others)}. Nothing was changed. To replace it and "
                "keep a copy, add --force."
            )
        for target in targets:  # looked at afresh, since one may be a link to the other
            if _holds(target, files):
                installed.unchanged.append(target)
                continue
            if _is_taken(target):
                installed.copies.append(_set_aside(target))
            for name, text in files.items():
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (target / name).write_text(text, encoding="utf-8")
            installed.written.append(target)
    except OSError as error:
        kept = "".join(f" The earlier skill is kept as {path}." for path in installed.copies)
        raise RollforError(f"The skill can't be written: {error}. Mend that and try again.{kept}") from None
    return installed


def _is_taken(target: Path) -> bool:
    return any(target.iterdir()) if target.is_dir() else os.path.lexists(target)


def _holds(target: Path, files: dict[str, str]) -> bool:
    return all(
        (target / name).is_file() and (target / name).read_text("utf-8-sig", "replace") == text
        for name, text in files.items()
    )


def _set_aside(target: Path) -> Path:
    copies = target.parents[1] / _COPIES
    copies.mkdir(exist_ok=True)
    copy = next(path for number in count(1) if not os.path.lexists(path := copies / f"{NAME}-{number}"))
    return Path(shutil.move(target, copy))
