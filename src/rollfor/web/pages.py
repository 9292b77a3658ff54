"""Each seat's page: regions of HTML pieces, each rendered again only when what it shows has changed."""

import threading
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from rollfor.errors import RollforError
from rollfor.rules.holdings import title
from rollfor.table.lines import percent
from rollfor.table.odds import Odds
from rollfor.table.results import Result
from rollfor.web import sight
from rollfor.web.attempts import Attempt, call_for
from rollfor.web.game import Game, latest_rolls
from rollfor.web.room import GM

Page = dict[str, dict[str, Markup]]
"""For each region, its pieces in order, by element id."""

_MOST_KEPT = 5000

templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"percent": percent, "named": title, "signed": "{:+}".format}
templates.globals |= {"plan_in_short": sight.plan_in_short, "switches": sight.switches}


def piece(name: str, *values: object) -> Markup:
    """The macro "file.macro", rendered."""
    file, _, macro = name.partition(".")
    return Markup(getattr(templates.get_template(f"{file}.html").module, macro)(*values))


def _element_id(kind: str, seat: str) -> str:
    return f"{kind}-{seat.encode(errors='replace').hex()}"


class Pages:
    def __init__(self, game: Game, origin: str, lan: bool) -> None:
        self.game, self._origin, self.lan = game, origin, lan
        self._lock = threading.Lock()
        self._kept: dict[object, tuple[object, Any]] = {}

    def link(self, token: str) -> str:
        return f"{self._origin}/t/{token}/"

    def current(
        self, seats: Collection[str], present: frozenset[str], files: bool
    ) -> dict[str, tuple[str, Page]]:
        """Each seat's token and page as they are now. `present` are the seats with a page open."""
        game = self.game
        with self._lock:
            if len(self._kept) > _MOST_KEPT:
                # The odds that players were shown must stay, or a secret roll could show in new ones.
                self._kept = {key: it for key, it in self._kept.items() if key == "public odds"}
            # Read before the ledger, so that a closed attempt's result is always there to be shown.
            version = game.room.version
            attempts = self._keep("attempts", version, game.room.attempts)
            game.watch.look(files)
            landed = game.landed()
            attempts = [it for it in attempts if it.id not in landed]
            state = (game.watch.version, game.watch.trouble, version, landed, present, sorted(seats))
            return self._keep("pages", state, lambda: self._pages(seats, attempts, present))

    def _pages(
        self, seats: Collection[str], attempts: list[Attempt], present: frozenset[str]
    ) -> dict[str, tuple[str, Page]]:
        watch = self.game.watch
        tokens = self.game.room.tokens({GM, *seats, *(sheet.file for sheet in watch.party.characters)})
        odds, own_dice = self._public_odds(attempts), self.game.room.own_dice
        names = {file: sheet.name for file, sheet in watch.public_sheets.items()}
        latest = latest_rolls(watch.public_feed)
        return {
            seat: (
                tokens[seat],
                self._gm_page(attempts, tokens, present, own_dice)
                if seat == GM
                else self._player_page(seat, attempts, odds, names, latest.get(seat), own_dice),
            )
            for seat in seats
        }

    def _keep[T](self, key: object, inputs: object, make: Callable[[], T]) -> T:
        kept = self._kept.get(key)
        if kept is None or kept[0] != inputs:
            kept = self._kept[key] = inputs, make()
        made: T = kept[1]
        return made

    def _piece(self, name: str, key: object, *values: object) -> Markup:
        return self._keep((name, key), values, lambda: piece(name, *values))

    def _odds(self, attempt: Attempt) -> Odds | str:
        table = self.game.table
        try:
            return table.odds_of((attempt.state == "called" and attempt.call) or call_for(table, attempt))
        except RollforError as error:
            return str(error)

    def _public_odds(self, attempts: list[Attempt]) -> dict[str, Odds | str]:
        """Worked out anew only after something public: a secret roll may have used up a bonus."""
        earlier = self._kept.get("public odds", (None, {}))[1]
        version, now = self.game.watch.public_version, {}
        for attempt in attempts:
            if attempt.state == "called":
                kept, inputs = earlier.get(attempt.id), (version, attempt.call)
                now[attempt.id] = kept if kept and kept[0] == inputs else (inputs, self._odds(attempt))
        self._kept["public odds"] = None, now
        return {name: odds for name, (_, odds) in now.items()}

    def _gm_page(
        self, attempts: list[Attempt], tokens: dict[str, str], present: frozenset[str], own_dice: bool
    ) -> Page:
        watch = self.game.watch
        party, rules, latest = watch.party, watch.rules, latest_rolls(watch.feed)
        seats = {sheet.file: sheet.name for sheet in party.characters}
        warnings = [*filter(None, [watch.trouble]), *party.warnings]
        return {
            "top": {
                "heading": self._piece("gm.heading", GM, party.campaign, party.rules, party.clock, warnings)
            },
            "party": {
                element: self._piece("gm.member", element, element, it, rules, it.file in present)
                for it in party.characters
                if (element := _element_id("pc", it.file))
            },
            "tools": {"gm-tools": self._piece("gm.tools", GM, rules, party.npcs, list(seats.values()))},
            "compose": {"propose": self._piece("desk.compose", GM, seats, rules.group is not None)},
            "turn": {f"a-{it.id}": self._desk(it) for it in attempts if it.state != "answered"},
            "feed": {f"e-{it.id}": self._gm_entry(it, latest) for it in reversed(watch.feed)},
            "settings": {"own-dice": self._piece("gm.own_dice", GM, own_dice)},
            "seats": {
                element: self._piece(
                    "gm.seat", element, element, name, seat, self.link(tokens[seat]), tokens[seat], self.lan
                )
                for seat, name in (seats | {GM: "The GM"}).items()
                if (element := _element_id("seat", seat))
            },
        }

    def _desk(self, attempt: Attempt) -> Markup:
        watch = self.game.watch

        def make() -> Markup:
            odds = "" if attempt.rolled_in_secret else self._odds(attempt)
            return piece("desk.attempt", attempt, odds, watch.party, watch.rules)

        return self._keep(("desk", attempt.id), (attempt, watch.version), make)

    def _gm_entry(self, result: Result, latest: dict[str, int]) -> Markup:
        throws = result.entry.throws
        spenders = {it.plan.character: it.file for it in throws if latest.get(it.file or "") == result.id}
        return self._keep(
            ("entry", result.id),
            (result, spenders),
            lambda: piece("gm.entry", result.to_json(), spenders, True),
        )

    def _player_page(
        self,
        seat: str,
        attempts: list[Attempt],
        odds: dict[str, Odds | str],
        names: dict[str, str],
        latest: int | None,
        own_dice: bool,
    ) -> Page:
        watch = self.game.watch
        sheet = watch.public_sheets.get(seat)
        if sheet is None:
            return {"top": {"heading": piece("player.absent")}, "turn": {}, "feed": {}, "sheet": {}}
        seen, turn = sight.seen_sheet(sheet), {}
        backgrounds = sheet.backgrounds if watch.rules.backgrounds else []
        for attempt in sorted(attempts, key=lambda it: (seat not in it.actors, it.state != "called")):
            if shown := sight.seen_attempt(attempt, seat, names):
                found = odds.get(attempt.id)
                call = sight.seen_call(attempt, found, sheet.name) if isinstance(found, Odds) else None
                usable = sight.own_switches(sheet, watch.rules)
                turn[f"a-{attempt.id}"] = self._piece(
                    "player.attempt", (attempt.id, seat), shown, call, backgrounds, usable, own_dice
                )
        feed = (
            self._seen_entry(it, sheet.name if it.id == latest else None, own_dice)
            for it in watch.public_feed
        )
        return {
            "top": {"heading": self._piece("player.heading", seat, seen, watch.public_party.campaign)},
            "turn": turn,
            "feed": dict(reversed(list(feed))),
            "sheet": {"own-sheet": self._piece("player.sheet", seat, seen)},
        }

    def _seen_entry(self, result: Result, spender: str | None, own_dice: bool) -> tuple[str, Markup]:
        def make() -> tuple[str, Markup]:
            handle = sight.handle_of(result, self.game.room.salt)
            return f"e-{handle}", piece("player.entry", sight.seen_result(result), handle, spender, own_dice)

        return self._keep(("seen", result.id, spender), (result, own_dice), make)
