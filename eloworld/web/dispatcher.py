"""Giving the service's runs to worker processes, a few at a time.

The queue is the database: the runs of origin "serve" that are queued or interrupted. Nothing
that matters is kept here, so a restarted server simply goes on.
"""

import logging
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from eloworld.errors import EloworldError, RunHeldError, StorageError
from eloworld.runs.control import Control
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, requeue_run, resume_run
from eloworld.runs.plugins import load_plugin_source
from eloworld.runs.workers import Worker, WorkerDiedError
from eloworld.store.database import Database
from eloworld.store.opening import open_database
from eloworld.store.runs import catalog, lease
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.status import Status
from eloworld.store.schema import runs
from eloworld.web.errors import BusyError

ORIGIN = "serve"
WAITING = (Status.QUEUED, Status.INTERRUPTED)
LOOK_SECONDS = 1.0
PAUSE_SECONDS = 0.5  # before a run that came back unfinished is tried again
SAVING_SECONDS = 5.0
DEATHS = 3  # of workers in a row, with no progress between, after which a run has failed
Plugin = tuple[str, bytes]  # a file's name and its text

log = logging.getLogger("eloworld")


def execute(location: str, run_id: int, plugins: Sequence[Plugin]) -> None:
    """What a worker does. SIGTERM saves the run, to be taken up again unless it was stopped."""
    control = Control()
    with control.on_signals(signal.SIGTERM, status=Status.INTERRUPTED):
        for plugin in plugins:
            load_plugin_source(*plugin)
        with open_database(location) as database:
            resume_run(database, run_id, None, control, Options(spare_core=False), if_pending=True)


@dataclass(frozen=True)
class _Job:
    worker: Worker
    thread: threading.Thread


class Dispatcher:
    def __init__(
        self, database: Database, workers: int, most_queued: int, plugins: Sequence[Plugin] = ()
    ) -> None:
        self.workers = workers
        self._database, self._most_queued, self._plugins = database, most_queued, plugins
        self._jobs: dict[int, _Job] = {}
        self._deaths: dict[int, tuple[float, int]] = {}  # run id: the time it had reached, count
        self._admitting = threading.Lock()
        self._wake, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="eloworld-queue", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Let the workers save their runs as interrupted, and end them."""
        self._closing.set()
        self._wake.set()
        self._thread.join()
        jobs, deadline = list(self._jobs.values()), time.monotonic() + SAVING_SECONDS
        for job in jobs:
            job.worker.terminate()
        for job in jobs:
            job.thread.join(max(deadline - time.monotonic(), 0))
            job.worker.close()
        with suppress(StorageError):  # for those that could not save in time
            lease.notice_interrupted(self._database)

    def submit(self, plan: Plan) -> int:
        with self._admitting:
            self.refuse_if_full()
            with self._database.write() as connection:
                run_id = plan.enqueue(connection, ORIGIN)
        self._wake.set()
        return run_id

    def resume(self, run: Run, until: float | None) -> None:
        with self._admitting:
            if run.status != Status.QUEUED:
                self.refuse_if_full()
            requeue_run(self._database, run.id, ORIGIN, until)
        self._wake.set()

    def stop(self, run_id: int) -> None:
        lease.request_stop(self._database, run_id)
        if job := self._jobs.get(run_id):
            job.worker.terminate()  # else it would hear only at its next commit

    def refuse_if_full(self) -> None:
        queued = sa.select(sa.func.count()).where(
            runs.c.origin == ORIGIN, runs.c.status == Status.QUEUED
        )
        with self._database.read() as connection:
            if (connection.scalar(queued) or 0) >= self._most_queued:
                raise BusyError(
                    f"the queue is at its limit of {self._most_queued} runs; wait, or stop some"
                )

    def _watch(self) -> None:
        trouble = None
        while not self._closing.is_set():
            self._wake.clear()
            try:
                self._fill()
                trouble = None
            except (EloworldError, OSError) as error:
                if trouble != str(error):
                    log.warning("the queue is waiting: %s", error)
                trouble = str(error)
            self._wake.wait(LOOK_SECONDS)

    def _fill(self) -> None:
        # The stored status decides: noticing a death turns a stop that went unheard into "stopped".
        lease.notice_interrupted(self._database)
        busy = list(self._jobs)
        waiting = runs.c.origin == ORIGIN, runs.c.status.in_(WAITING), runs.c.id.not_in(busy)
        for run in catalog.list_runs(self._database, *waiting, limit=self.workers - len(busy)):
            worker = Worker()
            thread = threading.Thread(target=self._attend, args=(run.id, worker), daemon=True)
            self._jobs[run.id] = _Job(worker, thread)
            thread.start()

    def _attend(self, run_id: int, worker: Worker) -> None:
        try:
            worker.call(execute, self._database.location, run_id, self._plugins)
            self._deaths.pop(run_id, None)
        except Exception as error:
            if not self._closing.is_set():
                with suppress(EloworldError):  # the run is gone, or the database is away
                    self._handle(run_id, error)
                self._closing.wait(PAUSE_SECONDS)
        finally:
            worker.close()
            del self._jobs[run_id]
            self._wake.set()

    def _handle(self, run_id: int, error: Exception) -> None:
        """A failure that may pass is tried again, while the run gets further; others end it."""
        if isinstance(error, RunHeldError):
            return
        lease.notice_interrupted(self._database)
        run, cause = catalog.find_run(self._database, run_id), str(error) or type(error).__name__
        if run.status == Status.STOPPED:
            return
        log.warning("run %d: %s", run_id, cause)
        if isinstance(error, WorkerDiedError | StorageError):
            reached, count = self._deaths.get(run_id, (None, 0))
            count = count + 1 if reached == run.time else 1
            if count < DEATHS:
                self._deaths[run_id] = run.time, count
                return
            cause = f"gave up after {DEATHS} tries with no progress: {cause}"
        self._deaths.pop(run_id, None)
        with self._database.write() as connection:
            if lease.evict(connection, run_id).status in (*WAITING, Status.RUNNING):
                catalog.update_run(connection, run_id, status=Status.FAILED, error=cause)
