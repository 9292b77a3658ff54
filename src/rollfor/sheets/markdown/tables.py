"""Finding the cells that belong to each ability or skill, however a table is laid out."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from msgspec import Struct

from rollfor.names import fold

_SUMS = re.compile(r"^(total|final|score|bonus|mod|modifier)( score| bonus)?$")

Recognise = Callable[[str], str | None]


class Record(Struct):
    """The cell that names something, and the other cells about it, each after its folded column title."""

    target: str
    name_cell: str
    title: str
    cells: list[tuple[str, str]]


def records_in(rows: list[list[str]], recognise: Recognise) -> list[Record]:
    return [record for part in _side_by_side(rows) for record in _records(part, recognise)]


def _side_by_side(rows: list[list[str]]) -> Iterator[list[list[str]]]:
    """A blank column after one with numbers parts two tables, unless it only sets off their sum."""
    columns = list(zip_longest(*rows, fillvalue=""))
    start, has_numbers = 0, False
    for n, column in enumerate(columns[:-1]):
        if has_numbers and not any(column) and not _SUMS.search(fold(columns[n + 1][0])):
            yield [row[start:n] or [""] for row in rows]
            start, has_numbers = n + 1, False
        has_numbers |= any(map(str.isdigit, "".join(column)))
    yield [row[start:] or [""] for row in rows]


def _records(rows: list[list[str]], recognise: Recognise) -> list[Record]:
    named = [[recognise(cell) for cell in row] for row in rows]
    across = [n for n, row in enumerate(named) if _runs_across(row)]
    if across:
        ends = [*across[1:], len(rows)]
        return [
            r
            for start, end in zip(across, ends, strict=True)
            for r in _columns(rows[start:end], named[start])
        ]
    titles = [""] * len(rows[0]) if any(named[0]) else [fold(cell) or cell for cell in rows[0]]
    return [record for row, names in zip(rows, named, strict=True) for record in _row(row, names, titles)]


def _runs_across(names: list[str | None]) -> bool:
    """Whether three different names stand side by side, to head columns."""
    return any(None not in names[n : n + 3] and len(set(names[n : n + 3])) == 3 for n in range(len(names)))


def _columns(rows: list[list[str]], names: list[str | None]) -> list[Record]:
    """The rows' labels stand in a column of their own, usually the first."""
    side = names.index(None) if None in names else len(names)
    labels = [fold("".join(row[side : side + 1])) for row in rows]
    return [
        Record(
            target,
            rows[0][column],
            labels[0] if side == 0 else "",
            [
                (label, row[column])
                for label, row in zip(labels[1:], rows[1:], strict=True)
                if column < len(row)
            ],
        )
        for column, target in enumerate(names)
        if target
    ]


def _row(row: list[str], names: list[str | None], titles: list[str]) -> list[Record]:
    """One record for each name in the row; each has as many cells before its name as the first."""
    starts = [n for n, name in enumerate(names) if name and name not in names[:n]]
    cells = list(zip([*titles, *[""] * len(row)], row, strict=False))
    found = []
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        end = len(row) if following is None else following - starts[0]
        others = [cells[n] for n in range(start - starts[0], end) if n != start]
        found.append(Record(names[start] or "", row[start], cells[start][0], others))
    return found
