"""The operations that rule on, weigh and roll checks."""

from __future__ import annotations  # else inspect.signature trips on the types that are imported late

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from msgspec.structs import replace

from rollfor.errors import RollforError
from rollfor.rules.request import CheckOptions, Names, read_request
from rollfor.rules.subject import find_subject
from rollfor.table import books, rolling
from rollfor.table.base import TableBase
from rollfor.table.calls import Call, Opposition, needs_referee, refereed, rule_on
from rollfor.table.entry import CheckKind
from rollfor.table.keys import Key
from rollfor.table.lineup import MOST_OPPONENTS, line_up
from rollfor.table.results import Check, Contest, Group, Result, result_of
from rollfor.table.rolling import Cup, Faces
from rollfor.table.rulings import Ruling

if TYPE_CHECKING:
    from rollfor.table.odds import Odds


class CallOptions(CheckOptions, total=False):
    secret: bool
    hide_dc: bool


class TheirOptions(TypedDict, total=False):
    """`count` repeats the opponent; `also` names more of them."""

    their_mod: int | None
    their_adv: bool
    their_dis: bool
    their_passive: bool
    count: int | None
    also: Names


class ContestOptions(CallOptions, TheirOptions, total=False):
    pass


def _call(
    kind: CheckKind, who: Names, what: str, options: dict[str, Any], against: Sequence[str] = ()
) -> Call:
    if not isinstance(who, Iterable) or not all(isinstance(text, str) for text in (*who, what, *against)):
        raise RollforError('A Table takes names as text, such as "Kael" and "stealth".')
    hiding = {name: bool(options.pop(name, False)) for name in ("secret", "hide_dc")}
    theirs = {name: options.pop(name) for name in TheirOptions.__annotations__ if name in options}
    opposition = None
    if against:
        count, also = theirs.get("count"), theirs.get("also") or ()
        if count is not None and not 0 < count <= MOST_OPPONENTS:
            raise RollforError(f"A contest has from 1 to {MOST_OPPONENTS} opponents.")
        if options.get("dc") is not None:
            raise RollforError("A contest has no DC: the higher total wins. Leave out --dc.")
        names = (against[0],) * (count or 1) + ((also,) if isinstance(also, str) else tuple(also))
        flags = (bool(theirs.get(name)) for name in ("their_adv", "their_dis", "their_passive"))
        opposition = Opposition(names, against[1], theirs.get("their_mod"), *flags)
    elif given := [name for name, value in theirs.items() if value or type(value) is int]:
        raise RollforError(f"{given[0]} is for a contest. Name the opponent and what they roll.")
    return Call(
        kind=kind,
        who=(who,) if isinstance(who, str) else tuple(who),
        what=what,
        request=read_request(options),
        opposition=opposition,
        secret=hiding["secret"],
        hide_dc=hiding["hide_dc"],
    )


def _any_call(
    who: Names, what: str, other: str | None, their_what: str | None, options: dict[str, Any]
) -> Call:
    """One name is a check or, with an opponent, a contest; a list is a group."""
    if (other is None) != (their_what is None) or (other is not None and not isinstance(who, str)):
        raise RollforError("A contest needs one character, an opponent, and what each of them rolls.")
    if other is not None and their_what is not None:
        return _call("contest", who, what, options, (other, their_what))
    return _call("check" if isinstance(who, str) else "group", who, what, options)


