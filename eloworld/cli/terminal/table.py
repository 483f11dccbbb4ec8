"""Aligned tables that stream. Nothing is cut: a column grows, wraps, or becomes a line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from math import isfinite
from operator import le
from typing import Any

from eloworld.cli.terminal.text import bold, width, wrap
from eloworld.words import printable

BLOCK_ROWS = 1_000
GAP = "  "
NARROWEST_WRAP = 12


@dataclass
class _Column:
    """Its width and decimals are measured a block of rows at a time, and only ever grow."""

    title: str
    width: int = 0
    decimals: int = 0
    has_numbers: bool = False
    has_text: bool = False

    def measure(self, values: Sequence[Any]) -> list[str]:
        fractions = [v for v in values if isinstance(v, float) and isfinite(v)]
        self.decimals = max(self.decimals, _decimals(fractions))
        for kind in set(map(type, values)) - {type(None)}:
            is_number = issubclass(kind, int | float) and kind is not bool
            self.has_numbers |= is_number
            self.has_text |= not is_number
        cells = [self._show(value) for value in values]
        self.width = max(self.width, width(self.title), *map(width, cells))
        return cells

    def pad(self, cell: str, room: int) -> str:
        spaces = " " * (room - width(cell))
        return spaces + cell if self.has_numbers and not self.has_text else cell + spaces

    def _show(self, value: Any) -> str:
        if isinstance(value, float):
            if value and not 0.001 <= abs(value) < 1e16:
                return f"{value:.3g}"
            return f"{value:.{self.decimals}f}" if abs(value) >= 0.1 else self._small(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else printable(str(value))

    def _small(self, value: float) -> str:
        """Beside large numbers, a small one must not be rounded to nothing."""
        text = f"{value + 0.0:.{self.decimals}f}"
        return text if float(text) or not value else f"{value:.2g}"


def _decimals(values: Sequence[float]) -> int:
    """As few as show every value exactly, but at most 4, or 3 from 100 up and 2 from 1000."""
    largest = max(map(abs, values), default=0)
    most = 2 if largest >= 1000 else 3 if largest >= 100 else 4
    return next((n for n in range(most) if all(round(v, n) == v for v in values)), most)


def table_lines(
    titles: Sequence[str], rows: Iterable[Sequence[Any]], room: int | None = None
) -> Iterator[str]:
    """With `room`, text columns wrap to fit it; failing that, each row is listed downward."""
    columns = [_Column(printable(title), width(printable(title))) for title in titles]
    source, is_first = iter(rows), True
    while (block := list(islice(source, BLOCK_ROWS))) or is_first:
        by_column = zip(columns, zip(*block, strict=True), strict=False)
        cells = list(zip(*(column.measure(values) for column, values in by_column), strict=True))
        widths = _fitted(columns, room)
        if widths is None and room is not None and block:
            yield from chain.from_iterable(_listed(columns, row, room) for row in cells)
        else:
            widths = widths or [column.width for column in columns]
            if is_first:
                yield from map(bold, _lines(columns, widths, [c.title for c in columns]))
                rules = (
                    "-" * n if c.title else " " * n for c, n in zip(columns, widths, strict=True)
                )
                yield GAP.join(rules).rstrip()
            yield from chain.from_iterable(_lines(columns, widths, row) for row in cells)
        is_first = False


def _fitted(columns: Sequence[_Column], room: int | None) -> list[int] | None:
    widths = [column.width for column in columns]
    if room is None:
        return widths
    room -= len(GAP) * (len(columns) - 1)
    for most in range(max(room, NARROWEST_WRAP), NARROWEST_WRAP - 1, -1):
        widths = [min(c.width, most) if c.has_text else c.width for c in columns]
        if sum(widths) <= room:
            return widths
    return None


def _lines(columns: Sequence[_Column], widths: Sequence[int], row: Sequence[str]) -> Iterator[str]:
    fits = all(map(le, map(width, row), widths))
    for parts in [row] if fits else zip_longest(*map(wrap, row, widths), fillvalue=""):
        yield GAP.join(map(_Column.pad, columns, parts, widths)).rstrip()


def _listed(columns: Sequence[_Column], row: Sequence[str], room: int) -> Iterator[str]:
    margin = min(max(width(column.title) for column in columns), room // 2)
    sides, widths = [_Column(""), _Column("")], [margin, room - margin - len(GAP)]
    for column, cell in zip(columns, row, strict=True):
        yield from _lines(sides, widths, [column.title, cell])
    yield ""
