"""A sweep's comparison, arranged for tables, curves and heat maps."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.analysis.metrics.registry import METRICS, choose_metrics
from eloworld.analysis.metrics.selection import Scope, usual_metrics
from eloworld.store.database import Database
from eloworld.store.formats import as_csv
from eloworld.store.runs.sweeps import Sweep
from eloworld.web.tasks.measuring import MetricInBrief

if TYPE_CHECKING:
    from eloworld.analysis.comparison import Comparison, Estimate


class Mean(BaseModel):
    n: int = Field(description="The seeds, or pairs of them, in which it is defined.")
    mean: float | None
    low: float | None = Field(description="Of the 95% interval, which needs two seeds.")
    high: float | None
    text: str = Field(description="As `eloworld compare` prints it.")


class Cell(BaseModel):
    value: Mean
    difference: Mean = Field(description="From the setting's baseline, paired by seed.")
    differs: bool = Field(description="Whether the difference's interval excludes 0.")


class CellsAt(BaseModel):
    time: float
    cells: list[Cell]


class ComparedMeasure(BaseModel):
    metric: MetricInBrief
    who: str = Field(description='A cohort, a grade as "grade B", or "(all)".')
    cells: list[Cell] = Field(description="One for each of the `settings`.")
    course: list[CellsAt] = Field(description="Empty without `over_time`.")


class ComparedSetting(BaseModel):
    label: str
    values: dict[str, str] = Field(description="Of the varied keys.")
    is_unchanged: bool = Field(description="True for the first setting of futures.")
    is_baseline: bool


class SweepComparison(BaseModel):
    span: str = Field(description="The times between which the runs were measured, in words.")
    explanation: str
    caveats: list[str]
    settings: list[ComparedSetting]
    cohorts: list[str] = Field(description="All of them, in the scenario's order.")
    measures: list[ComparedMeasure] = Field(description="Without those that are never defined.")
    usual_metrics: list[MetricInBrief] = Field(description="Those that suit these runs.")


def compare_sweep(
    database: Database, sweep: Sweep, scope: Scope, over_time: bool, as_text: bool
) -> SweepComparison | str:
    """As text it is CSV, of the final values."""
    require_analysis()
    from eloworld.analysis.comparison import compare

    followed = choose_metrics(scope.metrics or ["all"]) if over_time and not as_text else ()
    found = compare(database, sweep, scope, followed)
    rows = found.rows()
    return as_csv(rows.columns, rows) if as_text else _arranged(found)


def _arranged(found: "Comparison") -> SweepComparison:
    bases = set(found.baselines.values())
    settings = [
        ComparedSetting(**vars(each), label=each.label, is_baseline=each in bases)
        for each in found.settings
    ]
    measures = [
        ComparedMeasure(
            metric=MetricInBrief.of(name, found.selection.metric(name)),
            who=measure.who,
            cells=list(map(_cell, estimates)),
            course=[
                CellsAt(time=time, cells=list(map(_cell, then)))
                for time, then in found.courses.get(measure, {}).items()
            ],
        )
        for name, its in found.by_metric().items()
        for measure, estimates in its.items()
    ]
    usual = usual_metrics([each.runs[0] for each in found.settings if each.runs])
    return SweepComparison(
        span=found.span_text,
        explanation=found.explanation,
        caveats=found.caveats,
        settings=settings,
        cohorts=list(found.selection.cohorts),
        measures=measures,
        usual_metrics=[MetricInBrief.of(name, METRICS[name]) for name in usual],
    )


def _cell(estimate: "Estimate") -> Cell:
    def mean(interval: Any, signed: bool) -> Mean:
        return Mean(**interval._asdict(), text=interval.show(signed))

    value, difference = estimate.parts
    return Cell(
        value=mean(value, False), difference=mean(difference, True), differs=estimate.differs
    )
