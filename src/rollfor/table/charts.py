"""Chances as bars: in the terminal, and as an SVG file."""

from fractions import Fraction
from html import escape
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rollfor.table.lines import Line, percent, safe

if TYPE_CHECKING:
    from rollfor.dice import Distribution

_BAR = 30
_MOST_BARS = 41
_STYLE = """
text { font: 14px system-ui, -apple-system, 'Segoe UI', sans-serif; fill: #24292f }
.title { font-size: 18px; font-weight: 650 } .figure { font-weight: 600 }
.quiet { fill: #59636e; font-size: 13px } .card { fill: #fff; stroke: #d1d9e0 }
.track { fill: #eff2f5 } .good { fill: #2f7d6d } .bad { fill: #c4573f }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .quiet { fill: #9198a1 } .card { fill: #0d1117; stroke: #3d444d }
  .track { fill: #1c2128 } .good { fill: #4fb39e } .bad { fill: #e0795f }
}"""


class Row(Struct, frozen=True):
    label: str
    chance: Fraction
    good: bool = True
    dc: int | None = None
    aside: str = ""

    def to_json(self) -> dict[str, Any]:
        dc = {} if self.dc is None else {"dc": self.dc}
        return {"label": self.label, **dc, "chance": float(self.chance), "fraction": str(self.chance)}


class Section(Struct, frozen=True):
    heading: str
    rows: list[Row]
    full: Fraction = Fraction(1)  # the chance that fills a bar


class Chart(Struct, frozen=True):
    title: str
    figure: str
    sections: list[Section]
    notes: list[str]

    @property
    def _longest_label(self) -> int:
        return max((len(row.label) for section in self.sections for row in section.rows), default=0)

    def lines(self) -> list[Line]:
        lines: list[Line] = [("title", self.title), ("total", self.figure)]
        lines += [("quiet", note) for note in self.notes if note]
        for section in self.sections:
            lines += [("plain", ""), ("title", section.heading)] if section.rows else []
            for row in section.rows:
                filled = round(row.chance / section.full * _BAR)
                bar = "█" * filled + "·" * (_BAR - filled)
                text = f"  {row.label:<{self._longest_label}}  {bar} {percent(row.chance):>6}  {row.aside}"
                lines.append(("plain" if row.good else "quiet", text.rstrip()))
        return lines

    def svg(self) -> str:
        left, bar = 44 + round(7.6 * self._longest_label), 340
        asides = max((len(row.aside) for section in self.sections for row in section.rows), default=0)
        width = max(
            left + bar + 90 + 7 * asides,
            56 + 10 * len(self.title),
            *(56 + 7 * len(it) for it in self.notes),
            0,
        )
        parts = [_text(24, 38, self.title, "title"), _text(24, 62, self.figure, "figure")]
        y = 62
        for note in filter(None, self.notes):
            parts.append(_text(24, y := y + 20, note, "quiet"))
        for section in (section for section in self.sections if section.rows):
            parts.append(_text(24, y := y + 36, section.heading, "figure"))
            for row in section.rows:
                y += 24
                length = float(row.chance / section.full) * bar
                parts += [
                    _text(24, y, row.label),
                    f'<rect class="track" x="{left}" y="{y - 13}" width="{bar}" height="16" rx="3"/>',
                    f'<rect class="{"good" if row.good else "bad"}" x="{left}" y="{y - 13}" '
                    f'width="{length:.1f}" height="16" rx="3"/>',
                    _text(left + bar + 12, y, percent(row.chance)),
                    _text(left + bar + 70, y, row.aside, "quiet") if row.aside else "",
                ]
        height = y + 26
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}">\n<title>{escape(safe(self.title))}</title>\n'
            f"<style>{_STYLE}\n</style>\n"
            f'<rect class="card" x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="10"/>\n'
            + "\n".join(filter(None, parts))
            + "\n</svg>\n"
        )


def _text(x: int, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" class="{style}">{escape(safe(text))}</text>'


def distribution_chart(odds: Distribution) -> Chart:
    """A bar for each total or, where there are many, for each run of totals; thin tails share a bar."""
    totals, weights = list(odds.weights), list(odds.weights.values())
    below = [0, *accumulate(weights)]
    first, last = 0, len(totals) - 1
    if len(totals) > _MOST_BARS:
        first = next(index for index in range(len(totals)) if below[index + 1] * 4000 > below[-1])
        last = max(index for index in range(len(totals)) if (below[-1] - below[index]) * 4000 > below[-1])
    step = -(-(last + 1 - first) // _MOST_BARS)
    edges = sorted({0, *range(first, last + 1, step), last + 1, len(totals)})
    rows = [
        Row(
            str(totals[low]) if high - low == 1 else f"{totals[low]} to {totals[high - 1]}",
            Fraction(below[high] - below[low], odds.denominator),
            aside=f"at least: {percent(Fraction(below[-1] - below[low], odds.denominator))}",
        )
        for low, high in pairwise(edges)
    ]
    notes = []
    if odds.remainder:
        notes.append(
            f"Explosions are followed {odds.depth} deep; the remainder is {float(odds.remainder):.2g}."
        )
    figure = f"mean {float(odds.mean):.6g}, from {totals[0]} to {totals[-1]}"
    return Chart(odds.expression, figure, [Section("Totals", rows, max(row.chance for row in rows))], notes)
