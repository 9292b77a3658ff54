"""How many stored checks a second the machine sustains: a process for each core, over 100 campaigns."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path

from rollfor import Table

CAMPAIGNS, SECONDS = 100, 10


def _play(roots: list[Path]) -> int:
    tables = [Table(root) for root in roots]
    end = time.perf_counter() + SECONDS
    for table in cycle(tables):
        table.check("Kael", "stealth", dc=15, significant=True)
        if time.perf_counter() > end:
            break
    return sum(table.verify().entries for table in tables)


def checks_a_second(scratch: Path) -> float:
    roots = [scratch / f"load-{number}" for number in range(CAMPAIGNS)]
    for root in roots:
        Table.init(root, sample=True).close()
    workers = os.cpu_count() or 1
    with ProcessPoolExecutor(workers) as pool:
        return sum(pool.map(_play, [roots[first::workers] for first in range(workers)])) / SECONDS
