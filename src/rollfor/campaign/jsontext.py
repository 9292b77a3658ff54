"""Changing one value in a JSON object's text, and leaving every other character as its author wrote it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from msgspec import UNSET

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[ \t\r\n,:]*")


class ObjectText:
    """An object's valid text, cut at its members."""

    def __init__(self, text: str) -> None:
        position = text.index("{") + 1
        self._head = text[:position]
        self._members: dict[str, tuple[str, str]] = {}  # key: what leads up to the value, and the value
        while text[start := _skip(text, position)] != "}":
            key, after_key = _DECODER.raw_decode(text, start)
            value_start = _skip(text, after_key)
            end = _DECODER.raw_decode(text, value_start)[1]
            lead = text[position:start].replace(",", "") + text[start:value_start]
            self._members[key] = lead, text[value_start:end]
            position = end
        self._tail = text[position:]

    def __str__(self) -> str:
        return self._head + ",".join([lead + value for lead, value in self._members.values()]) + self._tail

    def put(self, path: Sequence[str], value: Any) -> None:
        """Set the value at `path`, whose parents exist, or with UNSET remove it."""
        key, *rest = path
        lead, old = self._members.get(key) or (f"{self._indent()}{_dumps(key)}: ", "")
        if rest:
            inner = ObjectText(old)
            inner.put(rest, value)
            self._members[key] = lead, str(inner)
        elif value is UNSET:
            self._members.pop(key, None)
        else:
            margin = lead[: lead.index('"')]
            spread = "\n" in margin and ("\n" in old or len(_dumps(value)) > 80)
            self._members[key] = lead, _spread(value, margin) if spread else _dumps(value)

    def _indent(self) -> str:
        if not self._members:
            return ""
        lead = next(reversed(self._members.values()))[0]
        return lead[: lead.index('"')] or " "


def new_text(value: dict[str, Any]) -> str:
    return _spread(value, "\n") + "\n"


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _spread(value: Any, margin: str) -> str:
    """Over several lines, with the line ends and indent of `margin`."""
    line_end = "\r\n" if "\r\n" in margin else "\n"
    indent = margin.rpartition("\n")[2]
    step = "\t" if "\t" in indent else "  "
    return json.dumps(value, ensure_ascii=False, indent=step).replace("\n", line_end + indent)
