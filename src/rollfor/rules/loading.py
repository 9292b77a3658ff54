"""Reading a ruleset from TOML, on top of the one that it extends."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import tomli

from rollfor.errors import RollforError
from rollfor.names import squash, unknown
from rollfor.rules.ruleset import Ruleset

BUILT_IN = ("5e", "5e-2024", "whirlwind")
DATA = Path(__file__).parent.parent / "rulesets"
LARGEST_FILE = 2_000_000
DEEPEST_EXTENDS = 8
# Every other key, and every text under it, is a name or a fixed word, so its letter case doesn't matter.
_FREE_TEXT = ("name", "extends", "situation", "reminder", "examples", "field", "short", "narration")
_NAMED_TABLES = (
    "abilities",
    "skills",
    "tools",
    "rolls",
    "ladder",
    "ladder_aliases",
    "degrees",
    "effects",
    "armor",
)
_KEYED_BY_NAME = (("choices",), ("success",), ("failure",))
_TRUTH = {"true": True, "false": False}
_DEEPEST_VALUE = 8

Layers = tuple[tuple[str, bytes], ...]


def load_ruleset(rules: str | Path = "5e", folder: Path | None = None) -> Ruleset:
    """A built-in ruleset, or a TOML file. With `folder`, files are found in it and must stay in it."""
    if name := built_in_named(rules):
        return _built_in(name)
    return _house_rules(_layers(rules, folder or Path(), folder))


def built_in_named(rules: str | Path) -> str | None:
    return next((name for name in BUILT_IN if squash(name) == squash(str(rules))), None)


@lru_cache
def _built_in(name: str) -> Ruleset:
    return _convert(_merged(_layers(name, DATA, None)))


@lru_cache(maxsize=128)
def _house_rules(layers: Layers) -> Ruleset:
    from rollfor.rules.validation import check_meaning, explain

    data = _merged(layers)
    try:
        try:
            rules = _convert(data)
        except msgspec.ValidationError as error:
            raise explain(data, error) from None
        check_meaning(rules)
    except RollforError as error:
        raise RollforError(f"{_file_to_blame(layers, str(error))}: {error}") from None
    return rules


def _file_to_blame(layers: Layers, message: str) -> str:
    """The nearest file that sets the key which the message starts with."""
    for name, content in layers:
        table: Any = _parse(name, content)
        for key in message.partition(":")[0].split("."):
            table = table.get(key) if isinstance(table, dict) else None
        if table is not None and name not in BUILT_IN:
            return name
    return layers[0][0]


def _convert(data: dict[str, Any]) -> Ruleset:
    rules = msgspec.convert(data, Ruleset, str_keys=True)
    return msgspec.structs.replace(rules, ladder=dict(sorted(rules.ladder.items(), key=lambda rung: rung[1])))


def _layers(rules: str | Path, base: Path, inside: Path | None) -> Layers:
    """The file and each one that it extends, nearest first."""
    layers: list[tuple[str, bytes]] = []
    while len(layers) < DEEPEST_EXTENDS:
        if name := built_in_named(rules):
            content = (DATA / f"{name}.toml").read_bytes()
        else:
            name, content = str(rules), _read(rules, base, inside)
            base = (base / rules).parent
        layers.append((name, content))
        parent = _parse(name, content).get("extends")
        if parent is None:
            return tuple(layers)
        rules = str(parent)
        if not built_in_named(rules) and not rules.lower().endswith(".toml"):
            raise RollforError(
                f"{name}: extends: {unknown('ruleset', rules, BUILT_IN)} A .toml file works too."
            )
    raise RollforError(f"{layers[0][0]}: extends: the files extend each other in a circle, or over 8 deep.")


def _read(rules: str | Path, base: Path, inside: Path | None) -> bytes:
    path = base / rules
    if path.suffix.lower() != ".toml" or "\0" in str(rules):
        raise RollforError(f"{unknown('ruleset', str(rules), BUILT_IN)} The path of a .toml file works too.")
    if inside and not path.resolve().is_relative_to(inside.resolve()):
        raise RollforError(f"The rules file {rules} is outside the campaign folder. Move it inside.")
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise RollforError(f"{rules} is over the limit of 2 MB for a ruleset.")
        return path.read_bytes()
    except OSError as error:
        raise RollforError(f"The rules file {rules} can't be read: {error.strerror}.") from None


@lru_cache(maxsize=128)
def _parse(name: str, content: bytes) -> dict[str, Any]:
    try:
        data = tomli.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RollforError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise RollforError(f"{name} is not valid TOML: {error}.") from None
    try:
        return data if name in BUILT_IN else _plain(data, ())
    except RollforError as error:
        raise RollforError(f"{name}: {error}") from None


def _plain(value: Any, path: tuple[str, ...], depth: int = 0) -> Any:
    """A value as people type it, in the spelling of the built-in files."""
    is_entry = len(path) == 2 and path[0] in _NAMED_TABLES
    if path and path[-1] in _FREE_TEXT and not is_entry:
        return value
    if depth > _DEEPEST_VALUE:
        raise RollforError(f"{'.'.join(path)}: this is nested too deeply to mean anything.")
    if isinstance(value, str):
        text = " ".join(value.lower().split())
        is_number = re.fullmatch(r"[+-]?\d{1,9}", text) and not {"bonus_dice", "takes", "lasts", "rests"} & {
            *path
        }
        return int(text) if is_number else _TRUTH.get(text, text)
    if isinstance(value, list):
        return [_plain(item, path, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for written, inner in value.items():
        key = " ".join(written.lower().replace("_", " ").split())
        names_here = (len(path) == 1 and path[0] in _NAMED_TABLES) or path[-1:] in _KEYED_BY_NAME
        key = key if names_here and not is_entry else key.replace(" ", "_").replace("-", "_")
        if key in table:
            raise RollforError(f"{'.'.join((*path, key))}: this key is there twice. Keep one of them.")
        table[key] = _plain(inner, (*path, key), depth + 1)
    return table


def _merged(layers: Layers) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, content in reversed(layers):
        layer = {"name": Path(name).stem, **_parse(name, content)}
        layer.pop("extends", None)
        dropped = layer.pop("drop", [])
        for path in dropped if isinstance(dropped, list) else [dropped]:
            try:
                data = _without(data, str(path).split("."))
            except RollforError as error:
                raise RollforError(f"{name}: drop: {error}") from None
        data = _overlaid(data, layer, respell=name not in BUILT_IN)
    return data


def _without(table: Any, path: list[str]) -> dict[str, Any]:
    known = list(table) if isinstance(table, dict) else []
    key = next((key for key in known if squash(key) == squash(path[0])), None)
    if key is None:
        raise unknown("key", path[0], known)
    if len(path) > 1:
        return {**table, key: _without(table[key], path[1:])}
    return {name: value for name, value in table.items() if name != key}


def _overlaid(base: dict[str, Any], layer: dict[str, Any], respell: bool) -> dict[str, Any]:
    """With `respell`, "hunters-mark" changes "hunter's mark" and is no second effect."""
    merged = dict(base)
    spelled = {squash(key): key for key in base} if respell else {}
    for written, value in layer.items():
        key = spelled.get(squash(written), written) if spelled else written
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlaid(base[key], value, respell) if both_tables else value
    return merged
