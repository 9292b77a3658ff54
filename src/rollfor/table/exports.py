"""The log as a file: JSON, CSV or Markdown, made a page at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from rollfor.rules.durations import show_clock
from rollfor.table import blocks
from rollfor.table.history import Log
from rollfor.table.lines import safe

_COLUMNS = (
    *("id", "at", "kind", "character", "check", "dice", "total", "dc", "success", "degree", "xp"),
    *("entered", "undone", "words", "narration", "notes"),
)


def as_json(pages: Iterable[Log]) -> Iterator[str]:
    """What one log of all these entries would give."""
    notices = []
    for number, page in enumerate(pages):
        notices += page.notices
        lead = ", " if number else '{"kind": "log", "entries": ['
        yield lead + json.dumps(list(page.shown()))[1:-1]
    yield f'], "notices": {json.dumps(notices)}}}\n'


def as_csv(pages: Iterable[Log]) -> Iterator[str]:
    """A row for each character's roll."""
    for number, page in enumerate(pages):
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        if number == 0:
            writer.writerow(_COLUMNS)
        for shown in page.shown():
            sides = [shown["actor"], *shown["opponents"]] if "actor" in shown else shown.get("members")
            rolls = [{"label": it["text"], "total": it["total"]} for it in shown.get("rolls", [])]
            for part in sides or rolls or [{}]:
                row = {"character": ", ".join(shown["characters"]), **shown, **part, "kind": shown["kind"]}
                writer.writerow(_cell(row.get("label" if name == "check" else name)) for name in _COLUMNS)
        yield out.getvalue()


def as_markdown(pages: Iterable[Log]) -> Iterator[str]:
    for number, page in enumerate(pages):
        parts = ["# Log\n"] if number == 0 else []
        for result in page.entries:
            (_, heading), *lines = blocks.block(result.entry, page.players)
            clock = "" if page.players else f"*{show_clock(result.entry.clock).capitalize()}*\n\n"
            body = "".join(
                f"\n> {_escaped(text)}\n\n"
                if style == "story"
                else f"- {_escaped(text.strip().removeprefix('+ '))}\n"
                for style, text in lines
                if text
            )
            parts.append(f"\n## {_escaped(heading)}\n\n{clock}{body.rstrip()}\n")
        yield "".join(parts)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{safe(value)}" if safe(value).lstrip().startswith(("=", "+", "-", "@")) else safe(value)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$]|^[-+#])", r"\\\1", safe(text))
