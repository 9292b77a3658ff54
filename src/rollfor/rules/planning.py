"""From a character and the GM's request to a frozen `Plan`."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace

from rollfor import dice
from rollfor.errors import RollforError
from rollfor.names import pick
from rollfor.rules.applying import Applied, InForce, Waiting, resource_name
from rollfor.rules.character import Character
from rollfor.rules.circumstances import gm_reasons
from rollfor.rules.durations import parse_duration
from rollfor.rules.holdings import ACTIVE_LISTS, armor_effects, title
from rollfor.rules.plan import BonusDice, Cost, Modifier, Plan, Reason, mode_of
from rollfor.rules.request import Request
from rollfor.rules.ruleset import Band, NamedRoll, Ruleset, at_step
from rollfor.rules.subject import Subject, require_subject, tool_named

PASS_OR_FAIL = (Band("", 0, True, "success"), Band("", -(10**9), False, "failure"))
_UNNAMED = NamedRoll()
_VALUE = attrgetter("value")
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
    if subject.kind == "check" and character.incapacity:
        raise RollforError(f"{character.name} {character.incapacity}, and can make no check.")
    if len(character.suits) > 1:
        return _whichever_suit(character, subject, request, reasons, dc_reason)
    rules = character.rules
    in_force = InForce(character, request.use, request.ignore)
    applied, waiting = in_force.before_the_roll(subject)
    for _, clause in applied:
        if clause.ability:
            subject = replace(subject, ability=clause.ability)
            applied, waiting = in_force.before_the_roll(subject)
            break
    proficiency, trained, applied = _proficiency(character, subject, request, applied)
    modifiers = (
        [Modifier(title(subject.ability), character.modifier(subject.ability))] if subject.ability else []
    )
    modifiers += proficiency
    if character.bonuses:
        modifiers += _sheet_bonuses(character, subject)
    all_reasons = gm_reasons(request)
    all_reasons += reasons
    if request.ignore:
        all_reasons += _ignored(in_force, subject, request)
    if subject.tool and _has_both(character, subject):
        all_reasons.append(Reason("advantage", "proficient in both the skill and the tool"))
    bonus_dice: list[BonusDice] = []
    for held, clause in applied:
        if clause.mode and (reason := Reason(clause.mode, held.label)) not in all_reasons:
            all_reasons.append(reason)
        if clause.bonus and (value := character.bonus_of(held, clause)):
            modifiers.append(Modifier(held.label, value))
        if clause.bonus_dice and not subject.passive and (extra := in_force.dice_of(held, clause)):
            bonus_dice.append(BonusDice(held.label, extra))
    if request.bonus:
        _add_gm_bonuses(request, subject, modifiers, bonus_dice)
    mode = mode_of(all_reasons)
    if subject.passive and rules.passive:
        modifiers.insert(0, Modifier("Passive", rules.passive.base))
        if mode != "normal":
            modifiers.append(
                Modifier(title(mode), rules.passive.advantage * (1 if mode == "advantage" else -1))
            )
    graded = subject.kind == "check" and not subject.passive
    named = rules.rolls[subject.named] if subject.named else _UNNAMED
    dc, stated_reason = _difficulty(rules, named, request)
    plan = Plan(
        character=character.name,
        subject=subject,
        count=0 if subject.passive else rules.dice.count,
        sides=rules.dice.sides,
        flat=sum(map(_VALUE, modifiers)),
        modifiers=tuple(modifiers),
        bands=rules.bands if graded else PASS_OR_FAIL,
        dc=dc,
        dc_reason=dc_reason or stated_reason,
        mode=mode,
        reasons=tuple(all_reasons),
        trained=trained,
        bonus_dice=tuple(bonus_dice),
        naturals="ignored" if subject.passive else named.naturals or rules.naturals,
        xp=rules.xp_for(dc, request.significant) if graded else (0, 0),
        seconds=_duration(rules, subject, request),
        reminders=_reminders(waiting, applied, trained, named) if waiting or named.reminder else (),
        warnings=character.warnings + in_force.warnings + _doubts(in_force, applied, subject, dc),
    )
    return _with_dice_rules(plan, in_force, applied) if applied else plan


def _with_dice_rules(plan: Plan, in_force: InForce, applied: Applied) -> Plan:
    """Automatic failure, rerolls, floors and costs."""
    reroll = die_floor = total_floor = None
    costs: dict[str, Cost] = {}
    for held, clause in applied:
        if clause.fail:
            return replace(plan, fails=held.label, bonus_dice=())
        if plan.subject.passive:
            continue
        if clause.reroll and isinstance(clause.reroll, int):
            reroll = _higher(reroll, held.label, clause.reroll)
        if clause.die_floor:
            die_floor = _higher(die_floor, held.label, clause.die_floor)
        if clause.total_floor:
            total_floor = _higher(
                total_floor, held.label, in_force.character.amount(clause.total_floor, held)
            )
        if cost := in_force.cost_of(held, clause):
            costs[held.name] = cost
    return replace(
        plan, reroll=reroll, die_floor=die_floor, total_floor=total_floor, costs=(*costs.values(),)
    )


def _higher(best: Modifier | None, source: str, value: int) -> Modifier:
    return best if best and best.value >= value else Modifier(source, value)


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
    if len({replace(it, modifiers=(), reasons=(), reminders=(), costs=()) for it in plans}) > 1:
        raise RollforError(
            f"{character.name} has {' and '.join(character.suits)}, and which is worn changes this roll. "
            f'Say which with `rollfor set "{character.name}" --armor NAME`.'
        )
    return plans[0]


def _proficiency(
    character: Character, subject: Subject, request: Request, applied: Applied
) -> tuple[list[Modifier], bool, Applied]:
    """The bonus, added once by its best multiple; whether the roll is trained; the clauses that then hold."""
    if subject.kind == "save":
        rank = float(subject.ability in character.saving_throws)
    else:
        rank = character.ranks.get(subject.skill or "", 0)
        if subject.tool:
            rank = max(rank, character.ranks.get(subject.tool, 0))
    claims = [(rank, False, _RANK_NAMES[rank])] if rank else []
    if request.background:
        claims.append((1.0, False, f"Proficiency ({', '.join(_backgrounds(character, request))})"))
    trained = by_sheet = rank >= 1 or bool(request.background)
    raised, raiser = 0, ""
    for held, clause in applied:
        if clause.proficiency and clause.trained in (None, by_sheet):
            claims.append((clause.proficiency, clause.round_up, held.label))
            trained = trained or clause.proficiency >= 1
        if clause.raises_proficiency:
            raised, raiser = raised + clause.raises_proficiency, f", with {held.label}"
    if applied:
        applied = [
            it for it in applied if it[1].trained in (None, by_sheet if it[1].proficiency else trained)
        ]
    if not claims:
        return [], False, applied
    bonus = character.proficiency_bonus
    if bonus is None:
        raise RollforError(f'{character.name}\'s sheet needs a "proficiency_bonus" for this check. Add one.')
    if raised:
        # A sheet whose bonus is already above its level's has the item counted in.
        by_level = at_step(character.rules.proficiency_by_level, character.level or 0)
        bonus = max(bonus, (bonus if by_level is None else min(bonus, by_level)) + raised)
    best, source = -1, ""
    for times, up, claimant in claims:
        if (value := (math.ceil if up else math.floor)(bonus * times)) > best:
            best, source = value, claimant
    return [Modifier(source + raiser, best)], trained, applied


def _backgrounds(character: Character, request: Request) -> list[str]:
    if not character.rules.backgrounds:
        raise RollforError(f"Backgrounds add nothing under the {character.rules.name} rules. Leave it out.")
    if request.no_background:
        raise RollforError("Give --background or --no-background, not both.")
    what = f"background of {character.name}"
    return list(dict.fromkeys(pick(what, name, character.backgrounds) for name in request.background))


def _ignored(in_force: InForce, subject: Subject, request: Request) -> list[Reason]:
    """Each effect that would have applied, so that nobody can switch one off unseen."""
    unchanged, _ = InForce(in_force.character, request.use).before_the_roll(subject)
    still = {held.name for held in in_force.held}
    labels = dict.fromkeys(held.label for held, _ in unchanged if held.name not in still)
    return [Reason("normal", f"{label} is ignored (the GM)") for label in labels]


def _has_both(character: Character, subject: Subject) -> bool:
    ranks = (character.ranks.get(name or "", 0) for name in (subject.skill, subject.tool))
    return character.rules.tool_with_skill == "advantage" and min(ranks) >= 1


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


def _difficulty(rules: Ruleset, named: NamedRoll, request: Request) -> tuple[int, str]:
    if request.dc is not None:
        dc = rules.dc_named(request.dc)
        unexplained = not request.advantage and not request.disadvantage
        why = "; ".join(request.because) if request.because and unexplained else "set by the GM"
    elif named.dc is not None:
        dc, why = named.dc, "by the rules"
    else:
        dc, why = rules.default_dc, "the default, as no DC was given"
    rung = rules.rung_names.get(dc)
    return dc, f"{rung}: {why}" if rung else why


def _duration(rules: Ruleset, subject: Subject, request: Request) -> int:
    if request.takes is not None:
        return parse_duration(request.takes)
    if subject.passive:
        return 0
    topic = rules.skills[subject.skill] if subject.skill else rules.abilities.get(subject.ability or "")
    return parse_duration(topic.takes) if topic and topic.takes and subject.kind == "check" else rules.seconds


def _doubts(in_force: InForce, applied: Applied, subject: Subject, dc: int) -> tuple[str, ...]:
    usual = in_force.character.rules.usual_dc
    doubts: tuple[str, ...] = ()
    if usual and not usual[0] <= dc <= usual[1]:
        doubts += ("The DC is outside the usual {} to {}.".format(*usual),)
    if in_force.used:
        # Some work only through others, as mithral does, and Rage for Primal Knowledge.
        working = {name for held, clause in applied for name in (held.name, *clause.requires)}
        idle = [name for name in sorted(in_force.used - working) if not in_force.effects[name].cancels]
        doubts += tuple(f"{title(name)} does nothing for {subject.label}, so it isn't used." for name in idle)
    return doubts


def _reminders(waiting: Waiting, applied: Applied, trained: bool, named: NamedRoll) -> tuple[str, ...]:
    given = {(held.name, clause.mode) for held, clause in applied if clause.mode}
    lines = {
        held.name: f"{held.label}: {condition} (--use {resource_name(held.name)})"
        for held, clause, condition in waiting
        if clause.trained in (None, trained) and (held.name, clause.mode) not in given
    }
    return (*lines.values(), *filter(None, [named.reminder]))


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
