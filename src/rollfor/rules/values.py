"""Values in JSON files as people type them: keys in any case, numbers in quotes, one item for a list."""

import json
import re
from collections.abc import Mapping
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import squash
from rollfor.rules.durations import CLOCK_PARTS

LARGEST = 10**12
_WHOLE = r"[+-]?(?:\d{1,13}|\d{1,3}(?:,\d{3}){1,4})(?:\.0{1,2})?"
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def misread(key: str, value: Any, wanted: str) -> RollforError:
    shown = json.dumps(value, ensure_ascii=False, default=str)
    return RollforError(f'"{key}" is {shown[:60]}, but it should be {wanted}.')


class Fields:
    """A JSON object, read without regard to the case or spacing of its keys."""

    def __init__(self, value: Any, name: str) -> None:
        if value is None or value == []:
            value = {}
        if not isinstance(value, Mapping):
            raise misread(name, value, "an object in { }")
        self.raw: Mapping[str, Any] = value
        self._spellings: dict[str, list[str]] = {}
        for key in value:
            self._spellings.setdefault(squash(key), []).append(key)

    def spelling(self, key: str) -> str | None:
        """The key as the file spells it."""
        found = self._spellings.get(squash(key))
        if found and len(found) > 1:
            raise RollforError(f'It has both "{found[0]}" and "{found[1]}". Keep one of them.')
        return found[0] if found else None

    def __contains__(self, key: str) -> bool:
        return squash(key) in self._spellings

    def get(self, key: str) -> Any:
        spelling = self.spelling(key)
        return None if spelling is None else self.raw[spelling]

    def number(self, key: str, low: int = -LARGEST, high: int = LARGEST) -> int | None:
        value = self.get(key)
        return None if value is None or value == "" else whole_number(value, key, low, high)

    def flag(self, key: str) -> bool | None:
        value = self.get(key)
        if value is None:
            return None
        truth = _TRUTH.get(str(value).strip().lower())
        if truth is None:
            raise misread(key, value, "true or false")
        return truth

    def text(self, key: str) -> str | None:
        value = self.get(key)
        if value is not None and not isinstance(value, str):
            raise misread(key, value, "text in quotes")
        return " ".join(value.split()) or None if value else None

    def items(self, key: str) -> list[Any]:
        return as_list(self.get(key), key)


def as_list(value: Any, key: str) -> list[Any]:
    if isinstance(value, list):
        return value
    if isinstance(value, str):
        return [part.strip() for part in re.split(r"[,;](?![^(]{0,200}\))", value) if part.strip()]
    if value is None or value == {}:
        return []
    raise misread(key, value, "a list in [ ]")


def whole_number(value: Any, key: str, low: int = -LARGEST, high: int = LARGEST) -> int:
    number = value
    if isinstance(value, str):
        typed = value.strip().replace("−", "-").replace("–", "-")
        number = int(float(typed.replace(",", ""))) if re.fullmatch(_WHOLE, typed) else None
    elif isinstance(value, float) and value.is_integer():
        number = int(value)
    if type(number) is not int:
        raise misread(key, value, "a whole number")
    if not low <= number <= high:
        raise misread(key, value, f"from {low:,} to {high:,}")
    return number


def clock_seconds(value: Any, key: str) -> int:
    """A `{day, hour, minute, second}` object as seconds; missing parts are 0."""
    parts = Fields(value, key)
    return sum((parts.number(name, 0) or 0) * size for name, size in CLOCK_PARTS.items())
