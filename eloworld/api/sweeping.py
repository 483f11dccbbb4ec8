"""Making many runs: sweeps, the futures of a fork, and the tests of the sources' claims."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.api.finding import AnyRun, Db, found_run, opened
from eloworld.api.results import Records
from eloworld.api.waiting import ProgressLine, following
from eloworld.errors import EloworldError
from eloworld.runs import pools
from eloworld.runs.control import Progress
from eloworld.runs.lifecycle import plan_fork, start_run
from eloworld.scenario.settings import Scenario
from eloworld.store.runs.catalog import Run, When
from eloworld.store.runs.sweeps import Sweep
from eloworld.sweeps.completion import (
    OnProgress,
    SweepProgress,
    run_futures,
    run_sweep,
)
from eloworld.sweeps.grid import USUAL_SEEDS

Vary = Mapping[str, Iterable[Any]]


def sweep(
    scenario: Scenario | str | os.PathLike[str] = "classic",
    vary: Vary | None = None,
    *,
    seeds: int = USUAL_SEEDS,
    settings: Mapping[str, Any] | None = None,
    until: float | None = None,
    agents: int | None = None,
    db: Db = None,
    name: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """Run every combination of values with the seeds 1 to `seeds`. Repeat the call to resume."""
    with _showing_runs() as on_progress:
        result = run_sweep(
            scenario, vary, seeds=seeds, settings=settings, until=until, agents=agents, db=db,
            name=name, jobs=jobs, scheduler=scheduler, on_progress=on_progress,
        )  # fmt: skip
    return _finished(result)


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
        with ProgressLine() as line:
            plan = plan_fork(database, found, at, settings or {}, until, name, _rebuilding(line))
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
    with found_run(run, db) as (database, found), _showing_runs() as show, ProgressLine() as line:
        result = run_futures(
            database, found, at, vary, seeds=seeds, settings=settings, until=until, name=name,
            jobs=jobs, scheduler=scheduler, on_time=_rebuilding(line), on_progress=show,
        )  # fmt: skip
    return _finished(result)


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
    from eloworld.claims import reproduction

    claims = reproduction.choose_claims([claim] if isinstance(claim, str) else list(claim))
    trials, measured = reproduction.plan_trials(claims, seeds), []
    with pools.open_pool(pools.count_jobs(jobs, len(trials))) as pool:
        with ProgressLine() as line:
            for each in reproduction.run_trials(pool, trials):
                measured.append(each)
                line.bar(f"{len(trials):,} runs", len(measured), len(trials))
        if keep:
            with opened(db, create=True) as database, _showing_runs() as show:
                _finished(reproduction.keep_trials(pool, database, trials, show))
    return Records(each.as_record() for each in reproduction.conclude(claims, measured, seeds))


def _rebuilding(line: ProgressLine) -> Callable[[float], None]:
    return lambda time: line.say(f"rebuilding the past: at time {time:,.0f}")


@contextmanager
def _showing_runs() -> Iterator[OnProgress]:
    with ProgressLine(at_once=True) as line:  # it next moves when a run ends, perhaps much later
        yield lambda at: line.bar(f"{at.total:,} runs", at.finished + len(at.failures), at.total)


def _finished(result: SweepProgress) -> Sweep:
    if failures := result.failures:
        raise EloworldError(
            f"sweep {result.sweep.id} ({result.sweep.name}): {len(failures):,} of "
            f"{result.total:,} runs failed, and the others are saved; {failures[0]}"
        )
    return result.sweep
