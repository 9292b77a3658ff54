"""The command line: parse, call `Table`, show."""

import gc
import os
import sys

from rollfor.cli.startup import import_libraries


def main() -> None:
    # Collecting garbage at import, and freeing every object at exit, would be a fifth of a check's life.
    gc.disable()
    import_libraries()
    from rollfor.cli.app import run

    os._exit(run(sys.argv[1:]))  # `run` has closed the store and flushed what it printed
