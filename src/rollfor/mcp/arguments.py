"""The tools' arguments: each one's schema, and reading what a model sent."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from rollfor.errors import RollforError
from rollfor.names import unknown


class Kind(NamedTuple):
    """`accepts` is wider than `schema` where a model's usual slip has only one meaning."""

    schema: dict[str, Any]
    accepts: Any
    expected: str


TEXT = Kind({"type": "string"}, str, "text")
TEXTS = Kind({"type": "string"}, str | list[str], "text")
NUMBER = Kind({"type": "integer"}, int, "a whole number")
FLAG = Kind({"type": "boolean"}, bool, "true or false")
NAMES = Kind({"type": "array", "items": {"type": "string"}}, str | list[str], "a list of names")
AMOUNT = Kind({"type": ["integer", "string"]}, int | str, "a whole number or text")
FACES = Kind({"type": "string"}, int | str | list[int], 'faces, such as "14,3"')

_NAMES_BY_KIND = (
    (TEXT, "who what other their_what words as_skill scene ability tool takes key resource"),
    (TEXT, "condition effect note lasts armor time rest want"),
    (TEXTS, "because background helper_background hindered_by expression"),
    (NUMBER, "id die limit their_mod count"),
    (FLAG, "advantage disadvantage no_background passive significant secret hide_dc"),
    (FLAG, "their_adv their_dis their_passive inspiration players group"),
    (NAMES, "help_from use ignore also add_condition remove_condition add_effect remove_effect"),
    (AMOUNT, "dc bonus damage hp xp adventure_points"),
    (FACES, "dice"),
)
KINDS = {name: kind for kind, names in _NAMES_BY_KIND for name in names.split()}
_RENAMED_OPTIONS = {"as": "as_skill", "for": "lasts", "adv": "advantage", "dis": "disadvantage"}


def read_arguments(
    sent: Mapping[str, Any], kinds: Mapping[str, Kind], required: Sequence[str]
) -> dict[str, Any]:
    """An argument that was ignored would be a wrong roll, so any doubt is a refusal."""
    given = {}
    for name, value in sent.items():
        if name == "dice" and name not in kinds:
            raise RollforError(
                "`dice` is refused: rollfor throws the dice here. Faces are taken only by the tools that "
                f"roll, when the server was started with --physical-dice. Valid: {', '.join(kinds)}."
            )
        if name not in kinds:
            raise unknown("argument", name, kinds)
        if value in (None, "", []):
            continue  # some models fill in every argument
        kind = kinds[name]
        try:
            value = msgspec.convert(value, kind.accepts, strict=False)
        except msgspec.ValidationError:
            raise RollforError(f"`{name}` should be {kind.expected}, not {str(value)[:80]}.") from None
        # As text, a number means what it does on the command line: -5 is a change.
        given[name] = str(value) if type(value) is int and kind is not NUMBER else value
    if missing := [name for name in required if name not in given]:
        raise RollforError(f"Give {' and '.join(f'`{it}`' for it in missing)}. Valid: {', '.join(kinds)}.")
    return given


def in_tool_terms(text: str) -> str:
    """A message that names options of the command line, with the arguments' names in their place."""

    def argument(option: re.Match[str]) -> str:
        name = _RENAMED_OPTIONS.get(option[1], option[1].replace("-", "_"))
        return name if name in KINDS else option[0]

    text = re.sub(r"`rollfor (?=set|log|spend)", "`", text)
    return re.sub(r"(?<![\w\"-])--([a-z][a-z-]*)", argument, text)
