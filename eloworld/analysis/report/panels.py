"""The kinds of plot in a run's report."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.survey import DECIMALS, Survey
from eloworld.analysis.report import drawing
from eloworld.analysis.report.metric_axis import MetricAxis
from eloworld.analysis.report.time_axis import TimeAxis
from eloworld.history.log import Array

MOST_VECTOR_POINTS = 2_000
MOST_LISTED_GRADES = 10


class Panels:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.axis = TimeAxis([(survey.run, survey.span)])
        self._times = self.axis.place(np.array(list(survey.samples)))
        sizes = self.series("agents")[survey.slicing.parts["cohorts"]].sum(1)
        self.cohorts = sorted(np.argsort(-sizes, kind="stable")[: drawing.MOST_LOOKS].tolist())
        self._looks = {1 + cohort: drawing.look(cohort) for cohort in self.cohorts}  # by slice
        if len(self.cohorts) > 1:
            self._looks[0] = drawing.EVERYBODY

    def series(self, name: str) -> Array:
        """By slice, then by time."""
        missing = np.full(len(self._survey.slicing), np.nan)
        samples = [values.get(name, missing) for values in self._survey.samples.values()]
        return np.array(samples).T.round(DECIMALS)

    def lines(self, panel: Axes, name: str) -> None:
        """Each cohort's mean rating has a band of one standard deviation."""
        measured = np.array([name in values for values in self._survey.samples.values()])
        if not self._survey.run.settings.record.moves and METRICS[name].family == "space":
            measured[:] = True  # leaves a gap, where a line would suggest knowledge
        series, sds = (self.series(each)[:, measured] for each in (name, "rating_sd"))
        shown = []
        for place, look in self._looks.items():
            values, sd = series[place], sds[place]
            band = (values - sd, values + sd) if name == "mean_rating" and place else ()
            drawing.line(panel, self._times[measured], values, look, band)
            shown += [values, *band]
        self._draw_axes(panel, name, np.array(shown))

    def group_lines(self, panel: Axes, name: str, looks: Mapping[str, drawing.Look]) -> None:
        slicing = self._survey.slicing
        series = dict(zip(slicing.groups, self.series(name)[slicing.parts["groups"]], strict=True))
        for group, look in looks.items():
            drawing.line(panel, self._times, series[group], look)
        self._draw_axes(panel, name, np.array([series[group] for group in looks]))

    def scatter(self, panel: Axes, xs: Array, ys: Array) -> None:
        cohorts, is_crowd = self._survey.last.cohorts, len(xs) > MOST_VECTOR_POINTS
        dots: dict[str, Any] = {"s": 3 if is_crowd else 12, "alpha": 0.75, "linewidths": 0}
        others = ~np.isin(cohorts, self.cohorts)
        panel.scatter(xs[others], ys[others], color="#999999", rasterized=is_crowd, **dots)
        for cohort in self.cohorts:
            own = cohorts == cohort
            panel.scatter(xs[own], ys[own], rasterized=is_crowd, **drawing.look(cohort), **dots)

    def grades(self, panel: Axes) -> None:
        scale = self._survey.slicing.grades
        counts = self.series("agents")[self._survey.slicing.parts["grades"]]
        held = np.flatnonzero(counts.any(axis=1)).tolist() or [0]
        colours = colormaps["viridis"](np.linspace(0, 1, len(scale)))
        panel.stackplot(self._times, counts[held], colors=colours[held])
        panel.margins(x=0)
        self._draw_axes(panel, "agents", counts.sum(0))
        listed = held[:: -1 - (len(held) - 1) // MOST_LISTED_GRADES]
        looks = {scale[level]: {"color": colours[level], "linewidth": 6} for level in listed}
        drawing.legend(panel, looks, "Grade", beside=True)

    def legend(self, panel: Axes) -> None:
        labels = self._survey.slicing.labels
        if len(self._looks) > 1:
            drawing.legend(panel, {labels[n][0] or "(all)": v for n, v in self._looks.items()})

    def _draw_axes(self, panel: Axes, name: str, values: Array) -> None:
        self.axis.draw(panel)
        MetricAxis(name, METRICS[name]).draw(panel, "y", values)


def shares(panel: Axes, values: Array, names: Sequence[str], rows: str, columns: str) -> None:
    def percent(share: float) -> str:
        return "0" if share == 0 else "<1%" if share < 0.005 else f"{share:.0%}"

    drawing.heatmap(panel, values, {rows: names, columns: names}, percent, vmin=0, vmax=1)
