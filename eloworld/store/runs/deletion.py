"""Deleting a run a little at a time, so that other writers are never kept waiting."""

import time

import sqlalchemy as sa

from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import list_runs, set_status
from eloworld.store.runs.lease import evict, wait_for_doubtful_holder
from eloworld.store.runs.status import HALF_DELETED, Status

CHUNK_ROWS = 10_000
GAP_SECONDS = 0.02  # longer than a waiting writer's turn, so that one gets in
LARGE_TABLES = (*schema.events.values(), schema.agents, schema.keyframes)


def delete_run(database: Database, run_id: int) -> None:
    wait_for_doubtful_holder(database, run_id)
    with database.write() as connection:
        evict(connection, run_id)
        set_status(connection, run_id, Status.FAILED, HALF_DELETED)
    for table in LARGE_TABLES:
        rows = 20 if table is schema.keyframes else CHUNK_ROWS
        while _delete_chunk(database, run_id, table.primary_key.columns[1], rows):
            time.sleep(GAP_SECONDS if database.is_sqlite else 0)
    with database.write() as connection:
        for table in schema.metadata.tables.values():
            if "run_id" in table.c:
                connection.execute(table.delete().where(table.c.run_id == run_id))
        connection.execute(schema.runs.delete().where(schema.runs.c.id == run_id))


def delete_sweep(database: Database, sweep_id: int) -> None:
    """With its runs. If it is cut short, what is left is still a sweep."""
    for run in list_runs(database, schema.runs.c.sweep_id == sweep_id):
        delete_run(database, run.id)
    with database.write() as connection:
        connection.execute(schema.sweeps.delete().where(schema.sweeps.c.id == sweep_id))


def _delete_chunk(database: Database, run_id: int, key: sa.Column[float], rows: int) -> bool:
    of_run = key.table.c.run_id == run_id
    with database.write() as connection:
        last = connection.scalar(sa.select(key).where(of_run).order_by(key).offset(rows).limit(1))
        if last is not None:
            connection.execute(key.table.delete().where(of_run, key <= last))
    return last is not None
