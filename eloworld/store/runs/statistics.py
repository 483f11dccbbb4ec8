"""Telling Postgres's planner of a new run.

It takes a run that its statistics have not seen to have one row, and then a join never ends.
Autovacuum looks again only when a table has grown by a tenth.
"""

from contextlib import suppress

from eloworld.errors import StorageError
from eloworld.store import schema
from eloworld.store.database import Database

# A sample of 3,000 rows. It lists at most ten runs, and the planner averages over all others.
DETAIL = 10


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
