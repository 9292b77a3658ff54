"""The options of a check, as every front end passes them."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import msgspec

from rollfor.errors import RollforError
from rollfor.names import unknown

LONGEST_TEXT = 2000
MOST_REPEATS = 200
Names = str | Sequence[str]


class CheckOptions(TypedDict, total=False):
    """Keywords of a check. Each follows the command-line option of the same meaning."""

    dc: int | str | None
    advantage: bool
    disadvantage: bool
    because: Names
    help_from: Names
    helper_background: Names
    hindered_by: Names
    background: Names
    no_background: bool
    as_skill: str | None
    scene: str | None
    yes: bool
    ability: str | None
    tool: str | None
    bonus: int | Names
    passive: bool
    use: Names
    ignore: Names
    significant: bool
    takes: str | None


class Request(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    dc: int | str | None = None
    advantage: bool = False
    disadvantage: bool = False
    because: tuple[str, ...] = ()
    help_from: tuple[str, ...] = ()
    helper_background: tuple[str, ...] = ()
    hindered_by: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    no_background: bool = False
    as_skill: str | None = None
    scene: str | None = None
    yes: bool = False
    ability: str | None = None
    tool: str | None = None
    bonus: tuple[str, ...] = ()
    passive: bool = False
    use: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    significant: bool = False
    takes: str | None = None


_LISTS = frozenset(
    (
        "because",
        "help_from",
        "helper_background",
        "hindered_by",
        "background",
        "bonus",
        "use",
        "ignore",
    )
)
_KEYS = frozenset(Request.__struct_fields__)


def _refuse_long(key: str, text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise RollforError(f"{key} is at most {LONGEST_TEXT:,} characters.")


def read_request(options: Mapping[str, Any]) -> Request:
    """Check the keywords: a misspelled one that was ignored would be a wrong roll."""
    given = dict(options)
    for key, value in options.items():
        if key not in _KEYS:
            raise unknown("option", key, Request.__struct_fields__)
        if value is None:
            del given[key]
        elif key in _LISTS:
            given[key] = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
            if len(given[key]) > MOST_REPEATS:
                raise RollforError(f"{key} may be given at most {MOST_REPEATS} times.")
            _refuse_long(key, "".join(given[key]))
        elif type(value) is str:
            _refuse_long(key, value)
    try:
        return msgspec.convert(given, Request)
    except msgspec.ValidationError as error:
        raise RollforError(f"An option has the wrong type: {str(error).replace('$.', '')}.") from None
