"""What a page posts, and what it is told when that is refused."""

import re
from urllib.parse import parse_qsl

import msgspec
from msgspec.inspect import ListType, StructType, type_info

from rollfor.errors import RollforError
from rollfor.table.lines import safe

LONGEST_TEXT = 2000


class Refusal(RollforError):
    """An error whose text a player may read."""


class Form:
    """A field that is left blank counts as not sent."""

    def __init__(self, encoded: bytes) -> None:
        self._fields: dict[str, list[str]] = {}
        for name, value in parse_qsl(encoded.decode(errors="replace")):
            if len(value) > LONGEST_TEXT:
                raise Refusal(f"That is too long. Keep it to {LONGEST_TEXT:,} characters.")
            if text := safe(value).strip():
                self._fields.setdefault(name, []).append(text)

    def many(self, name: str) -> list[str]:
        return self._fields.get(name, [])

    def get(self, name: str) -> str | None:
        return self._fields.get(name, [None])[-1]

    def text(self, name: str, if_missing: str = "The form is incomplete. Reload the page.") -> str:
        if (value := self.get(name)) is None:
            raise Refusal(if_missing)
        return value

    def number(self, name: str) -> int:
        if not re.fullmatch("[0-9]{1,15}", value := self.text(name)):
            raise Refusal(f'"{value[:40]}" is not a whole number.')
        return int(value)

    def read[S: msgspec.Struct](self, kind: type[S]) -> S:
        info = type_info(kind)
        assert isinstance(info, StructType)
        given = {
            it.name: self.many(it.name) if isinstance(it.type, ListType) else self.text(it.name).lstrip("+")
            for it in info.fields
            if it.name in self._fields
        }
        try:
            return msgspec.convert(given, kind, strict=False)
        except msgspec.ValidationError as error:
            name = str(error).rpartition("$.")[2].rstrip("`").replace("_", " ")
            raise Refusal(f'The field "{name}" can\'t take that value. Correct it and try again.') from None
