"""The report on one run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from eloworld.analysis.definitions import METRICS
from eloworld.analysis.groups import REACH
from eloworld.analysis.metrics import DECIMALS, final_rows, rows_of, survey_run
from eloworld.analysis.pool import RECENT_GAMES, SETTLED_WITHIN
from eloworld.analysis.report import drawing
from eloworld.analysis.report.drawing import GUIDE, TIME, axis_label, figure
from eloworld.analysis.report.page import Page
from eloworld.analysis.selection import Selection
from eloworld.analysis.survey import Survey
from eloworld.analysis.tables import final_tables
from eloworld.scenario.printing import as_toml
from eloworld.store.catalog import Run
from eloworld.store.database import Database
from eloworld.store.segments import Array

MOST_VECTOR_POINTS = 2_000
MOST_LISTED_GRADES = 10


def run_report(database: Database, run: Run) -> str:
    report = _RunReport(survey_run(database, run))
    report.introduce(run.status)
    if report.run.totals.joined:
        report.ratings()
        report.space()
        report.society()
        if report.run.settings.items:
            report.spite()
    report.numbers()
    return report.page.html()


class _RunReport:
    def __init__(self, survey: Survey) -> None:
        self.run, self._survey, self._agents = survey.run, survey, survey.agents
        self.page = Page(f"Run {self.run.id}: {self.run.name}")
        self._times = np.array(list(survey.samples))
        cohorts = survey.slicing.cohorts
        largest = np.argsort(-self._series("agents")[1 : 1 + len(cohorts)].sum(1), kind="stable")
        shown = sorted(largest[: len(drawing.COLOURS)].tolist())
        self._looks = {cohort: drawing.look(place) for place, cohort in enumerate(shown)}

    def introduce(self, status: str) -> None:
        run, totals, cohorts = self.run, self.run.totals, len(self._survey.slicing.cohorts)
        if run.settings.description:
            self.page.paragraph(run.settings.description)
        self.page.paragraph(
            f"Scenario {run.scenario}, seed {run.seed}, from time 0 to {run.time:,.15g}. "
            f"Agents: {totals.joined:,} joined, {totals.retired:,} retired. "
            f"Games: {totals.games:,}. Rejections: {totals.rejections:,}. "
            "One run has no error bars: a sweep over seeds gives them."
        )
        if status != "finished":
            self.page.caveat(f"This run is {status}, short of time {run.until:,.15g}.")
        if cohorts > len(self._looks):
            self.page.caveat(
                f"Plots single out the {len(self._looks)} largest of {cohorts} cohorts."
            )

    def ratings(self) -> None:
        page, agents, scenario = self.page, self._agents, self.run.settings
        is_logistic = scenario.game.dice == "logistic"
        page.heading("Ratings")
        caption = "(a) Mean rating of the agents present. (b) Agents in each grade."
        with figure(page, caption, 2) as (left, right):
            self._lines(left, "mean_rating")
            self._grades(right)
            self._legend(left)
        caption = (
            "(a) Each agent's last rating against its true skill"
            + ("; the dashed line is the true rating. " if is_logistic else ". ")
            + "(b) Spearman's correlation of the two, within each cohort and over all."
        )
        with figure(page, caption, 2) as (left, right):
            self._scatter(left, agents["skill"], agents["rating"])
            left.set(xlabel="True skill", ylabel="Rating (rating points)")
            order = np.argsort(agents["skill"])
            left.plot(agents["skill"][order], agents["true_rating"][order], **GUIDE)
            self._lines(right, "skill_correlation")
            self._legend(left)
        if is_logistic:
            self._over_time(
                "(a) Mean of rating less true rating; above 0 is overrated. (b) Root mean square "
                "of that difference, once the whole pool's mean difference is taken off.",
                ["rating_bias", "relative_rating_error"],
            )
        self._forecasts_and_drift(is_logistic)

    def _forecasts_and_drift(self, is_logistic: bool) -> None:
        caption = (
            "(a) Calibration: the points that players took against those that their ratings "
            "forecast, in ten bins; a marker's area follows its games, and the dashed line is "
            "perfect. (b) Mean squared error of all forecasts so far."
        )
        with figure(self.page, caption, 2) as (left, right):
            bins = self._survey.calibration
            left.plot([0, 1], [0, 1], **GUIDE)
            sizes = 6 + 60 * bins["seats"] / max(bins["seats"].max(), 1)
            left.scatter(bins["expected"], bins["points"], sizes, color="black", linewidths=0)
            left.set(xlabel="Forecast (points per game)", ylabel="Result (points per game)")
            self._lines(right, "brier_score")
            self._legend(left)
        level = "their true rating plus the pool's bias" if is_logistic else "their last rating"
        self._over_time(
            "(a) Drift: the mean change in rating since joining, of the agents present. (b) Share "
            f"of newcomers who have come within {SETTLED_WITHIN * self.run.settings.rating.scale:g}"
            f" points of {level}.",
            ["rating_drift", "settled_share"],
        )

    def space(self) -> None:
        world, page = self.run.settings.world, self.page
        page.heading("Space")
        caption = (
            "(a) Where the agents ended, spread a little within each cell; + is the centre. "
            "(b) Their mean distance from it."
        )
        if not self.run.settings.record.moves:
            page.caveat("Moves were not recorded, so places are known only at the start and end.")
        with figure(page, caption, 2, width_ratios=(1.3, 1)) as (left, right):
            jitter = np.random.default_rng(0).uniform(-0.4, 0.4, (2, len(self._agents["x"])))
            self._scatter(left, self._agents["x"] + jitter[0], self._agents["y"] + jitter[1])
            left.plot((world.width - 1) / 2, (world.height - 1) / 2, "k+", markersize=8)
            left.set(xlim=(-0.5, world.width - 0.5), ylim=(world.height - 0.5, -0.5))
            left.set(xlabel="x (cells)", ylabel="y (cells)")
            left.set_box_aspect(min(max(world.height / world.width, 0.2), 2))
            left.set_anchor("N")
            left.spines[:].set_visible(True)
            left.locator_params(integer=True, min_n_ticks=1)
            self._lines(right, "distance_from_centre")
            self._legend(left)
        self._over_time(
            f"A group is a chain of agents, each at most {REACH} steps from the next. (a) Groups "
            "with a member in the cohort, lone agents included. (b) Share in the largest group.",
            ["groups", "largest_group_share"],
        )

    def society(self) -> None:
        page, survey, slicing = self.page, self._survey, self._survey.slicing
        cohorts, grades = [1 + each for each in self._looks], slice(1 + len(slicing.cohorts), None)
        page.heading("Society")
        step = self.run.time / max(len(self._times) - 1, 1)
        caption = (
            f"(a) Transitions between grades over steps of {step:,.4g} time units; each row sums "
            "to 100%, and grey has no observations. (b) Share of steps so far that changed grade."
        )
        with figure(page, caption, 2) as (left, right):
            drawing.heatmap(left, survey.transitions, slicing.grades, "From grade", "To grade")
            self._lines(right, "grade_mobility")
            self._legend(left)
        caption = (
            "Who rejects whom: the share of challenges refused, (a) by grade at the time and "
            "(b) by cohort. Grey: no such challenge was made."
        )
        with figure(page, caption, 2) as (left, right):
            refusals, names = survey.refusals, [slicing.cohorts[each] for each in self._looks]
            by_grade, by_cohort = refusals[grades, grades], refusals[np.ix_(cohorts, cohorts)]
            drawing.heatmap(
                left, by_grade, slicing.grades, "Grade challenged", "Challenger's grade"
            )
            drawing.heatmap(right, by_cohort, names, "Cohort challenged", "Challenger's cohort")
        self._over_time(
            f"From each agent's last {RECENT_GAMES} games: (a) the number of different opponents, "
            "and (b) the correlation of its rating with theirs; above 0, like plays like.",
            ["partners", "rating_assortativity"],
        )
        caption = (
            "Social capital is Burt's effective size in the network of recent games: an agent's "
            "contacts, less those that are redundant because they play each other. (a) Each agent "
            "at the end. (b) The mean."
        )
        with figure(page, caption, 2) as (left, right):
            self._scatter(left, self._agents["rating"], self._agents["social_capital"])
            left.set_xlabel("Rating (rating points)")
            left.set_ylabel(axis_label(METRICS["social_capital"].label))
            self._lines(right, "social_capital")
            self._legend(left)

    def spite(self) -> None:
        self.page.heading("Spite")
        self._over_time(
            "(a) An agent's points so far, less the mean of the other agents'. (b) Items taken so "
            "far. (c) Share of them that were worth taking only to deny them to others.",
            ["relative_points", "pickups_per_agent", "spiteful_share"],
        )

    def numbers(self) -> None:
        page, rows = self.page, final_rows(rows_of(self._survey))
        page.heading("Final values")
        for table in final_tables(Selection([self.run.settings]), rows):
            page.table(table)
        with page.folded("The same by grade"):
            of_grades = [row for row in rows if row.grade is not None]
            for table in final_tables(Selection([self.run.settings], by_grade=True), of_grades):
                page.table(table)
        with page.folded("The scenario in full"):
            page.listing(as_toml(self.run.settings))

    def _over_time(self, caption: str, names: Sequence[str]) -> None:
        with figure(self.page, caption, len(names)) as panels:
            for panel, name in zip(panels, names, strict=True):
                self._lines(panel, name)
            self._legend(panels[0])

    def _series(self, name: str) -> Array:
        """By slice, then by time."""
        missing = np.full(len(self._survey.slicing), np.nan)
        samples = [values.get(name, missing) for values in self._survey.samples.values()]
        return np.array(samples).T.round(DECIMALS)

    def _slice_looks(self) -> dict[int, dict[str, Any]]:
        if len(self._survey.slicing.cohorts) == 1:
            return {1: self._looks[0]}
        return {1 + cohort: look for cohort, look in self._looks.items()} | {0: drawing.EVERYBODY}

    def _lines(self, panel: Axes, name: str) -> None:
        series, looks = self._series(name), self._slice_looks()
        for place, look in looks.items():
            panel.plot(self._times, series[place], **look, markersize=2.5)
        panel.set(xlabel=TIME, ylabel=axis_label(METRICS[name].label))
        panel.update_datalim([(0, 0), (self.run.time, 0)], updatey=False)
        if name.endswith("_share"):
            panel.set_ylim(-0.03, 1.03)
        if name == "groups":
            drawing.count_upward(panel)
        drawing.say_if_empty(panel, series[list(looks)])

    def _scatter(self, panel: Axes, xs: Array, ys: Array) -> None:
        cohorts, is_crowd = self._agents["cohort"], len(xs) > MOST_VECTOR_POINTS
        dots: dict[str, Any] = {"s": 3 if is_crowd else 12, "alpha": 0.75, "linewidths": 0}
        others = ~np.isin(cohorts, list(self._looks))
        panel.scatter(xs[others], ys[others], color="#999999", rasterized=is_crowd, **dots)
        for cohort, look in self._looks.items():
            own = cohorts == cohort
            panel.scatter(xs[own], ys[own], rasterized=is_crowd, **look, **dots)

    def _grades(self, panel: Axes) -> None:
        grades = self._survey.slicing.grades
        colours = colormaps["viridis"](np.linspace(0, 1, len(grades)))
        bands = panel.stackplot(self._times, self._series("agents")[-len(grades) :], colors=colours)
        panel.set(xlabel=TIME, ylabel="Agents")
        drawing.count_upward(panel)
        panel.margins(x=0)
        listed = slice(None, None, -1 - (len(grades) - 1) // MOST_LISTED_GRADES)
        drawing.side_legend(panel, bands[listed], grades[listed], "Grade")

    def _legend(self, panel: Axes) -> None:
        labels, looks = self._survey.slicing.labels, self._slice_looks()
        if len(looks) > 1:
            drawing.legend(panel, {labels[n][0] or "(all)": look for n, look in looks.items()})
