"""Seeing queued runs through to their metrics, on any pool, whatever dies or competes."""

import signal
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from eloworld.analysis.metrics import store_metrics
from eloworld.errors import EloworldError, RunHeldError
from eloworld.experiments.pools import Pool, is_cancelled
from eloworld.runs.control import Control
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import resume_run
from eloworld.runs.plugins import load_plugin_source
from eloworld.runs.workers import WorkerDiedError
from eloworld.store.database import Database
from eloworld.store.metric_rows import read_metrics
from eloworld.store.opening import open_database
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import requeue_halted
from eloworld.version import RULES_VERSION, __version__

MAX_DEATHS = 3  # a run that takes this many workers with it is taken to be the cause
RETRY_SECONDS = 0.5
WAITING = (Status.QUEUED, Status.RUNNING, Status.INTERRUPTED)


@dataclass(frozen=True)
class Task:
    run_id: int
    location: str = field(repr=False)  # it may hold a password, and Dask logs its tasks
    plugins: Mapping[str, bytes] = field(repr=False)
    release: tuple[str, int] = (__version__, RULES_VERSION)


@dataclass(frozen=True)
class Outcome:
    run_id: int
    error: str | None = None
    is_held: bool = False  # by another process
    was_cut_short: bool = False  # by its worker's end


def finish_runs(
    pool: Pool,
    database: Database,
    run_ids: Iterable[int],
    plugins: Mapping[str, bytes],
) -> Iterator[Outcome]:
    """One outcome for each run, as they come. A run that another process holds is waited for."""
    done: SimpleQueue[tuple[int, Future[Outcome]]] = SimpleQueue()
    deaths: Counter[int] = Counter()
    held: list[int] = []

    def submit(run_id: int) -> None:
        future = pool.submit(_work, Task(run_id, database.location, plugins))
        future.add_done_callback(lambda _: done.put((run_id, future)))

    left = 0
    for run_id in run_ids:
        submit(run_id)
        left += 1
    retry_at = time.monotonic()
    while left:
        if held and time.monotonic() >= retry_at:
            retry_at = time.monotonic() + RETRY_SECONDS
            while held:
                submit(held.pop())
        try:
            run_id, future = done.get(timeout=RETRY_SECONDS)
        except Empty:
            continue
        try:
            outcome = future.result()
        except WorkerDiedError as error:
            deaths[run_id] += 1
            outcome = Outcome(run_id, str(error), was_cut_short=deaths[run_id] < MAX_DEATHS)
        except CancelledError:
            raise EloworldError("the scheduler is gone; repeat the command to go on") from None
        except Exception as error:
            outcome = Outcome(run_id, _explain(error))
        if outcome.was_cut_short:
            with database.write() as connection:
                requeue_halted(connection, [run_id])
            submit(run_id)
        elif outcome.is_held:
            held.append(run_id)
        else:
            left -= 1
            yield outcome


def _work(task: Task) -> Outcome:
    """All that a worker does, here or on a cluster."""
    control = Control()

    def stop_if_cancelled(_: object) -> None:
        if is_cancelled():
            control.stop(Status.INTERRUPTED)

    try:
        if task.release != (__version__, RULES_VERSION):
            raise EloworldError(f"its worker has Eloworld {__version__}, not {task.release[0]}")
        for filename, source in task.plugins.items():
            load_plugin_source(filename, source)
        with open_database(task.location) as database:
            with control.on_signals(signal.SIGTERM):
                options = Options(observer=stop_if_cancelled, spare_core=False)
                run = resume_run(database, task.run_id, None, control, options, if_pending=True)
            if control.signal or is_cancelled():
                return Outcome(run.id, was_cut_short=True)
            if run.status != Status.FINISHED:
                return Outcome(run.id, run.error or f"it was {run.status} on request")
            if not read_metrics(database, run, final_only=True):
                store_metrics(database, run)
            return Outcome(run.id)
    except RunHeldError:
        return Outcome(task.run_id, is_held=True)
    except Exception as error:
        return Outcome(task.run_id, _explain(error))


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, EloworldError) else f"{type(error).__name__}: {error}"
