"""Which endpoint to call: from the environment, or the [llm] table of the user's config file."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import tomli

from rollfor.errors import RollforError
from rollfor.names import unknown

DEFAULT_TIMEOUT = 20.0
LONGEST_TIMEOUT = 600


class Settings(msgspec.Struct, frozen=True):
    url: str
    model: str = ""
    key: str = ""
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for a whole request, from looking up the host to the last byte."""

    def __repr__(self) -> str:
        return f"<Settings for {self.host}>"

    @property
    def host(self) -> str:
        """What messages show of the address: its path or query could hold a secret."""
        return urlsplit(self.url).netloc


def read_settings(path: Path) -> Settings | None:
    # An address in the environment shuts the file out, so that the file's key can't go to another host.
    given = {} if "ROLLFOR_LLM_URL" in os.environ else _from_file(path)
    places = {field: f"llm.{field} in {path}" for field in given}
    for field in Settings.__struct_fields__:
        variable = f"ROLLFOR_LLM_{field.upper()}"
        if value := os.environ.get(variable, "").strip():
            given[field], places[field] = value, variable
    if not given.get("url"):
        return None
    for field, value in given.items():
        is_valid, wanted = _CHECKS[field]
        if not is_valid(value):
            raise RollforError(f"{places[field]} must be {wanted}.")  # The value may be a secret.
    return Settings(**{**given, "timeout": float(given.get("timeout", DEFAULT_TIMEOUT))})


def _from_file(path: Path) -> dict[str, Any]:
    try:
        data = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise RollforError(f"{path} can't be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise RollforError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomli.TOMLDecodeError as error:
        raise RollforError(f"{path} is not valid TOML: {error}.") from None
    table = data.pop("llm", {})
    if data or not isinstance(table, dict):
        raise RollforError(f"{path} takes only an [llm] table. Put url, model, key and timeout under [llm].")
    for field in table:
        if field not in _CHECKS:
            raise RollforError(f"{path}: llm: {unknown('key', field, _CHECKS)}")
    if table and "url" not in table:
        raise RollforError(f'{path}: [llm] has no url. Add one, such as url = "http://localhost:11434/v1".')
    return {field: value.strip() if isinstance(value, str) else value for field, value in table.items()}


def _is_token(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and value.isprintable() and " " not in value


def _is_address(value: Any) -> bool:
    if not _is_token(value):
        return False
    try:
        parts = urlsplit(value)
        reachable = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and parts.scheme in ("http", "https") and "@" not in parts.netloc


def _is_timeout(value: object) -> bool:
    try:
        return 0 < float(str(value)) <= LONGEST_TIMEOUT
    except ValueError:
        return False


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()


_CHECKS = {
    "url": (_is_address, "an address such as http://localhost:11434/v1, with no user name or password in it"),
    "model": (_is_name, "a model's name, as text"),
    "key": (_is_token, "plain ASCII text with no spaces"),
    "timeout": (_is_timeout, f"a number of seconds, above 0 and up to {LONGEST_TIMEOUT}"),
}
