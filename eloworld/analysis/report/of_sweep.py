"""The report on a sweep."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eloworld.analysis.comparison import Comparison, Estimate, SettingRuns, compare
from eloworld.analysis.intervals import Interval, mean_interval
from eloworld.analysis.metrics import load_metrics
from eloworld.analysis.registry import METRICS, base_name
from eloworld.analysis.report import drawing
from eloworld.analysis.report.drawing import GUIDE, axis_label, figure, short
from eloworld.analysis.report.page import Document
from eloworld.analysis.selection import Measure
from eloworld.analysis.tables import KEY, comparison_tables
from eloworld.scenario.printing import as_toml
from eloworld.store.database import Database
from eloworld.store.runs.sweeps import Sweep

USUAL_PLOTS = (
    *("mean_rating", "points_per_game", "games_per_agent", "rejected_share"),
    *("skill_correlation", "rating_bias", "rating_error", "brier_score", "games_to_settle"),
    *("distance_from_centre", "largest_group_share"),
    *("grade_mobility", "rating_assortativity", "social_capital"),
)
SPITE_PLOTS = ("relative_points", "pickups_per_agent", "spiteful_share")
COURSES = (("skill_correlation", "rating_sd"), ("distance_from_centre", "largest_group_share"))
TALLEST = 40.0  # inches


def sweep_report(
    database: Database,
    sweep: Sweep,
    metrics: Sequence[str] = (),
    on_run: Callable[[int, int], None] = lambda done, total: None,
) -> str:
    comparison = compare(database, sweep, metrics, on_run=on_run)
    page, tables = Document(f"Sweep {sweep.id}: {sweep.name}"), comparison_tables(comparison)
    first = next(setting for setting in comparison.settings if setting.runs)
    _introduce(page, comparison, first)
    measured, family = comparison.by_metric(), None
    usual = (*USUAL_PLOTS, *SPITE_PLOTS) if "pickups" in measured else USUAL_PLOTS
    telling = [name for name in usual if _varies(measured.get(name, {}))]
    plotted = [name for name in measured if metrics or name in (*telling, *METRICS.plugins)]
    for name in plotted:
        if family != (family := METRICS[base_name(name)].family):
            page.heading(family.capitalize())
        _plot_estimates(page, comparison, name, measured[name])
        with page.folded("The numbers"):
            page.table(tables.pop(name))
    if not metrics:
        _plot_courses(page, database, comparison)
    page.heading("Details")
    if tables:
        with page.folded("The other metrics"):
            for table in tables.values():
                page.table(table)
    with page.folded(f"The scenario in full ({first.label})"):
        page.listing(as_toml(first.runs[0].settings))
    return page.html()


def _varies(measures: dict[Measure, list[Estimate]]) -> bool:
    values = [each.value for estimates in measures.values() for each in estimates]
    return len({number for each in values for number in (each.mean, each.high)} - {None}) > 1


def _introduce(page: Document, comparison: Comparison, first: SettingRuns) -> None:
    runs = [run for setting in comparison.settings for run in setting.runs]
    if description := first.runs[0].settings.description:
        page.paragraph(description)
    varied = (f"{key} over {', '.join(values)}" for key, values in comparison.sweep.varied.items())
    page.paragraph(
        f"Scenario {runs[0].scenario}, varying {'; '.join(varied) or 'only the seed'}. "
        f"Finished runs: {len(runs):,}. Seeds: {len({run.seed for run in runs}):,}. "
        f"Values are those at the end of each run. {KEY}"
    )
    for caveat in comparison.caveats():
        page.caveat(caveat)


def _plot_estimates(
    page: Document, comparison: Comparison, name: str, measures: dict[Measure, list[Estimate]]
) -> None:
    settings, metric = comparison.settings, METRICS[base_name(name)]
    looks = _looks(list(measures), list(comparison.selection.cohorts))
    has_differences = len(settings) > 1
    caption = f"{metric.title} [{name}]: " + (
        "(a) mean over seeds and (b) paired difference from the first setting, with 95% intervals."
        if has_differences
        else "mean over seeds, with its 95% interval."
    )
    if len(looks) < len(measures):
        caption += f" Only the first {len(looks)} of {len(measures)} are drawn; the table has all."
    height = min(1.25 + len(settings) * (0.14 + 0.11 * len(looks)), TALLEST)
    with figure(page, caption, 1 + has_differences, height, sharey=True) as panels:
        for place, (measure, look) in enumerate(looks.items()):
            rows = np.arange(len(settings)) + 0.7 * ((place + 0.5) / len(looks) - 0.5)
            _bars(panels[0], rows, [each.value for each in measures[measure]], look)
            if has_differences:
                _bars(panels[1], rows, [each.difference for each in measures[measure]], look)
        panels[0].set_yticks(range(len(settings)), [short(each.label) for each in settings])
        panels[0].set(xlabel=metric.label, ylim=(len(settings) - 0.5, -0.5))
        if comparison.keys:
            keys = panels[0].figure.suptitle(", ".join(map(short, comparison.keys)), x=0.01)
            keys.set(horizontalalignment="left", fontsize=8, fontstyle="italic")
        for panel in panels:
            panel.tick_params(axis="y", length=0)
            panel.locator_params(axis="x", nbins=5)
            for row in range(1, len(settings), 2):
                panel.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        if has_differences:
            panels[1].axvline(0, **GUIDE)
            unit = f" ({metric.unit})" if metric.unit else ""
            panels[1].set_xlabel(f"Difference from the first setting{unit}")
        drawing.legend(panels[0], {measure.who: look for measure, look in looks.items()})


def _looks(measures: list[Measure], cohorts: list[str]) -> dict[Measure, dict[str, Any]]:
    """If there are few enough, a cohort keeps its look from one figure to the next."""
    looks = {each: drawing.EVERYBODY for each in measures if not (each.cohort or each.grade)}
    parts = [each for each in measures if each not in looks][: len(drawing.COLOURS)]
    for place, each in enumerate(parts):
        keeps_look = each.cohort is not None and len(cohorts) <= len(drawing.COLOURS)
        looks[each] = drawing.look(cohorts.index(each.who) if keeps_look else place)
    return looks


def _bars(panel: Axes, rows: Any, intervals: list[Interval], look: dict[str, Any]) -> None:
    _, means, lows, highs = np.array(intervals, float).T
    panel.hlines(rows, lows, highs, color=look["color"])
    panel.plot(means, rows, linestyle="none", **look)


def _plot_courses(page: Document, database: Database, comparison: Comparison) -> None:
    settings = [each for each in comparison.settings if each.runs][: len(drawing.COLOURS)]
    courses = [_read_courses(database, setting) for setting in settings]
    looks = {setting.label: drawing.look(place) for place, setting in enumerate(settings)}
    page.heading("Over time")
    for names in COURSES:
        caption = (
            f"(a) {METRICS[names[0]].title}. (b) {METRICS[names[1]].title}. "
            "All agents; the mean over seeds, with its 95% interval."
        )
        if len(settings) < len(comparison.settings):
            caption += f" Only {len(settings)} of {len(comparison.settings)} settings are drawn."
        with figure(page, caption, 2) as panels:
            for panel, name in zip(panels, names, strict=True):
                for place, course in enumerate(courses):
                    times, look = sorted(course[name]), drawing.look(place)
                    intervals = [mean_interval(course[name][time]) for time in times]
                    _, means, lows, highs = np.array(intervals, float).reshape(-1, 4).T
                    panel.fill_between(times, lows, highs, color=look["color"], alpha=0.2, lw=0)
                    panel.plot(times, means, markersize=2.5, **look)
                panel.set(xlabel=drawing.TIME, ylabel=axis_label(METRICS[name].label))
                drawing.say_if_empty(panel, [time for each in courses for time in each[name]])
            drawing.legend(panels[0], looks, ", ".join(map(short, comparison.keys)))


def _read_courses(database: Database, setting: SettingRuns) -> dict[str, dict[float, list[float]]]:
    """Everybody's values in each run, by metric and time."""
    courses: dict[str, dict[float, list[float]]]
    courses = {name: defaultdict(list) for names in COURSES for name in names}
    for run in setting.runs:
        for time, cohort, grade, name, value in load_metrics(database, run):
            if name in courses and not (cohort or grade) and value is not None:
                courses[name][time].append(value)
    return courses
