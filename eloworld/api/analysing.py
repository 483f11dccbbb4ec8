"""Measuring runs and sweeps, and fitting to a run's games. These need the extra `analysis`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eloworld.analysis.metrics.built_in import agent_metrics, require_analysis
from eloworld.analysis.metrics.registry import CUSTOM, METRICS, choose_metrics
from eloworld.analysis.sampling.fixed_groups import check_grouping
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.api.answers import answer_of
from eloworld.api.finding import (
    AnyRun,
    AnySweep,
    Db,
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

Names = str | Iterable[str] | None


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
    check_grouping(by)
    chosen = metrics_named(metric)
    from eloworld.analysis.measurements import measure

    run, sweep = run_or_sweep(run, sweep)
    if sweep is not None:
        if per_agent:
            raise InputError("rows per agent are for one run, not for a sweep")
        return _of_sweep(sweep, chosen, _listed(cohort), by_grade, by, over_time, start, end, db)
    if per_agent and (metric or cohort or by_grade or by or over_time):
        raise InputError("rows per agent cannot also be by metric, cohort, grade, group or time")
    with found_run(run, db) as (database, found):
        found = current_run(database, found.id)
        if per_agent:
            return Records.of(agent_metrics(database, found, start=start, end=end))
        result = measure(
            database, found, metrics=chosen, cohorts=_listed(cohort), by_grade=by_grade,
            by=by, over_time=over_time, start=start, end=end,
        )  # fmt: skip
    return Records.of(result.rows(), result, "" if over_time else result.html())


def _of_sweep(
    sweep: AnySweep, names: list[str], cohorts: list[str], by_grade: bool, by: str | None,
    over_time: bool, start: When | None, end: When | None, db: Db,
) -> Records:  # fmt: skip
    from eloworld.analysis.sweep_measuring import SweepMeasurer
    from eloworld.analysis.sweep_rows import tidy_rows

    with opened(db, sweep) as database:
        found, groupings = sweep_in(database, sweep), [by] if by else []
        if not names and found.metrics:
            names = [*found.metrics, *(n for n, m in METRICS.plugins.items() if m.family == CUSTOM)]
        measurer = SweepMeasurer(database, found, names, cohorts, by_grade, groupings, start, end)
        rows = tidy_rows(found, measurer, over_time)
    caveats = [*measurer.exclusions(), *measurer.problems(), *measurer.gaps()]
    records = Records(rows.dicts(), caveats)
    records._columns = rows.columns
    return records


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
    check_grouping(by)
    chosen = metrics_named(metric)
    if summary:
        if cohort or by_grade or sql is not None:
            raise InputError("a summary takes no --cohort, --by-grade or --sql; group it with --by")
        with opened(db, sweep) as database:
            return answer_of(
                database, sweep_in(database, sweep), metrics=chosen, by=by, start=start, end=end,
                baseline=baseline or {},
            )  # fmt: skip
    from eloworld.analysis import comparison

    with opened(db, sweep) as database:
        result = comparison.compare(
            database, sweep_in(database, sweep), metrics=chosen, cohorts=_listed(cohort),
            by_grade=by_grade, start=start, end=end, baseline=baseline or {}, sql=sql,
            by=_listed(by),
        )  # fmt: skip
    return Records.of(result.rows(), result, result.html())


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
    check_grouping(by)
    chosen = metrics_named(metric)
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
            found = current_run(database, run_in(database, run).id)
            page = run_report(database, found, by=by, start=start, end=end)
        else:
            page = sweep_report(
                database, sweep_in(database, sweep), metrics=chosen, cohorts=_listed(cohort),
                start=start, end=end, baseline=baseline or {}, sql=sql, against=against,
                by=_listed(by),
            )  # fmt: skip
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
            database, found, systems=_listed(system) or None, settings=settings, vary=vary,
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
        board = rank_players(database, found, span, min_games)
    return Records.of(board.rows, board)


def calibrate(
    run: AnyRun = None, *, out: str | os.PathLike[str], pairing: str = "queue", db: Db = None
) -> Records:
    """Write a scenario that goes on from a run's games, and check it against them."""
    require_extra("analysis", "scipy")
    from eloworld.fitting.calibration import calibrating

    load_installed_plugins()
    with found_run(run, db) as (database, found):
        return Records(calibrating.calibrate(database, found, Path(out), pairing).rows)


def metrics_named(names: Names) -> list[str]:
    """Among the built-in ones, the claims' and those of installed plugins."""
    require_analysis()
    import eloworld.claims.measures  # noqa: F401 (it registers the claims' metrics)

    load_installed_plugins()
    return choose_metrics(_listed(names))


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(() if names is None else names)
