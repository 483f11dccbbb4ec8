"""Seeing a sweep's queued runs through to their metrics."""

import time
from collections.abc import Iterable, Iterator
from functools import partial

from eloworld.analysis.metrics.built_in import store_metrics
from eloworld.history.fresh_events import FreshEvents
from eloworld.runs.pools import WorkerPool
from eloworld.runs.shipping import Shipment
from eloworld.runs.supervisor import PAUSE_SECONDS, Outcome, Supervisor, Task
from eloworld.store.database import Database
from eloworld.store.metric_rows import read_metrics
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.sweeps import find_sweep


def finish_runs(
    pool: WorkerPool,
    database: Database,
    run_ids: Iterable[int],
    plugins: Shipment,
    metrics: list[str] | None = None,
) -> Iterator[Outcome]:
    """One outcome for each run, as they come. A run that another process holds is waited for."""
    task = Task(database.location, plugins, partial(measure_for_sweep, names=metrics))
    supervisor, waiting, due = Supervisor(pool, database, task), list(run_ids), 0.0
    while waiting or supervisor.jobs:
        if waiting and time.monotonic() >= due:
            for run_id in waiting:
                supervisor.submit(run_id)
            waiting, due = [], time.monotonic() + PAUSE_SECONDS
        outcome = supervisor.next_outcome(PAUSE_SECONDS)
        if outcome and outcome.is_held:
            waiting.append(outcome.run_id)
        elif outcome:
            yield outcome


def measure_for_sweep(
    database: Database, run: Run, fresh: FreshEvents, names: list[str] | None = None
) -> None:
    """By default it stores those that its sweep asks for, which a what-if's answer does not."""
    if names is None and run.sweep_id:
        sweep = find_sweep(database, run.sweep_id)
        names = [] if sweep.question else sweep.metrics or None
    if names != [] and run.sweep_id and not read_metrics(database, run, final_only=True):
        store_metrics(database, run, names or (), fresh)
