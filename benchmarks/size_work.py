"""Each feature through each interface, at usual and ten times usual size; and with a long ledger."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import campaigns
import import_work
import mcp_work
import web_work
from timing import ROLLFOR, command, medians

from rollfor import Table

LONG_LEDGER = 100_000
WORDS = "I sneak past the dozing guard"
# The command's name, its arguments by their MCP names, and its options.
FEATURES: dict[str, tuple[str, dict[str, str], dict[str, str]]] = {
    "Check": ("check", {"who": "Kael", "what": "stealth"}, {}),
    "Check in words": ("check", {"who": "Kael", "what": WORDS}, {}),
    "Contest": (
        "contest",
        {"who": "Kael", "what": "stealth", "other": "orc", "their_what": "perception"},
        {},
    ),
    "Group, all with bonus dice": ("group", {"what": "stealth"}, {"bonus": "1d4"}),
    "Odds of a check": ("odds", {"who": "Kael", "what": "stealth"}, {}),
    "Roll": ("roll", {"expression": "4d6kh3"}, {}),
    "Sheet": ("sheet", {"who": "Kael"}, {}),
    "Set": ("set", {"who": "Kael"}, {"xp": "+1"}),
    "Wait": ("wait", {"time": "10m"}, {}),
    "Log": ("log", {}, {}),
}
Times = list[float] | None  # at usual size, and at ten times that


def _in_python(table: Table, name: str, arguments: dict[str, str], options: dict[str, str]) -> object:
    return getattr(table, name)(*arguments.values(), **options).text


def _as_command(root: Path, name: str, arguments: dict[str, str], options: dict[str, str]) -> Callable:
    flags = (f"--{option}={value}" for option, value in options.items())
    return command(ROLLFOR, "-C", root, name, *arguments.values(), *flags)


def rows(scratch: Path) -> Iterator[tuple[str, Times, Times, Times, Times]]:
    """Each feature's times in Python, on the command line, over MCP and on the web."""
    roots = [campaigns.sized(scratch / f"scale-{scale}", scale) for scale in (1, 10)]
    calls = [(name, arguments | options) for name, arguments, options in FEATURES.values()]
    over_mcp = zip(*(mcp_work.median_seconds(root, calls, repeats=20) for root in roots), strict=True)
    web = web_work.page_seconds(*roots, rounds=15)
    with ExitStack() as stack:
        tables = [stack.enter_context(Table(root)) for root in roots]
        for (label, feature), mcp in zip(FEATURES.items(), over_mcp, strict=True):
            python = medians(*(partial(_in_python, table, *feature) for table in tables), rounds=20)
            process = medians(*(_as_command(root, *feature) for root in roots), rounds=7)
            yield label, python, process, list(mcp), [it["roll"] for it in web] if label == "Check" else None
        yield (
            "The party; the GM's page",
            medians(*(table.party for table in tables), rounds=20),
            medians(*(command(ROLLFOR, "-C", root, "sheet") for root in roots), rounds=7),
            None,
            [it["GM's page"] for it in web],
        )
        for kind, label in (
            ("dndbeyond.json", "Import, D&D Beyond"),
            ("foundry.yml", "Import, Foundry YAML"),
        ):
            exports = [import_work.write_export(scratch, scale * 10**6, kind) for scale in (1, 10)]
            pairs = list(zip(tables, exports, strict=True))
            python = medians(*(partial(table.import_sheets, file) for table, file in pairs), rounds=5)
            process = medians(
                *(command(ROLLFOR, "-C", it.root, "import", file) for it, file in pairs), rounds=5
            )
            yield label, python, process, None, None


def ledger_rows(scratch: Path) -> Iterator[tuple[str, float, float]]:
    """Each piece of work, with its time on a new ledger and on a long one."""
    roots = [campaigns.with_ledger(scratch / f"ledger-{entries}", entries) for entries in (0, LONG_LEDGER)]
    with ExitStack() as stack:
        tables = [stack.enter_context(Table(root)) for root in roots]

        def check_both() -> None:
            for table in tables:
                table.check("Kael", "stealth")

        for label in ("Check", "Log"):
            works = (partial(_in_python, table, *FEATURES[label]) for table in tables)
            yield f"`{label.lower()}` in Python", *medians(*works, rounds=100)
        yield "`undo` in Python", *medians(*(table.undo for table in tables), rounds=100, before=check_both)
        for arguments in (["check", "Kael", "stealth"], ["log"], ["undo"]):
            works = (command(ROLLFOR, "-C", root, *arguments) for root in roots)
            yield f"`rollfor {arguments[0]}`", *medians(*works, rounds=15, before=check_both)
    new, long = web_work.page_seconds(*roots)
    for name in new:
        yield f"Web: {name}", new[name], long[name]
