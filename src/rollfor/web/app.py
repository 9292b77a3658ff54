"""The routes, and the checks that every request passes. A seat's link is its only credential."""

import asyncio
import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollfor.errors import FacesError, RollforError
from rollfor.table import exports
from rollfor.web import gm_actions, player_actions
from rollfor.web.addresses import qr_svg
from rollfor.web.forms import Form, Refusal
from rollfor.web.live import Live
from rollfor.web.pages import Pages, templates
from rollfor.web.room import GM

MOST_AT_ONCE = 64
LARGEST_FORM = 200_000
LARGEST_SHEET = 32_000_000
LOG_PAGE, LONGEST_LOG_PAGE = 100, 1000
_NO_SEAT = "This link leads to no seat. It may have been revoked: ask the GM for yours."
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    """Refuses another site's page, and a name that another site has pointed at this computer."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = headers.get("host", "").lower()
        if re.sub(r":\d+$", "", host) not in self._hosts:
            app = _refused(scope, 400, "The table doesn't answer to that name. Use the link that it printed.")
        elif headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            app = _refused(scope, 403, "Another site can't act at this table.")
        await app(scope, receive, send_with_headers)


def _html(template: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(templates.get_template(template).render(values).encode(errors="replace"), status)


def _said(status: int, **values: str | None) -> Response:
    return JSONResponse(
        {name: it and it.encode(errors="replace").decode() for name, it in values.items()}, status
    )


def _refused(scope: Scope, status: int, message: str) -> Response:
    if scope["method"] == "POST":
        return _said(status, error=message)
    return _html("message.html", status, message=message)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _refused(request.scope, error.status_code, _NO_SEAT)
    # The rules' own messages can name a non-player character, a file or an entry's number.
    told = getattr(request.state, "seat", None) == GM or isinstance(error, Refusal | FacesError)
    return _refused(request.scope, 400, str(error) if told else "That can't be done just now. Ask the GM.")


async def _body(request: Request, largest: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise Refusal(f"That is too large: the table takes at most {largest / 10**6:g} MB.")
    return bytes(body)


class Routes:
    def __init__(self, pages: Pages, live: Live) -> None:
        self._pages, self._game, self._live = pages, pages.game, live
        # Actions may wait for a language model. In threads of their own they hold up no page, nor Ctrl-C.
        self._actors = ThreadPoolExecutor(MOST_AT_ONCE)

    async def _seat(self, request: Request, gm_only: bool = False) -> str:
        seat = await run_in_threadpool(self._game.room.seat_of, request.path_params["token"])
        if seat is None or (gm_only and seat != GM):
            raise HTTPException(404)
        request.state.seat = seat
        return seat

    async def door(self, _: Request) -> Response:
        return _html("message.html", message="A game is on. Ask the GM for the link to your seat.")

    async def page(self, request: Request) -> Response:
        seat = await self._seat(request)
        _, page = (await self._live.refresh([seat]))[seat]
        watch = self._game.watch
        if seat == GM:
            return _html("gm_page.html", page=page, name=watch.party.campaign, lan=self._pages.lan)
        sheet = watch.public_sheets.get(seat)
        return _html("player_page.html", page=page, name=sheet.name if sheet else "Your seat")

    async def events(self, request: Request) -> Response:
        seat = await self._seat(request)
        self._game.arrived.add(seat)
        stream = self._live.stream(seat, request.path_params["token"])
        return StreamingResponse(stream, media_type="text/event-stream")

    async def act(self, request: Request) -> Response:
        seat = await self._seat(request)
        action = (gm_actions if seat == GM else player_actions).ACTIONS.get(request.path_params["action"])
        if action is None:
            return _said(403, error="This seat can't do that.")
        form = Form(await _body(request, LARGEST_FORM))
        if seat != GM:
            self._game.sheet_at(seat)
        notice = await asyncio.wrap_future(self._actors.submit(action, self._game, seat, form))
        token, _ = (await self._live.refresh([seat]))[seat]
        # A GM who revokes their own link is the one person to be given the next.
        moved = action is gm_actions.revoke and token != request.path_params["token"]
        return _said(200, notice=notice, go=f"/t/{token}/" if moved else None)

    async def upload(self, request: Request) -> Response:
        await self._seat(request, gm_only=True)
        query, content = Form(request.scope["query_string"]), await _body(request, LARGEST_SHEET)
        notice = await run_in_threadpool(
            gm_actions.import_sheet, self._game, query.text("name"), content, bool(query.get("npc"))
        )
        await self._live.refresh()
        return _said(200, notice=notice)

    async def code(self, request: Request) -> Response:
        await self._seat(request, gm_only=True)
        link = self._pages.link(request.path_params["theirs"][:40])
        return Response(await run_in_threadpool(qr_svg, link), media_type="image/svg+xml")

    async def log(self, request: Request) -> Response:
        await self._seat(request, gm_only=True)
        return await run_in_threadpool(self._log, Form(request.scope["query_string"]))

    def _log(self, query: Form) -> Response:
        table, who, form = self._game.table, query.get("who"), query.get("format")
        if form in ("csv", "md"):
            texts = (exports.as_csv if form == "csv" else exports.as_markdown)(table.pages(who))
            first = next(texts)  # an error can be shown only before the download begins
            return StreamingResponse(
                (text.encode(errors="replace") for text in chain([first], texts)),
                media_type="text/csv" if form == "csv" else "text/markdown",
                headers={"content-disposition": f'attachment; filename="log.{form}"'},
            )
        limit = LONGEST_LOG_PAGE if query.get("more") else LOG_PAGE
        entries = [result.to_json() for result in reversed(table.log(who, limit=limit).entries)]
        more = len(entries) == limit == LOG_PAGE
        return _html("log_page.html", entries=entries, who=who, more=more, party=self._game.watch.party)


def make_app(pages: Pages, live: Live, hosts: Collection[str]) -> Starlette:
    routes = Routes(pages, live)
    return Starlette(
        routes=[
            Route("/", routes.door),
            Route("/t/{token}/", routes.page),
            Route("/t/{token}/events", routes.events),
            Route("/t/{token}/log", routes.log),
            Route("/t/{token}/qr/{theirs}", routes.code),
            Route("/t/{token}/import", routes.upload, methods=["POST"]),
            Route("/t/{token}/{action}", routes.act, methods=["POST"]),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ],
        middleware=[Middleware(Guard, hosts)],
        exception_handlers=dict.fromkeys((HTTPException, RollforError, ClientDisconnect), _explain),
    )
