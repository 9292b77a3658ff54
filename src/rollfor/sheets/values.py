"""Taking numbers, text and lists out of data whose shape nobody promised."""

import re
import unicodedata
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import fold

Data = dict[str, Any]

LONGEST_TEXT = 1000
_SIGNS = str.maketrans("−–‒‑﹣－＋", "------+")
_WHOLE = re.compile(r"([+-]?) ?(\d{1,9})(?:\.0+)?")
_FIRST_NUMBER = re.compile(
    r"(?<![\w.])-?\d{1,3}(?:[, \u202f]\d{3}){1,2}\b|(?<![\w.])-?\d{1,9}(?!\d|d\d|\.\d)"
)
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufe0f\ufeff]"
)
_PIECE = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,;|\n])+")


def mapping(value: Any) -> Data:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def records(value: Any) -> list[Data]:
    """The objects in a list, or in a map from ids to objects."""
    members = value.values() if isinstance(value, dict) else listed(value)
    return [member for member in members if isinstance(member, dict)]


def dig(value: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for key in path.split("."):
        value = mapping(value).get(key)
    return value


def text_of(value: Any) -> str:
    """One printable line. Anything but text and numbers gives an empty one."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return " ".join(visible(str(value)[:LONGEST_TEXT]).split())


def joined(value: Any) -> str:
    """The text of a value, or of each in a list."""
    return text_of(", ".join(map(text_of, listed(value) or [value])))


def visible(text: str) -> str:
    """Without control characters and colour codes, and with one spelling for a space or an accent."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\u00a0", " ")


def plain_signs(text: str) -> str:
    return text.translate(_SIGNS)


def whole(value: Any) -> int | None:
    """The integer that a value is: 3, 3.0, "+3" or "−3"."""
    found = _WHOLE.fullmatch(plain_signs(text_of(value)))
    return int(found[1] + found[2]) if found else None


def required_whole(value: Any, what: str) -> int:
    number = whole(value)
    if number is None:
        raise RollforError(f"{what} is {shown(value)}, not a whole number. Correct it and import again.")
    return number


def first_number(value: Any) -> int | None:
    """The first integer in text such as "6,500 XP" or "31 (4d8 + 4)"."""
    if (number := whole(value)) is not None:
        return number
    found = _FIRST_NUMBER.search(plain_signs(text_of(value)))
    return int(re.sub(r"[^\d-]", "", found[0])) if found else None


def truth(value: Any) -> bool | None:
    if isinstance(value, bool):
        return value
    text = text_of(value)
    word = fold(text)
    if word in {"true", "yes", "y", "on", "x", "1"} or text in {"✓", "✔", "✅", "☑", "●"}:
        return True
    return False if word in {"false", "no", "n", "off", "0"} else None


def pieces(text: str) -> list[str]:
    """The members of a list in prose; a comma in brackets splits nothing."""
    return [piece for found in _PIECE.findall(text[: 20 * LONGEST_TEXT]) if (piece := text_of(found))]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def shown(value: Any) -> str:
    """A value, short enough for a message."""
    return "empty" if value is None or value == "" else f'"{shortened(text_of(str(value)), 60)}"'
