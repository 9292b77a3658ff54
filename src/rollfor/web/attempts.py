"""An attempt: the conversation from "I try this" to the roll, and the check that the GM shapes for it."""

import secrets
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.table import Table
from rollfor.table.calls import Call, worded
from rollfor.table.entry import CheckKind
from rollfor.table.playing import ContestOptions
from rollfor.table.rulings import Ruling

PleaKind = Literal["background", "help", "use"]


def new_id() -> str:
    """Random, as a count would show players the attempts that they never saw."""
    return secrets.token_hex(6)


class Draft(Struct, kw_only=True):
    """The GM's form, as typed. Characters are named by their files."""

    kind: CheckKind = "check"
    who: str = ""
    members: list[str] = []
    what: str = ""
    dc: str = ""
    advantage: bool = False
    advantage_why: str = ""
    disadvantage: bool = False
    disadvantage_why: str = ""
    background: list[str] = []
    helpers: list[str] = []
    helper_backgrounds: list[str] = []  # each is "file|background"
    unhelpable: bool = False
    hindered_by: str = ""
    bonus: str = ""
    ability: str = ""
    tool: str = ""
    use: list[str] = []
    also_use: str = ""
    ignore: str = ""
    significant: bool = False
    passive: bool = False
    takes: str = ""
    sight: Literal["open", "hidden", "secret"] = "open"
    opponent: str = ""
    their_what: str = ""
    their_mod: int | None = None
    their_count: int | None = None
    their_mode: Literal["normal", "advantage", "disadvantage", "passive"] = "normal"


class Remark(Struct):
    by_gm: bool
    text: str


class Plea(Struct, kw_only=True):
    """What a player asks the GM to count: a background, their help, or something of theirs to use."""

    id: str = field(default_factory=new_id)
    kind: PleaKind
    seat: str
    name: str
    choice: str
    text: str
    accepted: bool | None = None


class Attempt(Struct, kw_only=True):
    id: str = field(default_factory=new_id)
    state: Literal["open", "called", "answered", "closed"] = "open"  # "answered" is with words and no roll
    seat: str | None = None  # the player who said it; None if the GM typed it
    words: str = ""
    remarks: list[Remark] = []
    pleas: list[Plea] = []
    draft: Draft
    ruling: Ruling | None = None
    trouble: str = ""  # why the referee has no ruling
    call: Call | None = None
    token: str = field(default_factory=secrets.token_hex)  # of every call made for it: it is rolled once
    rollers: list[str] = []
    ready: list[str] = []
    rolled_in_secret: bool = False  # and left open, so that its player can't tell

    @property
    def awaits_player(self) -> bool:
        return self.state == "open" and bool(self.remarks) and self.remarks[-1].by_gm

    @property
    def is_public(self) -> bool:
        return self.state == "called" or (self.state == "open" and self.seat is not None)

    @property
    def actors(self) -> list[str]:
        return self.rollers if self.state == "called" else [self.seat] if self.seat else []

    def is_led_by(self, seat: str) -> bool:
        """Only then may they argue for what counts: in a group it would count for the others too."""
        return seat in self.actors[:1] and not (self.state == "called" and self.draft.kind == "group")

    @property
    def story(self) -> str:
        """The action, with what the player has added when asked."""
        said = [self.words, *(remark.text for remark in self.remarks if not remark.by_gm)]
        return ". ".join([*(words.rstrip(".!? ") for words in said[:-1]), said[-1]])


def proposed(draft: Draft, ruling: Ruling) -> Draft:
    """The form filled in from a ruling. A background waits for the GM's word."""
    return replace(
        draft,
        what=ruling.candidates[0],
        dc=str(ruling.dc),
        advantage=bool(ruling.advantage),
        advantage_why="; ".join(ruling.advantage),
        disadvantage=bool(ruling.disadvantage),
        disadvantage_why="; ".join(ruling.disadvantage),
        unhelpable=not ruling.helpable,
        significant=ruling.significant,
        takes="" if ruling.seconds is None else f"{ruling.seconds}s",
    )


def granted(draft: Draft, plea: Plea) -> Draft:
    if plea.kind == "background":
        return replace(draft, background=_with(draft.background, plea.choice))
    if plea.kind == "use":
        return replace(draft, use=_with(draft.use, plea.choice))
    backgrounds = draft.helper_backgrounds
    return replace(
        draft,
        helpers=_with(draft.helpers, plea.seat),
        helper_backgrounds=_with(backgrounds, f"{plea.seat}|{plea.choice}") if plea.choice else backgrounds,
        unhelpable=False,
    )


def _with(names: list[str], name: str) -> list[str]:
    return names if name in names else [*names, name]


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def call_for(table: Table, attempt: Attempt) -> Call:
    """The check as the form now stands. The referee isn't asked again."""
    draft = attempt.draft
    if not draft.what:
        raise RollforError("Choose what to roll.")
    if not (draft.members if draft.kind == "group" else draft.who):
        raise RollforError("Choose who rolls.")
    if draft.kind != "contest":
        who = draft.members if draft.kind == "group" else draft.who
        call = table.call(who, draft.what, **_options(draft))
    elif draft.opponent:
        theirs = _their_options(draft)
        call = table.call(draft.who, draft.what, draft.opponent, draft.their_what or draft.what, **theirs)
    else:
        raise RollforError("Name the opponent: a character, a monster, or anyone with a modifier.")
    if isinstance(call, Ruling):
        raise RollforError("Choose what to roll.")
    call = replace(call, helpable=not draft.unhelpable, token=attempt.token)
    return worded(call, attempt.ruling) if attempt.ruling else call


def _options(draft: Draft) -> ContestOptions:
    whys = [draft.advantage_why] * draft.advantage + [draft.disadvantage_why] * draft.disadvantage
    return ContestOptions(
        dc=draft.dc or None,
        advantage=draft.advantage,
        disadvantage=draft.disadvantage,
        because=whys,
        background=draft.background,
        help_from=draft.helpers,
        helper_background=[
            pair.removeprefix(f"{helper}|")
            for helper in draft.helpers
            for pair in draft.helper_backgrounds
            if pair.startswith(f"{helper}|")
        ],
        hindered_by=_listed(draft.hindered_by),
        bonus=[draft.bonus] if draft.bonus else [],
        ability=draft.ability or None,
        tool=draft.tool or None,
        use=[*draft.use, *_listed(draft.also_use)],
        ignore=_listed(draft.ignore),
        significant=draft.significant,
        passive=draft.passive,
        takes=None if draft.passive else draft.takes or None,
        secret=draft.sight == "secret",
        hide_dc=draft.sight == "hidden",
    )


def _their_options(draft: Draft) -> ContestOptions:
    return _options(draft) | ContestOptions(
        dc=None,
        their_mod=draft.their_mod,
        count=draft.their_count,
        their_adv=draft.their_mode == "advantage",
        their_dis=draft.their_mode == "disadvantage",
        their_passive=draft.their_mode == "passive",
    )
