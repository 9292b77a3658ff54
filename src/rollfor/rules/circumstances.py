"""Advantage and disadvantage that come from the table, not the sheet: the GM, helpers and hinderers."""

from collections.abc import Iterator, Sequence

from rollfor.errors import RollforError
from rollfor.names import matches, unknown
from rollfor.rules.character import Character
from rollfor.rules.holdings import title
from rollfor.rules.plan import Reason
from rollfor.rules.request import Request
from rollfor.rules.subject import Subject

_BY_THE_GM = Reason("advantage", "the GM"), Reason("disadvantage", "the GM")


def gm_reasons(request: Request) -> list[Reason]:
    reasons = [_BY_THE_GM[0]] if request.advantage else []
    if request.disadvantage:
        reasons.append(_BY_THE_GM[1])
    if request.because:
        one_each = len(request.because) == len(reasons)
        because = request.because if one_each else ["; ".join(request.because)] * len(reasons)
        reasons = [
            Reason(it.mode, f"{why} (the GM)") if why else it
            for it, why in zip(reasons, because, strict=True)
        ]
    for name in request.hindered_by:
        reasons.append(Reason("disadvantage", f"hindered by {name}"))
    return reasons


def help_reasons(
    character: Character,
    subject: Subject,
    helpers: Sequence[Character],
    backgrounds: Sequence[str],
    helpable: bool,
) -> Iterator[Reason]:
    """Advantage from each helper who qualifies, and why not from each who doesn't."""
    if backgrounds and not helpers:
        raise RollforError("A helper's background needs a helper: add --help-from WHO.")
    owned = [background for helper in helpers for background in helper.backgrounds]
    for background in backgrounds:
        if not matches(background, owned):
            raise unknown("background of the helper", background, owned)
    for helper in helpers:
        if helper is character:
            raise RollforError(f"{character.name} can't be their own helper. Name another character.")
        relevant = [found for background in backgrounds for found in matches(background, helper.backgrounds)]
        if why_not := _why_no_help(helper, subject, bool(relevant), helpable):
            yield Reason("normal", f"no help from {helper.name}: {why_not}")
        else:
            yield Reason("advantage", f"help from {helper.name}" + (f" ({relevant[0]})" if relevant else ""))


def _why_no_help(helper: Character, subject: Subject, has_background: bool, helpable: bool) -> str | None:
    rule = helper.rules.help
    if helper.incapacity:
        return f"{helper.name} {helper.incapacity}"
    if subject.kind == "save":
        return "a saving throw can't be helped"
    if not helpable:
        return "this action can't be helped"
    if rule.needs == "proficiency":
        used = [name for name in (subject.skill, subject.tool) if name]
        if not any(helper.ranks.get(name, 0) >= 1 for name in used):
            return (
                f"not proficient in {' or '.join(map(title, used))}" if used else "help needs a skill or tool"
            )
    if rule.needs == "score or background" and subject.ability and not has_background:
        score = helper.scores[subject.ability]
        if score < rule.score:
            return f"{title(subject.ability)} {score} is below {rule.score}, and no background is relevant"
    return None
