"""Telling Postgres's planner of a new run.

It takes a run that its statistics have not seen to have one row, and then a join never ends.
Autovacuum looks again only when a table has grown by a tenth.
"""

from contextlib import suppress

from eloworld.errors import StorageError
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, list_runs
from eloworld.store.runs.status import Status

# A sample of 3,000 rows. It lists at most ten runs, and the planner averages over all others.
DETAIL = 10
SHORT_RUN_EVENTS = 20_000  # with fewer, counting is a noticeable part of the run's time


def count_runs_anew(database: Database) -> None:
    """After the run's commit, which no failure here may undo.

    A table that is busy, or that another role owns, is skipped.
    """
    if not database.is_sqlite:
        tables = (*schema.events.values(), schema.agents)
        columns = ", ".join(f"{table.name} (run_id)" for table in tables)
        with suppress(StorageError), database.write() as connection:
            connection.exec_driver_sql(f"set local default_statistics_target = {DETAIL}")
            connection.exec_driver_sql(f"analyze (skip_locked) {columns}")


def is_counted_later(database: Database, run: Run) -> bool:
    """A short run of a sweep is counted when the last in its queue finishes."""
    if database.is_sqlite or run.sweep_id is None or run.totals.events >= SHORT_RUN_EVENTS:
        return False
    queued = schema.runs.c.sweep_id == run.sweep_id, schema.runs.c.status == Status.QUEUED
    return bool(list_runs(database, *queued, limit=1))
