"""A run's metrics, arranged for plotting."""

from collections import defaultdict
from typing import Literal

from pydantic import BaseModel, Field

from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.analysis.metrics.definitions import Metric
from eloworld.analysis.metrics.selection import Measure, Scope
from eloworld.api.analysing import report
from eloworld.history.dates import dates_of
from eloworld.store.database import Database
from eloworld.store.formats import as_csv
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.sweeps import Sweep


class MetricInBrief(BaseModel):
    name: str
    title: str
    unit: str
    family: str
    meaning: str
    better: Literal["lower", "higher"] | None

    @classmethod
    def of(cls, name: str, metric: Metric[object]) -> "MetricInBrief":
        return cls(**{key: getattr(metric, key, name) for key in cls.model_fields})


class Course(BaseModel):
    who: str = Field(description='A cohort, a grade as "grade B", or "(all)".')
    values: list[float | None] = Field(description="At each of the `times`.")


class MetricOverTime(BaseModel):
    metric: MetricInBrief
    courses: list[Course]


class RunMetrics(BaseModel):
    times: list[float]
    dates: list[str] | None = Field(description="Those of the times, if the run has dates.")
    metrics: list[MetricOverTime] = Field(description="Without those that are never defined.")
    caveats: list[str]


def measure_run(database: Database, run: Run, scope: Scope, as_text: bool) -> RunMetrics | str:
    """As text it is CSV."""
    require_analysis()
    from eloworld.analysis.measurements import measure

    measured = measure(database, run, scope, over_time=True)
    if as_text:
        rows = measured.rows()
        return as_csv(rows.columns, rows)
    times = sorted({row.time for row in measured.values})
    known: defaultdict[Measure, dict[float, float]] = defaultdict(dict)
    for row in measured.values:
        if row.value is not None:
            known[Measure.of(row)][row.time] = row.value
    courses: defaultdict[str, list[Course]] = defaultdict(list)
    for each in measured.selection.readable(known):
        courses[each.name].append(Course(who=each.who, values=list(map(known[each].get, times))))
    plotted = [
        MetricOverTime(metric=MetricInBrief.of(name, measured.selection.metric(name)), courses=its)
        for name, its in courses.items()
    ]
    return RunMetrics(
        times=times, dates=dates_of(run, times), metrics=plotted, caveats=measured.caveats
    )


def report_on(database: Database, subject: Run | Sweep, scope: Scope) -> str:
    metric, cohort, baseline = scope.metrics or None, scope.cohorts or None, scope.baseline or None
    return report(subject, metric=metric, cohort=cohort, baseline=baseline, db=database).html()
