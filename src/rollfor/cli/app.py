"""The `rollfor` command: its global options, its list of commands, and how errors leave it."""

import gc
from importlib import import_module
from pathlib import Path

import click

from rollfor.cli import output
from rollfor.cli.options import Place, complete_campaign, help_option, option, printing_option
from rollfor.errors import RollforError

# Each command's module is imported only when the command runs.
_COMMANDS = {
    "checks": ("check", "contest", "group", "spend", "apply", "rule"),
    "chances": ("odds", "roll"),
    "characters": ("init", "new", "import", "sheet", "set", "wait", "rest", "rules"),
    "ledger": ("log", "undo", "reveal", "verify"),
    "serve": ("serve",),
    "agents": ("mcp", "skill"),
}
_SHORT_LIVED = ("checks", "chances", "characters")
REFUSED, UNSHOWN = 2, 3


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in _COMMANDS.items():
            if cmd_name in names:
                if module not in _SHORT_LIVED:
                    gc.enable()
                command: click.Command = getattr(
                    import_module(f"rollfor.cli.{module}"), f"{cmd_name}_command"
                )
                return command
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and args[0] not in self.list_commands(ctx):
            from rollfor.names import unknown

            raise unknown("command", args[0], self.list_commands(ctx))
        return super().resolve_command(ctx, args)


def _version(_: click.Context) -> str:
    from importlib.metadata import version

    return f"rollfor {version('rollfor')}"


@click.group(
    cls=_Commands,
    add_help_option=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog='\b\nExample:\n  rollfor check Kael "I sneak past the dozing guard" --sample',
)
@option(
    "-C",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The campaign folder. [default: the nearest one upward]",
)
@option(
    "--campaign",
    metavar="NAME",
    shell_complete=complete_campaign,
    help="Which campaign, if the folder has several.",
)
@option("--json", "as_json", is_flag=True, hidden=True)
@printing_option("--version", text=_version, help="Show the version.")
@help_option
@click.pass_context
def cli(ctx: click.Context, folder: Path | None, campaign: str | None, as_json: bool) -> None:
    """A referee for tabletop skill checks: real dice, every modifier, and the books kept."""
    ctx.obj = Place(folder, campaign, as_json, ctx.call_on_close)


def run(arguments: list[str]) -> int:
    output.tolerate_any_console()
    try:
        status = cli.main(arguments, "rollfor", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" See `{context.command_path} --help`." if context else ""
        output.refuse(error.format_message() + hint, "--json" in arguments)
        return REFUSED
    except RollforError as error:
        output.refuse(str(error), "--json" in arguments)
        return REFUSED
    except OSError as error:  # the store and the readers turn their own into refusals
        output.refuse(
            f"The result can't be printed: {error.strerror}. `rollfor log` has whatever was stored.", False
        )
        return UNSHOWN
    except click.Abort:
        click.echo(err=True)
        return 130
    return status if isinstance(status, int) else 0
