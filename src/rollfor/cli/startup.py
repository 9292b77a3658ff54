"""Importing click and msgspec without the modules that they ask for and a command seldom uses.

Those modules are a tenth of a check's short life.
"""

import sys
from importlib import import_module
from types import ModuleType


class _Deferred(ModuleType):
    """Stands for a module, and imports it when it is first used."""

    def __getattr__(self, attribute: str) -> object:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), attribute)


def import_libraries() -> None:
    # To msgspec, typing_extensions is optional: None makes it use typing, which has all that it needs.
    wanted = {name: _Deferred(name) for name in ("inspect", "textwrap", "uuid")} | {"typing_extensions": None}
    stand_ins = {name: module for name, module in wanted.items() if name not in sys.modules}
    sys.modules.update(stand_ins)  # type: ignore[arg-type]
    try:
        import_module("click")
        import_module("msgspec")
    finally:
        for name, module in stand_ins.items():
            if sys.modules.get(name) is module:
                sys.modules.pop(name, None)
