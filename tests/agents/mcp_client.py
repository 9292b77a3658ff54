"""The SDK's client, on a real server process, for tests that don't want to be async."""

import os
import sys
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, ClientSession, StdioServerParameters, stdio_client, types
from mcp.types.version import LATEST_PROTOCOL_VERSION as NEWEST
from mcp.types.version import OLDEST_SUPPORTED_VERSION as OLDEST

VERSIONS = [OLDEST, NEWEST]


class Connection:
    def __init__(self, portal, session):
        self.portal, self.session = portal, session

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.session, method), *arguments)

    def raw(self, tool, /, **arguments):
        return self.ask("call_tool", tool, arguments)

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(partial(self.session.call_tool, tool, arguments))

    def call(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.raw(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def read(self, uri):
        return self.ask("read_resource", uri).contents[0].text


@asynccontextmanager
async def _session(transport, version):
    if version == NEWEST:
        async with Client(transport) as client:
            assert client.protocol_version == version
            yield client
        return
    # `Client` offers only the latest of the versions that have a handshake.
    async with transport as streams, ClientSession(*streams) as session:
        offer = types.InitializeRequestParams(
            protocol_version=version,
            capabilities=types.ClientCapabilities(),
            client_info=types.Implementation(name="tests", version="1"),
        )
        agreed = await session.send_request(types.InitializeRequest(params=offer), types.InitializeResult)
        assert agreed.protocol_version == version
        session.adopt(agreed)
        await session.send_notification(types.InitializedNotification())
        yield session


@contextmanager
def connected(transport, version=NEWEST):
    # Closed apart from a test's failure, which the SDK's task groups would bury in exception groups.
    with start_blocking_portal() as portal, closing(ExitStack()) as stack:
        session = stack.enter_context(portal.wrap_async_context_manager(_session(transport, version)))
        yield Connection(portal, session)


def launched(command, args, version=NEWEST):
    server = StdioServerParameters(command=command, args=args, env=dict(os.environ))
    return connected(stdio_client(server, errlog=sys.__stderr__), version)


def serving(campaign, *options, version=NEWEST):
    return launched(sys.executable, ["-m", "rollfor", "-C", str(campaign.root), "mcp", *options], version)
