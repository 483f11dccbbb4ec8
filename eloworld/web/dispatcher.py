"""Giving the service's runs to worker processes, a few at a time.

The queue is the database: the runs of origin "serve" that are queued or interrupted. Nothing
that matters is kept here, so a restarted server simply goes on.
"""

import logging
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from eloworld.errors import EloworldError, StorageError, collecting_warnings
from eloworld.runs.lifecycle import Plan, requeue_run
from eloworld.runs.pools import LocalPool
from eloworld.runs.shipping import Shipment
from eloworld.runs.supervisor import Supervisor, Task
from eloworld.runs.workers import Crew
from eloworld.store.database import Database
from eloworld.store.runs import catalog, lease, sweeps
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_run, current_runs
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import Sweep
from eloworld.store.schema import runs
from eloworld.sweeps.sweep import measure_for_sweep
from eloworld.web.errors import BusyError

ORIGIN = "serve"
WAITING = (Status.QUEUED, Status.INTERRUPTED)
LOOK_SECONDS = 1.0
SAVING_SECONDS = 5.0
PAUSING_SECONDS = 30.0

log = logging.getLogger("eloworld")


class Dispatcher:
    def __init__(
        self, database: Database, workers: int, most_queued: int, plugins: Shipment
    ) -> None:
        self.workers, self._database, self._most_queued = workers, database, most_queued
        self._pool = LocalPool(workers, Crew(), SAVING_SECONDS)
        task = Task(database.location, plugins, measure_for_sweep)
        self._supervisor = Supervisor(self._pool, database, task)
        self.wake = self._supervisor.wake
        self._admitting, self._closing = threading.Lock(), threading.Event()
        self._steering = threading.RLock()  # or a change could undo a stop that came meanwhile
        self._sweep_of_job: dict[int, int | None] = {}
        self._thread = threading.Thread(target=self._watch, name="eloworld-queue", daemon=True)

    def sweeps_in_hand(self) -> set[int | None]:
        """Those of the runs that workers have, whether starting, simulating or measuring them."""
        return set(self._sweep_of_job.values())

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Let the workers save their runs as interrupted, and end them."""
        self._closing.set()
        self.wake()
        self._thread.join()
        self._pool.close()
        with suppress(StorageError):  # for those that could not save in time
            lease.notice_interrupted(self._database)

    def submit(self, plan: Plan) -> int:
        with self._admitting:
            self.refuse_if_full()
            with self._database.write() as connection:
                run_id = plan.enqueue(connection, ORIGIN)
        self.wake()
        return run_id

    def resume(self, run: Run, until: float | None) -> None:
        with self._admitting:
            if run.status != Status.QUEUED:
                self.refuse_if_full()
            requeue_run(self._database, run.id, ORIGIN, until)
        self.wake()

    def stop(self, run_id: int) -> None:
        with self._steering:
            lease.request_stop(self._database, run_id)
            # Else its worker would hear only at the next commit.
            self._pool.terminate(self._supervisor.task(run_id))

    def change(self, run_id: int, until: float | None, settings: Mapping[str, Any]) -> Run:
        """Pause it, change its rules from where it has got to, and queue it again."""
        with self._steering, collecting_warnings():  # they were told when the keys were checked
            if was_pending := current_run(self._database, run_id).status.is_pending:
                self._pause(run_id)
            else:
                self.refuse_if_full()
            try:
                return requeue_run(self._database, run_id, ORIGIN, until, settings)
            except EloworldError:
                if was_pending:
                    requeue_run(self._database, run_id, ORIGIN)
                raise
            finally:
                self.wake()

    def take_on(self, unfinished: Sequence[Run]) -> None:
        """Queue a sweep's runs here, except those that are running."""
        with self._database.write() as connection:
            sweeps.hand_over(connection, [run.id for run in unfinished], ORIGIN)
        self.wake()

    def stop_sweep(self, sweep: Sweep) -> None:
        with self._database.write() as connection:
            sweeps.stop_queued(connection, sweep)
        is_begun = runs.c.status.in_((Status.RUNNING, Status.INTERRUPTED))
        for run in current_runs(self._database, runs.c.sweep_id == sweep.id, is_begun):
            self.stop(run.id)

    def wait_until_stopped(self, which: sa.ColumnElement[bool]) -> bool:
        """Whether they did in time. A run that is told to stop first saves what it has."""
        deadline = time.monotonic() + PAUSING_SECONDS
        while current_runs(self._database, which, runs.c.status == Status.RUNNING):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True

    def refuse_if_full(self) -> None:
        entry = sa.func.coalesce(-runs.c.sweep_id, runs.c.id)  # a sweep counts once
        queued = sa.select(sa.func.count(entry.distinct())).where(
            runs.c.origin == ORIGIN, runs.c.status == Status.QUEUED
        )
        with self._database.read() as connection:
            if (connection.scalar(queued) or 0) >= self._most_queued:
                raise BusyError(
                    f"the queue is at its limit of {self._most_queued} runs; wait, or stop some"
                )

    def _pause(self, run_id: int) -> None:
        self.stop(run_id)
        if not self.wait_until_stopped(runs.c.id == run_id):
            raise EloworldError(
                f"run {run_id} is slow to pause, and is unchanged; it will stay stopped "
                "until you repeat the change, or resume it"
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
        known = dict(self._sweep_of_job)
        # Single runs go first, so that none waits for a whole sweep.
        for kind in (runs.c.sweep_id.is_(None), runs.c.sweep_id.is_not(None)):
            busy = list(self._supervisor.jobs)
            waiting = runs.c.origin == ORIGIN, runs.c.status.in_(WAITING), runs.c.id.not_in(busy)
            room = self.workers - len(busy)
            for run in catalog.list_runs(self._database, kind, *waiting, limit=room):
                self._supervisor.submit(run.id)
                known[run.id] = run.sweep_id
        self._sweep_of_job = {run_id: known.get(run_id) for run_id in self._supervisor.jobs}
