"""Telling that a sweep's command is alive, also while none of its runs is being written."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from eloworld.errors import StorageError
from eloworld.store.database import Database
from eloworld.store.runs.lease import shared_time
from eloworld.store.runs.sweeps import Sweep, lock_sweeps
from eloworld.store.schema import sweep_heartbeats

BEAT_SECONDS, SILENCE_SECONDS = 4.0, 15.0
_heartbeats = sweep_heartbeats.c


def attended_sweeps(connection: sa.Connection) -> set[int]:
    is_recent = sa.func.abs(_heartbeats.heartbeat - shared_time(connection)) < SILENCE_SECONDS
    return set(connection.scalars(sa.select(_heartbeats.sweep_id).where(is_recent)))


@contextmanager
def attending(database: Database) -> Iterator[Callable[[Sweep], None]]:
    """The sweep that is passed to the function has a heartbeat until the block ends."""
    ended, threads = threading.Event(), list[threading.Thread]()

    def beat(sweep: Sweep) -> None:
        while not ended.wait(BEAT_SECONDS):
            _record(database, sweep, is_alive=True)
        _record(database, sweep, is_alive=False)

    def attend(sweep: Sweep) -> None:
        _record(database, sweep, is_alive=True)
        threads.append(thread := threading.Thread(target=beat, args=[sweep], daemon=True))
        thread.start()

    try:
        yield attend
    finally:
        ended.set()
        for thread in threads:
            thread.join(BEAT_SECONDS)  # if the database is locked, the heartbeat just goes stale


def _record(database: Database, sweep: Sweep, *, is_alive: bool) -> None:
    with suppress(StorageError), database.write() as connection:  # it is only for show
        lock_sweeps(connection)
        connection.execute(sweep_heartbeats.delete().where(_heartbeats.sweep_id == sweep.id))
        if is_alive:
            row = {"sweep_id": sweep.id, "heartbeat": shared_time(connection)}
            connection.execute(sweep_heartbeats.insert(), row)
