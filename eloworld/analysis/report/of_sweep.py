"""The report on a sweep."""

from collections.abc import Mapping

from eloworld.analysis.comparison import Comparison, Estimate, compare
from eloworld.analysis.metrics.registry import METRICS, choose_metrics
from eloworld.analysis.metrics.selection import Measure, Scope
from eloworld.analysis.report.page import Report
from eloworld.analysis.report.sweep_plots import SweepPlots
from eloworld.analysis.sweep_runs import pairing_seed
from eloworld.errors import InputError
from eloworld.scenario.printing import as_toml
from eloworld.store.database import Database
from eloworld.store.runs.sweeps import Sweep

USUAL_PLOTS = (
    *("mean_rating", "points_per_game", "games_per_agent", "rejected_share", "quit_share"),
    *("skill_correlation", "rating_bias", "rating_error", "brier_score", "games_to_settle"),
    *("mean_wait", "wait_p95", "abandoned_share", "rating_gap", "lopsided_share"),
    *("distance_from_centre", "largest_group_share"),
    *("grade_mobility", "rating_assortativity", "social_capital"),
)
SPITE_PLOTS = ("relative_points", "pickups_per_agent", "spiteful_share")
USUAL_COURSES = (
    *("rating_error", "relative_rating_error", "skill_correlation", "rating_sd"),
    *("mean_wait", "distance_from_centre", "largest_group_share"),
)


def sweep_report(
    database: Database, sweep: Sweep, scope: Scope, against: str | None = None
) -> Report:
    """Each metric asked for is also plotted against `against`."""
    asked, sql = choose_metrics(scope.metrics), scope.sql
    others = choose_metrics([against] if against else [])
    if others and not (asked or sql):
        raise InputError("--against needs a --metric to plot against it")
    if against and (others != [against] or METRICS[against].across):
        raise InputError(f"--against takes one metric, not a family or a matrix: {against}")
    courses = asked if asked or sql else USUAL_COURSES
    comparison = compare(database, sweep, scope._replace(metrics=[*asked, *others]), courses)
    page, tables = Report(f"Sweep {sweep.id}: {sweep.name}"), comparison.tables()
    _introduce(page, comparison)
    plots, measured, family = SweepPlots(page, comparison), comparison.by_metric(), None
    plotted = list(measured) if asked or sql else _telling(measured)
    if against:
        tradeoffs = [(name, against) for name in plotted if name != against]
        if against not in measured:
            page.caveat(f"{against} is undefined in these runs, so nothing is plotted against it.")
    else:
        gap = "true_rating_gap" if "true_rating_gap" in measured else "rating_gap"
        tradeoffs = [("mean_wait", gap)] * (len(comparison.settings) > 1)
    if tradeoffs := [pair for pair in tradeoffs if measured.keys() >= set(pair)]:
        page.heading("Trade-offs")
        for pair in tradeoffs:
            plots.tradeoff(*pair)
    for name in plotted:
        if family != (family := comparison.selection.metric(name).family):
            page.heading(family.capitalize())
        plots.final(name)
        with page.folded("The numbers"):
            page.table(tables.pop(name))
    if followed := [name for name in courses if name in measured and name in METRICS.built_in]:
        page.heading("Over time")
        for name in followed:
            plots.over_time(name)
    page.heading("Details")
    if tables:
        with page.folded("The other metrics"):
            for table in tables.values():
                page.table(table)
    first = next(setting for setting in comparison.settings if setting.runs)
    with page.folded(f"The scenario in full ({first.label})"):
        page.listing(as_toml(first.runs[0].settings))
    return page


def _telling(measured: Mapping[str, Mapping[Measure, list[Estimate]]]) -> list[str]:
    """The user's own metrics, and those of the usual ones that are not constant."""

    def varies(name: str) -> bool:
        values = [each.value for estimates in measured[name].values() for each in estimates]
        return len({number for each in values for number in (each.mean, each.high)} - {None}) > 1

    usual = (*USUAL_PLOTS, *SPITE_PLOTS) if "pickups" in measured else USUAL_PLOTS
    return [n for n in measured if n in METRICS.plugins or (n in usual and varies(n))]


def _introduce(page: Report, comparison: Comparison) -> None:
    runs, sweep = comparison.runs, comparison.sweep
    if description := runs[0].settings.description:
        page.paragraph(description)
    varied = [f"{key} over {', '.join(values)}" for key, values in sweep.varied.items() if values]
    if not sweep.is_grid:
        varied = [f"{', '.join(sweep.varied)} at {len(sweep.settings):,} points"]
    seeds = {pairing_seed(sweep, run) for run in runs}
    page.paragraph(
        f"Scenario {runs[0].scenario}, varying {'; '.join(varied) or 'only the seed'}. "
        f"Finished runs: {len(runs):,}. Seeds: {len(seeds):,}. "
        f"Each is measured {comparison.span_text}{comparison.groups.describe()}. "
        + comparison.explanation
    )
    for caveat in comparison.caveats:
        page.caveat(caveat)
