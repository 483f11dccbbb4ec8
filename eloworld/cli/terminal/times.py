"""A run's times for people to read: as dates, where it has them."""

from contextlib import closing

from eloworld.cli.terminal.output import Format, print_rows
from eloworld.history.dates import dated
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run, date_of, has_grades, is_import
from eloworld.words import world_time

OF_A_MAP = ("x", "y", "group")


def named_time(run: Run, time: float) -> str:
    return date_of(run, time) or f"time {world_time(time)}"


def at_time(run: Run, time: float) -> str:
    return f"{'on' if run.epoch else 'at'} {named_time(run, time)}"


def print_timed_rows(run: Run, rows: Rows, form: Format) -> None:
    """CSV and JSON gain the date. A table has it instead of the time, and only what applies."""
    hidden = {"date", *OF_A_MAP * is_import(run), *["grade"] * (not has_grades(run))}
    with closing(dated(run, rows)) as rows:
        if form is not Format.table:
            print_rows(rows.columns, rows, form)
            return
        names = (name for name in rows.columns if name not in hidden)
        shown = ["date" if name == "time" and run.epoch else name for name in names]
        places = list(map(rows.columns.index, shown))
        print_rows(shown, ([row[place] for place in places] for row in rows), form)
