"""From a character and the GM's request to a frozen `Plan`."""

import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rollfor import dice
from rollfor.errors import RollforError
from rollfor.names import pick
from rollfor.rules.applying import InForce, resource_name
from rollfor.rules.character import Character, Held
from rollfor.rules.circumstances import gm_reasons
from rollfor.rules.durations import parse_duration
from rollfor.rules.effects import Clause
from rollfor.rules.holdings import ACTIVE_LISTS, armor_effects, title
from rollfor.rules.plan import BonusDice, Cost, Modifier, Plan, Reason, mode_of
from rollfor.rules.request import Request
from rollfor.rules.ruleset import Band, Ruleset, at_step
from rollfor.rules.subject import Subject, require_subject, tool_named

Applied = list[tuple[Held, Clause]]
PASS_OR_FAIL = (Band("", 0, True, "success"), Band("", -(10**9), False, "failure"))
_RANK_NAMES = {0.5: "Half proficiency", 1.0: "Proficiency", 2.0: "Expertise"}


def refine_subject(character: Character, subject: Subject, request: Request) -> Subject:
    """The subject with the GM's other ability, tool or passive score."""
    rules = character.rules
    if request.ability:
        subject = replace(subject, ability=rules.ability_named(request.ability))
    if request.tool:
        if subject.kind == "save":
            raise RollforError("A saving throw uses no tool. Leave out --tool.")
        known = [*dict.fromkeys((*character.tools, *rules.tools))]
        tool = tool_named(request.tool, rules, character.tools) or pick("tool", request.tool, known)
        subject = replace(subject, tool=tool)
    if request.passive:
        subject = replace(subject, passive=True)
    if subject.passive and (not rules.passive or subject.kind == "save"):
        raise RollforError(f"The {rules.name} rules have no passive score for that. Roll it instead.")
    if subject.ability is None and not subject.named:
        raise RollforError(f"The rules give {subject.topic} no ability. Name one with --ability.")
    return subject


def plan_check(
    character: Character,
    subject: Subject,
    request: Request,
    reasons: Sequence[Reason] = (),
    dc_reason: str = "",
) -> Plan:
    """`subject` is already refined; `reasons` come from helpers and the referee."""
    if character.incapacity and subject.kind == "check":
        raise RollforError(f"{character.name} {character.incapacity}, and can make no check.")
    if len(character.suits) > 1:
        return _whichever_suit(character, subject, request, reasons, dc_reason)
    rules = character.rules
    in_force = InForce(character, request.use, request.ignore)
    applied, waiting = in_force.before_the_roll(subject)
    swaps = [(held, clause) for held, clause in applied if clause.ability]
    if swaps:
        subject = replace(subject, ability=swaps[0][1].ability)
        applied, waiting = in_force.before_the_roll(subject)
    proficiency, trained = _proficiency(character, subject, request, applied)
    applied = [
        (held, clause) for held, clause in applied if clause.trained in (None, trained) or clause.proficiency
    ]
    if idle := in_force.used - {held.name for held, _ in (*applied, *swaps)} - _enablers(in_force):
        raise RollforError(f"{title(min(idle))} does nothing for {subject.label}. Leave out --use.")

    all_reasons = [*gm_reasons(request), *reasons, *_sheet_reasons(character, subject, applied)]
    mode = mode_of(all_reasons)
    modifiers = (
        [Modifier(title(subject.ability), character.modifier(subject.ability))] if subject.ability else []
    )
    modifiers += proficiency
    modifiers += _sheet_bonuses(character, subject)
    modifiers += [
        Modifier(held.label, value) for held, clause in applied if (value := in_force.bonus_of(held, clause))
    ]
    fails = next((held.label for held, clause in applied if clause.fail), None)
    bonus_dice = [
        BonusDice(held.label, it) for held, clause in applied if (it := in_force.dice_of(held, clause))
    ]
    _add_gm_bonuses(request, subject, modifiers, bonus_dice)
    if subject.passive and rules.passive:
        modifiers.insert(0, Modifier("Passive", rules.passive.base))
        if mode != "normal":
            modifiers.append(
                Modifier(title(mode), rules.passive.advantage * (1 if mode == "advantage" else -1))
            )
    rolled = [] if subject.passive else applied
    graded = subject.kind == "check" and not subject.passive
    dc, stated_reason = _difficulty(rules, subject, request)
    return Plan(
        character=character.name,
        subject=subject,
        count=0 if subject.passive else rules.dice.count,
        sides=rules.dice.sides,
        flat=sum([modifier.value for modifier in modifiers]),
        modifiers=tuple(modifiers),
        bands=rules.bands if graded else PASS_OR_FAIL,
        dc=dc,
        dc_reason=dc_reason or stated_reason,
        mode=mode,
        reasons=tuple(all_reasons),
        trained=trained,
        bonus_dice=() if subject.passive or fails else tuple(bonus_dice),
        reroll=_highest([(held, c.reroll) for held, c in rolled if isinstance(c.reroll, int)]),
        die_floor=_highest([(held, c.die_floor) for held, c in rolled if c.die_floor]),
        total_floor=_highest(
            [(held, character.amount(c.total_floor, held)) for held, c in rolled if c.total_floor]
        ),
        fails=fails,
        naturals="ignored" if subject.passive else rules.naturals,
        xp=rules.xp_for(dc, request.significant) if graded else (0, 0),
        seconds=_duration(rules, subject, request),
        costs=() if fails else _costs(in_force, rolled),
        reminders=_reminders(waiting, trained),
        warnings=character.warnings + _unusual_dc(rules, dc),
    )


