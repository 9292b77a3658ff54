"""A referee for tabletop skill checks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rollfor.dice import Distribution, Roll, odds, roll
    from rollfor.errors import RollforError
    from rollfor.rules import Character, Ruleset
    from rollfor.table import Table
    from rollfor.table.calls import Call
    from rollfor.table.odds import Odds
    from rollfor.table.results import Check, Contest, Group, Result
    from rollfor.table.rulebook import load_ruleset
    from rollfor.table.rulings import Ruling
    from rollfor.table.unstored import check, load_character, rule

__all__ = [
    "Call",
    "Character",
    "Check",
    "Contest",
    "Distribution",
    "Group",
    "Odds",
    "Result",
    "Roll",
    "RollforError",
    "Ruleset",
    "Ruling",
    "Table",
    "check",
    "load_character",
    "load_ruleset",
    "odds",
    "roll",
    "rule",
]

# Each name is imported when first used, so that a program that only rolls dice loads only the dice.
_HOMES = {
    "dice": ("Distribution", "Roll", "odds", "roll"),
    "errors": ("RollforError",),
    "rules": ("Character", "Ruleset"),
    "table": ("Table",),
    "table.calls": ("Call",),
    "table.odds": ("Odds",),
    "table.results": ("Check", "Contest", "Group", "Result"),
    "table.rulebook": ("load_ruleset",),
    "table.rulings": ("Ruling",),
    "table.unstored": ("check", "load_character", "rule"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"rollfor.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'rollfor' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
