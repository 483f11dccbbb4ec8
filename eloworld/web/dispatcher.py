"""Giving the service's runs to worker processes, a few at a time.

The queue is the database: the runs of origin "serve" that are queued or interrupted. Nothing
that matters is kept here, so a restarted server simply goes on.
"""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress

import sqlalchemy as sa

from eloworld.errors import EloworldError, StorageError
from eloworld.runs.lifecycle import Plan, requeue_run
from eloworld.runs.pools import LocalPool
from eloworld.runs.supervisor import Supervisor, Task
from eloworld.runs.workers import Crew
from eloworld.store.database import Database
from eloworld.store.runs import catalog, lease
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.status import Status
from eloworld.store.schema import runs
from eloworld.web.errors import BusyError

ORIGIN = "serve"
WAITING = (Status.QUEUED, Status.INTERRUPTED)
LOOK_SECONDS = 1.0
SAVING_SECONDS = 5.0

log = logging.getLogger("eloworld")


class Dispatcher:
    def __init__(
        self, database: Database, workers: int, most_queued: int, plugins: Mapping[str, bytes]
    ) -> None:
        self.workers, self._database, self._most_queued = workers, database, most_queued
        self._pool = LocalPool(workers, Crew(), SAVING_SECONDS)
        self._supervisor = Supervisor(self._pool, database, Task(database.location, plugins))
        self._admitting, self._closing = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="eloworld-queue", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Let the workers save their runs as interrupted, and end them."""
        self._closing.set()
        self._supervisor.wake()
        self._thread.join()
        self._pool.close()
        with suppress(StorageError):  # for those that could not save in time
            lease.notice_interrupted(self._database)

    def submit(self, plan: Plan) -> int:
        with self._admitting:
            self.refuse_if_full()
            with self._database.write() as connection:
                run_id = plan.enqueue(connection, ORIGIN)
        self._supervisor.wake()
        return run_id

    def resume(self, run: Run, until: float | None) -> None:
        with self._admitting:
            if run.status != Status.QUEUED:
                self.refuse_if_full()
            requeue_run(self._database, run.id, ORIGIN, until)
        self._supervisor.wake()

    def stop(self, run_id: int) -> None:
        lease.request_stop(self._database, run_id)
        # Else its worker would hear only at the next commit.
        self._pool.terminate(self._supervisor.task(run_id))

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
            try:
                self._fill()
                outcome, trouble = self._supervisor.next_outcome(LOOK_SECONDS), None
                if outcome and outcome.error:
                    log.warning("run %d did not finish: %s", outcome.run_id, outcome.error)
            except (EloworldError, OSError) as error:
                if trouble != str(error):
                    log.warning("the queue is waiting: %s", error)
                trouble = str(error)
                self._closing.wait(LOOK_SECONDS)

    def _fill(self) -> None:
        lease.notice_interrupted(self._database)
        busy = list(self._supervisor.jobs)
        waiting = runs.c.origin == ORIGIN, runs.c.status.in_(WAITING), runs.c.id.not_in(busy)
        for run in catalog.list_runs(self._database, *waiting, limit=self.workers - len(busy)):
            self._supervisor.submit(run.id)
