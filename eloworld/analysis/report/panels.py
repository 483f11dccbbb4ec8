"""The kinds of plot in a run's report, in which each cohort keeps its look."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from eloworld.analysis.metrics.built_in import DECIMALS
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.survey import Survey
from eloworld.analysis.report import drawing
from eloworld.analysis.report.drawing import axis_label
from eloworld.analysis.report.time_axis import TimeAxis
from eloworld.history.log import Array

MOST_VECTOR_POINTS = 2_000
MOST_LISTED_GRADES = 10
FROM_ZERO = (
    *("distance_from_centre", "grade_mobility", "pickups_per_agent", "relative_rating_error"),
    *("rating_error", "mean_wait", "wait_p95", "queue_length", "rating_gap", "true_rating_gap"),
)


class Panels:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.axis = TimeAxis([(survey.run, survey.span)])
        self._times = self.axis.place(np.array(list(survey.samples)))
        cohorts = survey.slicing.cohorts
        largest = np.argsort(-self.series("agents")[1 : 1 + len(cohorts)].sum(1), kind="stable")
        shown = sorted(largest[: len(drawing.COLOURS)].tolist())
        self.looks = {cohort: drawing.look(place) for place, cohort in enumerate(shown)}

    def series(self, name: str) -> Array:
        """By slice, then by time."""
        missing = np.full(len(self._survey.slicing), np.nan)
        samples = [values.get(name, missing) for values in self._survey.samples.values()]
        return np.array(samples).T.round(DECIMALS)

    def _slice_looks(self) -> dict[int, dict[str, Any]]:
        if len(self._survey.slicing.cohorts) == 1:
            return {1: self.looks[0]}
        return {1 + cohort: look for cohort, look in self.looks.items()} | {0: drawing.EVERYBODY}

    def lines(self, panel: Axes, name: str) -> None:
        series, looks = self.series(name), self._slice_looks()
        measured = np.array([name in values for values in self._survey.samples.values()])
        if not self._survey.run.settings.record.moves and METRICS[name].family == "space":
            measured[:] = True  # leaves a gap, where a line would suggest knowledge
        for place, look in looks.items():
            panel.plot(self._times[measured], series[place][measured], **look, markersize=2.5)
        panel.set_ylabel(axis_label(METRICS[name].label))
        self.axis.draw(panel)
        if name.endswith("_share"):
            panel.set_ylim(-0.03, 1.03)
        if name in FROM_ZERO:
            panel.update_datalim([(0, 0)])
        if name == "groups":
            drawing.count_upward(panel)
        drawing.say_if_empty(panel, series[list(looks)])

    def spread(self, panel: Axes) -> None:
        means, sds = self.series("mean_rating"), self.series("rating_sd")
        for cohort, look in self.looks.items():
            mean, sd = means[1 + cohort], sds[1 + cohort]
            panel.fill_between(
                self._times, mean - sd, mean + sd, color=look["color"], alpha=0.15, linewidth=0
            )

    def scatter(self, panel: Axes, xs: Array, ys: Array) -> None:
        cohorts, is_crowd = self._survey.last.cohorts, len(xs) > MOST_VECTOR_POINTS
        dots: dict[str, Any] = {"s": 3 if is_crowd else 12, "alpha": 0.75, "linewidths": 0}
        others = ~np.isin(cohorts, list(self.looks))
        panel.scatter(xs[others], ys[others], color="#999999", rasterized=is_crowd, **dots)
        for cohort, look in self.looks.items():
            own = cohorts == cohort
            panel.scatter(xs[own], ys[own], rasterized=is_crowd, **look, **dots)

    def grades(self, panel: Axes) -> None:
        scale = self._survey.slicing.grades
        counts = self.series("agents")[-len(scale) :]
        held = np.flatnonzero(counts.any(axis=1)).tolist() or [0]
        grades = [scale[level] for level in held]
        colours = colormaps["viridis"](np.linspace(0, 1, len(scale)))[held]
        bands = panel.stackplot(self._times, counts[held], colors=colours)
        panel.set_ylabel("Agents")
        self.axis.draw(panel)
        drawing.count_upward(panel)
        panel.margins(x=0)
        listed = slice(None, None, -1 - (len(grades) - 1) // MOST_LISTED_GRADES)
        drawing.side_legend(panel, bands[listed], grades[listed], "Grade")

    def legend(self, panel: Axes) -> None:
        labels, looks = self._survey.slicing.labels, self._slice_looks()
        if len(looks) > 1:
            drawing.legend(panel, {labels[n][0] or "(all)": look for n, look in looks.items()})
