"""An entry as lines of text: the roll block, for the GM or as players may see it."""

from rollfor.rules.outcome import lifts
from rollfor.rules.plan import Modifier, Plan, Reason
from rollfor.table import verdicts
from rollfor.table.entry import Entry, Offer, Throw
from rollfor.table.lines import Line, percent, sentences


class Sight:
    """What one audience may see of an entry. The one place that decides it, for text and for JSON."""

    def __init__(self, entry: Entry, players: bool) -> None:
        self.entry = entry
        self.gm = not players
        self.anything = self.gm or not entry.hidden
        self.difficulty = self.gm or not entry.dc_hidden

    def numbers_of(self, index: int) -> bool:
        """In a contest the opponent's roll is the DC."""
        return self.difficulty or self.entry.kind != "contest" or index == 0

    def why(self, reason: str) -> str:
        return reason if self.gm or reason not in self.entry.from_scene else "judged from the scene"

    def reasons(self, plan: Plan) -> list[str]:
        return [str(Reason(reason.mode, self.why(reason.source))) for reason in plan.reasons]

    def offers(self, throw: Throw) -> list[Offer]:
        if not self.gm and (throw.file or "").startswith("npcs/"):
            return []
        return [offer for offer in throw.offers if offer.chance or not self.difficulty]

    @property
    def narration(self) -> str:
        story = self.entry.story
        if story is None:
            return ""
        return self.entry.model_narration or story.narration if self.difficulty else story.neutral

    @property
    def applied(self) -> list[str]:
        return self.entry.applied * self.difficulty + self.entry.applied_in_secret * self.gm

    @property
    def proposal(self) -> str | None:
        story = self.entry.story
        return story.consequence.text if self.gm and story and story.consequence else None


def modifiers_of(throw: Throw) -> list[Modifier]:
    """With the dice that count, these sum to the total."""
    return [*throw.plan.modifiers, *throw.outcome.added, *lifts(throw.standing_plan, throw.outcome)]


def was_entered(entry: Entry) -> bool:
    spends = (spent.entered for throw in entry.throws for spent in throw.spent)
    return entry.entered or any(spends) or any(thrown.entered for thrown in entry.rolls)


def winner(entry: Entry) -> str | None:
    if entry.success:
        return entry.throws[0].plan.character
    opponent = verdicts.best_opponent(entry)
    return opponent.plan.character if opponent.outcome.band.success else None


def headline(entry: Entry) -> str:
    number = f"#{entry.id} " if entry.id else ""
    if not entry.throws:
        return f"{number}{entry.kind.capitalize()}"
    first = entry.throws[0].plan
    if entry.kind == "contest":
        others = ", ".join(throw.plan.character for throw in entry.throws[1:])
        return f"{number}Contest: {first.character} against {others}"
    return f"{number}{'Group' if entry.kind == 'group' else first.character}: {first.subject.label}"


def marks(entry: Entry) -> list[str]:
    flags = (
        (entry.undone, "undone"),
        (entry.retry_of, f"retry of #{entry.retry_of}"),
        (was_entered(entry), "dice entered by hand"),
        (entry.hidden, "secret"),
        (entry.dc_hidden, "hidden DC"),
        (entry.revealed, "revealed"),
    )
    return [label for is_set, label in flags if is_set]


def block(entry: Entry, players: bool = False) -> list[Line]:
    sight = Sight(entry, players)
    if not sight.anything:
        return []
    flagged = marks(entry)
    lines: list[Line] = [("title", headline(entry) + (f"  [{', '.join(flagged)}]" if flagged else ""))]
    if entry.words:
        lines.append(("quiet", f'"{entry.words}"'))
    if entry.kind == "check":
        lines += [
            *_roll(sight, entry.throws[0], ""),
            *_against_dc(sight),
            _verdict(sight, entry.throws[0], ""),
        ]
    elif entry.kind == "contest":
        lines += _contest(sight)
    elif entry.kind == "group":
        lines += _group(sight)
    else:
        lines += [("total", f"🎲 {thrown.shown['text']}") for thrown in entry.rolls]
    lines += xp_lines(sight)
    lines += [("plain", note) for note in entry.notes]
    if sight.narration:
        lines += [("plain", ""), ("story", sight.narration)]
    after = _afterwards(sight)
    return lines + ([("plain", ""), *after] if after else [])


def _listed(faces: list[int]) -> str:
    *others, last = map(str, faces)
    return f"{', '.join(others)} and {last}" if others else last


