"""The command line: parse, call `Table`, show."""

import gc
import sys


def main() -> None:
    # Collecting garbage at import and at exit would be a fifth of a check's short life.
    gc.disable()
    from rollfor.cli.app import run

    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
