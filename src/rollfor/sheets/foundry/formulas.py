"""An actor's numbers after its effects. Formulas go through the dice parser and are never run as code."""

import math
import re
from typing import Any

from rollfor.dice import evaluate
from rollfor.errors import RollforError
from rollfor.sheets.draft import RANK_NAMES
from rollfor.sheets.foundry.effects import Change
from rollfor.sheets.values import Data, dig, shown, text_of

_DICE = re.compile(r"(?<![a-z])d\d", re.I)


class Values:
    def __init__(self, system: Data, changes: list[Change]) -> None:
        self.system = system
        self.variables: dict[str, int] = {}
        self.unapplied: list[tuple[str, str]] = []
        # Changes leave this map as they are applied, so that the rest can be reported.
        self.changes: dict[str, list[Change]] = {}
        for change in changes:
            self.changes.setdefault(change.key, []).append(change)

    def rank(self, path: str) -> float:
        stored: Any = dig(self.system, path) or 0
        rank = self.changed(
            path, self._number(stored if isinstance(stored, str) else str(stored).lower(), path)
        )
        if rank < 0 or min(rank, 2) not in RANK_NAMES:
            raise RollforError(f"{path} is {rank:g}, but a rank is 0, 0.5, 1 or 2. Correct it in Foundry.")
        return min(rank, 2)

    def changed(self, path: str, value: float) -> float:
        """A number after every effect on it. Each effect's formula sees what the earlier ones left."""
        for change in self.changes.pop(path, []):
            self.variables[path] = int(value)
            operand = self._number(change.value, f"{change.source}'s change to {path}")
            results = {
                "add": value + operand,
                "subtract": value - operand,
                "multiply": value * operand,
                "downgrade": min(value, operand),
                "upgrade": max(value, operand),
                "override": operand,
            }
            if change.mode not in results or not math.isfinite(results[change.mode]):
                raise RollforError(
                    f"{change.source} changes {path} in a way that only a Foundry module knows. "
                    "Disable that effect, enter the value itself and export again."
                )
            value = results[change.mode]
        return value

    def _number(self, text: str, what: str) -> float:
        if re.fullmatch(r"[+-]?\d{0,9}\.\d{1,9}", text):
            return float(text)
        number = int(text == "true") if text in ("true", "false", "") else self.evaluated(text)
        if number is None:
            raise RollforError(
                f"{what} is {shown(text)}, which isn't a number or plain formula. "
                "Enter a number and export again."
            )
        return number

    def evaluated(self, formula: str) -> int | None:
        """None for dice, and for anything that the dice parser refuses."""
        if _DICE.search(formula):
            return None
        try:
            return evaluate(re.sub(r"\[[^\[\]]*\]", "", formula).strip().lstrip("+ "), self.variables)
        except RollforError:
            return None

    def formulas(self, path: str) -> list[tuple[str, str]]:
        """The terms of a bonus, each after its source."""
        terms = [("Manual bonus", text_of(dig(self.system, path)))]
        for change in self.changes.pop(path, []):
            term = (change.source, change.value)
            if change.mode in ("add", "custom"):
                terms.append(term)
            elif change.mode == "subtract":
                terms.append((change.source, f"-({change.value})"))
            elif change.mode == "override":
                terms = [term]
            elif change.mode in ("upgrade", "downgrade") and self.evaluated(change.value) is not None:
                terms = (max if change.mode == "upgrade" else min)(terms, [term], key=self.added_up)
            else:
                self.unapplied.append((change.source, f"changes {path}"))
        return [(source, text) for source, text in terms if text]

    def added_up(self, terms: list[tuple[str, str]]) -> int:
        return sum(self.evaluated(text) or 0 for _, text in terms)
