"""Committing each batch in the background while the next is simulated.

A thread commits a short run. It shares the GIL with the simulation, so for a longer run
a process is started on a spare core, and takes over once it is ready.
"""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from eloworld.engine.records import Batch, Log, PackedRows
from eloworld.runs.control import Control
from eloworld.runs.workers import Worker, usable_cores
from eloworld.store.database import Database, GaveUpError
from eloworld.store.opening import reconnect
from eloworld.store.runs.lease import Lease
from eloworld.store.runs.status import Status
from eloworld.store.writer import store_batch

# So many more rows may wait while the process starts, or is held up by the disk.
SLACK_ROWS = 100_000
CHECKPOINT_PAGES = 1_000
# With more, the copy of each batch that a process needs would nearly double the memory.
MOST_AGENTS_FOR_PROCESS = 50_000


class Committer:
    def __init__(self, database: Database, lease: Lease, control: Control, spare_core: bool):
        self._database, self._lease, self._control = database, lease, control
        self._has_spare_core = spare_core and usable_cores() > 1
        self._threads = ThreadPoolExecutor(2, "eloworld-writer")
        self._worker: Worker | None = None
        self._worker_ready: Future[None] = Future()
        self._commit: Future[bool] | None = None
        self._packed = PackedRows()
        self._slack = 0  # none for the first batch, so that a run soon has something stored
        self._is_writing = threading.Event()
        self._is_closing = False

    def close(self) -> None:
        self._is_closing = True
        if self._worker:
            self._worker.close()
        self._threads.shutdown()

    @property
    def has_process(self) -> bool:
        return self._worker is not None

    def expect_long_run(self, agents: int) -> None:
        """Start the process, if there is a core for it and it has not been started."""
        if self._has_spare_core and not self._worker and agents <= MOST_AGENTS_FOR_PROCESS:
            self._worker = Worker()
            location = self._database.location
            self._worker_ready = self._threads.submit(self._worker.call, _get_ready, location)

    def is_due(self, log: Log, rows: int) -> bool:
        """Whether so many rows wait; or while the process is not free to take them, some more."""
        if not self._worker:
            return len(log) >= rows
        self._packed.take_from(log)  # while they are still in the processor's cache
        is_free = self._worker_ready.done() and self._commit is None
        return self._packed.count + len(log) >= rows + (0 if is_free else self._slack)

    def submit(self, batch: Batch, final_status: Status | None = None) -> None:
        """Waiting for the batch before keeps memory flat when the database is the slower."""
        self.finish()
        batch, self._packed = replace(batch, packed=self._packed), PackedRows()
        worker, ready, self._slack = self._worker, self._worker_ready, SLACK_ROWS
        if worker and ready.done() and ready.exception() is None:
            batch.packed.take_from(batch.log)
            call = (self._database.location, self._lease, batch, final_status)
            self._commit = self._threads.submit(lambda: worker.call(_commit_in_worker, *call))
            return
        if final_status:  # nothing is left to simulate meanwhile
            self._commit_here(batch, final_status)
            return
        self._commit = self._threads.submit(self._commit_here, batch, final_status)
        if not self._has_spare_core:
            self._is_writing.wait(0.005)
            self.poll()

    def poll(self) -> None:
        """Raise the failure of a commit that has ended, or pass on the stop request it found."""
        # With no spare core, simulate while waiting for the lock, but not while holding it:
        # that would only keep other writers waiting longer.
        stands_by = self._is_writing.is_set() and not self._has_spare_core
        if stands_by or (self._commit is not None and self._commit.done()):
            self.finish()

    def finish(self) -> None:
        commit, self._commit = self._commit, None
        while commit is not None and wait([commit], timeout=0.05).not_done:
            if self._control.is_overdue():
                raise GaveUpError("stopped at the last commit")
        self._is_writing.clear()
        if commit is not None and commit.result():
            self._control.stop()

    def _commit_here(self, batch: Batch, final_status: Status | None) -> bool:
        with self._database.write(self._should_give_up) as connection:
            self._is_writing.set()
            return store_batch(connection, self._lease, batch, final_status, self._should_give_up)

    def _should_give_up(self) -> bool:
        return self._is_closing or self._control.is_overdue()


def _get_ready(location: str) -> None:
    database = reconnect(location)
    with database.read() as connection:
        if database.is_sqlite:  # it has time to spare, and leaves less to be done after the run
            connection.exec_driver_sql(f"pragma wal_autocheckpoint = {CHECKPOINT_PAGES}")


def _commit_in_worker(
    location: str, lease: Lease, batch: Batch, final_status: Status | None
) -> bool:
    with reconnect(location).write() as connection:
        return store_batch(connection, lease, batch, final_status)
