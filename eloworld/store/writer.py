"""Storing a batch: its events, the agents and the snapshot, in one transaction."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from datetime import date

import sqlalchemy as sa

from eloworld.engine.records import AgentRow, Batch, Log
from eloworld.events import KINDS, NUMBERED
from eloworld.scenario.settings import Scenario
from eloworld.store import keyframes, schema
from eloworld.store.bulk import caching_for, insert_rows
from eloworld.store.database import GaveUpError
from eloworld.store.runs.catalog import IMPORT, add_run, read_run, update_run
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
    read_run(connection, parent_id)  # refuses one that is partly deleted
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


def store_import(
    connection: sa.Connection,
    scenario: Scenario,
    name: str | None,
    epoch: date | None,
    logs: Iterable[Log],
) -> int:
    """Store a finished run in the caller's one transaction; return its id."""
    run_id = add_run(connection, scenario, None, (), name=name, origin=IMPORT)
    extend_import(connection, run_id, scenario, epoch, logs, keeps_log=True)
    return run_id


def extend_import(
    connection: sa.Connection,
    run_id: int,
    scenario: Scenario,
    epoch: date | None,
    logs: Iterable[Log],
    keeps_log: bool,
) -> None:
    """Add to an import's log, or replace it, in the caller's one transaction."""
    log_tables = () if keeps_log else (*schema.events.values(), schema.keyframes)
    with caching_for(connection, scenario.starting_agents):
        for table in (schema.agents, schema.metrics, *log_tables):
            connection.execute(table.delete().where(table.c.run_id == run_id))
        for log in logs:
            _store_log(connection, run_id, log, lambda: None)
    ending = {"status": Status.FINISHED, "time": scenario.until, "until": scenario.until}
    first_day = epoch and epoch.isoformat()
    update_run(connection, run_id, config=scenario.to_json(), epoch=first_day, **ending)


def store_snapshot(connection: sa.Connection, run_id: int, state: bytes) -> None:
    snapshots = schema.snapshots
    connection.execute(snapshots.delete().where(snapshots.c.run_id == run_id))
    connection.execute(snapshots.insert(), {"run_id": run_id, "state": state})


def _store(connection: sa.Connection, run_id: int, batch: Batch, pause: Callable[[], None]) -> None:
    agents = schema.agents
    present = agents.c.run_id == run_id, agents.c.left_at.is_(None)
    connection.execute(agents.delete().where(*present))
    for event, table in schema.events.items():
        insert_rows(connection, table, event._fields, run_id, batch.packed.unpack(event), pause)
    _store_log(connection, run_id, batch.log, pause)
    insert_rows(connection, agents, AgentRow._fields, run_id, batch.present, pause)
    pause()
    store_snapshot(connection, run_id, batch.snapshot)
    update_run(connection, run_id, time=batch.time)


def _store_log(connection: sa.Connection, run_id: int, log: Log, pause: Callable[[], None]) -> None:
    for event, table in schema.events.items():
        insert_rows(connection, table, event._fields, run_id, log.rows[event], pause)
    insert_rows(connection, schema.agents, AgentRow._fields, run_id, log.retired, pause)
    if log.keyframes:
        frames = [{"run_id": run_id, **keyframes.pack(each)} for each in log.keyframes]
        connection.execute(schema.keyframes.insert(), frames)
    totals = schema.run_totals.update().where(schema.run_totals.c.run_id == run_id)
    connection.execute(totals, asdict(log.totals))


def read_snapshot(connection: sa.Connection, run_id: int) -> bytes | None:
    snapshots = schema.snapshots
    query = sa.select(snapshots.c.state).where(snapshots.c.run_id == run_id)
    state: bytes | None = connection.scalar(query)
    return state
