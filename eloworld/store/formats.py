"""Rows as CSV that is safe in a spreadsheet, and as JSON that every parser reads."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from eloworld.files.cells import FORMULA as FORMULA

_NUMBERS = frozenset({int, float, type(None)})
_strict_json = json.JSONEncoder(allow_nan=False, default=str).encode


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    # Before Python 3.13 the writer quotes a carriage return only if it ends lines with one.
    quoting = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)

    def write(row: Sequence[Any]) -> None:
        cells = [value if type(value) in _NUMBERS else csv_cell(value) for value in row]
        has_return = any("\r" in cell for cell in cells if type(cell) is str)
        (quoting if has_return else writer).writerow(cells)

    write(columns)
    for row in rows:
        write(row)


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    write_csv(file := io.StringIO(), columns, rows)
    return file.getvalue()


def csv_cell(value: Any) -> Any:
    """Truth as 1 or 0, and an apostrophe before text that a spreadsheet would evaluate."""
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if isinstance(value, bool):
        return int(value)
    return as_json(value) if isinstance(value, list | dict) else value


def json_objects(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    return (as_json(dict(zip(columns, row, strict=True))) for row in rows)


def as_json(value: Any) -> str:
    """JSON has no NaN or infinity, so they become null."""
    try:
        return _strict_json(value)
    except ValueError:
        loose = json.dumps(value, default=str)
        return _strict_json(json.loads(loose, parse_constant=lambda _: None))
