"""Keeping open pages fresh. A page is sent only the pieces that differ from what it has.

So whatever leaves a player's page as it is, such as a secret roll, sends that player nothing.
"""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from itertools import count

from starlette.concurrency import run_in_threadpool

from rollfor.errors import RollforError
from rollfor.web.pages import Page, Pages

POLL_SECONDS = 0.04
POLLS_PER_LOOK_AT_FILES = 12
HEARTBEAT_SECONDS = 20


class Listener:
    """One open page."""

    def __init__(self, seat: str, token: str) -> None:
        self.seat, self.token = seat, token
        self.page: Page = {}
        self.revoked = False
        self.woken = asyncio.Event()


class Live:
    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._listeners: set[Listener] = set()
        self._refreshing = asyncio.Lock()

    async def refresh(self, also: Collection[str] = (), files: bool = True) -> dict[str, tuple[str, Page]]:
        """Bring every open page up to date. Returns each seat's token and page, with those of `also`."""
        async with self._refreshing:
            listeners = list(self._listeners)
            present = frozenset(listener.seat for listener in listeners)
            pages = await run_in_threadpool(self._pages.current, present.union(also), present, files)
            for listener in listeners:
                token, page = pages[listener.seat]
                if page is not listener.page:
                    listener.page, listener.revoked = page, token != listener.token
                    listener.woken.set()
            return pages

    async def poll(self) -> None:
        """Notice what the command line, an agent or a text editor does."""
        for turn in count():
            await asyncio.sleep(POLL_SECONDS)
            try:
                if self._listeners:
                    await self.refresh(files=turn % POLLS_PER_LOOK_AT_FILES == 0)
            except Exception as error:  # one failure must not freeze every page for the evening
                logging.getLogger(__name__).error(error, exc_info=not isinstance(error, RollforError))
                await asyncio.sleep(2)

    async def stream(self, seat: str, token: str) -> AsyncIterator[str]:
        """Server-sent events. The first holds the whole page, so a phone that slept catches up."""
        listener, sent = Listener(seat, token), Page()
        clock = asyncio.get_running_loop().time
        # The beat keeps its own time: one that any wake-up put off would show when the GM acts.
        beat = clock() + HEARTBEAT_SECONDS
        self._listeners.add(listener)
        try:
            yield "retry: 1000\n\n"
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(beat):
                        await listener.woken.wait()
                listener.woken.clear()
                if listener.revoked:
                    yield "event: revoked\ndata:\n\n"
                    return
                changes, sent = _changes(sent, listener.page), listener.page
                if changes:
                    yield f"data: {json.dumps(changes)}\n\n"
                if clock() >= beat:
                    beat = clock() + HEARTBEAT_SECONDS
                    yield "event: beat\ndata:\n\n"
        finally:
            self._listeners.discard(listener)


def _changes(old: Page, new: Page) -> dict[str, list[tuple[str, str | None]]]:
    """Each region that differs, as its pieces in order. One that the page already has is None."""
    return {
        region: [
            (name, None if old.get(region, {}).get(name) == html else html) for name, html in pieces.items()
        ]
        for region, pieces in new.items()
        if region not in old or list(pieces.items()) != list(old[region].items())
    }
