"""Results: typed views of an entry. Attributes carry the JSON's names."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from rollfor.referee.narration import guidance
from rollfor.referee.story import Consequence
from rollfor.rules import Outcome, Plan
from rollfor.rules.durations import clock_parts
from rollfor.rules.effects import Mode
from rollfor.rules.plan import Modifier
from rollfor.table import blocks, verdicts
from rollfor.table.blocks import Sight
from rollfor.table.entry import Entry, Offer, Throw
from rollfor.table.lines import Line, Shown, joined


class Result(Shown):
    """An entry of the ledger. Checks, contests, groups and rolls each add their own attributes."""

    replayed = False
    notices: Sequence[str] = ()  # what the store or the language model has to say of this operation
    entry: Entry

    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {blocks.headline(self.entry)}>"

    @property
    def kind(self) -> str:
        return self.entry.kind

    @property
    def id(self) -> int | None:
        return self.entry.id or None

    @property
    def undone(self) -> bool:
        return self.entry.undone

    @property
    def entered(self) -> bool:
        return blocks.was_entered(self.entry)

    def lines(self) -> list[Line]:
        replayed: list[Line] = [("quiet", "Replayed: this key was already used, and nothing was rolled.")]
        return (
            blocks.block(self.entry)
            + replayed * self.replayed
            + [("warning", f"! {it}") for it in self.notices]
        )

    @property
    def player_text(self) -> str:
        """Empty for a secret entry."""
        return joined(blocks.block(self.entry, players=True))

    def to_json(self) -> dict[str, Any]:
        entry = self.entry
        return {
            **self._json(Sight(entry, players=False)),
            "secret": entry.secret,
            "time": clock_parts(entry.clock),
            "replayed": self.replayed,
            "notices": list(self.notices),
            "text": self.text,
            "player_text": self.player_text,
        }

    def player_json(self) -> dict[str, Any] | None:
        """Only what players may see: None for a secret entry."""
        sight = Sight(self.entry, players=True)
        return {**self._json(sight), "text": self.player_text} if sight.anything else None

    def _json(self, sight: Sight) -> dict[str, Any]:
        entry = self.entry
        return {
            "kind": entry.kind,
            "id": self.id,
            "at": entry.at or None,
            "characters": entry.characters,
            "entered": self.entered,
            "undone": entry.undone,
            "revealed": entry.revealed,
            "notes": entry.notes,
        }


class Rolls(Result):
    @property
    def rolls(self) -> list[dict[str, Any]]:
        return [thrown.shown for thrown in self.entry.rolls]

    def _json(self, sight: Sight) -> dict[str, Any]:
        return {**super()._json(sight), "rolls": self.rolls}


class Test(Result):
    """What checks, contests and group checks share."""

    @property
    def success(self) -> bool:
        return self.entry.success

    @property
    def chance(self) -> float:
        return self.entry.chance

    @property
    def xp(self) -> int:
        return self.entry.throws[0].xp

    @property
    def narration(self) -> str:
        return Sight(self.entry, players=False).narration

    @property
    def consequence(self) -> Consequence | None:
        return self.entry.story.consequence if self.entry.story else None

    @property
    def guidance(self) -> str:
        """A line for an AI game master on how to narrate this result."""
        plain = "success" if self.success else "failure"
        graded = self.entry.kind == "check" and not self.entry.dc_hidden
        return guidance(self.entry.throws[0].outcome.band.tone if graded else plain, self.success)

    def _json(self, sight: Sight) -> dict[str, Any]:
        entry = self.entry
        shown = super()._json(sight) | {
            "words": entry.words,
            "success": self.success,
            "retry_of": entry.retry_of,
            "hide_dc": entry.hide_dc,
            "narration": sight.narration,
        }
        if sight.difficulty:
            shown |= {"chance": self.chance, "xp": self.xp, "applied": sight.applied}
        if sight.gm:
            consequence = self.consequence
            shown["consequence"] = consequence and msgspec.structs.asdict(consequence)
            shown["xp_paid"] = 0 if entry.undone else entry.throws[0].xp_paid
            shown["seconds"] = entry.throws[0].plan.seconds
        return shown

    def applied_lines(self, players: bool = False) -> list[Line]:
        """Only what the consequences did."""
        lines: list[Line] = [("title", f"Applied to {blocks.headline(self.entry)}")]
        lines += [("plain", f"  {text}") for text in Sight(self.entry, players).applied]
        return lines + [("warning", f"! {notice}") for notice in self.notices]

    def _parts(self) -> list[Check]:
        return [Check(self.entry, index) for index in range(len(self.entry.throws))]


class Check(Test):
    """One character's roll: a check of its own, a member of a group, or a side of a contest."""

    plan: Plan
    outcome: Outcome
    _index = 0

    def __init__(self, entry: Entry, index: int = 0) -> None:
        self.entry, self._index = entry, index
        self.plan, self.outcome = entry.plan_of(index), entry.throws[index].outcome

    @property
    def _throw(self) -> Throw:
        return self.entry.throws[self._index]

    @property
    def kind(self) -> Literal["check"]:
        return "check"

    @property
    def character(self) -> str:
        return self.plan.character

    @property
    def ability(self) -> str | None:
        return self.plan.subject.ability

    @property
    def skill(self) -> str | None:
        return self.plan.subject.skill

    @property
    def tool(self) -> str | None:
        return self.plan.subject.tool

    @property
    def mode(self) -> Mode:
        return self.plan.mode

    @property
    def reasons(self) -> list[str]:
        return [str(reason) for reason in self.plan.reasons]

    @property
    def dice(self) -> list[int]:
        return self.outcome.dice

    @property
    def kept(self) -> list[int]:
        return self.outcome.kept

    @property
    def modifiers(self) -> list[Modifier]:
        return blocks.modifiers_of(self._throw)

    @property
    def total(self) -> int:
        return self.outcome.total

    @property
    def dc(self) -> int:
        return self.plan.dc

    @property
    def dc_reason(self) -> str:
        return self.plan.dc_reason

    @property
    def margin(self) -> int:
        return self.outcome.total - self.plan.dc

    @property
    def success(self) -> bool:
        return self.outcome.band.success

    @property
    def degree(self) -> str | None:
        return self.outcome.band.name or None

    @property
    def natural(self) -> int | None:
        return self.outcome.natural

    @property
    def chance(self) -> float:
        return self._throw.chance

    @property
    def xp(self) -> int:
        return self._throw.xp

    @property
    def offers(self) -> list[Offer]:
        return Sight(self.entry, players=False).offers(self._throw)

    @property
    def reminders(self) -> list[str]:
        return list(self.plan.reminders)

    @property
    def warnings(self) -> list[str]:
        return [*self.plan.warnings, *self.entry.gm_notes]

    def _json(self, sight: Sight) -> dict[str, Any]:
        return super()._json(sight) | self.part_json(sight)

    def part_json(self, sight: Sight) -> dict[str, Any]:
        if not sight.numbers_of(self._index):
            return {"character": self.character}
        subject = self.plan.subject
        names = ["kind", "character", "ability", "skill", "tool", "mode", "dice", "kept"]
        names += ["total", "success", "natural"]
        if sight.difficulty:
            names += (
                ["xp"]
                if self.entry.kind == "contest"
                else ["dc", "dc_reason", "margin", "degree", "chance", "xp"]
            )
        if sight.gm:
            names += ["reminders", "warnings"]
        offers = [msgspec.structs.asdict(offer) for offer in sight.offers(self._throw)]
        for offer in () if sight.difficulty else offers:
            del offer["chance"]
        shown = {name: getattr(self, name) for name in names}
        if "dc_reason" in shown:
            shown["dc_reason"] = sight.why(self.dc_reason)
        return shown | {
            "reasons": sight.reasons(self.plan),
            "label": subject.label,
            "save": subject.kind == "save",
            "passive": subject.passive,
            "sides": self.plan.sides,
            "rerolled": [msgspec.structs.asdict(it) for it in self.outcome.rerolled],
            "modifiers": [msgspec.structs.asdict(modifier) for modifier in self.modifiers],
            "spent": [spent.spend.resource for spent in self._throw.spent],
            "offers": offers,
        }