class Playing(TableBase):
    def check(
        self,
        who: str,
        what: str,
        *,
        dice: Faces = None,
        key: str | None = None,
        **options: Unpack[CallOptions],
    ) -> Check | Ruling:
        """`what` is a skill, an ability, a save, a tool or the player's words. A `Ruling` means no roll."""
        return cast(Check | Ruling, self._play(_call("check", who, what, dict(options)), dice, key))

    def contest(
        self,
        who: str,
        what: str,
        other: str,
        their_what: str,
        *,
        dice: Faces = None,
        key: str | None = None,
        **options: Unpack[ContestOptions],
    ) -> Contest | Ruling:
        call = _call("contest", who, what, dict(options), (other, their_what))
        return cast(Contest | Ruling, self._play(call, dice, key))

    def group(
        self,
        what: str,
        *,
        who: Names = (),
        dice: Faces = None,
        key: str | None = None,
        **options: Unpack[CallOptions],
    ) -> Group | Ruling:
        """The whole party, unless `who` names some."""
        return cast(Group | Ruling, self._play(_call("group", who or (), what, dict(options)), dice, key))

    def spend(
        self,
        who: str,
        resource: str | None = None,
        *,
        die: int | None = None,
        entry: int | None = None,
        dice: Faces = None,
        key: str | None = None,
    ) -> Check | Contest | Group:
        """Amend `who`'s latest check. With `entry`, only if that is the one."""
        cup = Cup(self._source, dice)
        result = self._rolled_once(
            Key(key, "spend", who.casefold(), resource, die, entry, dice),
            lambda session: rolling.spend_on_latest(session, who, resource, die, entry, cup),
        )
        return cast(Check | Contest | Group, result)

    def rule(self, who: str | None, words: str, **options: Unpack[CheckOptions]) -> Ruling:
        """The ruling and its odds. Nothing is rolled."""
        with self._store.reading() as session:
            rules = session.folder.rules
            character = books.character_now(session, session.folder.find(who)) if who else None
        return rule_on(_call("check", (), words, dict(options)), rules, character)

    def odds(
        self,
        who: Names,
        what: str,
        other: str | None = None,
        their_what: str | None = None,
        *,
        want: float | str | None = None,
        **options: Unpack[ContestOptions],
    ) -> Odds | Ruling:
        """Of a check, a contest or, if `who` is a list (empty for the party), a group check."""
        call = self._refereed(_any_call(who, what, other, their_what, dict(options)), ask=False)
        return call if isinstance(call, Ruling) else self.odds_of(call, want)

    def odds_of(self, call: Call, want: float | str | None = None) -> Odds:
        from rollfor.table.odds import odds_of

        with self._store.reading() as session:
            return odds_of(session, call, want)

    def who_should_try(self, what: str, *, who: Names = (), **options: Unpack[CheckOptions]) -> Odds | Ruling:
        from rollfor.table.odds import who_should_try

        call = self._refereed(_call("group", who, what, dict(options)), ask=False)
        if isinstance(call, Ruling):
            return call
        with self._store.reading() as session:
            return who_should_try(session, call)

    def call(
        self,
        who: Names,
        what: str,
        other: str | None = None,
        their_what: str | None = None,
        **options: Unpack[ContestOptions],
    ) -> Call | Ruling:
        """Fix a check's skill and DC now, to be rolled later by `answer`. Arguments are as for `odds`."""
        call = self._refereed(_any_call(who, what, other, their_what, dict(options)))
        if isinstance(call, Ruling):
            return call
        with self._store.reading() as session:
            plan = line_up(session, call).plans[0]
        if call.kind != "contest":
            call = replace(call, request=replace(call.request, dc=plan.dc), dc_reason=plan.dc_reason)
        return replace(call, token=os.urandom(16).hex())

    def answer(self, call: Call, *, dice: Faces = None) -> Check | Contest | Group:
        """Roll a call. However often it is answered, it is rolled once."""
        cup = Cup(self._source, dice)
        key = Key(call.token, lasting=True)
        return cast(
            Check | Contest | Group,
            self._rolled_once(key, lambda session: rolling.roll_call(session, call, cup)),
        )

    def _play(self, asked: Call, dice: Faces, key: str | None) -> Result | Ruling:
        cup = Cup(self._source, dice)
        plain = replace(asked, who=tuple(name.casefold() for name in asked.who), what=asked.what.casefold())
        once = Key(key, plain, cup.faces)
        if once:
            with self._store.reading() as session:
                if earlier := once.earlier(session):
                    result = result_of(earlier)
                    result.replayed, result.notices = True, session.notices
                    return result
        call = self._refereed(asked)
        if isinstance(call, Ruling):
            return call
        return self._rolled_once(once, lambda session: rolling.roll_call(session, call, cup))

    def _refereed(self, call: Call, ask: bool = True) -> Call | Ruling:
        """The referee works outside the lock: it may be a language model."""
        folder = self._store.folder()
        rules, opposition = folder.rules, call.opposition
        if opposition and rules.contest is None:
            raise RollforError(
                f"The {rules.name} rules have no contests. Make a check with --hindered-by NAME, which gives "
                "disadvantage."
            )
        if opposition and find_subject(opposition.what, rules) is None:
            theirs = rule_on(_call("check", (), opposition.what, {}), rules, None)
            if theirs.kind != "ruling":
                choices = ", ".join(theirs.candidates)
                raise RollforError(
                    f'It is unclear what "{opposition.what}" rolls. Name it instead: {choices}?'
                )
            call = replace(call, opposition=replace(opposition, what=theirs.candidates[0]))
        file = None if call.kind == "group" else folder.find(call.who[0])
        character = folder.sheet(file).character if file else None
        if file and needs_referee(call, rules, character):
            with self._store.reading() as session:
                character = books.character_now(session, file)
        return refereed(call, rules, character, ask)
