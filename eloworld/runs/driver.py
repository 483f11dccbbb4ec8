"""The loop of a run: simulate one batch while a second thread commits the one before."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from eloworld.engine.simulation import Simulation
from eloworld.errors import EloworldError
from eloworld.runs.control import Control, Progress
from eloworld.store.database import Database, GaveUpError
from eloworld.store.lease import Lease
from eloworld.store.moment import Moment
from eloworld.store.playback import moment_of
from eloworld.store.writer import commit_batch

BATCH_ROWS = 25_000
# Each batch also stores every agent, so batches grow with the population.
BATCH_ROWS_PER_AGENT = 6
BATCH_SECONDS = 2.0
BATCH_SECONDS_PER_AGENT = 1 / 25_000
FRAME_SECONDS = 0.1


@dataclass(frozen=True)
class Options:
    """How a run is driven. None of it changes the log."""

    observer: Callable[[Progress], None] | None = None  # called after every slice
    pace: float | None = None  # time units a second, for watching; None is flat out
    batch_rows: int | None = None


def drive(
    database: Database, lease: Lease, simulation: Simulation, control: Control, options: Options
) -> None:
    """Simulate to the scenario's end or until stopped, and leave the run's status true."""
    try:
        with _tuned_interpreter(), ThreadPoolExecutor(1, "eloworld-writer") as writer:
            _loop(database, lease, simulation, control, options, writer)
    except GaveUpError:
        if control.status is None:
            raise
        _leave(database, lease, control.status, None)
    except Exception as error:
        _leave(database, lease, "failed", str(error) or type(error).__name__)
        raise
    except BaseException:
        _leave(database, lease, "stopped", None)
        raise
    finally:
        lease.forget()


def _loop(
    database: Database,
    lease: Lease,
    simulation: Simulation,
    control: Control,
    options: Options,
    writer: ThreadPoolExecutor,
) -> None:
    world, until = simulation.world, simulation.world.scenario.until
    began, start_time = time.monotonic(), simulation.time
    handed_over = began
    commit: Future[bool] | None = None

    def hand_over(final_status: str | None) -> Future[bool]:
        if control.status and _too_large_to_save(simulation):
            raise GaveUpError("stopped at the last commit")
        batch = simulation.take_batch()
        # Waiting here keeps memory flat when the database is slower than the simulation.
        if commit is not None and commit.result():
            control.stop()
        return writer.submit(commit_batch, database, lease, batch, final_status, control.is_overdue)

    while control.status is None and not simulation.has_reached(until):
        if options.pace is None:
            simulation.advance(until)
        else:
            due = start_time + (time.monotonic() - began + FRAME_SECONDS) * options.pace
            if not simulation.advance(min(until, due)):
                time.sleep(FRAME_SECONDS)
        if options.observer:
            options.observer(
                Progress(
                    lease.run_id, simulation.time, until, world.totals, lambda: _now(simulation)
                )
            )
        agents = len(world.agents)
        rows = options.batch_rows or max(BATCH_ROWS, BATCH_ROWS_PER_AGENT * agents)
        seconds = max(BATCH_SECONDS, min(BATCH_SECONDS_PER_AGENT * agents, 20))
        is_due = len(world.log) >= rows or time.monotonic() - handed_over >= seconds
        if is_due and control.status is None and not simulation.has_reached(until):
            commit, handed_over = hand_over(None), time.monotonic()
        elif commit is not None and commit.done() and commit.result():
            control.stop()
    hand_over("finished" if simulation.has_reached(until) else control.status).result()


def _too_large_to_save(simulation: Simulation) -> bool:
    """Whether a last batch has no chance within the grace, so that trying only delays the stop."""
    return len(simulation.world.agents) > 40_000


def _leave(database: Database, lease: Lease, status: str, error: str | None) -> None:
    """Record how the run ended. If the database is the trouble, it will show as interrupted."""
    patience = time.monotonic() + (0.2 if error is None else 5)
    with suppress(EloworldError), database.write(lambda: time.monotonic() > patience) as connection:
        lease.release(connection, status, error)


def _now(simulation: Simulation) -> Moment:
    labels = {agent.id: (agent.name, agent.cohort) for agent in simulation.world.agents.values()}
    return moment_of(simulation.keyframe(), labels, simulation.items())


_tuning = threading.Lock()


@contextmanager
def _tuned_interpreter() -> Iterator[None]:
    """Pass the GIL to the writer promptly, and keep the collector off the growing log.

    Both settings are the whole process's, so of runs in several threads only the first sets them.
    """
    if not _tuning.acquire(blocking=False):
        yield
        return
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(0.0002)
    gc.set_threshold(1_000_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
        _tuning.release()
