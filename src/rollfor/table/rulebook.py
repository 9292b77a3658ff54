"""A ruleset, checked whole: its rules by `rules`, and its narration by the referee."""

from functools import lru_cache
from pathlib import Path

from rollfor import rules
from rollfor.errors import RollforError


def load_ruleset(named: str | Path = "5e", folder: Path | None = None) -> rules.Ruleset:
    """A built-in ruleset, or a TOML file. With `folder`, files are found in it and must stay in it."""
    ruleset = rules.load_ruleset(named, folder)
    if ruleset.narration:
        try:
            _check_narration(ruleset)
        except RollforError as error:
            raise RollforError(f"{named}: {error}") from None
    return ruleset


@lru_cache(maxsize=128)
def _check_narration(ruleset: rules.Ruleset) -> None:
    from rollfor.referee.narration_house import check_tellings

    check_tellings(ruleset.narration, ruleset)
