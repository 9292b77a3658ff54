"""Commands for the ledger."""

import click

from rollfor.cli import options, output
from rollfor.cli.options import Place, command, option
from rollfor.errors import RollforError
from rollfor.table.keeping import LOG_LIMIT

MISMATCH = 1


@command("log", "log --who Kael", "log 12", "log --all --csv", "log --stats")
@click.argument("which", metavar="[ID|WHO]", required=False, shell_complete=options.complete_who)
@option("--who", "--character", metavar="NAME", shell_complete=options.complete_who, help="One character's.")
@option(
    "--limit", "-n", type=int, metavar="N", help=f"The latest N. [default: {LOG_LIMIT}; all in an export]"
)
@options.flag("--all", "everything", help="Every entry.")
@options.flag("--players", help="Only what players may see.")
@option("--format", "form", type=click.Choice(["text", "markdown", "csv"]), help="The form to print.")
@options.flag("--markdown", help="The same as --format markdown.")
@options.flag("--csv", help="The same as --format csv.")
@options.flag("--stats", help="Each player's dice against what fair ones would give.")
def log_command(
    place: Place,
    which: str | None,
    who: str | None,
    limit: int | None,
    everything: bool,
    players: bool,
    form: str | None,
    markdown: bool,
    csv: bool,
    stats: bool,
) -> None:
    """Show or export the ledger, or one entry in full."""
    forms = {form} - {None, "text"} | {name for name, on in (("markdown", markdown), ("csv", csv)) if on}
    if len(forms) + (stats or place.as_json) > 1:
        raise RollforError("Choose one of --json, --markdown and --csv; --stats prints text or JSON.")
    table, progress = place.table(), output.progress("Reading entry")
    number = int(which.lstrip("#")) if which and len(which) < 19 and which.lstrip("#").isdecimal() else None
    who = who if number is not None else who or which
    if stats:
        place.show(table.stats(who, players=players, progress=progress))
        return
    if number is None and limit is None and (everything or forms):
        pages = table.pages(who, players=players, progress=progress)
    else:
        pages = iter(
            [table.log(who, limit=LOG_LIMIT if limit is None else limit, number=number, players=players)]
        )
    if not forms and not place.as_json:
        for page in pages:
            place.show(page)
        return
    from rollfor.table import exports

    export = exports.as_json if place.as_json else exports.as_csv if "csv" in forms else exports.as_markdown
    for text in export(pages):
        click.echo(text.encode(errors="replace"), nl=False)  # UTF-8, whatever the console uses


@command("undo", "undo", "undo 12")
@click.argument("entry", metavar="[ID]", type=int, required=False)
def undo_command(place: Place, entry: int | None) -> None:
    """Take back an entry, with its spend and consequence. It stays in the log, marked."""
    place.show(place.table().undo(entry))


@command("reveal", "reveal 12")
@click.argument("entry", metavar="ID", type=int)
def reveal_command(place: Place, entry: int) -> None:
    """Show players a secret roll or a hidden DC, and pay what waited."""
    place.show(place.table().reveal(entry))


@command("verify", "verify")
@option("--head", metavar="HASH", help="A last hash noted earlier, which must still be in the chain.")
def verify_command(place: Place, head: str | None) -> int:
    """Check the ledger's hash chain, and recompute every entry. Exits with 1 on a mismatch."""
    verification = place.table().verify(head=head, progress=output.progress("Verifying event"))
    place.show(verification)
    return 0 if verification.ok else MISMATCH
