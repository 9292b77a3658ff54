"""Timing calls and whole processes. Rivals take turns, so that a busy moment costs each the same."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

ROLLFOR = str(Path(sys.executable).with_name("rollfor"))
# An installed program has its bytecode.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Finished(NamedTuple):
    status: int
    seconds: float
    megabytes: float
    errors: str


def process(command: Sequence[str | Path], **settings: object) -> Finished:
    # Linux counts the memory of whatever starts a process as its own, so a small program does the starting.
    started = time.perf_counter()
    done = subprocess.run(
        ["time", "--format=%M", "--quiet", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=_ENVIRONMENT,
        **settings,
    )
    seconds = time.perf_counter() - started
    *errors, kilobytes = done.stderr.splitlines()
    return Finished(done.returncode, seconds, int(kilobytes) / 1000, "\n".join(errors))


def command(*arguments: str | Path) -> Callable[[], object]:
    return lambda: subprocess.run(arguments, stdout=subprocess.DEVNULL, env=_ENVIRONMENT, check=True)


def medians(
    *works: Callable[[], object], rounds: int, before: Callable[[], object] | None = None
) -> list[float]:
    """Wall-clock seconds for each work. The first round only warms up; `before` each round is not timed."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        if before:
            before()
        for work, taken in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken[1:]) for taken in times]


def shown(seconds: float) -> str:
    unit, size = ("µs", 1e-6) if seconds < 1e-3 else ("ms", 1e-3) if seconds < 1 else ("s", 1)
    return f"{seconds / size:.{0 if seconds / size >= 10 else 1}f} {unit}"
