"""What the GM can do."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.table.editing import SheetEdits
from rollfor.web.attempts import Attempt, Draft, Remark, call_for, granted
from rollfor.web.forms import Form
from rollfor.web.game import Action, Game

_MOVED_ON = "That check has moved on since this page showed it."


def propose(game: Game, _: str, form: Form) -> None:
    """Without a character, it is for the whole party; without words, the GM picks the skill."""
    who, party = form.get("who"), [sheet.file for sheet in game.watch.party.characters]
    draft = Draft(kind="check" if who else "group", who=who or "", members=party)
    attempt = Attempt(words=form.get("words") or "", draft=draft)
    game.room.save(attempt)
    if attempt.words:
        game.consult(attempt)


def adjust(game: Game, _: str, form: Form) -> None:
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state == "open" and not attempt.rolled_in_secret:
            attempt.draft = _draft(attempt, form)


def _draft(attempt: Attempt, form: Form) -> Draft:
    draft = form.read(Draft)
    draft.who = attempt.seat or draft.who
    if draft.who != attempt.draft.who and draft.kind != "group":
        draft.background, draft.use = [], []  # they were another character's
        draft.helpers = [helper for helper in draft.helpers if helper != draft.who]
    return draft


def call(game: Game, _: str, form: Form) -> None:
    """Fix the check. It is rolled at once if the GM says so, or if players have no dice to throw."""
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state != "open" or attempt.rolled_in_secret:
            return
        draft = attempt.draft = _draft(attempt, form)
        attempt.call = called = call_for(game.table, attempt)
        if not called.secret:
            names = [plan.character for plan in game.table.odds_of(called).plans]
            party = game.watch.party.characters
            if draft.kind == "group":
                attempt.rollers = [it.file for it in party if it.file in draft.members and it.name in names]
            else:
                rivals = [it.file for it in party if it.name in names[1:] and draft.their_mod is None]
                attempt.rollers = [draft.who, *rivals]
        if not (called.secret or draft.passive or form.get("now")):
            if form.get("dice"):
                raise RollforError('Dice thrown by hand go with "Roll now". Press that, or clear them.')
            attempt.state = "called"
            return
    game.roll(attempt, form.get("dice"))


def roll(game: Game, _: str, form: Form) -> None:
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state != "called":
            return
    game.roll(attempt, form.get("dice"))


def take_back(game: Game, _: str, form: Form) -> None:
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state != "called":
            raise RollforError(_MOVED_ON)
        attempt.state, attempt.call, attempt.rollers, attempt.ready = "open", None, [], []


def ask(game: Game, _: str, form: Form) -> None:
    text = form.text("text", "Type the question.")
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state != "open" or attempt.seat is None:
            raise RollforError(_MOVED_ON)
        attempt.remarks.append(Remark(True, text))


def dismiss(game: Game, _: str, form: Form) -> None:
    """End an attempt with no roll in the open. Its player is told the GM's words, if there are any."""
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state == "open" and attempt.seat:
            attempt.state = "answered"
            attempt.remarks.append(Remark(True, form.get("text") or "Go on."))
        elif attempt.state != "answered":
            attempt.state = "closed"


def decide(game: Game, _: str, form: Form) -> None:
    """Accept or decline a plea. A check that is already called keeps its DC, and its one roll."""
    with game.room.editing(form.text("attempt")) as attempt:
        plea = next((it for it in attempt.pleas if it.id == form.text("plea")), None)
        if plea is None or not attempt.is_public:
            raise RollforError(_MOVED_ON)
        if plea.accepted is not None:
            return
        plea.accepted = bool(form.get("accept"))
        if plea.accepted:
            attempt.draft = granted(attempt.draft, plea)
        if plea.accepted and attempt.state == "called" and attempt.call:
            amended = call_for(game.table, attempt)
            attempt.call = replace(amended, request=replace(amended.request, dc=attempt.call.request.dc))


def spend(game: Game, _: str, form: Form) -> None:
    game.spend(form.text("who"), form.number("entry"), form)


def apply(game: Game, _: str, form: Form) -> None:
    parts = {name: form.get(name) for name in ("note", "damage", "condition", "effect", "takes")}
    if form.get("own") and not any(parts.values()):
        raise RollforError("Give the consequence a note, damage, a condition or a time.")
    game.table.apply(form.number("entry"), who=(), dice=None, key=None, **parts)


def undo(game: Game, _: str, form: Form) -> str:
    return game.table.undo(form.number("entry")).text


def reveal(game: Game, _: str, form: Form) -> None:
    game.table.reveal(form.number("entry"))


def edit(game: Game, _: str, form: Form) -> None:
    inspired = form.get("inspiration")
    edits = SheetEdits(
        add_condition=form.many("add_condition"),
        remove_condition=form.many("remove_condition"),
        add_effect=form.many("add_effect"),
        lasts=form.get("lasts"),
        hp=form.get("hp"),
        xp=form.get("xp"),
        adventure_points=form.get("adventure_points"),
        inspiration=None if inspired is None else inspired == "yes",
    )
    if inspired is None and not any(edits.values()):
        raise RollforError("Fill in what to change, such as -5 hit points.")
    game.table.set(form.text("who"), **edits)


def wait(game: Game, _: str, form: Form) -> None:
    game.table.wait(form.text("time", "Say how long, such as 10m or 2h."))


def rest(game: Game, _: str, form: Form) -> None:
    game.table.rest(form.text("length"))


def throw(game: Game, _: str, form: Form) -> None:
    game.table.roll(form.text("expression", "Name the dice, such as 2d6+3."), secret=bool(form.get("secret")))


def allow_dice(game: Game, _: str, form: Form) -> None:
    game.room.own_dice = bool(form.get("allowed"))


def revoke(game: Game, _: str, form: Form) -> None:
    game.room.revoke(seat := form.text("seat"))
    game.arrived.discard(seat)


def import_sheet(game: Game, name: str, content: bytes, npc: bool) -> str:
    # The file's name tells its format, and names a character whose sheet doesn't.
    name = re.sub(r"[^\w .'-]", "_", name)[-60:].strip(". ") or "sheet"
    with TemporaryDirectory(prefix="rollfor-") as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        imported = game.table.import_sheets(path, npc=npc)
    lines = [f"Imported {', '.join(sheet.name for sheet in imported.characters)}.", *imported.differences]
    return "\n".join([*lines, *(warning for sheet in imported.characters for warning in sheet.warnings)])


ACTIONS: dict[str, Action] = {
    action.__name__.replace("_", "-"): action
    for action in (
        *(propose, adjust, call, roll, take_back, ask, dismiss, decide),
        *(spend, apply, undo, reveal, edit, wait, rest, throw, allow_dice, revoke),
    )
}
