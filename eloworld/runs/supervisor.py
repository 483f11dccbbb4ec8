"""Seeing queued runs through on a pool of workers, whatever dies. Sweeps and the service use it."""

import signal
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue

from eloworld.errors import EloworldError, NotFoundError, RunHeldError, StorageError
from eloworld.history.fresh_events import FreshEvents
from eloworld.runs.control import Control
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import resume_run
from eloworld.runs.pools import WorkerPool, dask_worker, is_cancelled
from eloworld.runs.shipping import Shipment
from eloworld.runs.workers import WorkerDiedError
from eloworld.store.database import Database
from eloworld.store.opening import reopen
from eloworld.store.runs import lease
from eloworld.store.runs.catalog import Run, set_status
from eloworld.store.runs.status import Status
from eloworld.version import RULES_VERSION, __version__

MAX_TRIES = 3  # in a row with no progress, after which the run is taken to be the cause
PAUSE_SECONDS = 0.5  # before a run is tried again


@dataclass(frozen=True)
class Task:
    location: str = field(repr=False)  # it may hold a password, and Dask logs its tasks
    plugins: Shipment = field(repr=False)
    then: Callable[[Database, Run, FreshEvents], None] | None = None  # called there at the end
    run_id: int = 0
    release: tuple[str, int] = (__version__, RULES_VERSION)


@dataclass(frozen=True)
class Outcome:
    run_id: int
    error: str | None = None  # why it did not finish
    is_held: bool = False  # by another process


class Supervisor:
    """Only one thread may use it, but any may `wake` it."""

    def __init__(self, pool: WorkerPool, database: Database, task: Task) -> None:
        self._pool, self._database, self._task = pool, database, task
        self.jobs: dict[int, Future[Outcome | None]] = {}
        self._ended: SimpleQueue[int | None] = SimpleQueue()
        self._tries: dict[int, tuple[float, int]] = {}  # by run: the time it had reached, and count

    def task(self, run_id: int) -> Task:
        return replace(self._task, run_id=run_id)

    def submit(self, run_id: int) -> None:
        self.jobs[run_id] = self._pool.submit(_work, self.task(run_id))
        self.jobs[run_id].add_done_callback(lambda _: self._ended.put(run_id))

    def wake(self) -> None:
        self._ended.put(None)

    def next_outcome(self, seconds: float) -> Outcome | None:
        """Wait for a job to end. None if none did, or if its run is being tried again."""
        try:
            run_id = self._ended.get(timeout=seconds)
        except Empty:
            return None
        if run_id is None:
            return None
        try:
            outcome = self.jobs.pop(run_id).result()
        except RunHeldError:
            outcome = Outcome(run_id, is_held=True)
        except CancelledError:
            raise EloworldError("lost the scheduler; repeat the command to resume") from None
        except NotFoundError as error:
            outcome = Outcome(run_id, str(error))
        except Exception as error:
            outcome = self._after_failure(run_id, error)
        if outcome is None:
            self.submit(run_id)
        else:
            self._tries.pop(run_id, None)
        return outcome

    def _after_failure(self, run_id: int, error: Exception) -> Outcome | None:
        """One that may pass is tried again while the run gets further. Any other ends the run."""
        is_ours = isinstance(error, EloworldError)
        cause = str(error) if is_ours else f"{type(error).__name__}: {error}"
        may_pass = isinstance(error, WorkerDiedError | StorageError)
        time.sleep(PAUSE_SECONDS * may_pass)
        lease.notice_interrupted(self._database)  # a stop that went unheard becomes "stopped"
        try:
            with self._database.write() as connection:
                run = lease.evict(connection, run_id)
                if may_pass and run.status not in (Status.STOPPED, Status.FAILED):
                    reached, tries = self._tries.get(run_id, (None, 0))
                    self._tries[run_id] = run.time, tries + 1 if reached == run.time else 1
                    if self._tries[run_id][1] < MAX_TRIES:
                        set_status(connection, run_id, Status.INTERRUPTED)
                        return None
                    cause = f"gave up after {MAX_TRIES} tries with no progress: {cause}"
                if run.status.is_pending:
                    set_status(connection, run_id, Status.FAILED, cause)
        except (RunHeldError, NotFoundError) as other:
            return Outcome(run_id, cause, is_held=isinstance(other, RunHeldError))
        return Outcome(run_id, cause)


def _work(task: Task) -> Outcome | None:
    """All that a worker does, here or on a cluster. None means that it was told to end."""
    control, fresh = Control(), FreshEvents()

    def stop_if_cancelled(_: object) -> None:
        if is_cancelled():
            control.stop(Status.INTERRUPTED)

    if task.release != (__version__, RULES_VERSION):
        raise EloworldError(f"its worker has Eloworld {__version__}, not {task.release[0]}")
    task.plugins.unpack()
    options = Options(
        stop_if_cancelled, spare_core=False, owns_process=not dask_worker(), fresh=fresh
    )
    with reopen(task.location) as database:
        with control.on_signals(signal.SIGTERM, status=Status.INTERRUPTED):
            run = resume_run(database, task.run_id, None, control, options, if_pending=True)
        if run.status.is_pending or is_cancelled():
            return None
        if run.status is not Status.FINISHED:
            return Outcome(run.id, run.error or f"it was {run.status} on request")
        if task.then:
            task.then(database, run, fresh)
    return Outcome(run.id)
