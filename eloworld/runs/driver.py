"""The loop of a run: simulate one batch while the one before is being committed."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from eloworld.engine.simulation import Simulation
from eloworld.errors import EloworldError
from eloworld.history.fresh_events import FreshEvents
from eloworld.history.moment import Moment
from eloworld.history.playback import moment_of
from eloworld.model.agent import WAITING
from eloworld.runs.committer import Committer
from eloworld.runs.control import Control, Progress
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.store.database import Database, GaveUpError
from eloworld.store.runs.lease import Lease
from eloworld.store.runs.status import Status

FRAME_SECONDS = 0.1
SLICE_SECONDS = 0.5  # where turns are slow, a slice ends early to keep progress and commits coming
# A run is long if, at the rate of a sample, more rows are to come than while a process starts.
SAMPLE_ROWS, LONG_ROWS = 1_000, 100_000
GC_THRESHOLD = 1_000_000
# With more agents a last batch cannot be stored within a stop's grace, so none is tried.
MOST_AGENTS_SAVED_ON_STOP = 40_000


@dataclass(frozen=True)
class Options:
    """How a run is driven. None of it changes the log."""

    observer: Callable[[Progress], None] | None = None  # called after every slice
    pace: float | None = None  # time units a second, for watching; None is flat out
    batch_rows: int | None = None
    spare_core: bool = True  # whether a second core may do the writing
    owns_process: bool = False  # whether the interpreter's own settings may be changed
    fresh: FreshEvents | None = None  # keeps the latest batches, for measuring the run


def drive(
    database: Database, lease: Lease, simulation: Simulation, control: Control, options: Options
) -> None:
    """Simulate to the scenario's end or until stopped, and leave the run's status true."""
    try:
        with (
            _tuned_interpreter() if options.owns_process else nullcontext(),
            closing(Committer(database, lease, control, options.spare_core)) as committer,
        ):
            _loop(lease.run_id, simulation, committer, control, options)
    except GaveUpError:
        if control.status is None:
            raise
        _leave(database, lease, control.status, None)
    except Exception as error:
        _leave(database, lease, Status.FAILED, str(error) or type(error).__name__)
        raise
    except BaseException:
        _leave(database, lease, Status.STOPPED, None)
        raise
    finally:
        lease.forget()


def _loop(
    run_id: int, simulation: Simulation, committer: Committer, control: Control, options: Options
) -> None:
    until = simulation.scenario.until
    start_time, began = simulation.time, time.monotonic()
    submitted = slice_began = began
    batch_start = start_time

    def poll() -> bool:
        if control.status is None:
            return time.monotonic() - slice_began > SLICE_SECONDS
        if control.is_overdue() or len(simulation.world.agents) > MOST_AGENTS_SAVED_ON_STOP:
            raise GaveUpError("stopped at the last commit")
        return True

    def submit(status: Status | None = None) -> None:
        batch = simulation.take_batch()
        if options.fresh and not committer.has_process:  # else part of the batch is already packed
            options.fresh.keep(batch_start, batch)
        committer.submit(batch, status)

    simulation.poll = poll
    while True:
        slice_began = time.monotonic()
        if options.pace is None:
            simulation.advance(until)
        else:
            due = start_time + (time.monotonic() - began + FRAME_SECONDS) * options.pace
            if not simulation.advance(min(until, due)):
                time.sleep(FRAME_SECONDS)
        if options.observer:
            progress = Progress(
                run_id,
                simulation.time,
                until,
                replace(simulation.log.totals),
                lambda: _now(simulation),
            )
            options.observer(progress)
        committer.poll()
        if control.status or simulation.has_reached(until):
            break
        agents, now = len(simulation.world.agents), time.monotonic()
        covered, left = simulation.time - batch_start, until - simulation.time
        if (sample := len(simulation.log)) > SAMPLE_ROWS and sample * left > LONG_ROWS * covered:
            committer.expect_long_run(agents)
        rows, seconds = _batch_size(agents, committer.has_process and left < covered)
        is_due = committer.is_due(simulation.log, options.batch_rows or rows)
        if is_due or now - submitted >= seconds:
            submit()
            submitted, batch_start = time.monotonic(), simulation.time
    poll()
    submit(Status.FINISHED if simulation.has_reached(until) else control.status)
    committer.finish()


def _batch_size(agents: int, is_near_end: bool = False) -> tuple[int, float]:
    """The rows, or else the seconds, after which to commit.

    Every batch stores each agent again and rewrites its index pages, so batches grow with the
    population: steeply while that costs little memory, and then more slowly. They shrink
    near the end, since nothing is simulated while the last is stored.
    """
    rows = max(25_000, min(80 * agents, 80_000) + 2 * agents)
    if is_near_end:
        rows = min(rows, 5_000 + 8 * agents)
    return rows, min(2.0 + agents / 25_000, 20.0)


def _leave(database: Database, lease: Lease, status: Status, error: str | None) -> None:
    """Record how the run ended. If the database is the trouble, it will show as interrupted."""
    patience = time.monotonic() + (0.2 if error is None else 5)
    with suppress(EloworldError), database.write(lambda: time.monotonic() > patience) as connection:
        lease.release(connection, status, error)


def _now(simulation: Simulation) -> Moment:
    agents, has_places = simulation.world.agents.values(), simulation.world.has_map
    labels = {agent.id: (agent.name, agent.cohort) for agent in agents}
    moment = moment_of(simulation.keyframe(), labels, simulation.items(), has_places)
    moment.waiting = {a.id: a.entered_at / TICKS_PER_UNIT for a in agents if a.phase == WAITING}
    return moment


@contextmanager
def _tuned_interpreter() -> Iterator[None]:
    """Pass the GIL to the writer promptly, and keep the collector off the growing log."""
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(0.0002)
    gc.set_threshold(GC_THRESHOLD, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
