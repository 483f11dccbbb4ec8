"""Telling Postgres's planner of a new run.

It takes a run that its statistics have not seen to have one row, and then a join never ends.
Autovacuum looks again only when a table has grown by a tenth.
"""

import sqlalchemy as sa

from eloworld.store import schema

# A sample of 3,000 rows. It lists at most ten runs, and the planner averages over all others.
DETAIL = 10


def count_runs_anew(connection: sa.Connection) -> None:
    """A table that is busy, or that another role owns, is skipped."""
    if connection.dialect.name != "sqlite":
        tables = (*schema.events.values(), schema.agents)
        columns = ", ".join(f"{table.name} (run_id)" for table in tables)
        connection.exec_driver_sql(f"set local default_statistics_target = {DETAIL}")
        connection.exec_driver_sql(f"analyze (skip_locked) {columns}")
