"""Measuring a run."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from eloworld.analysis.metrics.built_in import load_metrics, stored_metrics
from eloworld.analysis.metrics.registry import METRICS, base_name, choose_metrics
from eloworld.analysis.metrics.selection import Scope
from eloworld.errors import InputError, suggest
from eloworld.web import responses
from eloworld.web.context import BegunRun, HasHungUp, NamedRun, Shared
from eloworld.web.downloads import OR_CSV, Format, download, json_or_csv
from eloworld.web.paging import Page, Paging
from eloworld.web.routes.times import with_dates
from eloworld.web.tasks.measuring import RunMetrics, measure_run, report_on

router = APIRouter(prefix="/runs/{run}", tags=["Metrics"])
MetricNames = Annotated[
    tuple[str, ...], Query(description="A metric or a family; repeatable. By default the usual.")
]
ByGrade = Annotated[bool, Query(description="Give each grade too.")]


@router.get(
    "/metrics", response_model=Page[responses.Measurement], response_model_exclude_unset=True
)
def list_metrics(
    shared: Shared,
    run: NamedRun,
    pager: Paging,
    name: Annotated[str | None, Query(description="Only this metric.")] = None,
    final: Annotated[bool, Query(description="Only the values for the whole run.")] = False,
) -> Any:
    """A run's metrics over time, by cohort and grade. The first request computes them."""
    if name is not None and name not in METRICS.built_in:
        raise InputError(f"name: no metric '{name}'; {suggest(name, METRICS.built_in)}")
    rows = stored_metrics(shared.database, run, final) or shared.analyses.of(load_metrics)(
        run, final
    )
    wanted = [row for row in rows if name in (None, base_name(row.name))]
    wanted.sort(key=lambda row: (row.time, row.name, row.cohort or "", row.grade or ""))
    return with_dates(run, pager.of_all([row._asdict() for row in wanted]))


@router.get("/measurements", response_model=RunMetrics, responses=OR_CSV)
def read_measurements(
    shared: Shared,
    run: BegunRun,
    has_hung_up: HasHungUp,
    metric: MetricNames = (),
    by_grade: ByGrade = False,
    form: Format = "json",
) -> Any:
    """What `metrics --over-time` gives, with plugins' metrics, arranged for plotting."""
    measure = shared.analyses.of(measure_run, has_hung_up)
    result = measure(run, Scope(choose_metrics(metric), by_grade=by_grade), as_text=form == "csv")
    return json_or_csv(f"run-{run.id}-metrics", result)


@router.get("/report", response_class=HTMLResponse)
def read_report(shared: Shared, run: BegunRun, has_hung_up: HasHungUp) -> Any:
    """The page of plots and tables that `eloworld report` writes, as a file to save."""
    return download(f"run-{run.id}.html", shared.analyses.of(report_on, has_hung_up)(run, Scope()))
