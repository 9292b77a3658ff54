"""A package's names, each imported when it is first used, so that a command loads only what it needs."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def exporter(package: dict[str, Any], homes: dict[str, tuple[str, ...]]) -> Callable[[str], Any]:
    """The `__getattr__` of the package with these globals. `homes` has the names of each of its modules."""

    def find(name: str) -> Any:
        for module, names in homes.items():
            if name in names:
                package[name] = getattr(import_module(f"{package['__name__']}.{module}"), name)
                return package[name]
        raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")

    return find
