"""What `metrics` gives: a run's chosen metrics, built in or a user's own."""

from dataclasses import dataclass, field

from eloworld.analysis.metrics.built_in import load_metrics
from eloworld.analysis.metrics.by_group import (
    AnyRow,
    GroupRow,
    describe_groups,
    measure_groups,
    read_groups,
)
from eloworld.analysis.metrics.custom import CustomMetrics
from eloworld.analysis.metrics.notes import MissingValues, grades_of_a_run
from eloworld.analysis.metrics.selection import Measure, Scope, Selection
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.analysis.tables import Table, as_html, final_tables
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.status import Status


@dataclass(frozen=True)
class Measurements:
    run: Run
    span: TimeSpan
    selection: Selection = field(repr=False)
    values: list[AnyRow] = field(repr=False)
    caveats: list[str]  # what a reader must know before trusting the numbers

    @property
    def heading(self) -> str:
        by = "".join(f", by {each} at the start" for each in self.selection.by if each != "cohort")
        return f"Run {self.run.id} ({self.run.name}) {self.span.describe(self.run)}{by}"

    def rows(self) -> Rows:
        if not self.selection.by:
            return Rows(MetricRow._fields, self.values)
        group_of = self.selection.group_of
        return Rows(GroupRow._fields, ((*r[:5], group_of(Measure.of(r))) for r in self.values))

    def tables(self) -> list[Table]:
        """Of the final values."""
        final = (row for row in self.values if row.time == self.span.end)
        return list(final_tables(self.selection, final))

    def html(self) -> str:
        return as_html(self.heading, self.tables(), self.caveats)


def measure(database: Database, run: Run, scope: Scope, over_time: bool) -> Measurements:
    """A whole run's built-in metrics are stored for SQL."""
    selection, start, end = Selection([run], scope), scope.start, scope.end
    span = TimeSpan.of(run, start, end)
    if groups := read_groups(database, run, scope.fixed_by, span.start):
        rows = measure_groups(database, run, selection.metrics, span, groups)
        rows = [row for row in rows if over_time or row.time == span.end]
    else:
        rows = [*load_metrics(database, run, not over_time, selection.metrics, start, end)]
    # A run that is being written has gone on since it was found.
    reached = span._replace(end=max((row.time for row in rows), default=span.end))
    custom = CustomMetrics(database, selection.metrics)
    rows += (row._replace(time=reached.end) for row in custom.rows(run, span))
    missing = MissingValues(selection)
    missing.add(run, (row for row in rows if row.time == reached.end))
    caveats = [*custom.problems, *missing.notes(custom.troubled)]
    caveats += [grades_of_a_run()] * scope.by_grade
    caveats += describe_groups(groups, run) if groups else ()
    if run.status != Status.FINISHED and end is None:
        caveats.append(f"run {run.id} is {run.status}: these metrics cover only the saved part")
    return Measurements(run, reached, selection, selection.pick(rows), caveats)
