"""The command line: parse, call `Table`, show."""

import gc
import os
import sys


def main() -> None:
    # Collecting garbage at import, and freeing every object at exit, would be a fifth of a check's life.
    gc.disable()
    from rollfor.cli.app import run

    os._exit(run(sys.argv[1:]))  # `run` has closed the store and flushed what it printed
