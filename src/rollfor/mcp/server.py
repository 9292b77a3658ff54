"""A table's tools and resources, as the SDK serves them."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any
from urllib.parse import quote, unquote

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from rollfor.errors import RollforError
from rollfor.mcp.arguments import in_tool_terms
from rollfor.mcp.replies import OUTPUT_SCHEMA, plain
from rollfor.mcp.tools import TOOLS, call_tool
from rollfor.names import unknown
from rollfor.table import Table

Context = ServerRequestContext[Any]
Page = types.PaginatedRequestParams | None

INSTRUCTIONS = (
    "You judge and narrate; rollfor throws the dice, does the sums and keeps the books. Call `sheet` first, "
    "for the party and the rules. When failing would cost something, choose the skill and DC and call "
    "`check` once. Show player_text unchanged and keep gm_text to yourself. Offer any spend or cost to the "
    "player, narrate as the guidance says, and record what follows with `apply`. Never invent a roll, roll "
    "again for a better one, or edit the campaign's files."
)
PARTY, RULES, SHEET = "rollfor://party", "rollfor://rules", "rollfor://sheet/"
_TEXT = "text/plain"
_WORKERS = 8


class _Handlers:
    def __init__(self, table: Table, physical_dice: bool) -> None:
        self._table, self._physical_dice = table, physical_dice
        # The SDK reads and writes stdio on the default pool, which calls that wait for a lock must not fill.
        self._workers = anyio.CapacityLimiter(_WORKERS)

    async def _in_thread[T](self, work: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(work, limiter=self._workers)

    async def list_tools(self, _: Context, __: Page) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.schema(self._physical_dice),
                output_schema=OUTPUT_SCHEMA,
                annotations=types.ToolAnnotations(
                    read_only_hint=tool.effect == "reads",
                    destructive_hint=tool.effect == "alters",
                    idempotent_hint=tool.effect == "reads",
                    open_world_hint=False,
                ),
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(self, _: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            reply = await self._in_thread(
                lambda: call_tool(self._table, params.name, params.arguments or {}, self._physical_dice)
            )
        except RollforError as error:
            refusal = types.TextContent(type="text", text=in_tool_terms(str(error)))
            return types.CallToolResult(content=[refusal], is_error=True)
        text = types.TextContent(type="text", text=reply.text())
        return types.CallToolResult(content=[text], structured_content=reply.structured())

    async def list_resources(self, _: Context, __: Page) -> types.ListResourcesResult:
        listed = {PARTY: "The party and the clock", RULES: "The rules in force"}
        # A client that fails to list may drop the server; reading the party will say what is wrong.
        with suppress(RollforError):
            party = await self._in_thread(self._table.party)
            names = [*(sheet.name for sheet in party.characters), *party.npcs]
            listed |= {SHEET + quote(name, safe=""): f"{name}'s sheet" for name in names}
        return types.ListResourcesResult(
            resources=[types.Resource(uri=uri, name=name, mime_type=_TEXT) for uri, name in listed.items()]
        )

    async def list_templates(self, _: Context, __: Page) -> types.ListResourceTemplatesResult:
        sheet = types.ResourceTemplate(uri_template=SHEET + "{who}", name="A sheet", mime_type=_TEXT)
        return types.ListResourceTemplatesResult(resource_templates=[sheet])

    async def read_resource(
        self, _: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            text = await self._in_thread(lambda: self._resource(params.uri))
        except RollforError as error:
            raise MCPError(types.INVALID_PARAMS, in_tool_terms(str(error))) from None
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, mime_type=_TEXT, text=text)]
        )

    def _resource(self, uri: str) -> str:
        if uri.startswith(SHEET):
            return plain(self._table.sheet(unquote(uri.removeprefix(SHEET))).lines())
        if uri not in (PARTY, RULES):
            raise unknown("resource", uri, (PARTY, RULES, SHEET + "{who}"))
        return plain((self._table.party() if uri == PARTY else self._table.rules()).lines())


def make_server(table: Table, physical_dice: bool) -> Server[Any]:
    handlers = _Handlers(table, physical_dice)
    return Server(
        "rollfor",
        version=version("rollfor"),
        instructions=INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_templates,
        on_read_resource=handlers.read_resource,
    )
