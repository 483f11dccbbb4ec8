"""The report on one run."""

from collections.abc import Sequence

import numpy as np

from eloworld.analysis.cast import RECENT_GAMES, SETTLED_WITHIN
from eloworld.analysis.custom import custom_rows
from eloworld.analysis.groups import REACH
from eloworld.analysis.metrics import rows_of
from eloworld.analysis.registry import METRICS
from eloworld.analysis.report import drawing
from eloworld.analysis.report.drawing import GUIDE, axis_label, figure
from eloworld.analysis.report.page import Document
from eloworld.analysis.report.panels import Panels
from eloworld.analysis.selection import Selection
from eloworld.analysis.survey import Survey, survey_run
from eloworld.analysis.tables import final_tables
from eloworld.scenario.printing import as_toml
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.status import Status


def run_report(database: Database, run: Run) -> str:
    report = _RunReport(survey_run(database, run))
    report.introduce(run.status)
    if report.run.totals.joined:
        report.ratings()
        report.space()
        report.society()
        if report.run.settings.items:
            report.spite()
    report.numbers(database)
    return report.page.html()


class _RunReport:
    def __init__(self, survey: Survey) -> None:
        self.run, self._survey, self._last = survey.run, survey, survey.last
        self.page = Document(f"Run {self.run.id}: {self.run.name}")
        self._panels = Panels(survey)

    def introduce(self, status: Status) -> None:
        run, totals, cohorts = self.run, self.run.totals, len(self._survey.slicing.cohorts)
        if run.settings.description:
            self.page.paragraph(run.settings.description)
        self.page.paragraph(
            f"Scenario {run.scenario}, seed {run.seed}, from time 0 to {run.time:,.15g}. "
            f"Agents: {totals.joined:,} joined, {totals.retired:,} retired. "
            f"Games: {totals.games:,}. Rejections: {totals.rejections:,}. "
            "A single run has no error bars; run a sweep over seeds to get them."
        )
        if status != Status.FINISHED:
            self.page.caveat(f"This run is {status}, and has not reached time {run.until:,.15g}.")
        if cohorts > len(self._panels.looks):
            self.page.caveat(
                f"Plots show only the {len(self._panels.looks)} largest of {cohorts} cohorts."
            )

    def ratings(self) -> None:
        page, scenario = self.page, self.run.settings
        is_logistic = scenario.game.dice == "logistic"
        page.heading("Ratings")
        caption = (
            "(a) Mean rating of the agents present, ± one standard deviation. "
            "(b) Agents in each grade."
        )
        with figure(page, caption, 2) as (left, right):
            self._panels.spread(left)
            self._panels.lines(left, "mean_rating")
            self._panels.grades(right)
            self._panels.legend(left)
        if len(np.unique(self._last.skills)) > 1:
            self._skill(is_logistic)
        else:
            page.paragraph("All agents have the same skill, so there is no true ranking.")
        if is_logistic:
            self._over_time(
                "(a) Mean of rating minus true rating; above 0 is overrated. (b) Root mean square "
                "of that difference, after subtracting its mean over all agents.",
                ["rating_bias", "relative_rating_error"],
            )
        self._forecasts_and_drift(is_logistic)

    def _skill(self, is_logistic: bool) -> None:
        page, last = self.page, self._last
        caption = (
            "(a) Each agent's last rating against its true skill"
            + ("; the dashed line is the true rating. " if is_logistic else ". ")
            + "(b) Spearman's correlation of the two, within each cohort and over all."
        )
        with figure(page, caption, 2) as (left, right):
            self._panels.scatter(left, last.skills, last.ratings)
            left.set(xlabel="True skill", ylabel="Rating (rating points)")
            order = np.argsort(last.skills)
            left.plot(last.skills[order], last.true_ratings[order], **GUIDE)
            self._panels.lines(right, "skill_correlation")
            self._panels.legend(left)

    def _forecasts_and_drift(self, is_logistic: bool) -> None:
        caption = (
            "(a) Calibration: players' actual points against the points that their ratings "
            "forecast, in ten bins; marker area shows the number of games, and the dashed line is "
            "perfect. (b) Mean squared error of all forecasts so far."
        )
        with figure(self.page, caption, 2) as (left, right):
            bins = self._last.calibration()
            left.plot([0, 1], [0, 1], **GUIDE)
            sizes = 6 + 60 * bins["seats"] / max(bins["seats"].max(), 1)
            left.scatter(bins["expected"], bins["points"], sizes, color="black", linewidths=0)
            left.set(xlabel="Forecast (points per game)", ylabel="Result (points per game)")
            self._panels.lines(right, "brier_score")
            self._panels.legend(left)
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
            page.caveat("Moves were not recorded, so only start and end positions are known.")
        with figure(page, caption, 2, width_ratios=(1.3, 1)) as (left, right):
            jitter = np.random.default_rng(0).uniform(-0.4, 0.4, (2, len(self._last.ratings)))
            self._panels.scatter(left, *(self._last.places + jitter))
            left.plot(*self._last.centre, "k+", markersize=8)
            left.set(xlim=(-0.5, world.width - 0.5), ylim=(world.height - 0.5, -0.5))
            left.set(xlabel="x (cells)", ylabel="y (cells)")
            left.set_box_aspect(min(max(world.height / world.width, 0.2), 2))
            left.set_anchor("N")
            left.spines[:].set_visible(True)
            left.locator_params(integer=True, min_n_ticks=1)
            self._panels.lines(right, "distance_from_centre")
            self._panels.legend(left)
        self._over_time(
            f"A group is a chain of agents, each at most {REACH} steps from the next. (a) Groups "
            "with a member in the cohort, lone agents included. (b) Share in the largest group.",
            ["groups", "largest_group_share"],
        )
        if self.run.settings.game.dice == "logistic" and self.run.settings.world.sight is not None:
            self._errors_by_group()

    def _errors_by_group(self) -> None:
        caption = (
            "Does a rating mean the same everywhere? Each agent's last rating minus its true "
            "rating, by the group in which it ended."
        )
        with figure(self.page, caption, 1) as (panel,):
            self._panels.scatter(panel, self._last.groups, self._last.errors)
            panel.axhline(0, **GUIDE)
            panel.set(
                xlabel="Group, largest first", ylabel=axis_label(METRICS["rating_bias"].label)
            )
            panel.locator_params(axis="x", integer=True, min_n_ticks=1)
            self._panels.legend(panel)

    def society(self) -> None:
        page, survey, slicing = self.page, self._survey, self._survey.slicing
        page.heading("Society")
        step = self.run.time / max(len(survey.samples) - 1, 1)
        caption = (
            f"(a) Transitions between grades over periods of {step:,.4g} time units; each row sums "
            "to 100%, and grey has no observations. (b) Share of periods with a grade change."
        )
        with figure(page, caption, 2) as (left, right):
            shares = self._last.transitions.matrix()
            drawing.heatmap(left, shares, slicing.grades, "From grade", "To grade")
            self._panels.lines(right, "grade_mobility")
            self._panels.legend(left)
        if self.run.totals.rejections:
            self._rejections()
        else:
            page.paragraph("Nobody rejected a challenge.")
        self._over_time(
            f"From each agent's last {RECENT_GAMES} games: (a) the number of different opponents, "
            "and (b) the correlation of its rating with theirs; above 0, similar ratings meet.",
            ["partners", "rating_assortativity"],
        )
        caption = (
            "Social capital is Burt's effective size in the network of recent games: an agent's "
            "contacts, minus those that are redundant because they play each other. (a) Each agent "
            "at the end. (b) The mean."
        )
        with figure(page, caption, 2) as (left, right):
            self._panels.scatter(left, self._last.ratings, self._last.network.effective_sizes())
            left.set_xlabel("Rating (rating points)")
            left.set_ylabel(axis_label(METRICS["social_capital"].label))
            self._panels.lines(right, "social_capital")
            self._panels.legend(left)

    def _rejections(self) -> None:
        slicing, cohorts = self._survey.slicing, list(self._panels.looks)
        caption = (
            "Who rejects whom: the share of challenges rejected, (a) by grade at the time and "
            f"(b) {'by cohort' if len(cohorts) > 1 else 'so far'}. "
            "Grey: no such challenge was made."
        )
        with figure(self.page, caption, 2) as (left, right):
            shares = self._last.refusals("grades")
            drawing.heatmap(left, shares, slicing.grades, "Grade challenged", "Challenger's grade")
            if len(cohorts) == 1:
                self._panels.lines(right, "refusal_share")
                return
            shares = self._last.refusals("cohorts")[np.ix_(cohorts, cohorts)]
            names = [slicing.cohorts[each] for each in cohorts]
            drawing.heatmap(right, shares, names, "Cohort challenged", "Challenger's cohort")

    def spite(self) -> None:
        self.page.heading("Spite")
        self._over_time(
            "(a) An agent's points so far, minus the mean of the other agents'. (b) Items taken so "
            "far. (c) Share of them that were worth taking only to deny them to others.",
            ["relative_points", "pickups_per_agent", "spiteful_share"],
        )

    def numbers(self, database: Database) -> None:
        page, selection = self.page, Selection([self.run.settings])
        rows = [row for row in rows_of(self._survey) if row.time == self.run.time]
        rows += custom_rows(database, self.run, selection.metrics)
        page.heading("Final values")
        for table in final_tables(selection, rows):
            page.table(table)
        with page.folded("Final values by grade"):
            of_grades = [row for row in rows if row.grade is not None]
            for table in final_tables(Selection([self.run.settings], by_grade=True), of_grades):
                page.table(table)
        with page.folded("The scenario in full"):
            page.listing(as_toml(self.run.settings))

    def _over_time(self, caption: str, names: Sequence[str]) -> None:
        with figure(self.page, caption, len(names)) as panels:
            for panel, name in zip(panels, names, strict=True):
                self._panels.lines(panel, name)
            self._panels.legend(panels[0])
