"""Verifying the ledger: the hash chain, and each entry against its own plan and faces."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollfor.campaign.ledger import Ledger
from rollfor.dice import EnteredFaces, roll
from rollfor.rules.outcome import amend, plan_after, throw
from rollfor.table import blocks, verdicts
from rollfor.table.entry import Entry, Throw, decode
from rollfor.table.lines import Line, Progress, Shown

_MOST_PROBLEMS = 100


class Verification(Struct, Shown):
    """`head` is the chain's last hash: kept elsewhere, it later shows that the past is unchanged."""

    entries: int
    entered: int
    undone: int
    head: str
    problems: list[str]
    notices: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Any]:
        return {"kind": "verify", "ok": self.ok, **msgspec.structs.asdict(self), "text": self.text}

    def lines(self) -> list[Line]:
        lines: list[Line] = [("bad", f"❌ {problem}") for problem in self.problems]
        lines = lines or [
            ("good", "✅ The chain is whole, and every entry follows from its plan and its dice.")
        ]
        lines.append(
            (
                "plain",
                f"Entries: {self.entries:,}. Entered by hand: {self.entered:,}. Undone: {self.undone:,}.",
            )
        )
        lines += [("quiet", f"Last hash: {self.head}")] if self.head else []
        return lines + [("warning", f"! {notice}") for notice in self.notices]


def verify(ledger: Ledger, notices: list[str], progress: Progress | None, head: str | None) -> Verification:
    problems = [f"#{number} is missing from the chain or its index." for number in ledger.unmatched_entries()]
    seen: dict[int, int] = {}  # each entry's first dice and plans, hashed
    entered, undone = set(), set()
    previous, last = "", ledger.last_seq()
    for event in ledger.events():
        if event.hash != event.hash_after(previous):
            problems.append(
                f"#{event.entry}: the chain is broken here; this or what came before was altered."
            )
        previous = event.hash
        head = None if previous == head else head
        try:
            entry = decode(event.record)
            problems += [f"#{event.entry}: {problem}" for problem in _mismatches(entry)]
        except (ValueError, LookupError, TypeError, msgspec.DecodeError) as error:
            problems.append(f"#{event.entry}: it can't be recomputed: {error}")
            continue
        origin = hash(msgspec.json.encode([entry.id, [(it.plan, it.faces) for it in entry.throws]]))
        if seen.setdefault(event.entry, origin) != origin:
            problems.append(f"#{event.entry}: its plan or dice changed after the roll.")
        if blocks.was_entered(entry):
            entered.add(entry.id)
        if entry.undone:
            undone.add(entry.id)
        if progress and (event.seq % 1000 == 0 or event.seq == last):
            progress(event.seq, last)
    if head:
        problems.append(f"The hash {head[:64]} is not in the chain: the ledger was cut short or rewritten.")
    return Verification(len(seen), len(entered), len(undone), previous, problems[:_MOST_PROBLEMS], notices)


def _mismatches(entry: Entry) -> Iterator[str]:
    for thrown in entry.rolls:
        faces = EnteredFaces(thrown.faces)
        if roll(thrown.shown["expression"], faces).total != thrown.shown["total"]:
            yield f"the dice of {thrown.shown['expression']} don't give {thrown.shown['total']}."
        faces.finish()
    if not entry.throws:
        return
    again = replace(entry, throws=[_thrown_again(stored) for stored in entry.throws])
    verdicts.conclude(again)
    for stored, fresh in zip(entry.throws, again.throws, strict=True):
        if stored != fresh or stored.plan.flat != sum(modifier.value for modifier in stored.plan.modifiers):
            yield f"{stored.plan.character}'s result doesn't follow from its plan and dice."
    if again.success != entry.success:
        yield "its verdict doesn't follow from its rolls."


def _thrown_again(stored: Throw) -> Throw:
    faces = EnteredFaces([*stored.faces, *(face for spent in stored.spent for face in spent.faces)])
    plan = stored.plan
    outcome = throw(plan, faces)
    for spent in stored.spent:
        outcome = amend(plan, outcome, spent.spend, faces, spent.die)
        plan = plan_after(plan, spent.spend)
    faces.finish()
    return replace(stored, outcome=outcome, xp=0)
