"""Listing, starting, stopping and resuming runs."""

import json
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from eloworld.errors import EloworldError, InputError, collecting_warnings
from eloworld.history.summary import summarise
from eloworld.model.grades import GradeScale
from eloworld.runs.lifecycle import Plan, resumed_scenario
from eloworld.scenario.crowd import turn_time
from eloworld.scenario.loading import load_scenario
from eloworld.scenario.overrides import parse_assignments
from eloworld.scenario.settings import Scenario
from eloworld.store import schema
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_run, current_runs
from eloworld.store.runs.status import Status
from eloworld.web import shapes
from eloworld.web.context import NamedRun, Shared
from eloworld.web.paging import Page, Paging

router = APIRouter(prefix="/runs", tags=["Runs"])


@router.get("", response_model=Page[shapes.RunInBrief])
def list_runs(
    shared: Shared,
    pager: Paging,
    status: Annotated[Status | None, Query(description="Only runs in this state.")] = None,
) -> Any:
    """Every run in the database, newest first, whatever started it."""
    wanted = [] if status is None else [schema.runs.c.status == status]
    runs = current_runs(
        shared.database, *wanted, newest_first=True, limit=pager.reach, offset=pager.offset
    )
    return pager.page(runs)


@router.post("", response_model=shapes.StartedRun, status_code=201)
def start_run(shared: Shared, wish: shapes.NewRun, response: Response) -> Any:
    """Queue a run of a preset. It starts as soon as a worker is free."""
    with collecting_warnings() as warnings:
        scenario = scenario_of(wish)
    if wish.strict and warnings:
        raise EloworldError("; ".join(warnings))
    shared.limits.check(scenario)
    shared.dispatcher.refuse_if_full()
    run_id = shared.dispatcher.submit(Plan(scenario, wish.seed, wish.name))
    response.headers["Location"] = f"/api/runs/{run_id}"
    return {**_in_full(current_run(shared.database, run_id)), "warnings": warnings}


@router.get("/{run}", response_model=shapes.RunInFull)
def read_run(run: NamedRun) -> Any:
    """A run's status, progress, totals and settings."""
    return _in_full(run)


@router.get("/{run}/summary", response_model=shapes.Overview)
def read_summary(shared: Shared, run: NamedRun) -> Any:
    """What `eloworld show` prints: grades, cohorts, the top, the movers and the points ledger."""
    return summarise(shared.database, run.id)


@router.post("/{run}/stop", response_model=shapes.RunInFull, status_code=202)
def stop_run(shared: Shared, run: NamedRun) -> Any:
    """Stop a run, whichever process is running it. Saving it takes a moment."""
    shared.dispatcher.stop(run.id)
    return _in_full(current_run(shared.database, run.id))


@router.post("/{run}/resume", response_model=shapes.RunInFull, status_code=202)
def resume_run(shared: Shared, run: NamedRun, wish: shapes.Resumption | None = None) -> Any:
    """Queue a stopped, interrupted or failed run again, or extend a finished one to `until`."""
    until = wish.until if wish else None
    scenario = resumed_scenario(run, until)
    if run.status != Status.FINISHED or scenario.until != run.until:
        shared.limits.check(scenario)
        shared.dispatcher.resume(run, until)
    return _in_full(current_run(shared.database, run.id))


def scenario_of(wish: shapes.NewRun) -> Scenario:
    settings = parse_assignments(wish.set) if isinstance(wish.set, list) else wish.set
    try:
        return load_scenario(
            wish.scenario, settings, until=wish.until, agents=wish.agents, allow_files=False
        )
    except RecursionError:
        raise InputError("set: the settings are nested too deeply") from None


def _in_full(run: Run) -> dict[str, Any]:
    grades = run.settings.grades
    return {
        **asdict(run),
        "turn_time": turn_time(run.settings),
        "grades": [
            {"name": name, "up_to": grades[name].up_to} for name in GradeScale(grades).names
        ],
        "settings": json.loads(run.config),
    }
