"""The `metrics` table, and the labels that go with measurements."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import sqlalchemy as sa

from eloworld.store.bulk import insert_rows
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, read_run
from eloworld.store.runs.lease import lock_run
from eloworld.store.schema import metrics


class MetricRow(NamedTuple):
    time: float
    cohort: Annotated[str | None, "null means all"]
    grade: Annotated[str | None, "null means all"]
    name: str
    value: float | None


def replace_metrics(database: Database, run_id: int, rows: Sequence[MetricRow]) -> None:
    with database.write() as connection:
        lock_run(connection, run_id)
        read_run(connection, run_id)  # it may have been deleted meanwhile
        connection.execute(metrics.delete().where(metrics.c.run_id == run_id))
        insert_rows(connection, metrics, MetricRow._fields, run_id, rows, lambda: None)


def read_metrics(
    database: Database, run: Run, final_only: bool = False, end: float | None = None
) -> list[MetricRow]:
    """The stored rows, in no order, if they were taken when the run ended at `end`, or now."""
    end, of_run = run.time if end is None else end, metrics.c.run_id == run.id
    query = sa.select(*(metrics.c[name] for name in MetricRow._fields)).where(of_run)
    if final_only:
        query = query.where(metrics.c.time == end)
    with database.read() as connection:
        if connection.scalar(sa.select(sa.func.max(metrics.c.time)).where(of_run)) != end:
            return []
        return list(map(MetricRow._make, connection.execute(query)))
