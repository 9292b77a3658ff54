"""JSON and YAML text to plain data, within limits."""

import json
import re
from typing import Any

from rollfor.errors import RollforError
from rollfor.names import squash
from rollfor.sheets import spellings
from rollfor.sheets.values import Data, shown, text_of
from rollfor.sheets.vocabulary import Vocabulary

DEEPEST = 64
MOST_YAML_VALUES = 1_000_000
_YAML_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_YAML_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d{1,20})?")
_DECISIVE_KEYS = {
    *spellings.LEVEL,
    *spellings.SCORES,
    *spellings.PROFICIENCY_BONUS,
    "skills",
    "proficiencies",
}


def load_json(content: bytes | str, words: Vocabulary) -> Any:
    try:
        return json.loads(content, object_pairs_hook=lambda pairs: _object(pairs, words))
    except RollforError:
        raise
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise RollforError(
            f"It isn't valid JSON ({error}). Correct it, or export it again as UTF-8."
        ) from None


def load_yaml(content: bytes | str, words: Vocabulary) -> list[Any]:
    """Every document in the text.

    Built from the parser's events, because the library's own loader recurses without limit, lets aliases
    multiply a file's size, and follows YAML 1.1, in which 010 is eight and the "+" of "+2" is lost.
    """
    import yaml

    documents: list[Any] = []
    members = documents
    parents: list[tuple[list[Any], str | None, int]] = []
    anchors: dict[str | None, tuple[Any, int]] = {}
    count = 0
    try:
        event: Any
        for event in yaml.parse(content, yaml.CSafeLoader):
            if isinstance(event, yaml.ScalarEvent):
                count += 1
                members.append(event.value if event.style else _scalar(event.value))
                anchors[event.anchor] = members[-1], 1
            elif isinstance(event, yaml.CollectionStartEvent):
                parents.append((members, event.anchor, count))
                members = []
                count += 1
                if len(parents) > DEEPEST:
                    raise _too_deep()
            elif isinstance(event, yaml.CollectionEndEvent):
                value = _yaml_object(members, words) if isinstance(event, yaml.MappingEndEvent) else members
                members, anchor, count_before = parents.pop()
                members.append(value)
                anchors[anchor] = value, count - count_before
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise yaml.YAMLError(f"*{event.anchor} refers to nothing before it")
                members.append(anchors[event.anchor][0])
                count += anchors[event.anchor][1]
            if count > MOST_YAML_VALUES:
                raise RollforError(
                    f"It has more than {MOST_YAML_VALUES:,} values, aliases included. "
                    "Import one character at a time."
                )
    except yaml.YAMLError as error:
        reason = text_of(re.sub(r'in "<\w+ string>",', "at", str(error)))[:200]
        raise RollforError(f"It isn't valid YAML ({reason}). Correct it and save it as UTF-8.") from None
    return documents


def _scalar(text: str) -> Any:
    if len(text) < 6 and text.lower() in _YAML_WORDS:
        return _YAML_WORDS[text.lower()]
    if number := _YAML_NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return text


def _yaml_object(members: list[Any], words: Vocabulary) -> Data:
    keys = [key if isinstance(key, str) else text_of(key) for key in members[::2]]
    found = _object(list(zip(keys, members[1::2], strict=True)), words)
    merged = found.pop("<<", [])
    for parent in merged if isinstance(merged, list) else [merged]:
        if isinstance(parent, dict):
            found = parent | found
    return found


def _object(pairs: list[tuple[str, Any]], words: Vocabulary) -> Data:
    """Both formats let the last of two equal keys win silently, which must not decide a check."""
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            decisive = squash(key[:100]) in _DECISIVE_KEYS or words.ability(key) or words.skill(key)
            if decisive and value != found[key]:
                raise RollforError(f"{shown(key)} is given twice, with different values. Remove one.")
    return found


def _too_deep() -> RollforError:
    return RollforError(
        f"It is nested more than {DEEPEST} levels deep, which no sheet is. Choose another file."
    )
