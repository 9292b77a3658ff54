"""The exact odds of a call, with what would change them. Nothing is rolled."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rollfor.campaign.folder import CHARACTERS, NPCS
from rollfor.campaign.store import Session
from rollfor.errors import RollforError
from rollfor.rules.applying import spends_for
from rollfor.rules.chances import chance, chance_with_spend, degree_shares
from rollfor.rules.plan import Plan, Reason
from rollfor.rules.ruleset import HIGHEST_DC
from rollfor.table import verdicts
from rollfor.table.books import character_now
from rollfor.table.calls import Call
from rollfor.table.charts import Chart, Row, Section
from rollfor.table.lines import Line, Shown, percent
from rollfor.table.lineup import Lineup, line_up, members_of, party_rollers


class Odds(Struct, Shown, kw_only=True):
    """`chance` is a float and `fraction` is exact. `sections` hold everything that is drawn as bars."""

    title: str
    fraction: Fraction
    dc: int | None
    sections: dict[str, Section]
    details: dict[str, Any]
    notes: list[str]
    plans: list[Plan]
    kind = "odds"

    @property
    def chance(self) -> float:
        return float(self.fraction)

    @property
    def degrees(self) -> dict[str, float]:
        return (
            {row.label: float(row.chance) for row in self.sections["degrees"].rows}
            if "degrees" in self.sections
            else {}
        )

    def chart(self) -> Chart:
        return Chart(
            self.title,
            f"{percent(self.fraction)} ({self.fraction})",
            list(self.sections.values()),
            self.notes,
        )

    def lines(self) -> list[Line]:
        return self.chart().lines()

    def to_json(self) -> dict[str, Any]:
        rows = {key: [row.to_json() for row in section.rows] for key, section in self.sections.items()}
        return {
            "kind": "odds",
            "chance": self.chance,
            "fraction": str(self.fraction),
            "dc": self.dc,
            **self.details,
            **rows,
            "degrees": self.degrees,
            "degree_fractions": {row["label"]: row["fraction"] for row in rows.get("degrees", [])},
            "notes": self.notes,
            "text": self.text,
        }


def _chance(call: Call, lineup: Lineup, dc: int | None = None) -> Fraction:
    plans = lineup.plans if dc is None else [replace(plan, dc=dc) for plan in lineup.plans]
    return verdicts.chance_of(call.kind, plans, lineup.ties, lineup.needed)


def odds_of(session: Session, call: Call, want: float | str | None) -> Odds:
    rules = session.folder.rules
    lineup = line_up(session, call)
    notes = list(lineup.notes)
    if want is not None:
        dc = _dc_for(call, lineup, wanted := _share(want))
        notes.append(f"DC {dc} is the highest that leaves a chance of at least {percent(wanted)}.")
        call = replace(call, request=replace(call.request, dc=dc), dc_reason="")
        lineup = line_up(session, call)
    first, now = lineup.plans[0], _chance(call, lineup)
    sections = {}
    if call.kind == "check" and first.bands[0].name:
        rows = [Row(band.name, share, band.success) for band, share in degree_shares(first).items()]
        sections["degrees"] = Section("Degrees", rows)
    if call.kind == "group":
        sections["members"] = Section(
            "Each member", [Row(plan.character, chance(plan)) for plan in lineup.plans]
        )
    if call.kind != "contest" and (call.request.dc is None or call.dc_reason):
        rungs = [
            Row(f"DC {dc} {word}", _chance(call, lineup, dc), dc=dc) for word, dc in rules.ladder.items()
        ]
        sections["ladder"] = Section("The ladder", rungs)
    sections["what_if"] = Section("What would change it", list(_what_if(session, call, lineup)))
    if call.kind == "contest":
        title = " against ".join(f"{plan.character}: {plan.subject.label}" for plan in lineup.plans[:2])
        title += f" and {len(lineup.plans) - 2} more" if len(lineup.plans) > 2 else ""
    else:
        title = (
            f"{'Group' if call.kind == 'group' else first.character}: {first.subject.label}, DC {first.dc}"
        )
    details: dict[str, Any] = {"ability": first.subject.ability, "skill": first.subject.skill}
    if call.kind != "group":
        details |= {"character": first.character, "modifier": first.flat, "mode": first.mode}
        details["reasons"] = [str(reason) for reason in first.reasons]
        parts = [f"{it.source} {it.value:+}" for it in first.modifiers]
        parts += [f"{it.source} {it.dice}" for it in first.bonus_dice]
        notes += [", ".join(parts), *twists(first), *details["reasons"], *first.warnings]
    dc_shown = None if call.kind == "contest" else first.dc
    return Odds(
        title=title,
        fraction=now,
        dc=dc_shown,
        sections=sections,
        details=details,
        notes=notes,
        plans=lineup.plans,
    )


def twists(plan: Plan) -> Iterator[str]:
    """What is in the chance besides the modifiers."""
    if plan.reroll:
        faces = f"{plan.reroll.value} or less" if plan.reroll.value > 1 else "1"
        yield f"{plan.reroll.source}: a {faces} is thrown again"
    if plan.die_floor:
        yield f"{plan.die_floor.source}: the dice count as at least {plan.die_floor.value}"
    if plan.total_floor:
        yield f"{plan.total_floor.source}: the total is at least {plan.total_floor.value}"
    if plan.fails:
        yield f"fails automatically ({plan.fails})"


def _what_if(session: Session, call: Call, lineup: Lineup) -> Iterator[Row]:
    request, actor = call.request, lineup.rollers[0]
    changes = {
        "with advantage": replace(request, advantage=True),
        "with disadvantage": replace(request, disadvantage=True),
    }
    if call.kind != "group" and not request.background and actor.character.backgrounds:
        changes["with a background"] = replace(request, background=actor.character.backgrounds[:1])
    for label, changed in changes.items():
        with suppress(RollforError):
            if changed != request:
                yield Row(label, _chance(call, line_up(session, replace(call, request=changed))))
    if call.kind != "group" and not request.help_from:
        yield from _with_help(session, call, lineup)
    if call.kind == "check" and not actor.plan.fails:
        for spend in spends_for(actor.character, actor.plan.subject, actor.plan.trained):
            if spend.left:
                yield Row(f"spending {spend.label} on a failure", chance_with_spend(actor.plan, spend))


def _with_help(session: Session, call: Call, lineup: Lineup) -> Iterator[Row]:
    """All help is worth the same, so the first who qualifies stands for the rest."""
    with suppress(RollforError):
        for file, helper in members_of(session, replace(call, who=())):
            if file not in (roller.file for roller in lineup.rollers):
                helped = line_up(session, replace(call, request=replace(call.request, help_from=(file,))))
                if Reason("advantage", f"help from {helper.name}") in helped.plans[0].reasons:
                    yield Row(f"with help from {helper.name}", _chance(call, helped))
                    return


def _share(want: float | str) -> Fraction:
    typed = re.fullmatch(r"\s*(\d{0,3}\.?\d{1,17})\s*(%?)\s*", str(want))
    share = Fraction(typed[1]) if typed else Fraction(0)
    if typed and (typed[2] or share > 1):
        share /= 100
    if not 0 < share <= 1:
        raise RollforError(f'"{want}" is not a chance. Give one above 0 and up to 100%, such as 65%.')
    return share


def _dc_for(call: Call, lineup: Lineup, wanted: Fraction) -> int:
    if call.kind == "contest" or (call.request.dc is not None and not call.dc_reason):
        raise RollforError("--want finds a DC, so it goes with neither --dc nor a contest.")
    too_hard = bisect_left(range(HIGHEST_DC + 1), True, key=lambda dc: _chance(call, lineup, dc) < wanted)
    if too_hard == 0:
        raise RollforError(
            f"No DC gives {percent(wanted)}: even DC 0 gives {percent(_chance(call, lineup, 0))}."
        )
    return too_hard - 1


def who_should_try(session: Session, call: Call) -> Odds:
    folder = session.folder
    helper_files = [folder.find(name, (CHARACTERS, NPCS)) for name in call.request.help_from]
    rollers, notes = party_rollers(
        session, call, {file: character_now(session, file) for file in helper_files}
    )
    ranked = sorted(rollers, key=lambda roller: (-chance(roller.plan), -roller.plan.flat))
    best = ranked[0].plan
    return Odds(
        title=f"{best.character} should try {best.subject.label}, DC {best.dc}",
        fraction=chance(best),
        dc=best.dc,
        sections={"party": Section("The party", [Row(it.plan.character, chance(it.plan)) for it in ranked])},
        details={"character": best.character, "ability": best.subject.ability, "skill": best.subject.skill},
        notes=notes,
        plans=[it.plan for it in ranked],
    )
