"""From a call to the plan of everyone who rolls in it."""

import math
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rollfor.campaign.folder import CHARACTERS, NPCS
from rollfor.campaign.store import Session
from rollfor.errors import RollforError
from rollfor.names import matches, nearest, squash
from rollfor.rules import Character, Plan
from rollfor.rules.applying import effect_meant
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
    helped = help_reasons(character, subject, helpers, request.helper_background, call.helpable)
    return plan_check(character, subject, request, [*call.reasons, *helped], call.dc_reason)


def line_up(session: Session, call: Call) -> Lineup:
    folder = session.folder
    helper_files = dict.fromkeys(folder.find(name, (CHARACTERS, NPCS)) for name in call.request.help_from)
    helpers = {file: character_now(session, file) for file in helper_files}
    if call.kind == "group":
        return _group(session, call, helpers)
    file = folder.find(call.who[0])
    character = helpers.get(file) or character_now(session, file)
    actor = Roller(file, character, plan_for(call, character, list(helpers.values())))
    return _contest(session, call, call.opposition, actor) if call.opposition else Lineup([actor])


def members_of(session: Session, call: Call) -> Iterator[tuple[str, Character]]:
    folder = session.folder
    files = dict.fromkeys(folder.find(name) for name in call.who) or folder.party()
    if not files:
        raise RollforError(
            "There is nobody in the party. Add a character with `rollfor new` or `rollfor import`."
        )
    return ((file, character_now(session, file)) for file in files)


def party_rollers(
    session: Session, call: Call, helpers: dict[str, Character]
) -> tuple[list[Roller], list[str]]:
    """Each member who can roll, and a note on each who can't."""
    rollers, notes = [], []
    members = list(members_of(session, call))
    request = call.request
    for file, character in members:
        if character.incapacity and require_subject(call.what, character.rules, character).kind == "check":
            notes.append(f"{character.name} {character.incapacity}, and is left out.")
            continue
        own = replace(
            request,
            use=tuple(name for name in request.use if _is_for(character, members, name)),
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


def _is_for(character: Character, members: list[tuple[str, Character]], text: str) -> bool:
    """An effect that some members have is for them alone; one that nobody has is tried for everyone."""
    name = effect_meant(text, character.rules)
    owners = [
        member for _, member in members if any(it.name == name and member.uses_left(it) for it in member.held)
    ]
    return character in owners or not owners


def _has_background(character: Character, members: list[tuple[str, Character]], name: str) -> bool:
    owners = [member for _, member in members if matches(name, member.backgrounds)]
    return character in owners or not owners


def _group(session: Session, call: Call, helpers: dict[str, Character]) -> Lineup:
    rules = session.folder.rules
    if rules.group is None:
        raise RollforError(f"The {rules.name} rules have no group checks. Let one roll, with --help-from.")
    rollers, notes = party_rollers(session, call, helpers)
    size, threshold = len(rollers), rules.group.threshold
    named = {"one": 1, "half": (size + 1) // 2, "majority": size // 2 + 1, "all": size}
    needed = named[threshold] if isinstance(threshold, str) else math.ceil(round(size * threshold, 9))
    return Lineup(rollers, needed=max(1, needed), notes=notes)


def _contest(session: Session, call: Call, opposition: Opposition, actor: Roller) -> Lineup:
    rules = session.folder.rules
    assert rules.contest
    if not 0 < len(opposition.names) <= MOST_OPPONENTS:
        raise RollforError(f"A contest has from 1 to {MOST_OPPONENTS} opponents.")
    opponents = [_opponent(session, opposition, name) for name in opposition.names]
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


def _opponent(session: Session, opposition: Opposition, name: str) -> Roller:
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
    plan = plan_check(character, subject, request)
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
        return file, character_now(session, file)
    # Among hundreds of monsters a prefix is too easily an accident: "Bob" is no Bobcat.
    if len(monsters) == 1 and f"{monsters[0].lower()} ".startswith(f"{name.lower().strip()} "):
        return None, monster(monsters[0], folder.rules)
    if monsters and squash(monsters[0]) == squash(name):
        return None, monster(monsters[0], folder.rules)
    known = [folder.name_in(file) for place in (CHARACTERS, NPCS) for file in folder.files(place)]
    guesses = monsters[:6] or list(filter(None, [nearest(name, [*known, *monster_names(folder.rules)])]))
    hint = f" Did you mean {' or '.join(guesses)}?" if guesses else ""
    raise RollforError(
        f'Unknown opponent "{name[:80]}".{hint} Name a character ({", ".join(known[:40])}) or an SRD '
        "monster, or give any name with --their-mod N."
    )
