"""The report on one run."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from eloworld.analysis.metrics.built_in import rows_of
from eloworld.analysis.metrics.by_group import AnyRow, describe_groups, group_rows, read_groups
from eloworld.analysis.metrics.custom import CustomMetrics
from eloworld.analysis.metrics.notes import MissingValues, grades_of_a_run
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.selection import Scope, Selection
from eloworld.analysis.metrics.survey import Survey, survey_run
from eloworld.analysis.report.drawing import GUIDE, axis_label, legend, look
from eloworld.analysis.report.page import Report
from eloworld.analysis.report.panels import Panels, shares
from eloworld.analysis.report.time_axis import changes_in
from eloworld.analysis.sampling.agent_columns import (
    RECENT_GAMES,
    SETTLED_WITHIN,
    has_true_ratings,
    is_simulated,
)
from eloworld.analysis.sampling.fixed_groups import FixedGroups
from eloworld.analysis.sampling.groups import REACH
from eloworld.analysis.sampling.timespan import TimeSpan, show_time
from eloworld.analysis.tables import Table, final_tables
from eloworld.scenario.printing import as_toml
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, has_map, has_waits
from eloworld.store.runs.status import Status

MOST_LISTED_CHANGES = 20


def run_report(database: Database, run: Run, scope: Scope) -> Report:
    start, end = scope.start, scope.end
    groups = read_groups(database, run, scope.fixed_by, TimeSpan.of(run, start, end).start)
    report = _RunReport(survey_run(database, run, start=start, end=end, groups=groups))
    report.introduce(run.status)
    if report.run.totals.joined:
        if groups:
            report.by_group(groups)
        report.ratings()
        if has_waits(run):
            report.waiting()
        report.fairness()
        if has_map(run):
            report.space()
        report.society()
        if report.run.settings.items:
            report.spite()
    report.numbers(database, scope)
    return report.page


class _RunReport:
    def __init__(self, survey: Survey) -> None:
        self.run, self._survey, self._last = survey.run, survey, survey.last
        self.page = Report(f"Run {self.run.id}: {self.run.name}")
        self._panels = Panels(survey)

    def introduce(self, status: Status) -> None:
        run, totals, cohorts = self.run, self.run.totals, len(self._survey.slicing.cohorts)
        if run.settings.description:
            self.page.paragraph(run.settings.description)
        span, whole = self._survey.span, TimeSpan.of(run)
        source = (
            f"Scenario {run.scenario}, seed {run.seed}" if is_simulated(run) else "Imported games"
        )
        self.page.paragraph(
            f"{source}, {whole.describe(run)}. "
            f"Agents: {totals.joined:,} joined, {totals.retired:,} retired. "
            f"Games: {totals.games:,}."
            + f" Rejections: {totals.rejections:,}." * has_map(run)
            + " A single run has no error bars; run a sweep over seeds to get them."
            * is_simulated(run)
        )
        if span != whole:
            self.page.caveat(f"Everything below is measured only {span.describe(run)}.")
        if status != Status.FINISHED:
            self.page.caveat(f"This run is {status}, and has not reached time {run.until:,.15g}.")
        if cohorts > len(self._panels.cohorts):
            self.page.caveat(
                f"Plots show only the {len(self._panels.cohorts)} largest of {cohorts} cohorts."
            )
        if changes := changes_in(run, span):
            rows = [
                [show_time(run, e.time), e.name, e.describe()]
                for e in changes[:MOST_LISTED_CHANGES]
            ]
            part = f": the first {len(rows)} of {len(changes):,}" * (len(rows) < len(changes))
            self.page.table(
                Table(f"Changes of the rules{part}", ["time", "name", "change"], rows, 2)
            )

    def by_group(self, groups: FixedGroups) -> None:
        self.page.heading(f"By {groups.by} at the start")
        for caveat in describe_groups(groups, self.run):
            self.page.caveat(caveat)
        held = {row.group for row in group_rows(self._survey)}
        looks = {name: look(n) for n, name in enumerate(groups.names) if name in held}
        caption = (
            "Each group holds the same players throughout. (a) The mean rating of those still "
            "present. (b) Their points per game so far."
        )
        if looks:
            with self._plot("by_group", caption, 2) as (left, right):
                self._panels.group_lines(left, "mean_rating", looks)
                self._panels.group_lines(right, "points_per_game", looks)
                legend(left, looks)

    def ratings(self) -> None:
        page, is_logistic = self.page, has_true_ratings(self.run)
        page.heading("Ratings")
        caption = (
            "(a) Mean rating of the agents present, ± one standard deviation. "
            "(b) Agents in each grade."
        )
        with self._plot("ratings", caption, 2) as (left, right):
            self._panels.lines(left, "mean_rating")
            self._panels.grades(right)
            self._panels.legend(left)
        if np.isnan(self._last.skills).any():
            page.paragraph("True skills are not known, so ratings cannot be set against them.")
        elif len(np.unique(self._last.skills)) > 1:
            self._skill(is_logistic)
        else:
            page.paragraph("All agents have the same skill, so there is no true ranking.")
        if is_logistic:
            self._over_time(
                "rating_error",
                "(a) Mean of rating minus true rating; above 0 is overrated. (b) Root mean square "
                "of that difference. (c) The same, after subtracting its mean over all agents.",
                ["rating_bias", "rating_error", "relative_rating_error"],
            )
        self._forecasts_and_drift(is_logistic)

    def _skill(self, is_logistic: bool) -> None:
        last = self._last
        caption = (
            "(a) Each agent's last rating against its true skill"
            + ("; the dashed line is the true rating. " if is_logistic else ". ")
            + "(b) Spearman's correlation of the two, within each cohort and over all."
        )
        with self._left_of("skill_correlation", "skill", caption) as left:
            self._panels.scatter(left, last.skills, last.ratings)
            left.set(xlabel="True skill", ylabel="Rating (rating points)")
            order = np.argsort(last.skills)
            left.plot(last.skills[order], last.true_ratings[order], **GUIDE)

    def _forecasts_and_drift(self, is_logistic: bool) -> None:
        caption = (
            "(a) Calibration: players' actual points against the points that their ratings "
            "forecast, in ten bins; marker area shows the number of games, and the dashed line is "
            "perfect. (b) Mean squared error of all forecasts so far."
        )
        with self._left_of("brier_score", "forecasts", caption) as left:
            bins = self._last.calibration()
            left.plot([0, 1], [0, 1], **GUIDE)
            sizes = 6 + 60 * bins["seats"] / max(bins["seats"].max(), 1)
            left.scatter(bins["expected"], bins["points"], sizes, color="black", linewidths=0)
            left.set(xlabel="Forecast (points per game)", ylabel="Result (points per game)")
        level = "their true rating plus the pool's bias" if is_logistic else "their last rating"
        scale = self.run.settings.timeline.rules_at(self._survey.span.start).rating.scale
        self._over_time(
            "drift",
            "(a) Drift: the mean change in rating since the start, or since joining, of the agents "
            f"present. (b) Share of newcomers who have come within {SETTLED_WITHIN:g} × the rating "
            f"scale (at first, {SETTLED_WITHIN * scale:g} points) of {level}.",
            ["rating_drift", "settled_share"],
        )

    def waiting(self) -> None:
        self.page.heading("Waiting")
        self._over_time(
            "waits",
            "Of all waits so far, including those still open: (a) the mean, and (b) the length "
            "that 95% do not exceed.",
            ["mean_wait", "wait_p95"],
        )
        self._over_time(
            "queue",
            "(a) The mean number waiting, so far. (b) Share of waits that were abandoned.",
            ["queue_length", "abandoned_share"],
        )

    def fairness(self) -> None:
        self.page.heading("Fairness")
        parts = {"rating_gap": "The mean gap between the two ratings."}
        if has_true_ratings(self.run):
            parts["true_rating_gap"] = "The same for true ratings."
        if is_simulated(self.run):
            parts["lopsided_share"] = "Share in which the truly better player expects 0.8 or more."
        texts = [
            f"({n}) " * (len(parts) > 1) + t for n, t in zip("abc", parts.values(), strict=False)
        ]
        self._over_time("fairness", f"All games so far. {' '.join(texts)}", list(parts))
        if (self._panels.series("quit_share") > 0).any():
            self._over_time("quitting", "Share of the agents so far who have quit.", ["quit_share"])

    def space(self) -> None:
        world, page = self.run.settings.world, self.page
        page.heading("Space")
        caption = (
            "(a) Where the agents ended, spread a little within each cell; + is the centre. "
            "(b) Their mean distance from it."
        )
        if not self._survey.has_places:
            page.caveat("Moves were not recorded, so positions at this time are not known.")
            return
        if not self.run.settings.record.moves:
            page.caveat("Moves were not recorded, so only start and end positions are known.")
        with self._left_of("distance_from_centre", "map", caption, width_ratios=(1.3, 1)) as left:
            jitter = np.random.default_rng(0).uniform(-0.4, 0.4, (2, len(self._last.ratings)))
            self._panels.scatter(left, *(self._last.places + jitter))
            left.plot(*self._last.centre, "k+", markersize=8)
            left.set(xlim=(-0.5, world.width - 0.5), ylim=(world.height - 0.5, -0.5))
            left.set(xlabel="x (cells)", ylabel="y (cells)")
            left.set_box_aspect(min(max(world.height / world.width, 0.2), 2))
            left.set_anchor("N")
            left.spines[:].set_visible(True)
            left.locator_params(integer=True, min_n_ticks=1)
        self._over_time(
            "groups",
            f"A group is a chain of agents, each at most {REACH} steps from the next. (a) Groups "
            "with a member in the cohort, lone agents included. (b) Share in the largest group.",
            ["groups", "largest_group_share"],
        )
        if has_true_ratings(self.run) and self.run.settings.world.sight is not None:
            self._errors_by_group()

    def _errors_by_group(self) -> None:
        caption = (
            "Does a rating mean the same everywhere? Each agent's last rating minus its true "
            "rating, by the group in which it ended."
        )
        with self.page.plot("errors_by_group", caption, 1) as (panel,):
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
        unit = "days" if self.run.epoch else "time units"
        step = (survey.span.end - survey.span.start) / max(len(survey.samples) - 1, 1)
        caption = (
            f"(a) Transitions between grades over periods of {step:,.4g} {unit}; each row sums "
            "to 100%, and grey has no observations. (b) Share of periods with a grade change."
        )
        with self._left_of("grade_mobility", "transitions", caption) as left:
            shares(left, self._last.transitions.matrix(), slicing.grades, "From grade", "To grade")
        if self._last.events["rejections"].any():
            self._rejections()
        elif has_map(self.run):
            page.paragraph("Nobody rejected a challenge.")
        self._over_time(
            "partners",
            f"From each agent's last {RECENT_GAMES} games: (a) the number of different opponents, "
            "and (b) the correlation of its rating with theirs; above 0, similar ratings meet.",
            ["partners", "rating_assortativity"],
        )
        caption = (
            "Social capital is Burt's effective size in the network of recent games: an agent's "
            "contacts, minus those that are redundant because they play each other. (a) Each agent "
            "at the end. (b) The mean."
        )
        with self._left_of("social_capital", "social_capital", caption) as left:
            self._panels.scatter(left, self._last.ratings, self._last.network.effective_sizes())
            left.set_xlabel("Rating (rating points)")
            left.set_ylabel(axis_label(METRICS["social_capital"].label))

    def _rejections(self) -> None:
        slicing, cohorts = self._survey.slicing, self._panels.cohorts
        caption = (
            "Who rejects whom: the share of challenges rejected, (a) by grade at the time and "
            f"(b) {'by cohort' if len(cohorts) > 1 else 'so far'}. "
            "Grey: no such challenge was made."
        )
        with self._plot("rejections", caption, 2) as (left, right):
            values = self._last.events["refused_grades"]
            shares(left, values, slicing.grades, "Grade challenged", "Challenger's grade")
            if len(cohorts) == 1:
                self._panels.lines(right, "refusal_share")
                return
            values = self._last.events["refused_cohorts"][np.ix_(cohorts, cohorts)]
            names = [slicing.cohorts[each] for each in cohorts]
            shares(right, values, names, "Cohort challenged", "Challenger's cohort")

    def spite(self) -> None:
        self.page.heading("Spite")
        self._over_time(
            "spite",
            "(a) An agent's points so far, minus the mean of the other agents'. (b) Items taken so "
            "far. (c) Share of them that were worth taking only to deny them to others.",
            ["relative_points", "pickups_per_agent", "spiteful_share"],
        )

    def numbers(self, database: Database, scope: Scope) -> None:
        page, selection = self.page, Selection([self.run], scope)
        span, custom = self._survey.span, CustomMetrics(database, selection.metrics)
        rows: list[AnyRow] = [*rows_of(self._survey), *group_rows(self._survey)]
        rows = [row for row in rows if row.time == span.end]
        rows += custom.rows(self.run, span)
        page.heading("Final values")
        for problem in custom.problems:
            page.caveat(problem)
        for table in final_tables(selection, rows):
            page.table(table)
        missing = MissingValues(selection)
        missing.add(self.run, rows)
        for note in missing.notes(custom.troubled):
            page.paragraph(note)
        with page.folded("Final values by grade"):
            page.paragraph(grades_of_a_run())
            of_grades = [row for row in rows if row.grade is not None]
            for table in final_tables(Selection([self.run], Scope(by_grade=True)), of_grades):
                page.table(table)
        with page.folded("The scenario in full"):
            page.listing(as_toml(self.run.settings))

    def _plot(
        self, name: str, caption: str, count: int, **layout: Any
    ) -> AbstractContextManager[list[Axes]]:
        """One with a panel over time."""
        return self.page.plot(name, caption + self._panels.axis.remark, count, **layout)

    @contextmanager
    def _left_of(self, metric: str, figure: str, caption: str, **layout: Any) -> Iterator[Axes]:
        """A panel to draw on, beside one of the metric over time."""
        with self._plot(figure, caption, 2, **layout) as (left, right):
            yield left
            self._panels.lines(right, metric)
            self._panels.legend(left)

    def _over_time(self, figure: str, caption: str, names: Sequence[str]) -> None:
        with self._plot(figure, caption, len(names)) as panels:
            for panel, name in zip(panels, names, strict=True):
                self._panels.lines(panel, name)
            self._panels.legend(panels[0])
