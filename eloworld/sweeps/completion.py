"""A whole sweep in one call, which prints nothing. Repeating it does only what is missing."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.errors import InputError, notices
from eloworld.runs import pools
from eloworld.runs.plugins import load_plugins
from eloworld.runs.shipping import Shipment, pack_plugins
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.location import Location, file_of, resolve
from eloworld.store.opening import open_database
from eloworld.store.runs.catalog import Run, When, check_run_name, simulated, time_of
from eloworld.store.runs.sweeps import Sweep, SweepRun
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.futures import make_futures
from eloworld.sweeps.grid import USUAL_SEEDS, Grid, describe, make_grid
from eloworld.sweeps.sweep import finish_runs
from eloworld.sweeps.values import spell_varied


class UnfinishedRun(NamedTuple):
    run: SweepRun
    error: str

    def __str__(self) -> str:
        where = describe({**self.run.settings, "seed": str(self.run.seed)})
        return f"run {self.run.run_id} ({where}) did not finish: {self.error}"


@dataclass(frozen=True)
class SweepProgress:
    sweep: Sweep
    database: Database = field(repr=False)  # closed at the end, unless the caller opened it
    total: int
    kept: int  # runs that were done before this call
    finished: int  # including those
    failures: tuple[UnfinishedRun, ...] = ()


OnProgress = Callable[[SweepProgress], None]


def run_sweep(
    scenario: Scenario | str | os.PathLike[str] = "classic",
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: int = USUAL_SEEDS,
    settings: Mapping[str, Any] | None = None,
    until: float | None = None,
    agents: int | None = None,
    db: Database | Location = None,
    name: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[str | os.PathLike[str]] = (),
    on_progress: OnProgress | None = None,
) -> SweepProgress:
    """Run every combination of the values in `vary`, with the seeds 1 to `seeds`.

    `on_progress` is called when the runs are queued, and as each ends. A run that fails stops no
    other, and is in the result's `failures`. KeyboardInterrupt passes once the runs are saved.
    """
    _check_options(db, name, jobs, scheduler)
    files, varied = load_plugins(plugins), spell_varied({} if vary is None else vary)
    grid = make_grid(scenario, varied, seeds, settings, until=until, agents=agents)
    shipment = pack_plugins(grid.scenarios, files)
    with (
        pools.open_pool(pools.count_jobs(jobs, len(grid)), scheduler) as pool,
        nullcontext(db) if isinstance(db, Database) else open_database(db, create=True) as database,
    ):
        return complete_grid(pool, database, grid, name, shipment, on_progress)


def run_futures(
    database: Database,
    run: Run,
    at: When,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: int = USUAL_SEEDS,
    settings: Mapping[str, Any] | None = None,
    until: float | None = None,
    name: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    files: dict[str, bytes] | None = None,
    on_time: Callable[[float], None] = lambda _: None,
    on_progress: OnProgress | None = None,
) -> SweepProgress:
    """As `run_sweep`, from a run's past up to `at`. `files` are plugins, as they were loaded."""
    _check_options(database, name, jobs, scheduler)
    at, varied = time_of(simulated(run, "forked"), at), spell_varied({} if vary is None else vary)
    grid = make_futures(database, run, at, varied, seeds, settings or {}, until, on_time)
    shipment = pack_plugins(grid.scenarios, files or {})
    with pools.open_pool(pools.count_jobs(jobs, len(grid)), scheduler) as pool:
        return complete_grid(pool, database, grid, name, shipment, on_progress)


def complete_grid(
    pool: pools.WorkerPool,
    database: Database,
    grid: Grid,
    name: str | None,
    plugins: Shipment,
    on_progress: OnProgress | None = None,
) -> SweepProgress:
    """Make whichever runs are missing, of a sweep or of futures. Closing the pool saves them."""
    notices.info(f"{grid.describe_size()}, on {pool.describe()}")
    enrolment = enrol(database, grid, name, plugins.digests())
    left = {member.run_id: member for member in enrolment.members if not member.is_done}
    if kept := len(grid) - len(left):
        notices.info(f"{enrolment.sweep.name} already has {kept:,} of these runs")
        if enrolment.has_other_plugins:
            notices.warning(
                "the plugins have changed since the sweep began; use a new --name to start over"
            )
    tell = on_progress or (lambda _: None)
    tell(progress := SweepProgress(enrolment.sweep, database, len(grid), kept, finished=kept))
    for outcome in finish_runs(pool, database, left, plugins):
        if outcome.error is None:
            progress = replace(progress, finished=progress.finished + 1)
        else:
            failure = UnfinishedRun(left[outcome.run_id], outcome.error)
            progress = replace(progress, failures=(*progress.failures, failure))
        tell(progress)
    return progress


def _check_options(
    db: Database | Location, name: str | None, jobs: int | None, scheduler: str | None
) -> None:
    require_analysis()
    if name is not None:
        check_run_name(name)
    if scheduler is None:
        return
    if jobs is not None:
        raise InputError("--jobs is for local runs, and cannot be used with --scheduler")
    if db.is_sqlite if isinstance(db, Database) else file_of(resolve(db)):
        raise InputError(
            "machines cannot share a SQLite file: with --scheduler, "
            "give --db postgresql://user@host/name"
        )
