"""From a call to the plan of everyone who rolls in it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from rollfor.campaign.folder import CHARACTERS, NPCS
from rollfor.campaign.store import Session
from rollfor.errors import RollforError
from rollfor.names import matches, nearest, squash
from rollfor.rules import Character, Plan
from rollfor.rules.applying import InForce, effect_meant, imposed_by, is_gm_given
from rollfor.rules.circumstances import help_reasons
from rollfor.rules.plan import Modifier
from rollfor.rules.planning import PASS_OR_FAIL, plan_check, refine_subject
from rollfor.rules.request import Request
from rollfor.rules.subject import require_subject
from rollfor.table.books import character_now
from rollfor.table.calls import Call, Opposition
from rollfor.table.entry import Ties

MOST_OPPONENTS = 100


class Roller(Struct, frozen=True):
    file: str | None
    character: Character
    plan: Plan


class Lineup(Struct, frozen=True):
    rollers: list[Roller]
    ties: Ties = "opponent"
    needed: int = 1
    notes: list[str] = []

    @property
    def plans(self) -> list[Plan]:
        return [roller.plan for roller in self.rollers]


def plan_for(call: Call, character: Character, helpers: list[Character]) -> Plan:
    request = call.request
    subject = refine_subject(character, require_subject(call.what, character.rules, character), request)
    reasons = call.reasons
    if helpers or request.helper_background:
        reasons += (*help_reasons(character, subject, helpers, request.helper_background, call.helpable),)
    return plan_check(character, subject, request, reasons, call.dc_reason)


def ready_to_roll(session: Session, file: str, use: Sequence[str] = ()) -> Character:
    """The character, with the party if one of them must say how large a lent die or bonus is."""
    character, allies = character_now(session, file), []
    rules = character.rules
    if any(held.unsized for held in character.held) or any(
        rules.effects[effect_meant(text, rules)].lent for text in use
    ):
        for member in session.folder.party():
            with suppress(RollforError):  # a broken sheet is reported when it is used
                allies.append(session.folder.sheet(member).character)
    return replace(character, allies=tuple(allies)) if allies else character


def line_up(session: Session, call: Call) -> Lineup:
    folder = session.folder
    helper_files = dict.fromkeys(folder.find(name, (CHARACTERS, NPCS)) for name in call.request.help_from)
    helpers = {file: character_now(session, file) for file in helper_files}
    if call.kind == "group":
        return _group(session, call, helpers)
    file = folder.find(call.who[0])
    character = helpers.get(file) or ready_to_roll(session, file, call.request.use)
    if call.opposition:
        return _contest(session, call, call.opposition, (file, character), list(helpers.values()))
    return Lineup([Roller(file, character, plan_for(call, character, list(helpers.values())))])


def members_of(session: Session, call: Call) -> Iterator[tuple[str, Character]]:
    folder = session.folder
    files = dict.fromkeys(folder.find(name) for name in call.who) or folder.party()
    if not files:
        raise RollforError(
            "There is nobody in the party. Add a character with `rollfor new` or `rollfor import`."
        )
    return ((file, ready_to_roll(session, file, call.request.use)) for file in files)


def party_rollers(
    session: Session, call: Call, helpers: dict[str, Character]
) -> tuple[list[Roller], list[str]]:
    """Each member who can roll, and a note on each who can't."""
    rollers, notes = [], []
    members = list(members_of(session, call))
    request = call.request
    users = {text: _users(members, text) for text in request.use}
    for file, character in members:
        if character.incapacity and require_subject(call.what, character.rules, character).kind == "check":
            notes.append(f"{character.name} {character.incapacity}, and is left out.")
            continue
        own = replace(
            request,
            use=tuple(name for name in request.use if file in users[name]),
            background=tuple(
                name for name in request.background if _has_background(character, members, name)
            ),
            helper_background=request.helper_background if helpers.keys() - {file} else (),
        )
        others = [helper for helper_file, helper in helpers.items() if helper_file != file]
        rollers.append(Roller(file, character, plan_for(replace(call, request=own), character, others)))
    if not rollers:
        raise RollforError(f"Nobody can make this check. {' '.join(notes)}")
    return rollers, notes


def _users(members: list[tuple[str, Character]], text: str) -> list[str]:
    """What some members own is for them alone; a spell or circumstance that the GM names is for all."""
    rules = members[0][1].rules
    name = effect_meant(text, rules)
    effect = rules.effects[name]
    given = is_gm_given(effect)
    owners = [
        file
        for file, member in members
        if any(it.name == name and member.uses_left(it) and not (given and it.dormant) for it in member.held)
    ]
    for_all = not owners or (given and (effect.kind == "circumstance" or not effect.situation))
    return [file for file, _ in members] if for_all else owners


def _has_background(character: Character, members: list[tuple[str, Character]], name: str) -> bool:
    owners = [member for _, member in members if matches(name, member.backgrounds)]
    return character in owners or not owners


