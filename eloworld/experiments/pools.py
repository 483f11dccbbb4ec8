"""Where jobs run: in processes of this machine, or on a Dask cluster."""

import logging
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from queue import SimpleQueue
from threading import Lock
from typing import Any, Protocol

from eloworld.errors import InputError, require_extra
from eloworld.runs.workers import Worker, WorkerDiedError, usable_cores

MAX_JOBS = 512
CONNECT_SECONDS = 10
SAVING_SECONDS = 1.0  # a run that takes longer to stop goes on from its snapshot before
# Workers import these while the runs are still being queued.
JOB_MODULES = ("eloworld.experiments.sweep", "eloworld.analysis.survey")

Job = Callable[[Any], Any]  # a module-level function


class Pool(Protocol):
    def submit(self, job: Job, task: object) -> Future[Any]: ...

    def describe(self) -> str: ...


def count_jobs(wanted: int | None, runs: int) -> int:
    if wanted is not None and not 1 <= wanted <= MAX_JOBS:
        raise InputError(f"jobs: must be from 1 to {MAX_JOBS}, not {wanted}")
    return min(wanted or usable_cores(), runs)


def open_pool(jobs: int, scheduler: str | None = None) -> AbstractContextManager[Pool]:
    """Leaving the block stops whatever is still running, each run at a snapshot."""
    return closing(LocalPool(jobs)) if scheduler is None else _cluster(scheduler)


class LocalPool:
    """A worker that dies is replaced, and the others never notice."""

    def __init__(self, jobs: int) -> None:
        self._workers = [Worker(*JOB_MODULES) for _ in range(jobs)]
        self._free_slots: SimpleQueue[int] = SimpleQueue()
        for slot in range(jobs):
            self._free_slots.put(slot)
        self._threads = ThreadPoolExecutor(jobs, "eloworld-job")
        self._pending: set[Future[Any]] = set()
        self._replacing, self._is_closed = Lock(), False

    def submit(self, job: Job, task: object) -> Future[Any]:
        future = self._threads.submit(self._call, job, task)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def describe(self) -> str:
        return "1 job" if len(self._workers) == 1 else f"{len(self._workers)} jobs"

    def close(self) -> None:
        with self._replacing:
            self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        try:
            for worker in self._workers:
                worker.terminate()
            wait(self._pending.copy(), SAVING_SECONDS)
        finally:
            for worker in self._workers:
                worker.close()

    def _call(self, job: Job, task: object) -> Any:
        slot = self._free_slots.get()
        try:
            return self._workers[slot].call(job, task)
        except WorkerDiedError:
            with self._replacing:
                if not self._is_closed:
                    self._workers[slot] = Worker(*JOB_MODULES)
            raise
        finally:
            self._free_slots.put(slot)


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


@contextmanager
def _cluster(scheduler: str) -> Iterator[Pool]:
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


def is_cancelled() -> bool:
    """Whether this is a Dask job whose client, however it went, is gone. Dask stops no thread."""
    if "distributed" not in sys.modules:
        return False
    try:
        worker = sys.modules["distributed"].get_worker()
    except ValueError:
        return False
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled"
