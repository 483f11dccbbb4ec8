"""Rows on standard output, as a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from eloworld.cli.options import Format


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    if form is Format.json:
        print(json.dumps([dict(zip(columns, row, strict=True)) for row in rows]))
    else:
        writer = csv.writer(sys.stdout, delimiter="," if form is Format.csv else "\t")
        writer.writerow(columns)
        writer.writerows(rows)