def _whichever_suit(
    character: Character, subject: Subject, request: Request, reasons: Sequence[Reason], dc_reason: str
) -> Plan:
    """With several suits and none marked, a check goes ahead only if no suit would change it."""
    plans = [
        plan_check(
            replace(character, suits=(), held=character.held + tuple(worn)),
            subject,
            request,
            reasons,
            dc_reason,
        )
        for worn in (armor_effects(suit, character.rules) for suit in character.suits)
    ]
    if len({(plan.mode, plan.flat, plan.bonus_dice, plan.fails) for plan in plans}) > 1:
        raise RollforError(
            f"{character.name} has {' and '.join(character.suits)}, and which is worn changes this roll. "
            f'Say which with `rollfor set "{character.name}" --armor NAME`.'
        )
    return plans[0]


def _enablers(in_force: InForce) -> set[str]:
    """Effects that work only through others, as mithral does."""
    return {name for name in in_force.used if in_force.effects[name].cancels}


def _proficiency(
    character: Character, subject: Subject, request: Request, applied: Applied
) -> tuple[list[Modifier], bool]:
    """The bonus is added once, by its best multiple. Also whether the roll counts as trained."""
    if subject.kind == "save":
        rank = float(subject.ability in character.saving_throws)
    else:
        rank = max(character.ranks.get(subject.skill or "", 0), character.ranks.get(subject.tool or "", 0))
    claims = [(rank, False, _RANK_NAMES[rank])] if rank else []
    if request.background:
        claims.append((1.0, False, f"Proficiency ({', '.join(_backgrounds(character, request))})"))
    trained = rank >= 1 or bool(request.background)
    claims += [
        (clause.proficiency, clause.round_up, held.label)
        for held, clause in applied
        if clause.proficiency and clause.trained in (None, trained)
    ]
    if not claims:
        return [], False
    bonus = character.proficiency_bonus
    if bonus is None:
        raise RollforError(f'{character.name}\'s sheet needs a "proficiency_bonus" for this check. Add one.')
    if raised := sum(clause.raises_proficiency for _, clause in applied):
        # A sheet whose bonus is already above its level's has the item counted in.
        by_level = at_step(character.rules.proficiency_by_level, character.level or 0)
        bonus = max(bonus, (bonus if by_level is None else min(bonus, by_level)) + raised)
    offers = [
        Modifier(source, (math.ceil if up else math.floor)(bonus * times)) for times, up, source in claims
    ]
    best = max(offers, key=lambda offer: offer.value)
    if raised:
        item = next(held.label for held, clause in applied if clause.raises_proficiency)
        best = Modifier(f"{best.source}, with {item}", best.value)
    return [best], any(times >= 1 for times, _, _ in claims)


