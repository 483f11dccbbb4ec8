"""Making all of a grid's runs, as a sweep. Repeating it does only what is missing."""

from collections.abc import Mapping
from contextlib import nullcontext

from eloworld import progress
from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.errors import EloworldError, InputError, notices
from eloworld.runs import pools
from eloworld.runs.shipping import Shipment, pack_plugins
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.location import Location, file_of, resolve
from eloworld.store.opening import open_database
from eloworld.store.runs.attendance import attending
from eloworld.store.runs.catalog import check_run_name, list_runs
from eloworld.store.runs.plugin_uses import plugin_uses
from eloworld.store.runs.statistics import count_runs_anew
from eloworld.store.runs.sweeps import Sweep
from eloworld.sweeps.enrolment import Enrolment, enrol
from eloworld.sweeps.grid import Grid, describe
from eloworld.sweeps.sweep import finish_runs
from eloworld.words import counted


def run_grid(
    grid: Grid,
    db: Database | Location,
    name: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    files: Mapping[str, bytes] = {},
) -> Sweep:
    """`files` are plugins, as they were loaded. KeyboardInterrupt passes once runs are saved."""
    check_options(db, name, jobs, scheduler)
    shipment = pack_plugins(grid.scenarios, files)
    with (
        pools.open_pool(pools.count_jobs(jobs, len(grid)), scheduler) as pool,
        nullcontext(db) if isinstance(db, Database) else open_database(db, create=True) as database,
    ):
        return complete_grid(pool, database, grid, name, shipment)


def complete_grid(
    pool: pools.WorkerPool, database: Database, grid: Grid, name: str | None, plugins: Shipment
) -> Sweep:
    """A run that fails stops no other, and is raised at the end. Closing the pool saves them."""
    notices.info(f"{grid.describe_size()}, on {pool.describe()}")
    with attending(database) as attend:
        enrolment = enrol(database, grid, name, plugins.digests(), attend)
        return _complete(pool, database, grid, enrolment, plugins)


def _complete(
    pool: pools.WorkerPool, database: Database, grid: Grid, enrolment: Enrolment, plugins: Shipment
) -> Sweep:
    sweep, failures = enrolment.sweep, []
    left = {member.run_id: member for member in enrolment.members if not member.is_done}
    if kept := len(grid) - len(left):
        notices.info(f"{sweep.name} already has {kept:,} of these runs")
        if enrolment.has_other_files or _has_other_code(database, sweep, plugins):
            notices.warning(
                "the plugins have changed since the sweep began; use a new --name to start over"
            )
    with progress.stage(at_once=True):
        progress.show_runs(0, len(left))
        for done, outcome in enumerate(finish_runs(pool, database, left, plugins, grid.metrics), 1):
            if outcome.error is not None:
                run = left[outcome.run_id]
                where = describe({**run.settings, "seed": str(run.seed)})
                failures.append(f"run {run.run_id} ({where}) did not finish: {outcome.error}")
                notices.info(failures[-1])
            progress.show_runs(done, len(left))
    count_runs_anew(database)  # of two jobs that end together, one skips it
    if failures:
        raise EloworldError(
            f"sweep {sweep.id} ({sweep.name}): {len(failures):,} of {counted(len(grid), 'run')} "
            f"failed, and the others are saved; repeat the sweep to try again; {failures[0]}"
        )
    return sweep


def _has_other_code(database: Database, sweep: Sweep, shipment: Shipment) -> bool:
    now = {(each.kind, each.name): each.fingerprint for each in shipment.plugins}
    runs = list_runs(database, schema.runs.c.sweep_id == sweep.id) if now else []
    uses = (use for run in runs for use in plugin_uses(run))
    return any(now.get((use.kind, use.name)) != use.fingerprint for use in uses)


def describe_finished(sweep: Sweep, grid: Grid) -> str:
    return f"sweep {sweep.id} ({sweep.name}): {counted(len(grid), 'run')} finished"


def check_options(
    db: Database | Location, name: str | None, jobs: int | None = None, scheduler: str | None = None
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
