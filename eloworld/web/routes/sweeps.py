"""Starting, following, stopping, resuming and comparing sweeps."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Response
from fastapi.responses import HTMLResponse

from eloworld.analysis.metrics.registry import choose_metrics
from eloworld.analysis.metrics.selection import Scope
from eloworld.store import schema
from eloworld.store.runs import sweeps
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_runs
from eloworld.store.runs.deletion import delete_sweep
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import Sweep
from eloworld.sweeps.values import parse_baseline
from eloworld.web.context import Context, HasHungUp, NamedRun, Shared
from eloworld.web.downloads import OR_CSV, Format, download, json_or_csv
from eloworld.web.paging import Page, Paging
from eloworld.web.reading.sweeps import StartedSweep, SweepState, states_of
from eloworld.web.requests import NewFutures, NewSweep
from eloworld.web.routes.metrics import ByGrade, MetricNames
from eloworld.web.tasks.comparing import SweepComparison, compare_sweep
from eloworld.web.tasks.measuring import report_on
from eloworld.web.tasks.sweeping import enrol_futures, enrol_sweep

router = APIRouter(tags=["Sweeps"])


def _sweep(shared: Shared, sweep: Annotated[str, Path(description="Its id or name.")]) -> Sweep:
    return sweeps.find_sweep(shared.database, sweep)


def _scope(
    metric: MetricNames = (),
    cohort: Annotated[tuple[str, ...], Query(description="Only this cohort; repeatable.")] = (),
    baseline: Annotated[
        tuple[str, ...], Query(description="KEY=VALUE; repeatable. By default the first setting.")
    ] = (),
) -> Scope:
    return Scope(choose_metrics(metric), cohort, baseline=parse_baseline(baseline))


NamedSweep = Annotated[Sweep, Depends(_sweep)]
Asked = Annotated[Scope, Depends(_scope)]


@router.get("/sweeps", response_model=Page[SweepState])
def list_sweeps(shared: Shared, pager: Paging) -> Any:
    """Every sweep in the database, newest first, whatever started it."""
    with shared.database.read() as connection:
        page = pager.of_all(sweeps.list_sweeps(connection)[::-1])
    return page | {"items": states_of(shared, page["items"])}


@router.post("/sweeps", response_model=StartedSweep, status_code=201)
def start_sweep(shared: Shared, body: NewSweep, response: Response) -> Any:
    """Queue every combination of the varied values, with the seeds 1 to `seeds`.

    Repeating a request finds the same sweep, and queues what it lacks, such as more seeds.
    """
    shared.dispatcher.refuse_if_full()
    enrol = shared.preparations.of(enrol_sweep)
    return started(shared, response, *enrol(body, shared.limits, shared.plugin_digests))


@router.post("/runs/{run}/futures", response_model=StartedSweep, status_code=201)
def start_futures(shared: Shared, run: NamedRun, body: NewFutures, response: Response) -> Any:
    """Queue a sweep of forks from `at`: unchanged and in each setting, with `seeds` fresh seeds."""
    shared.dispatcher.refuse_if_full()
    enrol = shared.preparations.of(enrol_futures)
    return started(shared, response, *enrol(run, body, shared.limits, shared.plugin_digests))


@router.get("/sweeps/{sweep}", response_model=SweepState)
def read_sweep(shared: Shared, sweep: NamedSweep) -> Any:
    """A sweep's keys, and how far it has got. `GET /api/runs?sweep=` lists its runs."""
    return states_of(shared, [sweep])[0]


@router.delete("/sweeps/{sweep}", status_code=204)
def remove_sweep(shared: Shared, sweep: NamedSweep) -> None:
    """Stop a sweep, and delete it with all its runs."""
    shared.dispatcher.stop_sweep(sweep)
    shared.dispatcher.wait_until_stopped(schema.runs.c.sweep_id == sweep.id)
    delete_sweep(shared.database, sweep.id)


@router.post("/sweeps/{sweep}/stop", response_model=SweepState, status_code=202)
def stop_sweep(shared: Shared, sweep: NamedSweep) -> Any:
    """Stop all its unfinished runs, whichever process is running them."""
    shared.dispatcher.stop_sweep(sweep)
    return read_sweep(shared, sweep)


@router.post("/sweeps/{sweep}/resume", response_model=SweepState, status_code=202)
def resume_sweep(shared: Shared, sweep: NamedSweep) -> Any:
    """Queue all its unfinished runs for this service's workers, whatever started it."""
    unfinished = _unfinished(shared, sweep)
    shared.limits.check_sweep_size(len(unfinished))
    for run in unfinished:
        shared.limits.check(run.settings)
    shared.limits.check_sweep_cost([run.settings for run in unfinished])
    shared.dispatcher.refuse_if_full()
    shared.dispatcher.take_on(unfinished)
    return read_sweep(shared, sweep)


@router.get("/sweeps/{sweep}/comparison", response_model=SweepComparison, responses=OR_CSV)
def read_comparison(
    shared: Shared,
    sweep: NamedSweep,
    scope: Asked,
    has_hung_up: HasHungUp,
    by_grade: ByGrade = False,
    over_time: Annotated[bool, Query(description="In JSON, give earlier times too.")] = False,
    form: Format = "json",
) -> Any:
    """Each setting's mean over its finished runs, and its paired difference, with 95% intervals."""
    compare = shared.analyses.of(compare_sweep, has_hung_up)
    result = compare(sweep, scope._replace(by_grade=by_grade), over_time, as_text=form == "csv")
    return json_or_csv(f"sweep-{sweep.id}", result)


@router.get("/sweeps/{sweep}/report", response_class=HTMLResponse)
def read_sweep_report(
    shared: Shared, sweep: NamedSweep, scope: Asked, has_hung_up: HasHungUp
) -> Any:
    """The page of plots and tables that `report --sweep` writes, as a file to save."""
    page = shared.analyses.of(report_on, has_hung_up)(sweep, scope)
    return download(f"sweep-{sweep.id}.html", page)


def _unfinished(shared: Context, sweep: Sweep) -> list[Run]:
    runs = schema.runs.c
    return current_runs(shared.database, runs.sweep_id == sweep.id, runs.status != Status.FINISHED)


def started(shared: Context, response: Response, sweep: Sweep, warnings: list[str]) -> Any:
    shared.dispatcher.take_on(_unfinished(shared, sweep))
    response.headers["Location"] = f"/api/sweeps/{sweep.id}"
    return {**vars(read_sweep(shared, sweep)), "warnings": warnings}
