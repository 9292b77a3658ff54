"""Checks and rulings that store nothing."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from rollfor.campaign.document import Document
from rollfor.dice import Source, secure_face
from rollfor.errors import RollforError
from rollfor.rules import Character, Outcome, Plan, Ruleset, read_character
from rollfor.rules.chances import chance
from rollfor.rules.outcome import throw
from rollfor.rules.request import CheckOptions, read_request
from rollfor.table import verdicts
from rollfor.table.calls import Call, refereed, rule_on
from rollfor.table.entry import Entry, Throw
from rollfor.table.lineup import plan_for
from rollfor.table.results import Check
from rollfor.table.rolling import Cup, Faces
from rollfor.table.rulebook import load_ruleset
from rollfor.table.rulings import Ruling

_MOST_PLANS = 512
_draws: Counter[str] = Counter()


def _turn(pool: str) -> int:
    _draws[pool] += 1
    return _draws[pool] - 1


class UnstoredCheck(Check):
    """Its odds, story and text are made only when asked for."""

    def __init__(self, plan: Plan, outcome: Outcome, made: tuple[Character, Call, bool]) -> None:
        self.plan = plan
        self.outcome = outcome
        self._made = made

    @cached_property
    def entry(self) -> Entry:  # type: ignore[override]
        character, call, entered = self._made
        own = Throw(self.plan, [], self.outcome, float(chance(self.plan)), has_hp=character.hp is not None)
        entry = Entry(
            kind="check", characters=[character.name], throws=[own], chance=own.chance, words=call.words
        )
        entry.entered, entry.gm_notes, entry.from_scene = entered, list(call.gm_notes), call.from_scene
        verdicts.conclude(entry)
        own.offers = verdicts.offers_for(entry, 0, character)
        entry.story = verdicts.tell(entry, character.rules, _turn)
        return entry


def _ruleset(rules: str | Path | Ruleset) -> Ruleset:
    return rules if isinstance(rules, Ruleset) else load_ruleset(rules)


def load_character(sheet: str | Path | dict[str, Any], rules: str | Path | Ruleset = "5e") -> Character:
    """A character from a native sheet: its path, or the sheet itself."""
    ruleset = _ruleset(rules)
    if isinstance(sheet, dict):
        return read_character(sheet, ruleset)
    document = Document.read(Path(sheet), str(sheet))
    with document.blamed():
        if document.data is None:
            raise RollforError("There is no such file.")
        return read_character(document.data, ruleset)


def check(
    character: Character,
    what: str,
    *,
    dice: Faces = None,
    source: Source = secure_face,
    helpers: list[Character] | None = None,
    **options: Unpack[CheckOptions],
) -> Check | Ruling:
    """Roll a check and store nothing. Words that the referee must ask about give a `Ruling` instead."""
    key: tuple[object, ...] | None = (what, helpers, *options.items())
    try:
        planned = character.plans.get(key)
    except TypeError:  # a list among the options
        key = planned = None
    except AttributeError:
        raise RollforError(
            "Pass a character from rollfor.load_character, or use a Table for a name."
        ) from None
    if planned is None:
        call = refereed(
            Call(kind="check", who=(), what=what, request=read_request(options)), character.rules, character
        )
        if isinstance(call, Ruling):
            return call
        if call.request.help_from:
            raise RollforError(
                "Without a Table there is nobody to look up. Pass helpers=[character] instead."
            )
        planned = plan_for(call, character, helpers or []), (character, call, False)
        if key and not call.words and len(character.plans) < _MOST_PLANS:
            character.plans[key] = planned
    plan, made = planned
    if dice is None:
        return UnstoredCheck(plan, throw(plan, source), made)
    cup = Cup(source, dice)
    outcome = throw(plan, cup.source)
    cup.finish()
    return UnstoredCheck(plan, outcome, (character, made[1], True))


def rule(
    words: str,
    rules: str | Path | Ruleset | None = None,
    character: Character | None = None,
    **options: Unpack[CheckOptions],
) -> Ruling:
    """The referee's ruling on a player's words. The rules are the character's, or else "5e"."""
    ruleset = character.rules if character and rules is None else _ruleset(rules or "5e")
    if character and character.rules.name != ruleset.name:
        raise RollforError(
            f"{character.name} was loaded under the {character.rules.name} rules, not {ruleset.name}."
        )
    return rule_on(Call(kind="check", who=(), what=words, request=read_request(options)), ruleset, character)
