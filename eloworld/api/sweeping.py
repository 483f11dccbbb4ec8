"""Making many runs: sweeps, the futures of a fork, and the tests of the sources' claims."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.api.finding import AnyRun, Db, as_list, found_run, opened
from eloworld.api.results import Records
from eloworld.api.waiting import following
from eloworld.runs.control import Progress
from eloworld.runs.lifecycle import plan_fork, start_run
from eloworld.scenario.settings import Scenario
from eloworld.store.runs.catalog import Run, When
from eloworld.store.runs.sweeps import Sweep
from eloworld.sweeps.completion import run_grid
from eloworld.sweeps.futures import make_futures
from eloworld.sweeps.grid import make_grid
from eloworld.sweeps.points import Points
from eloworld.sweeps.values import USUAL_SEEDS, Vary


def sweep(
    scenario: Scenario | str | os.PathLike[str] = "classic",
    vary: Vary | None = None,
    *,
    points: Points | None = None,
    seeds: int = USUAL_SEEDS,
    settings: Mapping[str, Any] | None = None,
    until: float | None = None,
    agents: int | None = None,
    metric: str | Iterable[str] = (),
    db: Db = None,
    name: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """Run every combination of values, or each of the `points`, with the seeds 1 to `seeds`.

    Repeat the call to resume.
    """
    grid = make_grid(scenario, vary, seeds, settings, until, agents, points, as_list(metric))
    return run_grid(grid, db, name, jobs, scheduler)


def fork(
    run: AnyRun = None,
    *,
    at: When,
    settings: Mapping[str, Any] | None = None,
    db: Db = None,
    until: float | None = None,
    name: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """A new run with this one's past up to `at`, and with `settings` changed from then on."""
    with found_run(run, db) as (database, found):
        plan = plan_fork(database, found, at, settings or {}, until, name)
        with following(on_progress) as (control, options):
            return start_run(database, plan, control, options)


def futures(
    run: AnyRun = None,
    vary: Vary | None = None,
    *,
    at: When,
    seeds: int = USUAL_SEEDS,
    settings: Mapping[str, Any] | None = None,
    until: float | None = None,
    db: Db = None,
    name: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """Fork a run with many seeds, under each setting and unchanged. Repeat the call to resume."""
    with found_run(run, db) as (database, found):
        grid = make_futures(database, found, at, vary, seeds, settings or {}, until)
        return run_grid(grid, database, name, jobs, scheduler)


def reproduce(
    claim: str | Iterable[str] = (),
    *,
    seeds: int | None = None,
    jobs: int | None = None,
    keep: bool = False,
    db: Db = None,
) -> Records:
    """Test the claims of Peck's slides and of the BrainWorks post; all of them by default."""
    require_analysis()
    from eloworld.claims.reproduction import Finding, reproduce_claims

    findings = list[Finding]()
    keep_in = opened(db, create=True) if keep else nullcontext()
    reproduce_claims(as_list(claim), seeds, jobs, keep_in, findings.extend)
    return Records(each.as_record() for each in findings)