def _roll(sight: Sight, throw: Throw, indent: str) -> list[Line]:
    plan, outcome = throw.standing_plan, throw.outcome
    lines: list[Line] = []
    if outcome.dice:
        dice = f"{len(outcome.dice) if plan.count > 1 else ''}d{plan.sides} rolled: {_listed(outcome.dice)}"
        if len(outcome.dice) > plan.count:
            dice += f" → taking {'higher' if plan.mode == 'advantage' else 'lower'}: {_listed(outcome.kept)}"
        natural = "" if outcome.natural is None else f" (natural {outcome.natural})"
        lines.append(("plain", f"🎲 {dice}{natural}"))
    lines += [("quiet", f"   {it.source}: {it.old} thrown again as {it.new}") for it in outcome.rerolled]
    lines += [("quiet", f"   {reason}") for reason in sight.reasons(plan)]
    if plan.mode == "normal" and any(reason.mode != "normal" for reason in plan.reasons):
        lines.append(("quiet", "   these cancel out"))
    used = [f"used {cost.label}" for cost in plan.costs]
    used += [
        f"spent {it.spend.label}" + (", kept as the roll failed" if it.refunded else "") for it in throw.spent
    ]
    lines += [("quiet", f"   {text}") for text in used]
    lines += [("plain", f"+ {modifier.source}: {modifier.value:+}") for modifier in modifiers_of(throw)]
    lines.append(("total", f"= Total: {outcome.total}"))
    return [(style, indent + text) for style, text in lines]


def _against_dc(sight: Sight) -> list[Line]:
    plan = sight.entry.throws[0].plan
    if not sight.difficulty:
        return []
    why = sight.why(plan.dc_reason)
    return [("plain", f"vs DC {plan.dc} ({why}), a chance of {percent(sight.entry.chance)}")]


def _passed(success: bool, detail: str, indent: str = "") -> Line:
    return ("good", f"{indent}→ SUCCESS ✅{detail}") if success else ("bad", f"{indent}→ FAILURE ❌{detail}")


def _verdict(sight: Sight, throw: Throw, indent: str) -> Line:
    band, margin = throw.outcome.band, throw.outcome.total - throw.plan.dc
    detail = ""
    if throw.plan.fails:
        detail = f" automatic ({throw.plan.fails})"
    elif sight.difficulty:
        degree = "" if band.name in ("", "success", "failure") else f"{band.name}, "
        detail = (
            f" {degree}{f'{abs(margin)} over' if margin > 0 else f'{-margin} short' if margin else 'exactly'}"
        )
    return _passed(band.success, detail, indent)


def _contest(sight: Sight) -> list[Line]:
    entry = sight.entry
    lines: list[Line] = []
    for index, throw in enumerate(entry.throws):
        if sight.numbers_of(index):
            lines += [
                ("title", f"{throw.plan.character}: {throw.plan.subject.label}"),
                *_roll(sight, throw, "  "),
            ]
            lines += [("bad", f"  fails automatically ({throw.plan.fails})")] if throw.plan.fails else []
    if not sight.difficulty:
        return [*lines, _passed(entry.success, "")]
    tie = "a tie, so " if verdicts.is_tie(entry) else ""
    lines.append(("plain", f"{entry.throws[0].plan.character} had a chance of {percent(entry.chance)}"))
    return [*lines, _passed(entry.success, f" {tie}{winner(entry) or 'nobody'} wins")]


def _group(sight: Sight) -> list[Line]:
    entry = sight.entry
    lines: list[Line] = []
    for throw in entry.throws:
        lines += [("title", throw.plan.character), *_roll(sight, throw, "  "), _verdict(sight, throw, "  ")]
    passed = sum(throw.outcome.band.success for throw in entry.throws)
    tally = f" {passed} of {len(entry.throws)} passed, {entry.needed} needed"
    return [*lines, *_against_dc(sight), _passed(entry.success, tally)]


def xp_lines(sight: Sight) -> list[Line]:
    entry = sight.entry
    throws = entry.throws if entry.kind == "group" else entry.throws[:1]
    if len({throw.xp for throw in throws}) > 1:
        earned = ", ".join(f"+{it.xp} XP for {it.plan.character}" for it in throws if it.xp)
    else:
        earned = f"+{throws[0].xp} XP{' each' * (entry.kind == 'group')}" if throws and throws[0].xp else ""
    waits = ", paid when it is revealed" if entry.hidden or entry.dc_hidden else ""
    return (
        [("good", earned + (", taken back" if entry.undone else waits))]
        if earned and sight.difficulty
        else []
    )


def _afterwards(sight: Sight) -> list[Line]:
    entry = sight.entry
    lines: list[Line] = []
    if sight.applied:
        lines.append(("plain", f"Applied: {sentences(sight.applied)}"))
    elif sight.proposal and not entry.undone:
        lines.append(("offer", f"Proposed: {sight.proposal}"))
    for index, throw in enumerate(entry.throws):
        for offer in sight.offers(throw) if sight.numbers_of(index) else ():
            odds = f": {percent(offer.chance)} to pass" if sight.difficulty else ""
            lines.append(
                ("offer", f"{throw.plan.character} can spend {offer.label} ({offer.left} left){odds}")
            )
    if sight.gm:
        lines += [
            ("quiet", f"{throw.plan.character}'s {offer.label} can't turn this.")
            for throw in entry.throws
            for offer in throw.offers
            if not offer.chance
        ]
        lines += [("quiet", f"Reminder: {text}") for text in _of_each(entry, "reminders")]
        lines += [("warning", f"! {text}") for text in (*_of_each(entry, "warnings"), *entry.gm_notes)]
    return lines


def _of_each(entry: Entry, field: str) -> list[str]:
    several = len(entry.throws) > 1
    return [
        f"{throw.plan.character}: {text}" if several else text
        for throw in entry.throws
        for text in getattr(throw.plan, field)
    ]