def _group(session: Session, call: Call, helpers: dict[str, Character]) -> Lineup:
    rules = session.folder.rules
    if rules.group is None:
        raise RollforError(
            f"The {rules.name} rules have no group checks. Let each roll, or one with --help-from."
        )
    rollers, notes = party_rollers(session, call, helpers)
    if rules.group.pays != "everyone":
        rollers = [replace(it, plan=replace(it.plan, own_xp=True)) for it in rollers]
    size, threshold = len(rollers), rules.group.threshold
    named = {"one": 1, "half": (size + 1) // 2, "majority": size // 2 + 1, "all": size}
    needed = named[threshold] if isinstance(threshold, str) else math.ceil(round(size * threshold, 9))
    return Lineup(rollers, needed=max(1, needed), notes=notes)


def _contest(
    session: Session,
    call: Call,
    opposition: Opposition,
    acting: tuple[str, Character],
    helpers: list[Character],
) -> Lineup:
    rules = session.folder.rules
    assert rules.contest
    if not 0 < len(opposition.names) <= MOST_OPPONENTS:
        raise RollforError(f"A contest has from 1 to {MOST_OPPONENTS} opponents.")
    file, character = acting
    own = InForce(character, call.request.use, call.request.ignore)
    opponents = [_opponent(session, opposition, name, own) for name in opposition.names]
    subject = refine_subject(character, require_subject(call.what, rules, character), call.request)
    imposed = [imposed_by(InForce(it.character, (), ()), subject) for it in opponents]
    # One roll stands against them all, so it suffers only what every one of them imposes.
    call = replace(call, reasons=(*call.reasons, *(imposed[0] if all(imposed) else ())))
    actor = Roller(file, character, plan_for(call, character, helpers))
    files = [roller.file for roller in (actor, *opponents) if roller.file]
    if len(set(files)) < len(files):
        raise RollforError("A character can be in a contest only once. Name someone else as the opponent.")
    names = [roller.character.name for roller in opponents]
    for index, roller in enumerate(opponents):
        number = f" {names[: index + 1].count(names[index])}" if names.count(names[index]) > 1 else ""
        opponents[index] = replace(roller, plan=replace(roller.plan, character=names[index] + number))
    best = max(
        plan.flat - (rules.passive.base if rules.passive and plan.subject.passive else 0)
        for plan in (it.plan for it in opponents)
    )
    earns = actor.plan.subject.kind == "check" and not actor.plan.subject.passive
    xp = rules.xp_for(rules.contest.xp_base + best, call.request.significant) if earns else (0, 0)
    sides = [replace(actor, plan=replace(actor.plan, xp=xp)), *opponents]
    return Lineup([replace(side, plan=_opposed(side.plan)) for side in sides], ties=rules.contest.ties)


def _opposed(plan: Plan) -> Plan:
    """Totals alone decide a contest: it has no DC, degrees or automatic naturals."""
    naturals = "told" if plan.naturals == "automatic" else plan.naturals
    return replace(plan, dc=0, dc_reason="", bands=PASS_OR_FAIL, naturals=naturals)


def _opponent(session: Session, opposition: Opposition, name: str, actor: InForce) -> Roller:
    from rollfor.rules.monsters import stand_in

    rules, modifier = session.folder.rules, opposition.modifier
    if modifier is None:
        file, character = _find_opponent(session, name)
    elif not name.strip() or len(name) > 200 or abs(modifier) > 1000:
        raise RollforError("Give the opponent a name of 1 to 200 characters, and a modifier within 1000.")
    else:
        file, character = None, stand_in(name.strip(), rules)
    request = Request(
        advantage=opposition.advantage, disadvantage=opposition.disadvantage, passive=opposition.passive
    )
    subject = refine_subject(character, require_subject(opposition.what, rules, character), request)
    plan = plan_check(character, subject, request, imposed_by(actor, subject))
    if modifier is not None:
        modifiers = (*(it for it in plan.modifiers if it.value), Modifier("Modifier", modifier))
        plan = replace(plan, modifiers=modifiers, flat=plan.flat + modifier)
    return Roller(file, character, plan)


def _find_opponent(session: Session, name: str) -> tuple[str | None, Character]:
    from rollfor.rules.monsters import monster, monster_names

    folder = session.folder
    file = folder.named(name, (CHARACTERS, NPCS), exactly=True)
    monsters = [] if file else matches(name, monster_names(folder.rules))
    if not file and not (monsters and squash(monsters[0]) == squash(name)):
        file = folder.named(name, (CHARACTERS, NPCS))
    if file:
        return file, ready_to_roll(session, file)
    # Among hundreds of monsters a prefix is too easily an accident: "Bob" is no Bobcat.
    if len(monsters) == 1 and f"{monsters[0].lower()} ".startswith(f"{name.lower().strip()} "):
        return None, monster(monsters[0], folder.rules)
    if monsters and squash(monsters[0]) == squash(name):
        return None, monster(monsters[0], folder.rules)
    known = [folder.name_in(file) for place in (CHARACTERS, NPCS) for file in folder.sheets(place)]
    guesses = monsters[:6] or list(filter(None, [nearest(name, [*known, *monster_names(folder.rules)])]))
    hint = f" Did you mean {' or '.join(guesses)}?" if guesses else ""
    raise RollforError(
        f'Unknown opponent "{name[:80]}".{hint} Name a character ({", ".join(known[:40])}) or an SRD '
        "monster, or give any name with --their-mod N."
    )