def _backgrounds(character: Character, request: Request) -> list[str]:
    if not character.rules.backgrounds:
        raise RollforError(f"Backgrounds add nothing under the {character.rules.name} rules. Leave it out.")
    if request.no_background:
        raise RollforError("Give --background or --no-background, not both.")
    what = f"background of {character.name}"
    return list(dict.fromkeys(pick(what, name, character.backgrounds) for name in request.background))


def _sheet_reasons(character: Character, subject: Subject, applied: Applied) -> list[Reason]:
    reasons = [Reason(clause.mode, held.label) for held, clause in applied if clause.mode]
    both = (
        subject.skill
        and subject.tool
        and min(character.ranks.get(n, 0) for n in (subject.skill, subject.tool)) >= 1
    )
    if both and character.rules.tool_with_skill == "advantage":
        reasons.append(Reason("advantage", "proficient in both the skill and the tool"))
    return reasons


def _sheet_bonuses(character: Character, subject: Subject) -> Iterator[Modifier]:
    ability = f"{subject.ability} save" if subject.kind == "save" else subject.ability
    for bonus in character.bonuses:
        if bonus.target in (subject.kind, ability, subject.skill, subject.tool, subject.named):
            yield Modifier(bonus.source, bonus.value)


def _add_gm_bonuses(
    request: Request, subject: Subject, modifiers: list[Modifier], bonus_dice: list[BonusDice]
) -> None:
    for text in request.bonus:
        expression = dice.parse(text)
        if not expression.has_dice:
            modifiers.append(Modifier("Bonus", dice.roll(text).total))
        elif subject.passive:
            raise RollforError("A passive score throws no dice. Give the bonus as a number.")
        elif dice.odds(text).remainder:
            raise RollforError("A bonus that can explode for ever has no exact chance. Give plain dice.")
        else:
            bonus_dice.append(BonusDice("Bonus", expression.text))


def _difficulty(rules: Ruleset, subject: Subject, request: Request) -> tuple[int, str]:
    own_dc = rules.rolls[subject.named].dc if subject.named else None
    if request.dc is not None:
        dc = rules.dc_named(request.dc)
        unexplained = not request.advantage and not request.disadvantage
        why = "; ".join(request.because) if request.because and unexplained else "set by the GM"
    elif own_dc is not None:
        dc, why = own_dc, "by the rules"
    else:
        dc, why = rules.default_dc, "the default, as no DC was given"
    rung = rules.rung_names.get(dc)
    return dc, f"{rung}: {why}" if rung else why


def _duration(rules: Ruleset, subject: Subject, request: Request) -> int:
    if request.takes is not None:
        return parse_duration(request.takes)
    if subject.passive:
        return 0
    return (rules.skills[subject.skill].seconds if subject.skill else None) or rules.seconds


def _unusual_dc(rules: Ruleset, dc: int) -> tuple[str, ...]:
    if rules.usual_dc and not rules.usual_dc[0] <= dc <= rules.usual_dc[1]:
        return ("The DC is outside the usual {} to {}.".format(*rules.usual_dc),)
    return ()


def _highest(values: list[tuple[Held, int]]) -> Modifier | None:
    if not values:
        return None
    held, value = max(values, key=lambda pair: pair[1])
    return Modifier(held.label, value)


def _costs(in_force: InForce, applied: Applied) -> tuple[Cost, ...]:
    costs = {held.name: cost for held, clause in applied if (cost := in_force.cost_of(held, clause))}
    return tuple(costs.values())


def _reminders(waiting: list[tuple[Held, Clause, str]], trained: bool) -> tuple[str, ...]:
    lines = {
        held.name: f"{held.label}: {condition} (--use {resource_name(held.name)})"
        for held, clause, condition in waiting
        if clause.trained in (None, trained)
    }
    return tuple(lines.values())


def standing(character: Character) -> Character:
    """The character on a good day: no conditions, spells or wounds, and no doubt about armour."""
    lasting = tuple(
        held
        for held in character.held
        if held.place not in ACTIVE_LISTS and character.rules.effects[held.name].kind != "condition"
    )
    return replace(character, held=lasting, hp=None, suits=character.suits[:1])


def standing_total(character: Character, what: str) -> int:
    """The flat total of a skill, tool or save, with features and equipped items but no conditions."""
    subject = require_subject(what, character.rules, character)
    return plan_check(standing(character), subject, Request()).flat
