"""Measuring runs and sweeps, and fitting to a run's games. These need the extra `analysis`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eloworld.analysis.metrics.built_in import agent_metrics, require_analysis
from eloworld.analysis.metrics.registry import choose_metrics
from eloworld.analysis.metrics.selection import Scope
from eloworld.analysis.sampling.fixed_groups import check_grouping
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.api.answers import answer_of
from eloworld.api.finding import (
    AnyRun,
    AnySweep,
    Db,
    Names,
    as_list,
    found_run,
    opened,
    run_in,
    run_or_sweep,
    sweep_in,
)
from eloworld.api.results import Records, warn_of
from eloworld.errors import InputError, require_extra
from eloworld.runs.plugins import load_installed_plugins
from eloworld.store.runs.catalog import When, span_of
from eloworld.store.runs.current import current_run
from eloworld.store.runs.sweeps import Sweep

if TYPE_CHECKING:
    from eloworld.analysis.report.page import Report


def metrics(
    run: AnyRun | Sweep = None,
    *,
    sweep: AnySweep | None = None,
    metric: Names = None,
    cohort: Names = None,
    by_grade: bool = False,
    by: str | None = None,
    over_time: bool = False,
    per_agent: bool = False,
    start: When | None = None,
    end: When | None = None,
    db: Db = None,
) -> Records:
    """A run's metrics, or those of a sweep's runs beside their settings.

    `metric` names metrics or families, built in or your own.
    """
    scope = scope_of(metric, by, cohort, by_grade=by_grade, start=start, end=end)
    from eloworld.analysis.measurements import measure

    run, sweep = run_or_sweep(run, sweep)
    if sweep is not None:
        from eloworld.analysis.sweep_rows import tidy_rows

        if per_agent:
            raise InputError("rows per agent are for one run, not for a sweep")
        with opened(db, sweep) as database:
            return Records(*tidy_rows(database, sweep_in(database, sweep), scope, over_time))
    if per_agent and (metric or cohort or by_grade or by or over_time):
        raise InputError("rows per agent cannot also be by metric, cohort, grade, group or time")
    with found_run(run, db) as (database, found):
        found = current_run(database, found.id)
        if per_agent:
            return Records(agent_metrics(database, found, start=start, end=end))
        result = measure(database, found, scope, over_time)
    return Records(result.rows(), result.caveats, "" if over_time else result.html(), result)


def compare(
    sweep: AnySweep,
    *,
    summary: bool = False,
    metric: Names = None,
    cohort: Names = None,
    by_grade: bool = False,
    by: str | None = None,
    baseline: Mapping[str, Any] | None = None,
    sql: str | None = None,
    start: float | None = None,
    end: float | None = None,
    db: Db = None,
) -> Records:
    """Each setting's mean over seeds, and its difference from the baseline, with 95% intervals.

    With `summary`, the answer that `whatif` gives.
    """
    scope = scope_of(metric, by, cohort, baseline, by_grade=by_grade, start=start, end=end, sql=sql)
    if summary and (cohort or by_grade or sql is not None):
        raise InputError("a summary takes no --cohort, --by-grade or --sql; group it with --by")
    from eloworld.analysis import comparison

    with opened(db, sweep) as database:
        if summary:
            return answer_of(database, sweep_in(database, sweep), scope)
        result = comparison.compare(database, sweep_in(database, sweep), scope)
    return Records(result.rows(), result.caveats, result.html(), result)


def report(
    run: AnyRun | Sweep = None,
    out: str | os.PathLike[str] | None = None,
    *,
    sweep: AnySweep | None = None,
    metric: Names = None,
    against: str | None = None,
    cohort: Names = None,
    by: str | None = None,
    baseline: Mapping[str, Any] | None = None,
    sql: str | None = None,
    start: When | None = None,
    end: When | None = None,
    db: Db = None,
) -> "Report":
    """Plots and tables for a run or a sweep, saved as HTML if `out` is given."""
    require_extra("analysis", "matplotlib")
    scope = scope_of(metric, by, cohort, baseline, start=start, end=end, sql=sql)
    from eloworld.analysis.report.of_run import run_report
    from eloworld.analysis.report.of_sweep import sweep_report
    from eloworld.analysis.report.page import check_path

    run, sweep = run_or_sweep(run, sweep)
    of_sweeps = {"metric": metric, "against": against, "cohort": cohort, "baseline": baseline}
    for option, value in (*of_sweeps.items(), ("sql", sql)):
        if value is not None and sweep is None:
            raise InputError(f"--{option} applies only to a sweep's report; add --sweep")
    if out is not None:
        check_path(out)
    with opened(db, run, sweep) as database:
        if sweep is None:
            page = run_report(database, current_run(database, run_in(database, run).id), scope)
        else:
            page = sweep_report(database, sweep_in(database, sweep), scope, against)
    if out is not None:
        page.save(out)
    warn_of(page.caveats)
    return page


def rate(
    run: AnyRun = None,
    *,
    system: Names = None,
    settings: Mapping[str, Any] | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    tune: bool = False,
    save: str | None = None,
    db: Db = None,
) -> Records:
    """Score rating systems on a run's recorded games, or tune their settings.

    `save` names a new imported run, which gets the games as the best row rates them.
    """
    from eloworld.fitting import rerating

    load_installed_plugins()
    with found_run(run, db) as (database, found):
        rows = rerating.rate(
            database, found, systems=as_list(system) or None, settings=settings, vary=vary,
            tune=tune, save=save,
        )  # fmt: skip
    return Records(rows)


def leaderboard(
    run: AnyRun = None,
    *,
    start: When | None = None,
    end: When | None = None,
    min_games: int = 1,
    db: Db = None,
) -> Records:
    """A Bradley-Terry fit to a run's games, with a 95% interval for each rating and rank."""
    require_extra("analysis", "scipy")
    from eloworld.fitting.leaderboard import rank_players

    with found_run(run, db) as (database, found):
        start, end = span_of(found, start, end)
        span = TimeSpan.of(found, start, end if end is None else min(end, found.time))
        return Records(*rank_players(database, found, span, min_games))


def calibrate(
    run: AnyRun = None, *, out: str | os.PathLike[str], pairing: str = "queue", db: Db = None
) -> Records:
    """Write a scenario that goes on from a run's games, and check it against them."""
    require_extra("analysis", "scipy")
    from eloworld.fitting.calibration import calibrating

    load_installed_plugins()
    with found_run(run, db) as (database, found):
        return Records(calibrating.calibrate(database, found, Path(out), pairing).rows)


def scope_of(
    metric: Names,
    by: str | None,
    cohort: Names = None,
    baseline: Mapping[str, Any] | None = None,
    **rest: Any,
) -> Scope:
    """Its metrics are among the built-in ones, the claims' and those of installed plugins."""
    check_grouping(by)
    require_analysis()
    import eloworld.claims.measures  # noqa: F401 (it registers the claims' metrics)

    load_installed_plugins()
    names = choose_metrics(as_list(metric))
    return Scope(names, as_list(cohort), by=as_list(by), baseline=baseline or {}, **rest)
