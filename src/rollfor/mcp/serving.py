"""The two transports: stdio, and streamable HTTP on loopback behind a token."""

import os
import re
import secrets
import signal
import socket
from collections.abc import Callable
from typing import Any

import anyio
import uvicorn
from mcp.server import Server
from mcp.server.stdio import stdio_server
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from rollfor.errors import RollforError

LOOPBACK = "127.0.0.1"
TOKEN_VARIABLE = "ROLLFOR_MCP_TOKEN"


def serve_stdio(server: Server[Any]) -> None:
    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    # The SDK's read of stdin can't be cancelled, so Ctrl-C would hang. The store survives being killed.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(serve)


def serve_http(server: Server[Any], port: int, announce: Callable[[str, str], None]) -> None:
    """`announce` is given the address and the token once the port is open."""
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[!-~]{16,}", token):
        raise RollforError(f"{TOKEN_VARIABLE} needs at least 16 ASCII characters, with no spaces.")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise RollforError(f"Port {port} can't be opened: {error.strerror}. Pick one with --port.") from None
    # asyncio sets this only on sockets of its own making; without it each reply waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Given a loopback host, the SDK refuses any other Host or Origin.
    app = server.streamable_http_app(host=LOOPBACK, stateless_http=True, json_response=True)
    config = uvicorn.Config(_behind(token, app), log_level="warning", ws="none", timeout_graceful_shutdown=1)
    with listener:
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/mcp", token)
        uvicorn.Server(config).run([listener])


def _behind(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), token.encode()):
                message = "Send the token that `rollfor mcp --http` printed, as Authorization: Bearer TOKEN."
                await PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
                return
        await app(scope, receive, send)

    return guarded
