"""Writing to the terminal: colour where it is wanted, and no crash where a character can't be shown."""

import codecs
import io
import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, Protocol

import click

from rollfor.table.lines import Line, Progress, safe

_PATIENCE = 0.7  # seconds
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True},
    "quiet": {"dim": True},
    "total": {"bold": True},
    "good": {"fg": "green", "bold": True},
    "bad": {"fg": "red", "bold": True},
    "story": {"italic": True},
    "offer": {"fg": "cyan"},
    "warning": {"fg": "yellow"},
}
_PLAIN = {
    "🎲": "*",
    "✅": "",
    "❌": "",
    "→": "->",
    "█": "#",
    "·": ".",
    "—": "-",
    "–": "-",
    "’": "'",
    "“": '"',
    "”": '"',
}
_PLAIN |= dict(zip("▁▂▃▄▅▆▇", "_.:-=+*", strict=True))


class Showable(Protocol):
    def lines(self) -> list[Line]: ...
    def to_json(self) -> dict[str, Any]: ...


def _plainer(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(
        _PLAIN.get(character, "?") for character in error.object[error.start : error.end]
    ), error.end


def tolerate_any_console() -> None:
    codecs.register_error("rollfor", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="rollfor")


def on_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def print_lines(lines: Iterable[Line]) -> None:
    terminal = sys.stdout.isatty()
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    shown = []
    for style, text in lines:
        text = safe(text)
        if terminal and len(text) > (width := min(100, os.get_terminal_size().columns or 100)):
            import textwrap

            text = textwrap.fill(text, width, subsequent_indent="" if style == "story" else "    ")
        shown.append(click.style(text, **_STYLES[style]) if colour and text and style in _STYLES else text)
    print_text("\n".join(shown) + "\n")


def print_text(text: str) -> None:
    # Naming the stream keeps click from writing UTF-8 to a console that can only show ASCII.
    click.echo(text, file=sys.stdout, nl=False)


def print_json(value: Any) -> None:
    print_text(json.dumps(value) + "\n")


def show(result: Showable, as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
    else:
        print_lines(result.lines())


def refuse(message: str, as_json: bool) -> None:
    if as_json:
        print_json({"error": {"message": message}})
    else:
        click.echo("Error: " + "\n".join(map(safe, message.split("\n"))), file=sys.stderr)


def ask(question: str, keys: str) -> str | None:
    """One key, or None for any other."""
    print_text(f"{safe(question)} ")
    try:
        key = click.getchar().lower()
    except EOFError:
        key = ""
    chosen = key if len(key) == 1 and key in keys else None
    print_text(f"{chosen or ''}\n\n")
    return chosen


def _status(text: str) -> None:
    click.echo(f"\r{text:<60}\r", file=sys.stderr, nl=False)


def progress(label: str) -> Progress:
    """Reports on a terminal, once the work has taken long enough to wonder about."""
    started = time.monotonic()

    def report(done: int, whole: int) -> None:
        if sys.stderr.isatty() and time.monotonic() - started > _PATIENCE:
            _status(f"{label} {done:,} of {whole:,}" if done < whole else "")

    return report


def while_showing[T](label: str, work: Callable[[], T]) -> T:
    """For work of unknown length: on a terminal, the seconds count up until it is done."""
    if not sys.stderr.isatty():
        return work()
    done, started = threading.Event(), time.monotonic()

    def count() -> None:
        shown = False
        while not done.wait(_PATIENCE):
            _status(f"{label}... {time.monotonic() - started:.0f} s")
            shown = True
        if shown:
            _status("")

    counter = threading.Thread(target=count)
    counter.start()
    try:
        return work()
    finally:
        done.set()
        counter.join()
