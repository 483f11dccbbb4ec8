"""Listing, starting, stopping and resuming runs."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Query, Response

from eloworld.errors import EloworldError, InputError, collecting_warnings
from eloworld.history.summary import summarise
from eloworld.model.grades import GradeScale
from eloworld.runs.lifecycle import Plan, resumed_scenario
from eloworld.scenario.crowd import turn_time
from eloworld.scenario.loading import PRESETS, load_scenario
from eloworld.scenario.overrides import merge, nest, parse_assignments
from eloworld.scenario.settings import Scenario
from eloworld.store import schema
from eloworld.store.runs.catalog import Run, has_map
from eloworld.store.runs.current import current_run, current_runs
from eloworld.store.runs.status import Status
from eloworld.web import shapes
from eloworld.web.context import Context, NamedRun, Shared
from eloworld.web.limits import Limits
from eloworld.web.paging import Page, Paging, Sought
from eloworld.web.reading.changed_keys import changed_keys

router = APIRouter(prefix="/runs", tags=["Runs"])


@router.get("", response_model=Page[shapes.ListedRun])
def list_runs(
    shared: Shared,
    pager: Paging,
    status: Annotated[Status | None, Query(description="Only runs in this state.")] = None,
    live: Annotated[bool, Query(description="Only runs that are queued or running.")] = False,
    search: Sought = "",
) -> Any:
    """Every run in the database, newest first, whatever started it."""
    wanted = [] if status is None else [schema.runs.c.status == status]
    if live:
        wanted.append(schema.runs.c.status.in_([Status.QUEUED, Status.RUNNING]))
    if search:
        names = schema.runs.c.name, schema.runs.c.scenario
        wanted.append(sa.or_(*(name.icontains(search, autoescape=True) for name in names)))
    runs = current_runs(
        shared.database, *wanted, newest_first=True, limit=pager.reach, offset=pager.offset
    )
    changed = changed_keys(shared.database, runs)
    return pager.page([{**vars(run), "changed": changed[run.id]} for run in runs])


@router.post("", response_model=shapes.StartedRun, status_code=201)
def start_run(shared: Shared, wish: shapes.NewRun, response: Response) -> Any:
    """Queue a run of a preset. It starts as soon as a worker is free."""
    with collecting_warnings() as warnings:
        scenario = scenario_of(wish, shared.limits)
    if wish.strict and warnings:
        raise EloworldError("; ".join(warnings))
    shared.limits.check(scenario)
    shared.dispatcher.refuse_if_full()
    run_id = shared.dispatcher.submit(Plan(scenario, wish.seed, wish.name))
    response.headers["Location"] = f"/api/runs/{run_id}"
    return {**_in_full(shared, current_run(shared.database, run_id)), "warnings": warnings}


@router.get("/{run}", response_model=shapes.RunInFull)
def read_run(shared: Shared, run: NamedRun) -> Any:
    """A run's status, progress, totals and settings."""
    return _in_full(shared, run)


@router.get("/{run}/summary", response_model=shapes.Overview)
def read_summary(shared: Shared, run: NamedRun) -> Any:
    """What `eloworld show` prints: grades, cohorts, the top, the movers and the points ledger."""
    return summarise(shared.database, run.id)


@router.post("/{run}/stop", response_model=shapes.RunInFull, status_code=202)
def stop_run(shared: Shared, run: NamedRun) -> Any:
    """Stop a run, whichever process is running it. Saving it takes a moment."""
    shared.dispatcher.stop(run.id)
    return _in_full(shared, current_run(shared.database, run.id))


@router.post("/{run}/resume", response_model=shapes.RunInFull, status_code=202)
def resume_run(shared: Shared, run: NamedRun, wish: shapes.Resumption | None = None) -> Any:
    """Queue a stopped, interrupted or failed run again, or extend a finished one to `until`."""
    until = wish.until if wish else None
    if until is not None:
        shared.limits.check_changes(run.settings.model_dump()["changes"], until)
    scenario = resumed_scenario(run, until)
    if run.status != Status.FINISHED or scenario.until != run.until:
        shared.limits.check(scenario)
        shared.dispatcher.resume(run, until)
    return _in_full(shared, current_run(shared.database, run.id))


def scenario_of(wish: shapes.NewRun, limits: Limits) -> Scenario:
    settings = parse_assignments(wish.set) if isinstance(wish.set, list) else wish.set
    try:
        if wish.scenario in PRESETS:
            data = merge(load_scenario(wish.scenario).model_dump(), nest(settings))
            limits.check_changes(data["changes"], wish.until or data["until"])
        return load_scenario(
            wish.scenario, settings, until=wish.until, agents=wish.agents, allow_files=False
        )
    except RecursionError:
        raise InputError("set: the settings are nested too deeply") from None


def _in_full(shared: Context, run: Run) -> dict[str, Any]:
    grades, cohorts = run.settings.grades, run.settings.timeline.cohorts
    return {
        **asdict(run),
        "turn_time": turn_time(run.settings),
        "grades": [
            {"name": name, "up_to": grades[name].up_to} for name in GradeScale(grades).names
        ],
        "changed": changed_keys(shared.database, [run])[run.id],
        "cohorts": list(cohorts),
        "learners": [name for name, cohort in cohorts.items() if cohort.learning],
        "has_map": has_map(run),
        "settings": json.loads(run.config),
    }
