"""Lines of a result's text, each with a style that a front end may colour."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Literal

Style = Literal["plain", "title", "quiet", "total", "good", "bad", "story", "offer", "warning"]
Line = tuple[Style, str]
Progress = Callable[[int, int], None]  # told how much is done, and of how much

# Control characters could steer a terminal or forge a line; the direction marks could reverse one.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def safe(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNSAFE, " ", text)


def joined(lines: Iterable[Line]) -> str:
    return "\n".join([safe(text) for _, text in lines])


def sentences(texts: Iterable[str]) -> str:
    """A GM's note may lack its full stop."""
    *others, last = texts
    return " ".join([*(f"{text}." if text[-1:].isalnum() else text for text in others), last])


def percent(chance: float | Fraction) -> str:
    """Never rounds a possible thing to 0% or an uncertain one to 100%."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1:
        return ">99.9%"
    return f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"


class Shown:
    """What every result offers a front end."""

    __slots__ = ()

    def lines(self) -> list[Line]:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def text(self) -> str:
        return joined(self.lines())

    def __str__(self) -> str:
        return self.text
