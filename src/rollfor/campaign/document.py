"""One JSON file of a campaign: read strictly, edited by recorded changes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import UNSET

from rollfor.campaign.jsontext import ObjectText, new_text
from rollfor.errors import RollforError
from rollfor.rules.values import Fields, as_list, clock_seconds, whole_number

LARGEST_FILE = 64_000_000
_CACHED_SIZE = 100_000
_SLIPS = {
    ("//", "/*", "#"): "JSON has no comments. Take them out.",
    ("```",): "there is a Markdown code fence. Take it out.",
    ("'", "“", "”", "‘"): 'JSON needs straight double quotes, like "these".',
}
KeyPath = tuple[str, ...]


class Document:
    """`data` is shared with other readers of the same bytes, so an edit copies what it changes."""

    def __init__(self, name: str, raw: bytes | None) -> None:
        self.name = name
        self.raw = raw  # None for a file that doesn't exist
        self.data: dict[str, Any] | None = None
        self._encoding = json.detect_encoding(raw) if raw else "utf-8"
        self._text: ObjectText | None = None
        if raw is not None:
            with self.blamed():
                self.data = (_parse_small if len(raw) < _CACHED_SIZE else _parse_large)(raw)
        self.loaded = self.data

    @classmethod
    def read(cls, path: Path, name: str) -> Document:
        return cls(name, read_bytes(path, name))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put the file's name before any refusal."""
        try:
            yield
        except RollforError as error:
            raise RollforError(f"{self.name}: {error}") from None

    @property
    def edited(self) -> bool:
        return self.data is not self.loaded

    def get(self, path: KeyPath) -> Any:
        """The value under keys of any spelling, or UNSET."""
        value: Any = UNSET if self.data is None else self.data
        with self.blamed():
            for key in path:
                spelling = Fields(value, key).spelling(key) if isinstance(value, dict) else None
                if spelling is None:
                    return UNSET
                value = value[spelling]
        return value

    def number(self, path: KeyPath) -> int | None:
        value = self.get(path)
        with self.blamed():
            return None if value in (UNSET, None, "") else whole_number(value, ".".join(path))

    def items(self, key: str) -> list[Any]:
        value = self.get((key,))
        with self.blamed():
            return [] if value is UNSET else as_list(value, key)

    def clock(self) -> int:
        value = self.get(("time",))
        with self.blamed():
            return 0 if value is UNSET else clock_seconds(value, "time")

    def put(self, path: KeyPath, value: Any) -> None:
        """Set a value, or with UNSET remove it. The empty path is the whole file."""
        if not path:
            self.data = None if value is UNSET else value
            self._text = None if value is UNSET else ObjectText(new_text(value))
            return
        parent = self.get(path[:-1])
        if not isinstance(parent, dict):
            if value is not UNSET:
                self.put(path[:-1], {path[-1]: value})
            return
        if self._text is None:
            self._text = ObjectText((self.raw or b"").decode(self._encoding))
        spelled = self._spelled(path)
        self._text.put(spelled, value)
        self.data = _with(self.data or {}, spelled, value)

    def _spelled(self, path: KeyPath) -> KeyPath:
        return tuple(
            Fields(self.get(path[:depth]), key).spelling(key) or key for depth, key in enumerate(path)
        )

    def encoded(self) -> bytes | None:
        """The edited file, or None if it was removed."""
        return None if self._text is None else str(self._text).encode(self._encoding, "backslashreplace")


def read_bytes(path: Path, name: str) -> bytes | None:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise RollforError(f"{name} is over the limit of 64 MB. Move some of it to another file.")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RollforError(f"{name} can't be read: {error.strerror}.") from None


def _with(data: dict[str, Any], path: KeyPath, value: Any) -> dict[str, Any]:
    changed = {**data, path[0]: _with(data[path[0]], path[1:], value) if path[1:] else value}
    if changed[path[0]] is UNSET:
        del changed[path[0]]
    return changed


def _parse(raw: bytes) -> dict[str, Any]:
    try:
        data = json.loads(raw.decode(json.detect_encoding(raw)), object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise RollforError("It is not UTF-8 text. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise RollforError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno}: {_cause(error)}"
        ) from None
    except RecursionError:
        raise RollforError("It is nested too deeply to read.") from None
    except ValueError as error:
        raise (
            error if isinstance(error, RollforError) else RollforError("A number in it is too long.")
        ) from None
    if not isinstance(data, dict):
        raise RollforError(
            "It should be one JSON object in { }. For a list of characters, use `rollfor import`."
        )
    return data


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip(", \t\r\n")
    if not before and not after:
        return "it is empty. Restore it, or delete it."
    if after.startswith(("}", "]")) and (before.endswith(",") or error.doc[error.pos] == ","):
        return "there is a comma before a closing bracket. Take it out."
    for marks, cause in _SLIPS.items():
        if after.startswith(marks):
            return cause
    return f"{error.msg}. Mend it there."


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise RollforError(f'It has the key "{key[:60]}" twice. Keep one of them.')
            seen.add(key)
    return data


_parse_small = lru_cache(maxsize=1024)(_parse)
_parse_large = lru_cache(maxsize=4)(_parse)
