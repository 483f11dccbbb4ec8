"""The `metrics` table, and the labels that go with measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from eloworld.store.bulk import insert_rows
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, read_run
from eloworld.store.runs.lease import lock_run
from eloworld.store.schema import agents, metrics


class MetricRow(NamedTuple):
    time: float
    cohort: str | None  # None means all
    grade: str | None
    name: str
    value: float | None


def replace_metrics(database: Database, run_id: int, rows: Sequence[MetricRow]) -> None:
    with database.write() as connection:
        lock_run(connection, run_id)
        read_run(connection, run_id)  # it may have been deleted meanwhile
        connection.execute(metrics.delete().where(metrics.c.run_id == run_id))
        insert_rows(connection, metrics, MetricRow._fields, run_id, rows, lambda: None)


def read_metrics(database: Database, run: Run, final_only: bool = False) -> list[MetricRow]:
    """The stored rows, in no order; none if the run has gone on since they were stored."""
    query = sa.select(*(metrics.c[name] for name in MetricRow._fields))
    query = query.where(metrics.c.run_id == run.id)
    if final_only:
        query = query.where(metrics.c.time == run.time)
    with database.read() as connection:
        rows = list(map(MetricRow._make, connection.execute(query)))
    return rows if rows and max(row.time for row in rows) == run.time else []


def read_agent_names(connection: sa.Connection, run: Run) -> dict[int, str]:
    """Those present at the run's time, even if it has gone on since."""
    is_present = sa.or_(agents.c.left_at.is_(None), agents.c.left_at >= run.time)
    query = sa.select(agents.c.id, agents.c.name).where(agents.c.run_id == run.id, is_present)
    return {row.id: row.name for row in connection.execute(query)}
