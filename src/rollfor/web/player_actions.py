"""What a player can do. Who they are comes from their link, never from the form."""

from rollfor.web.attempts import Attempt, Draft, Plea, Remark
from rollfor.web.forms import Form, Refusal
from rollfor.web.game import Action, Game
from rollfor.web.sight import handle_of, own_switches

MOST_OPEN = 3
MOST_PLEAS = 6
_GONE = "That is no longer on the table."


def say(game: Game, seat: str, form: Form) -> None:
    words = form.text("words", "Say what you try.")
    attempt = Attempt(seat=seat, words=words, draft=Draft(who=seat, members=list(game.watch.public_sheets)))
    with game.room.transaction():
        own = [it for it in game.room.attempts() if it.seat == seat]
        waiting = [it for it in own if it.state == "open"]
        if any(it.words == words for it in waiting):
            return
        if len(waiting) >= MOST_OPEN:
            raise Refusal(f"The GM has {MOST_OPEN} of your actions to answer. Wait, or take one back.")
        for earlier in own:
            if earlier.state == "answered":
                earlier.state = "closed"
                game.room.save(earlier)
        game.room.save(attempt)
    game.consult(attempt)


def reply(game: Game, seat: str, form: Form) -> None:
    text = form.text("text", "Type your answer.")
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.seat != seat or not attempt.awaits_player:
            raise Refusal("The GM isn't waiting for an answer to that.")
        attempt.remarks.append(Remark(False, text))
    game.consult(attempt)


def withdraw(game: Game, seat: str, form: Form) -> None:
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.seat != seat:
            raise Refusal(_GONE)
        if attempt.state == "called":
            raise Refusal("The GM has called for this check. Ask them to take it back.")
        attempt.state = "closed"


def argue(game: Game, seat: str, form: Form) -> None:
    sheet, choice = game.sheet_at(seat), form.text("choice", "Choose a background.")
    if choice not in sheet.backgrounds:
        raise Refusal("That background isn't on your sheet.")
    plea = Plea(kind="background", seat=seat, name=sheet.name, choice=choice, text=form.get("text") or "")
    _plead(game, form, plea)


def offer_help(game: Game, seat: str, form: Form) -> None:
    sheet, choice = game.sheet_at(seat), form.get("choice") or ""
    if choice and choice not in sheet.backgrounds:
        raise Refusal("That background isn't on your sheet.")
    _plead(
        game, form, Plea(kind="help", seat=seat, name=sheet.name, choice=choice, text=form.get("text") or "")
    )


def use(game: Game, seat: str, form: Form) -> None:
    sheet, choice = game.sheet_at(seat), form.text("choice")
    if choice not in own_switches(sheet, game.watch.rules).values():
        raise Refusal("You have none of that to use.")
    _plead(game, form, Plea(kind="use", seat=seat, name=sheet.name, choice=choice, text=""))


def _plead(game: Game, form: Form, plea: Plea) -> None:
    with game.room.editing(form.text("attempt")) as attempt:
        if not attempt.is_public:
            raise Refusal(_GONE)
        if plea.kind == "help" and plea.seat in attempt.actors:
            raise Refusal("You can't help yourself.")
        if plea.kind != "help" and not attempt.is_led_by(plea.seat):
            raise Refusal("That isn't your own check.")
        own = [it for it in attempt.pleas if it.seat == plea.seat]
        if any((it.kind, it.choice) == (plea.kind, plea.choice) and it.accepted is not False for it in own):
            return
        if len(own) >= MOST_PLEAS:
            raise Refusal("The GM has heard enough from you on this check.")
        attempt.pleas.append(plea)


def roll(game: Game, seat: str, form: Form) -> None:
    """When several roll together, the dice fall once all who came to the table have pressed Roll."""
    dice = _own_dice(game, form)
    with game.room.editing(form.text("attempt")) as attempt:
        if attempt.state == "closed":
            return
        if attempt.state != "called" or attempt.call is None or seat not in attempt.rollers:
            raise Refusal("The GM hasn't called on you for that check.")
        if dice and attempt.call.kind != "check":
            raise Refusal("Several roll in this check, so give your dice to the GM to enter.")
        attempt.ready = sorted({*attempt.ready, seat})
    if game.arrived.intersection(attempt.rollers).issubset(attempt.ready):
        game.roll(attempt, dice)


def spend(game: Game, seat: str, form: Form) -> None:
    _own_dice(game, form)
    for result in game.watch.public_feed:
        if handle_of(result, game.room.salt) == form.text("roll"):
            return game.spend(seat, result.entry.id, form)
    raise Refusal("It is too late to spend on that roll.")


def _own_dice(game: Game, form: Form) -> str | None:
    dice = (
        form.text("dice", "Enter the faces that your dice show.") if form.get("by_hand") else form.get("dice")
    )
    if dice and not game.room.own_dice:
        raise Refusal("The GM doesn't allow dice thrown by hand.")
    return dice


ACTIONS: dict[str, Action] = {
    "say": say,
    "reply": reply,
    "withdraw": withdraw,
    "argue": argue,
    "help": offer_help,
    "use": use,
    "roll": roll,
    "spend": spend,
}
