"""Prints the tables of docs/benchmarks.md: all of them, or the sections that are named."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import check_work
import dice_work
import limit_work
import load_work
import mcp_work
import size_work
import web_work
from timing import ROLLFOR, command, medians, process, shown

from rollfor import Table


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def sample(root: Path) -> Path:
    with Table.init(root, sample=True):
        return root


def peers(scratch: Path) -> None:
    check = [ROLLFOR, "-C", sample(scratch), "check", "Kael", "stealth"]
    bare_roll = command(sys.executable, "-c", "import d20; d20.roll('1d20+5')")
    whole = (
        "a whole `rollfor check` process",
        "one `d20.roll`",
        *medians(bare_roll, command(*check), rounds=40),
    )
    table(
        ["Work", "Peer", "Peer's time", "rollfor", "Times as fast"],
        (
            [work, peer, shown(theirs), shown(ours), f"{theirs / ours:,.1f}"]
            for work, peer, theirs, ours in (*check_work.rows(), whole, *dice_work.rows())
        ),
    )
    print(f"The check's process peaks at {process(check).megabytes:.0f} MB.\n")


def ledger(scratch: Path) -> None:
    table(
        ["Work", "A new ledger", f"{size_work.LONG_LEDGER:,} entries", "Ratio"],
        (
            [work, shown(new), shown(long), f"{long / new:.2f}"]
            for work, new, long in size_work.ledger_rows(scratch)
        ),
    )


def sizes(scratch: Path) -> None:
    table(
        ["Feature", "Python", "Command line", "MCP", "Web"],
        (
            [feature, *(" / ".join(map(shown, times or ())) for times in interfaces)]
            for feature, *interfaces in size_work.rows(scratch)
        ),
    )


def serving(scratch: Path) -> None:
    (warm,) = mcp_work.median_seconds(sample(scratch / "mcp"), mcp_work.CALLS[:1])
    reach = web_work.reach_seconds(sample(scratch / "web"))
    table(
        ["Work", "Result"],
        [
            ["A warm MCP `check`, at the median", shown(warm)],
            [f"A roll reaches {web_work.PAGES} open pages, at the 95th percentile", shown(reach)],
            [
                f"Stored checks a second over {load_work.CAMPAIGNS} campaigns",
                f"{load_work.checks_a_second(scratch):,.0f}",
            ],
        ],
    )


def limits(scratch: Path) -> None:
    table(
        ["Limit", "Within it", "Memory", "Refused past it"],
        (
            [name, shown(within.seconds), f"{within.megabytes:.0f} MB", shown(past.seconds)]
            for name, within, past in limit_work.rows(scratch)
        ),
    )


SECTIONS = {section.__name__: section for section in (peers, ledger, sizes, serving, limits)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"The sections are {', '.join(SECTIONS)}.")
    for name in sys.argv[1:] or SECTIONS:
        print(f"## {name.capitalize()}\n")
        with TemporaryDirectory() as folder:
            SECTIONS[name](Path(folder))
