"""What `metrics` gives: a run's chosen metrics, built in or a user's own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from eloworld.analysis.metrics.built_in import load_metrics
from eloworld.analysis.metrics.custom import CustomMetrics
from eloworld.analysis.metrics.notes import GRADES_OF_A_RUN, MissingValues
from eloworld.analysis.metrics.selection import Selection
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.analysis.tables import Table, as_html, final_tables
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run, When
from eloworld.store.runs.status import Status


@dataclass(frozen=True)
class Measurements:
    run: Run
    span: TimeSpan
    selection: Selection = field(repr=False)
    values: list[MetricRow] = field(repr=False)
    caveats: list[str]  # what a reader must know before trusting the numbers

    @property
    def heading(self) -> str:
        return f"Run {self.run.id} ({self.run.name}) {self.span.describe(self.run)}"

    def rows(self) -> Rows:
        return Rows(MetricRow._fields, self.values)

    def tables(self) -> list[Table]:
        """Of the final values."""
        final = (row for row in self.values if row.time == self.span.end)
        return list(final_tables(self.selection, final))

    def html(self) -> str:
        return as_html(self.heading, self.tables(), self.caveats)

    _repr_html_ = html


def measure(
    database: Database,
    run: Run,
    *,
    metrics: Iterable[str] = (),
    cohorts: Sequence[str] = (),
    by_grade: bool = False,
    over_time: bool = False,
    start: When | None = None,
    end: When | None = None,
) -> Measurements:
    """`metrics` are names or families. A whole run's built-in metrics are stored for SQL."""
    selection, span = Selection([run], metrics, cohorts, by_grade), TimeSpan.of(run, start, end)
    rows = load_metrics(database, run, not over_time, selection.metrics, start, end)
    # A run that is being written has gone on since it was found.
    reached = span._replace(end=max((row.time for row in rows), default=span.end))
    custom = CustomMetrics(database, selection.metrics)
    rows += (row._replace(time=reached.end) for row in custom.rows(run, span))
    missing = MissingValues(selection)
    missing.add(run, (row for row in rows if row.time == reached.end))
    caveats = [*custom.problems, *missing.notes(custom.troubled), *[GRADES_OF_A_RUN] * by_grade]
    if run.status != Status.FINISHED and end is None:
        caveats.append(f"run {run.id} is {run.status}: these metrics cover only the saved part")
    return Measurements(run, reached, selection, selection.pick(rows), caveats)
