"""Commands for AI game masters."""

import click

from rollfor.cli.options import Place, command


@command("mcp", "mcp")
def mcp_command(place: Place) -> None:
    """Serve this campaign to an AI game master."""
    from rollfor.mcp.serving import serve_stdio

    serve_stdio(place.table())


@click.group("skill", epilog="\b\nExample:\n  rollfor skill install")
def skill_command() -> None:
    """The agent skill for AI game masters."""
