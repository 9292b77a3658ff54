"""A referee for tabletop skill checks."""

from typing import TYPE_CHECKING

from rollfor.lazily import exporter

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
    __getattr__ = exporter(globals(), _HOMES)


def __dir__() -> list[str]:
    return __all__
