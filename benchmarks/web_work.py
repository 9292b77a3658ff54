"""The web table, as its own process on loopback. Each function rolls in the campaign that it is given."""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

from timing import ROLLFOR, medians, shown

from rollfor import Table

PAGES, ROLLS = 50, 200


class _Served:
    def __init__(self, root: Path, links: dict) -> None:
        with Table(root) as table:
            party = table.party()
            self.who, self.what = party.characters[0].file, next(iter(table.rules().ruleset.abilities))
        self.port = urlsplit(links["gm"]).port
        self.gm, *self.players = (urlsplit(it).path for it in (links["gm"], *links["players"].values()))
        self._attempt = ""

    def fetch(self, path: str, **form: object) -> str:
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("POST" if form else "GET", path, urlencode(form) or None)
        answer = connection.getresponse()
        text = answer.read().decode()
        connection.close()
        assert answer.status == 200, text
        return text

    def call(self) -> None:
        self.fetch(f"{self.gm}propose", who=self.who)
        self._attempt = re.findall(r'id="a-(\w+)"', self.fetch(self.gm))[-1]
        self.fetch(f"{self.gm}call", attempt=self._attempt, who=self.who, what=self.what, dc=12)

    def roll(self) -> None:
        self.fetch(f"{self.players[0]}roll", attempt=self._attempt)


@contextmanager
def _served(root: Path) -> Iterator[_Served]:
    command = [ROLLFOR, "-C", root, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield _Served(root, json.loads(server.stdout.readline()))
        finally:
            server.terminate()


def page_seconds(*roots: Path, rounds: int = 40) -> list[dict[str, float]]:
    """For each campaign, the median time of the GM's page, a player's page and a player's roll.

    The campaigns take turns. Each first rolls a full feed, so that their pages are of one length.
    """
    with ExitStack() as stack:
        tables = [stack.enter_context(_served(root)) for root in roots]

        def call_all() -> None:
            for table in tables:
                table.call()

        works = [
            work
            for it in tables
            for work in (it.roll, lambda it=it: it.fetch(it.gm), lambda it=it: it.fetch(it.players[0]))
        ]
        medians(*works, rounds=25, before=call_all)
        times = iter(medians(*works, rounds=rounds, before=call_all))
        return [{name: next(times) for name in ("roll", "GM's page", "player's page")} for _ in tables]


def reach_seconds(root: Path, pages: int = PAGES, rolls: int = ROLLS) -> float:
    """The 95th percentile of the time from a player's Roll until the last open page has been sent the result.

    A page is an event stream. They are dealt in turn to the GM and the players.
    """
    with _served(root) as table:
        return statistics.quantiles(asyncio.run(_reach(table, pages, rolls)), n=20)[-1]


async def _reach(table: _Served, pages: int, rolls: int) -> list[float]:
    streams, times = [], []
    for path in islice(cycle([table.gm, *table.players]), pages):
        reader, writer = await asyncio.open_connection("127.0.0.1", table.port, limit=2**24)
        writer.write(f"GET {path}events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        await _event_with(reader, b'"feed"')
        streams.append((reader, writer))
    for _ in range(rolls):
        table.call()
        started = time.perf_counter()
        rolling = asyncio.create_task(asyncio.to_thread(table.roll))
        await asyncio.gather(*(_event_with(reader, b'"feed"') for reader, _ in streams))
        times.append(time.perf_counter() - started)
        await rolling
    for _, writer in streams:
        writer.close()
    return times


async def _event_with(reader: asyncio.StreamReader, mark: bytes) -> None:
    while mark not in await reader.readuntil(b"\n\n"):
        pass


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1]) if sys.argv[1:] else Table.init(scratch, sample=True).root
        print(f"A roll reaches {PAGES} pages in {shown(reach_seconds(folder))} at the 95th percentile")
        for name, seconds in page_seconds(folder)[0].items():
            print(f"{name}: {shown(seconds)}")
