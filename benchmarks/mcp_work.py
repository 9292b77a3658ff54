"""Tool calls as a client sees them: wall-clock seconds over stdio, with the server warm.

python benchmarks/mcp_work.py [FOLDER] times a d20 sample party. The calls write to the folder.
"""

import statistics
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import anyio
from mcp import Client, StdioServerParameters

from rollfor import Table

ToolCall = tuple[str, dict[str, Any]]

CALLS: list[ToolCall] = [
    ("check", {"who": "Kael", "what": "stealth", "dc": 15}),
    ("check", {"who": "Kael", "what": "stealth", "dc": 10, "significant": True}),
    ("check", {"who": "Kael", "what": "I sneak past the dozing guard"}),
    ("contest", {"who": "Kael", "what": "stealth", "other": "Warden", "their_what": "perception"}),
    ("group", {"what": "stealth", "dc": 12}),
    ("odds", {"who": "Kael", "what": "stealth", "dc": 15}),
    ("roll", {"expression": "2d6+3"}),
    ("sheet", {"who": "Kael"}),
    ("log", {}),
]
WARM_UP = 10


def median_seconds(folder: Path | str, calls: Sequence[ToolCall] = CALLS, repeats: int = 200) -> list[float]:
    """The median time of each call, in order, from one server on this campaign folder."""
    return anyio.run(_medians, folder, calls, repeats)


async def _medians(folder: Path | str, calls: Sequence[ToolCall], repeats: int) -> list[float]:
    server = StdioServerParameters(command=sys.executable, args=["-m", "rollfor", "-C", str(folder), "mcp"])
    async with Client(server) as client:
        return [
            statistics.median([await _seconds(client, call) for _ in range(WARM_UP + repeats)][WARM_UP:])
            for call in calls
        ]


async def _seconds(client: Client, call: ToolCall) -> float:
    started = time.perf_counter()
    result = await client.call_tool(*call)
    seconds = time.perf_counter() - started
    if result.is_error:
        raise RuntimeError(f"{call} was refused: {result.content}")
    return seconds


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        Table.init(scratch, sample=True).close()
        medians = median_seconds(sys.argv[1] if sys.argv[1:] else scratch)
    for (name, arguments), median in zip(CALLS, medians, strict=True):
        print(f"{median * 1000:7.2f} ms  {name} {arguments}")
