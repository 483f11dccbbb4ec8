"""Rows on standard output, as a table, CSV or JSON, in flat memory."""

import io
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from eloworld.cli.terminal.table import table_lines
from eloworld.cli.terminal.text import terminal_width
from eloworld.store.formats import json_objects, write_csv
from eloworld.words import printable


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    """A table rounds fractions for reading; CSV and JSON keep every digit."""
    out = sys.stdout
    if form is Format.table:
        out.writelines(f"{line}\n" for line in table_lines(columns, rows, terminal_width(out)))
    elif form is Format.csv:
        if out.isatty():
            columns, rows = _harmless(columns), map(_harmless, rows)
        elif isinstance(out, io.TextIOWrapper):  # the same bytes on every platform and locale
            out.reconfigure(encoding="utf-8", errors=out.errors, newline="")
        write_csv(out, columns, rows)
    else:
        objects = json_objects(columns, rows)
        out.write(f"[{next(objects, '')}")
        out.writelines(f",\n {each}" for each in objects)
        out.write("]\n")
    out.flush()


def print_records(records: Sequence[Mapping[str, Any]], form: Format) -> None:
    """All have the same keys. `Records` may know those even if there are none."""
    columns = getattr(records, "_columns", None) or list(records[0])
    print_rows(columns, ([*record.values()] for record in records), form)


def _harmless(row: Sequence[Any]) -> list[Any]:
    return [printable(value) if isinstance(value, str) else value for value in row]
