"""Starting and stopping the table."""

import asyncio
import logging
import os
import socket
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from types import FrameType

import uvicorn
from msgspec import Struct

from rollfor.errors import RollforError
from rollfor.table import Table
from rollfor.web.addresses import LOCAL_NAMES, LOOPBACK, lan_names
from rollfor.web.app import make_app
from rollfor.web.game import Game
from rollfor.web.live import Live
from rollfor.web.pages import Pages
from rollfor.web.room import GM


class Links(Struct):
    gm: str
    players: dict[str, str]


def serve(
    table: Table,
    announce: Callable[[Links], None],
    *,
    port: int,
    lan: bool,
    address: str | None,
    new_links: bool,
) -> None:
    """Run until interrupted. `announce` is called once the table is listening."""
    names = lan_names(address) if lan else [LOOPBACK]
    game = Game(table)
    with closing(game.room), _listen("" if lan else LOOPBACK, port) as listening:
        if new_links:
            game.room.revoke()
        pages = Pages(game, f"http://{names[0]}:{listening.getsockname()[1]}", lan)
        live = Live(pages)
        config = uvicorn.Config(
            make_app(pages, live, LOCAL_NAMES.union(names)),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # its lines would hold the links
            proxy_headers=False,
            server_header=False,
        )
        links = _links(pages)
        _Server(config, live, lambda: announce(links)).run([listening])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port))
    except OSError as error:
        why = os.strerror(error.errno or 0)
        raise RollforError(f"Port {port} can't be used: {why}. Choose another with --port.") from None
    # Else a roll's second small packet would wait for the first to be acknowledged.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _links(pages: Pages) -> Links:
    party = pages.game.watch.party.characters
    tokens = pages.game.room.tokens([GM, *(sheet.file for sheet in party)])
    namesakes = Counter(sheet.name for sheet in party)
    players = {
        it.name if namesakes[it.name] == 1 else f"{it.name} ({it.file})": pages.link(tokens[it.file])
        for it in party
    }
    return Links(pages.link(tokens[GM]), players)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, live: Live, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._live, self._announce = live, announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._polling = asyncio.create_task(self._live.poll())
        self._announce()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ctrl-C is the usual way to close the table, so it isn't raised again afterwards."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Open pages never hang up by themselves, and a sleeping phone wouldn't even answer."""
        self._polling.cancel()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        # What still runs may be waiting for a language model. The store is safe to cut off at any point.
        self.force_exit = True
        logging.getLogger("uvicorn.error").disabled = True
        await super().shutdown(sockets)
