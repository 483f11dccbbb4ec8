"""Who may write a run. Every commit shows the lease's token, so a replaced owner cannot commit."""

import os
import socket
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from eloworld.errors import RunHeldError, StorageError
from eloworld.option_names import unless_on_page
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, read_entry, read_run, set_status
from eloworld.store.runs.processes import has_ended, process_space, since_boot, start_of
from eloworld.store.runs.status import Status
from eloworld.store.schema import REVISIONS, leases, runs

# An owner that has committed nothing for this long is taken to be dead, wherever it runs.
SILENCE_SECONDS = 60.0
# Over twice the longest time between a live owner's commits.
COMMIT_SECONDS, COMMIT_SECONDS_PER_AGENT = 5.0, 1e-4
Holder = sa.Row[*tuple[Any, ...]]

# A lease of this very process is alive only while its token is here.
_held_here: set[str] = set()


@dataclass(frozen=True)
class Lease:
    run_id: int
    token: str  # the owner's process space, a blank, and a random part

    def renew(self, connection: sa.Connection) -> bool:
        """Prove ownership for this transaction; say whether a stop has been requested."""
        lock_run(connection, self.run_id)
        renewal = leases.update().where(*self._is_mine()).returning(leases.c.stop_requested)
        requested = connection.scalar(renewal, {"heartbeat": shared_time(connection)})
        if requested is None:
            raise RunHeldError(f"run {self.run_id} was taken over by another process, or deleted")
        set_status(connection, self.run_id, Status.RUNNING)  # it may have been taken for dead
        return bool(requested)

    def release(self, connection: sa.Connection, status: Status, error: str | None = None) -> None:
        if self.renew(connection) and status == Status.INTERRUPTED:
            status = Status.STOPPED
        connection.execute(leases.delete().where(*self._is_mine()))
        set_status(connection, self.run_id, status, error)

    def forget(self) -> None:
        """Let the lease count as dead, even if the database could not be told."""
        _held_here.discard(self.token)

    def _is_mine(self) -> list[sa.ColumnElement[bool]]:
        return [leases.c.run_id == self.run_id, leases.c.token == self.token]


def lock_run(connection: sa.Connection, run_id: int) -> None:
    if connection.dialect.name != "sqlite":  # where a writer holds the whole file
        connection.execute(sa.select(runs.c.id).where(runs.c.id == run_id).with_for_update())


def live_holder(connection: sa.Connection, run_id: int) -> Holder | None:
    holder = _holder(connection, run_id)
    return holder if holder is not None and _is_alive(holder, shared_time(connection)) else None


def refuse_if_held(connection: sa.Connection, run: Run) -> None:
    if holder := live_holder(connection, run.id):
        raise RunHeldError(
            f"run {run.id} is being written by process {holder.pid} on {holder.host}; "
            "stop it first" + unless_on_page(f" with: eloworld stop {run.id}")
        )


def wait_for_doubtful_holder(database: Database, run_id: int) -> None:
    """Before a step that cannot be undone, give an owner that is merely silent time to commit.

    It may only seem silent, because the clock has just been set.
    """
    with database.read() as connection:
        holder = _holder(connection, run_id)
        if holder is None or _has_ended(holder) or _is_alive(holder, shared_time(connection)):
            return
        totals = read_entry(connection, run_id).totals
    time.sleep(COMMIT_SECONDS + COMMIT_SECONDS_PER_AGENT * (totals.joined - totals.retired))


def evict(connection: sa.Connection, run_id: int) -> Run:
    """Lock a run that no live process holds, and drop a dead owner's lease."""
    lock_run(connection, run_id)
    run = read_entry(connection, run_id)
    refuse_if_held(connection, run)
    connection.execute(leases.delete().where(leases.c.run_id == run_id))
    return run


def acquire(connection: sa.Connection, run_id: int) -> Lease:
    """Take a run that is new in this transaction, or that `evict` has locked."""
    lease = Lease(run_id, f"{process_space()} {uuid.uuid4().hex}")
    row = {
        "run_id": run_id,
        "token": lease.token,
        "host": socket.gethostname(),
        "pid": os.getpid(),
        "process_started": start_of(os.getpid()),
        "heartbeat": shared_time(connection),
        "stop_requested": False,
        "revision": REVISIONS[-1],
    }
    connection.execute(leases.insert(), row)
    set_status(connection, run_id, Status.RUNNING)
    _held_here.add(lease.token)
    return lease


def request_stop(database: Database, run_id: int) -> Run:
    """Ask a running run to stop at its next commit; stop a queued or interrupted one at once."""
    with database.write() as connection:
        lock_run(connection, run_id)
        if live_holder(connection, run_id):
            asking = leases.update().where(leases.c.run_id == run_id)
            connection.execute(asking, {"stop_requested": True})
        else:
            evict(connection, run_id)
            set_status(connection, run_id, Status.STOPPED)
        return read_run(connection, run_id)


def notice_interrupted(database: Database) -> set[int]:
    """The ids of runs whose owner has died. They are marked so, if that can be done at once.

    The lease stays, so that an owner that was only slow goes on unless it has been replaced.
    """
    running = sa.select(leases).join(runs, runs.c.id == leases.c.run_id)
    with database.read() as connection:
        holders = connection.execute(running.where(runs.c.status == Status.RUNNING)).all()
        dead = [holder for holder in holders if not _is_alive(holder, shared_time(connection))]
    if not dead:
        return set()
    with suppress(StorageError), database.write(give_up=lambda: True) as connection:
        for holder in dead:
            unlocked = sa.select(runs.c.id).where(runs.c.id == holder.run_id)
            if not connection.scalar(unlocked.with_for_update(skip_locked=True)):
                continue
            same = sa.select(leases.c.stop_requested).where(
                leases.c.token == holder.token, leases.c.heartbeat == holder.heartbeat
            )
            if (asked_to_stop := connection.scalar(same)) is not None:
                status = Status.STOPPED if asked_to_stop else Status.INTERRUPTED
                set_status(connection, holder.run_id, status)
    return {holder.run_id for holder in dead}


def surviving_holders(connection: sa.Connection) -> list[Holder]:
    """At any revision of the schema. One that is silent counts if its process is seen to live."""
    query = sa.text("select run_id, token, host, pid, process_started, heartbeat from leases")
    now = shared_time(connection)
    return [
        holder
        for holder in connection.execute(query)
        if _is_alive(holder, now) or _has_ended(holder) is False
    ]


def _holder(connection: sa.Connection, run_id: int) -> Holder | None:
    return connection.execute(sa.select(leases).where(leases.c.run_id == run_id)).first()


def _is_alive(holder: Holder, now: float) -> bool:
    return abs(now - holder.heartbeat) <= SILENCE_SECONDS and not _has_ended(holder)


def _has_ended(holder: Holder) -> bool | None:
    """None if its process cannot be seen from here."""
    if " " not in holder.token and holder.host == socket.gethostname():  # by the first release
        return has_ended(holder.pid, since_boot(holder.process_started))
    if not holder.token.startswith(f"{process_space()} "):
        return None
    if holder.pid == os.getpid():
        return holder.token not in _held_here
    return has_ended(holder.pid, holder.process_started)


def shared_time(connection: sa.Connection) -> float:
    """The server's clock, where there is one: machines that share it may disagree."""
    if connection.dialect.name == "sqlite":
        return time.time()
    return float(connection.scalar(sa.text("select extract(epoch from clock_timestamp())")))
