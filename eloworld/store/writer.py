"""Storing a batch: its events, the agents and the snapshot, in one transaction."""

from collections.abc import Callable
from dataclasses import asdict

import sqlalchemy as sa

from eloworld.engine.records import AgentRow, Batch
from eloworld.events import KINDS, NUMBERED
from eloworld.store import keyframes, schema
from eloworld.store.bulk import insert_rows
from eloworld.store.database import GaveUpError
from eloworld.store.runs.catalog import read_run, update_run, whole
from eloworld.store.runs.lease import Lease, lock_run
from eloworld.store.runs.status import Status


def store_batch(
    connection: sa.Connection,
    lease: Lease,
    batch: Batch,
    final_status: Status | None = None,
    give_up: Callable[[], bool] | None = None,
) -> bool:
    """Store a batch, and end the run if given a status. Say whether a stop has been requested."""

    def pause() -> None:
        if give_up and give_up():
            raise GaveUpError("the batch was abandoned")

    stop_requested = lease.renew(connection)
    _store(connection, lease.run_id, batch, pause)
    if final_status is not None:
        lease.release(connection, final_status)
    return stop_requested


def copy_past(connection: sa.Connection, parent_id: int, run_id: int, batch: Batch) -> None:
    """Give a new run its parent's log before the batch's time, and the batch's world."""
    lock_run(connection, parent_id)  # against its deletion
    whole(read_run(connection, parent_id))
    agents, frames = schema.agents, schema.keyframes
    pasts = {agents: agents.c.left_at < batch.time, frames: frames.c.time <= batch.time}
    for event, table in schema.events.items():
        is_numbered, time = event in NUMBERED, table.c[KINDS[event].time]
        pasts[table] = table.c.seq <= batch.log.totals.events if is_numbered else time < batch.time
    for table, is_past in pasts.items():
        rows = sa.select(sa.literal(run_id), *table.c[1:]).where(table.c.run_id == parent_id)
        connection.execute(table.insert().from_select(table.c.keys(), rows.where(is_past)))
    _store(connection, run_id, batch, lambda: None)
    update_run(connection, run_id, parent_id=parent_id, forked_at=batch.time)


def _store(connection: sa.Connection, run_id: int, batch: Batch, pause: Callable[[], None]) -> None:
    agents, snapshots = schema.agents, schema.snapshots
    for event, table in schema.events.items():
        insert_rows(connection, table, event._fields, run_id, batch.log.rows[event], pause)
    present = agents.c.run_id == run_id, agents.c.left_at.is_(None)
    connection.execute(agents.delete().where(*present))
    for rows in (batch.log.retired, batch.present):
        insert_rows(connection, agents, AgentRow._fields, run_id, rows, pause)
    if batch.log.keyframes:
        frames = [{"run_id": run_id, **keyframes.pack(each)} for each in batch.log.keyframes]
        connection.execute(schema.keyframes.insert(), frames)
    pause()
    connection.execute(snapshots.delete().where(snapshots.c.run_id == run_id))
    connection.execute(snapshots.insert(), {"run_id": run_id, "state": batch.snapshot})
    totals = schema.run_totals.update().where(schema.run_totals.c.run_id == run_id)
    connection.execute(totals, asdict(batch.log.totals))
    update_run(connection, run_id, time=batch.time)


def read_snapshot(connection: sa.Connection, run_id: int) -> bytes | None:
    snapshots = schema.snapshots
    query = sa.select(snapshots.c.state).where(snapshots.c.run_id == run_id)
    state: bytes | None = connection.scalar(query)
    return state
