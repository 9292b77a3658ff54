"""Fuzz lengths of time: python fuzz/durations.py -max_total_time=180 -timeout=5

Needs the `fuzz` extra. Anything but a result or a RollforError is a fault.
"""

import sys

import atheris

with atheris.instrument_imports(include=["rollfor.rules.durations"]):
    from rollfor.errors import RollforError
    from rollfor.rules import durations

# Random bytes seldom spell a length, so half of the inputs are read as a choice among these.
PIECES = [
    *"0123456789smhdwr .,-+:٣²\n",
    *("a ", "an ", "one ", "half ", " and ", "hours", "min", "rounds", "weeks", "999999999999", "e9", "İ"),
]


def try_bytes(data: bytes) -> None:
    if data and data[0] % 2:
        text = "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
    else:
        text = data[1:].decode(errors="replace")
    try:
        seconds = durations.parse_duration(text)
    except RollforError:
        return
    assert 0 <= seconds <= durations.LONGEST
    assert durations.parse_duration(durations.show_duration(seconds)) == seconds
    parts = durations.clock_parts(seconds)
    assert sum(parts[name] * size for name, size in durations.CLOCK_PARTS.items()) == seconds


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_bytes)
    atheris.Fuzz()
