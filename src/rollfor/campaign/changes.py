"""A change to one field: made, completed after a crash, and reversed by its difference."""

import json
from typing import Any, Literal

from msgspec import UNSET, Struct

from rollfor.campaign.document import Document, KeyPath
from rollfor.rules.durations import clock_parts, show_clock
from rollfor.rules.values import as_list, whole_number

Kind = Literal["value", "count", "items", "line", "clock"]


class Change(Struct, frozen=True):
    """UNSET stands for a field that is absent. A "line" holds only the line added or removed."""

    file: str
    path: KeyPath
    kind: Kind
    before: Any = UNSET
    after: Any = UNSET

    @property
    def field(self) -> str:
        return f"{self.file}: {'.'.join(self.path)}" if self.path else self.file

    def describe(self) -> str:
        if self.kind == "line":
            return f"{self.field} {'loses' if self.after is UNSET else 'gains'} a line"
        if not self.path:
            return f"{self.file} is {'removed' if self.after is UNSET else 'created'}"
        show = show_clock if self.kind == "clock" else _show_value
        return f"{self.field} {show(self.before)} → {show(self.after)}"


def _show_value(value: Any) -> str:
    text = "none" if value is UNSET else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 120 else f"{text[:117]}..."


def current(document: Document, path: KeyPath, kind: Kind) -> Any:
    return document.clock() if kind == "clock" else document.get(path)


def make(document: Document, change: Change) -> None:
    if change.kind == "clock":
        for part, value in clock_parts(change.after).items():
            if value != document.number((*change.path, part)):
                document.put((*change.path, part), value)
    elif change.kind == "line":
        lines = [line for line in _lines(document, change.path) if line not in (change.before, change.after)]
        document.put(change.path, lines if change.after is UNSET else [*lines, change.after])
    else:
        document.put(change.path, change.after)


def _lines(document: Document, path: KeyPath) -> list[Any]:
    value = document.get(path)
    return [value] if isinstance(value, str) and value else document.items(path[0])


def complete(document: Document, changes: list[Change]) -> list[str]:
    """Make committed changes that may or may not have reached the file. Says which edits were kept."""
    by_field: dict[tuple[KeyPath, Any], list[Change]] = {}
    for change in changes:
        line = change.after or change.before if change.kind == "line" else None
        by_field.setdefault((change.path, line), []).append(change)
    kept = []
    for steps in by_field.values():
        first, last = steps[0], steps[-1]
        if first.path and document.data is None:
            return [f"{first.file} was removed while a change to it was unfinished. It stays removed."]
        if first.kind == "line" or (now := current(document, first.path, first.kind)) == first.before:
            make(document, last)
        elif now != last.after and first.path:
            kept.append(f"{first.field} was edited while a change to it was unfinished. The edit is kept.")
    return kept


def reversal(document: Document, change: Change) -> Change | None:
    """What takes the change back from the file as it is now; None if a later edit stands in the way."""
    if document.data is None and change.path:
        return None
    if change.kind == "line":
        return Change(change.file, change.path, "line", before=change.after)
    now = current(document, change.path, change.kind)
    if now == change.after:
        restored = change.before
    elif change.kind == "clock":
        restored = max(0, now - (change.after - change.before))
    elif change.kind == "count":
        before = 0 if change.before in (UNSET, None, "") else whole_number(change.before, change.field)
        restored = max(0, (document.number(change.path) or 0) - (change.after - before))
        if change.path == ("hp", "current"):
            restored = min(restored, document.number(("hp", "max")) or restored)
    elif change.kind == "items":
        before_items = as_list(change.before or None, change.field)
        added = [item for item in change.after if item not in before_items]
        items = [item for item in document.items(change.path[0]) if item not in added]
        restored = items + [item for item in before_items if item not in change.after and item not in items]
    else:
        return None
    return Change(change.file, change.path, change.kind, now, restored)
