"""The command for the web table."""

import click

from rollfor.cli import options, output
from rollfor.cli.options import Place, command, option
from rollfor.errors import RollforError
from rollfor.table.lines import Line

PORT = 8020


@command("serve", "serve", "serve --lan", "serve --sample --rules whirlwind", "serve --port 0 --json")
@options.flag("--lan", help="Let phones on this network join, and show a QR code for each seat.")
@option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    metavar="N",
    help=f"The port; 0 takes a free one. [default: {PORT}]",
)
@option("--address", metavar="HOST", help="With --lan: this computer's name or address in the links.")
@options.flag("--new-links", help="Revoke every link, and make new ones.")
@options.sample_options
def serve_command(place: Place, lan: bool, port: int, address: str | None, new_links: bool) -> None:
    """Open a live table in the browser, for the GM's laptop and the players' phones."""
    from rollfor.web.server import Links, serve

    if address is not None and not lan:
        raise RollforError("--address goes with --lan.")

    def announce(links: Links) -> None:
        if place.as_json:
            output.print_json({"gm": links.gm, "players": links.players})
        else:
            output.print_lines(_invitation(links.gm, links.players, lan))

    serve(place.table(), announce, port=port, lan=lan, address=address, new_links=new_links)


def _invitation(gm: str, players: dict[str, str], lan: bool) -> list[Line]:
    from rollfor.web.addresses import qr_text

    lines: list[Line] = []
    for name, link in players.items():
        lines.append(("plain", f"{name}: {link}"))
        lines += [("plain", row) for row in qr_text(link).splitlines()] if lan else []
    reach = (
        "Each player scans their own code, here or under Seats on the GM's screen."
        if lan
        else "Only this computer can open these links. For phones, add --lan."
    )
    return [*lines, ("plain", ""), ("title", f"GM: {gm}"), ("quiet", f"{reach} Ctrl-C closes the table.")]
