"""Where jobs run: in processes of this machine, or on a Dask cluster."""

import logging
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from eloworld.errors import InputError, require_extra
from eloworld.runs.workers import Crew, Worker, usable_cores

MAX_JOBS = 512
CONNECT_SECONDS = 10
SAVING_SECONDS = 1.0  # a run that takes longer to stop goes on from its snapshot before
# Workers import these while the runs are still being queued.
JOB_MODULES = ("eloworld.sweeps.sweep", "eloworld.analysis.metrics.survey")

Job = Callable[[Any], Any]  # a module-level function
_early_crew = ContextVar[Crew]("early crew")


def count_jobs(wanted: int | None, runs: int) -> int:
    if wanted is not None and not 1 <= wanted <= MAX_JOBS:
        raise InputError(f"jobs: must be from 1 to {MAX_JOBS}, not {wanted}")
    return min(wanted or usable_cores(), runs)


class LocalPool:
    """A worker that dies is replaced, and the others never notice."""

    def __init__(self, jobs: int, crew: Crew, saving_seconds: float = SAVING_SECONDS) -> None:
        self._jobs, self._crew, self._saving_seconds = jobs, crew, saving_seconds
        self._threads = ThreadPoolExecutor(max(jobs, 1), "eloworld-job")
        self._pending: set[Future[Any]] = set()
        self._tasks: dict[Worker, object] = {}

    def submit(self, job: Job, task: object) -> Future[Any]:
        future = self._threads.submit(self._call, job, task)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def describe(self) -> str:
        return "1 job" if self._jobs == 1 else f"{self._jobs} jobs"

    def terminate(self, task: object = None) -> None:
        """Send SIGTERM to the worker that has this task, or else to all that have one."""
        for worker, its_task in self._tasks.copy().items():
            if task is None or task == its_task:
                worker.terminate()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with closing(self._crew):
            self.terminate()
            wait(self._pending.copy(), self._saving_seconds)

    def _call(self, job: Job, task: object) -> Any:
        with self._crew.hire() as worker:
            self._tasks[worker] = task
            try:
                return worker.call(job, task)
            finally:
                del self._tasks[worker]


class ClusterPool:
    """Dask itself hands a dead worker's job to another."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)

    def submit(self, job: Job, task: object) -> Future[Any]:
        future: Future[Any] = self._executor.submit(job, task)
        return future

    def describe(self) -> str:
        workers = len(self._client.nthreads())
        if not workers:
            return "a cluster that has no workers yet"
        return f"a cluster of {workers} worker{'s' * (workers > 1)}"


WorkerPool = LocalPool | ClusterPool


def open_pool(jobs: int, scheduler: str | None = None) -> AbstractContextManager[WorkerPool]:
    """Leaving the block stops whatever is still running, each run at a snapshot."""
    if scheduler is not None:
        return _cluster(scheduler)
    crew = _early_crew.get(None) or Crew(*JOB_MODULES)
    crew.start(jobs)
    return closing(LocalPool(jobs, crew))


@contextmanager
def head_start(jobs: int | None, least_runs: int, scheduler: str | None) -> Iterator[None]:
    """Workers for the block's one pool load while the command itself does, not afterwards."""
    with closing(Crew(*JOB_MODULES)) as crew:
        if scheduler is None:
            crew.start(min(count_jobs(jobs, least_runs), usable_cores()))
        token = _early_crew.set(crew)
        try:
            yield
        finally:
            _early_crew.reset(token)


@contextmanager
def _cluster(scheduler: str) -> Iterator[WorkerPool]:
    require_extra("cluster", "distributed")
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    # Whatever goes wrong is reported once, by the sweep.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    connect: Callable[..., Any] = Client
    try:
        get_address_host_port(scheduler)  # a client given a bad one hangs on exit
        client = connect(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from None
    try:
        yield ClusterPool(client)
    finally:
        with suppress(OSError):
            client.close(timeout=1)


def dask_worker() -> Any:
    """The Dask worker whose job this is, or None."""
    with suppress(KeyError, ValueError):
        return sys.modules["distributed"].get_worker()


def is_cancelled() -> bool:
    """Whether this is a Dask job whose client, however it went, is gone. Dask stops no thread."""
    if (worker := dask_worker()) is None:
        return False
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled"
