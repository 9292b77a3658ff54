"""Commands for AI game masters."""

from pathlib import Path

import click

from rollfor.cli import options, output
from rollfor.cli.options import Place, command, option
from rollfor.errors import RollforError
from rollfor.table.base import NoCampaignError

DEFAULT_PORT = 8720


@command("mcp", "-C my-campaign mcp", "mcp --http --port 9000")
@options.flag("--http", help="Serve streamable HTTP on 127.0.0.1, with a token, instead of stdio.")
@option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"With --http: the port, or 0 for any free one. [default: {DEFAULT_PORT}]",
)
@options.flag("--physical-dice", help="Let the model enter faces that players threw. Marked so for ever.")
@options.sample_options
def mcp_command(place: Place, http: bool, port: int | None, physical_dice: bool) -> None:
    """Serve the campaign to an AI game master, over the Model Context Protocol."""
    if port is not None and not http:
        raise RollforError("--port goes with --http.")
    table = place.table()
    from rollfor.mcp.server import make_server
    from rollfor.mcp.serving import serve_http, serve_stdio

    def announce(url: str, token: str) -> None:
        if place.as_json:
            output.print_json({"kind": "mcp", "url": url, "token": token})
        else:
            output.print_text(f"Serving {url}\nAuthorization: Bearer {token}\nStop with Ctrl-C.\n")

    server = make_server(table, physical_dice)
    if http:
        serve_http(server, DEFAULT_PORT if port is None else port, announce)
        return
    if output.on_a_terminal():
        click.echo("Waiting for an MCP client. `rollfor skill install` shows how to set one up.", err=True)
    serve_stdio(server)


@click.group("skill", epilog="\b\nExample:\n  rollfor skill install")
def skill_command() -> None:
    """The agent skill that teaches an AI game master to use rollfor."""


@command("install", "skill install", "skill install --user")
@options.flag("--user", help="Install in the home folder, for every campaign and both rule systems.")
@options.flag("--force", help="Replace a different skill of the same name, keeping a copy.")
def install_command(place: Place, user: bool, force: bool) -> None:
    """Write the skill-check skill, and print the MCP configuration for common clients."""
    from rollfor.skill.clients import configurations
    from rollfor.skill.installing import install
    from rollfor.skill.writing import skill_files

    try:
        table = place.table()
    except NoCampaignError:
        table = None
    if user:
        installed = install(skill_files(None), Path.home(), force)
    elif table:
        installed = install(skill_files(table.rules().ruleset), table.root, force)
    else:
        raise RollforError(
            "This is not a campaign folder. Start one with `rollfor init`, name one with -C DIR, or install "
            "for every campaign with --user."
        )
    clients = configurations(table.root if table else None, place.campaign)
    if place.as_json:
        output.print_json(installed.to_json() | {"mcp": clients})
        return
    place.show(installed)
    output.print_text("\nTo give the model rollfor's tools as well, add the MCP server to your client.\n")
    for client, configuration in clients.items():
        output.print_text(f"\n{client}:\n{configuration}\n")  # never wrapped, as it is to be pasted


skill_command.add_command(install_command)