class Contest(Test):
    @property
    def actor(self) -> Check:
        return Check(self.entry, 0)

    @property
    def opponents(self) -> list[Check]:
        return self._parts()[1:]

    @property
    def opponent(self) -> Check:
        """The one with the highest total."""
        return Check(self.entry, self.entry.throws.index(verdicts.best_opponent(self.entry)))

    @property
    def winner(self) -> str | None:
        return blocks.winner(self.entry)

    @property
    def tie(self) -> bool:
        return verdicts.is_tie(self.entry)

    def _json(self, sight: Sight) -> dict[str, Any]:
        actor, *opponents = (part.part_json(sight) for part in self._parts())
        shown = super()._json(sight) | {"actor": actor, "opponents": opponents, "offers": actor["offers"]}
        if sight.difficulty:
            return shown | {
                "opponent": self.opponent.part_json(sight),
                "winner": self.winner,
                "tie": self.tie,
            }
        return shown | {"opponent": opponents[0]}


class Group(Test):
    @property
    def members(self) -> list[Check]:
        return self._parts()

    @property
    def successes(self) -> int:
        return sum(throw.outcome.band.success for throw in self.entry.throws)

    def _json(self, sight: Sight) -> dict[str, Any]:
        members = [member.part_json(sight) for member in self.members]
        shown = super()._json(sight) | {
            "members": members,
            "successes": self.successes,
            "needed": self.entry.needed,
        }
        return shown | (
            {"dc": members[0]["dc"], "dc_reason": members[0]["dc_reason"]} if sight.difficulty else {}
        )


class Undone(Result):
    """What `undo` took back."""

    def __init__(self, entry: Entry, reversed_changes: list[str]) -> None:
        self.entry, self.reversed = entry, reversed_changes

    def lines(self) -> list[Line]:
        entry = self.entry
        also = [f"the spend of {it.spend.label}" for throw in entry.throws for it in throw.spent]
        also += ["its consequence"] * bool(entry.applied)
        lines: list[Line] = [
            ("title", f"Undid {blocks.headline(entry)}" + (f", with {' and '.join(also)}" if also else ""))
        ]
        lines += [("plain", f"  {text}") for text in self.reversed]
        lines.append(("quiet", "It stays in the log, marked as undone."))
        return lines + [("warning", f"! {notice}") for notice in self.notices]

    def _json(self, sight: Sight) -> dict[str, Any]:
        return result_of(self.entry)._json(sight) | ({"reversed": self.reversed} if sight.gm else {})


def result_of(entry: Entry) -> Result:
    views: dict[str, type[Result]] = {"check": Check, "contest": Contest, "group": Group, "roll": Rolls}
    return views.get(entry.kind, Result)(entry)
