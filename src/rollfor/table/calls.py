"""A call: who rolls what, with the referee's proposal and the GM's flags made one. Nothing is rolled yet."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from rollfor.errors import RollforError
from rollfor.names import fold
from rollfor.referee.ruling import Ruling as Proposal
from rollfor.rules import Character, Ruleset
from rollfor.rules.chances import chance
from rollfor.rules.holdings import title
from rollfor.rules.plan import Reason
from rollfor.rules.planning import plan_check, refine_subject
from rollfor.rules.request import Request
from rollfor.rules.subject import LONGEST_WORDS, Subject, find_subject, require_subject
from rollfor.table.entry import CheckKind
from rollfor.table.rulings import Ruling

CIRCUMSTANCES = "circumstances"


class Opposition(Struct, frozen=True, omit_defaults=True):
    """The other side of a contest."""

    names: tuple[str, ...]
    what: str
    modifier: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    passive: bool = False


class Call(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A check that has been called for. It can be kept as JSON, and `Table.answer` rolls it once."""

    kind: CheckKind
    who: tuple[str, ...]  # empty for the whole party
    what: str
    request: Request
    opposition: Opposition | None = None
    words: str | None = None
    reasons: tuple[Reason, ...] = ()
    dc_reason: str = ""
    helpable: bool = True
    gm_notes: tuple[str, ...] = ()
    from_scene: tuple[str, ...] = ()
    secret: bool = False
    hide_dc: bool = False
    token: str = ""


def needs_referee(call: Call, rules: Ruleset, character: Character | None) -> bool:
    return (
        bool(call.request.as_skill or call.request.scene) or find_subject(call.what, rules, character) is None
    )


def refereed(call: Call, rules: Ruleset, character: Character | None, ask: bool = True) -> Call | Ruling:
    """The call made ready to roll, or the referee's question. Without `ask`, a background is left aside."""
    if not needs_referee(call, rules, character):
        return call
    ruling = rule_on(call, rules, character)
    request = call.request
    if ruling.kind != "ruling":
        return ruling
    if ask and ruling.background and not (request.background or request.yes):
        who = character.name if character else "the character"
        question = f"Is {who}'s background {ruling.background} relevant?"
        return replace(ruling, kind="question", question=question, asks="background")
    return _adopt(call, ruling, rules, character)


def rule_on(call: Call, rules: Ruleset, character: Character | None) -> Ruling:
    """The referee's ruling, with each part that the GM has stated put in its place."""
    request = call.request
    if not call.what.strip() or len(call.what) > LONGEST_WORDS:
        raise RollforError(f"Say what the character tries, in at most {LONGEST_WORDS:,} characters.")
    stated = _stated(call, rules, character)
    subject = require_subject(stated, rules, character) if stated else None
    chosen = subject.skill or subject.ability or next(iter(rules.abilities)) if subject else None
    proposal = _propose(call.what, rules, character, request.scene, chosen)
    ruling = Ruling(**asdict(proposal), character=character.name if character else None)
    if subject:
        name = _candidate(subject)
        ruling.candidates = [name, *(other for other in ruling.candidates if other != name)][:3]
    if request.dc is not None:
        ruling.dc, ruling.dc_reason = rules.dc_named(request.dc), "set by the GM"
    if request.advantage or request.disadvantage or CIRCUMSTANCES in request.ignore:
        ruling.advantage, ruling.disadvantage = [], []
        ruling.mode = "normal"
        if request.advantage != request.disadvantage:
            ruling.mode = "advantage" if request.advantage else "disadvantage"
    if request.no_background or request.background:
        ruling.background = next(iter(request.background), None)
    ruling.significant |= request.significant
    ruling.asks = "skill" if ruling.kind == "question" else None
    if character and not character.incapacity:
        ruling.chances = {
            name: it
            for name in ruling.candidates
            if (it := _chance(call, ruling, name, character)) is not None
        }
    return ruling


def named_roll(words: str, rules: Ruleset) -> tuple[str, bool] | None:
    """If the words only name a roll: its name as a ruling's candidates have it, and whether it is passive."""
    subject = find_subject(words, rules)
    return (_candidate(subject), subject.passive) if subject else None


def worded(call: Call, ruling: Ruling) -> Call:
    """A call that the GM made from a ruling, with the player's words and, if its DC stands, the reason."""
    dc_reason = ruling.dc_reason if call.request.dc == ruling.dc else call.dc_reason
    return replace(call, words=ruling.words, dc_reason=dc_reason)


def _candidate(subject: Subject) -> str:
    return subject.topic if subject.kind == "check" or subject.named else f"{subject.topic} save"


def _stated(call: Call, rules: Ruleset, character: Character | None) -> str | None:
    request = call.request
    if request.as_skill:
        return request.as_skill
    if find_subject(call.what, rules, character):
        return call.what
    return request.ability if not rules.skills else None


def _propose(
    words: str, rules: Ruleset, character: Character | None, scene: str | None, chosen: str | None
) -> Proposal:
    from rollfor.referee import llm

    if model := llm.configured():
        return model.rule(words, rules, character, scene, chosen)
    from rollfor.referee.offline import make_ruling

    return make_ruling(words, rules, character, scene, chosen)


def _chance(call: Call, ruling: Ruling, candidate: str, character: Character) -> float | None:
    adopted = _adopt(call, replace(ruling, candidates=[candidate]), character.rules, character)
    try:
        subject = refine_subject(
            character, require_subject(adopted.what, character.rules, character), adopted.request
        )
        return float(chance(plan_check(character, subject, adopted.request, adopted.reasons)))
    except RollforError:
        return None  # the roll itself will say what is wrong


def _adopt(call: Call, ruling: Ruling, rules: Ruleset, character: Character | None) -> Call:
    request = call.request
    stated = _stated(call, rules, character)
    accepted = (ruling.background,) if request.yes and ruling.background else ()
    significant = request.significant or (request.yes and ruling.significant)
    notes = list(ruling.notes)
    if ruling.significant and not significant and rules.xp.success and rules.xp.significant_only:
        notes.append("This looks significant: with --significant, such a check earns XP.")
    reasons = [Reason("advantage", why) for why in ruling.advantage]
    reasons += [Reason("disadvantage", why) for why in ruling.disadvantage]
    adopted = replace(
        request,
        dc=ruling.dc,
        background=request.background or accepted,
        significant=significant,
        takes=request.takes or (None if ruling.seconds is None or request.passive else f"{ruling.seconds}s"),
        ignore=tuple(name for name in request.ignore if name != CIRCUMSTANCES),
        as_skill=None,
        scene=None,
    )
    return replace(
        call,
        what=stated or title(ruling.candidates[0]),
        request=adopted,
        words=None if stated == call.what else call.what,
        reasons=tuple(reasons),
        dc_reason=ruling.dc_reason if request.dc is None else "",
        helpable=ruling.helpable,
        gm_notes=tuple(notes),
        from_scene=_from_scene(call, ruling),
    )


def _from_scene(call: Call, ruling: Ruling) -> tuple[str, ...]:
    """The reasons that may repeat what only the GM knows."""
    if not call.request.scene:
        return ()
    unspoken = [why for why in (*ruling.advantage, *ruling.disadvantage) if fold(why) not in fold(call.what)]
    return (*unspoken, ruling.dc_reason) if call.request.dc is None else tuple(unspoken)
