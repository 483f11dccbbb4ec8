"""Dates beside the times in rows."""

from collections.abc import Iterator
from contextlib import closing

from eloworld.events import Row
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run, date_of


def dated(run: Run, rows: Rows) -> Rows:
    """If the run has dates, the rows gain a last column with that of their `time`."""
    place = rows.columns.index("time")

    def extended() -> Iterator[Row]:
        with closing(rows):
            yield from ((*row, date_of(run, row[place])) for row in rows)

    return rows if run.epoch is None else Rows((*rows.columns, "date"), extended())


def dates_of(run: Run, times: list[float]) -> list[str] | None:
    return [str(date_of(run, time)) for time in times] if run.epoch else None
