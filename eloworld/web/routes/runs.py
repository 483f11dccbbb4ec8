"""Listing, starting, stopping and resuming runs."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from eloworld.errors import InputError
from eloworld.history.summary import summarise
from eloworld.model.grades import GradeScale
from eloworld.runs.lifecycle import Plan, resumed_scenario
from eloworld.scenario.crowd import turn_time
from eloworld.store import schema
from eloworld.store.runs.catalog import Run, has_map
from eloworld.store.runs.current import current_run, current_runs
from eloworld.store.runs.deletion import delete_run
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import find_sweep
from eloworld.store.searching import search_names
from eloworld.web import responses
from eloworld.web.context import Context, NamedRun, Shared
from eloworld.web.paging import Page, Paging, Sought
from eloworld.web.reading.changed_keys import changed_keys, own_changes
from eloworld.web.reading.sweeps import existing_runs, of_setting, sweep_seeds
from eloworld.web.requests import NewRun, Resumption
from eloworld.web.routes.times import with_date
from eloworld.web.vetting import heeding_warnings, scenario_of

router = APIRouter(prefix="/runs", tags=["Runs"])


@router.get("", response_model=Page[responses.ListedRun])
def list_runs(
    shared: Shared,
    pager: Paging,
    status: Annotated[Status | None, Query(description="Only runs in this state.")] = None,
    live: Annotated[bool, Query(description="Only runs that are queued or running.")] = False,
    search: Sought = "",
    sweep: Annotated[str | None, Query(description="Only this sweep's runs.")] = None,
    setting: Annotated[
        tuple[str, ...], Query(description="KEY=VALUE of a key that the sweep varies; repeatable.")
    ] = (),
) -> Any:
    """Every run in the database, newest first, whatever started it."""
    wanted = [] if status is None else [schema.runs.c.status == status]
    if live:
        wanted.append(schema.runs.c.status.in_([Status.QUEUED, Status.RUNNING]))
    if search:
        is_named = search_names(shared.database, schema.runs, search).holds
        wanted.append(is_named | schema.runs.c.scenario.icontains(search, autoescape=True))
    if sweep is not None:
        wanted += of_setting(find_sweep(shared.database, sweep), setting)
    elif setting:
        raise InputError("setting: needs a sweep")
    runs = current_runs(
        shared.database, *wanted, newest_first=True, limit=pager.reach, offset=pager.offset
    )
    return pager.page(_listed(shared, runs))


@router.post("", response_model=responses.StartedRun, status_code=201)
def start_run(shared: Shared, body: NewRun, response: Response) -> Any:
    """Queue a run of a preset. It starts as soon as a worker is free."""
    with heeding_warnings(body.strict) as warnings:
        scenario = scenario_of(body, shared.limits)
    shared.dispatcher.refuse_if_full()
    run_id = shared.dispatcher.submit(Plan(scenario, body.seed, body.name))
    return created(shared, response, run_id, warnings)


@router.get("/{run}", response_model=responses.RunInFull)
def read_run(shared: Shared, run: NamedRun) -> Any:
    """A run's status, progress, totals and settings."""
    return in_full(shared, run)


@router.delete("/{run}", status_code=204)
def remove_run(shared: Shared, run: NamedRun) -> None:
    """Stop a run, and delete it with everything that it recorded. Its forks stay."""
    if run.status.is_pending:
        shared.dispatcher.stop(run.id)
        shared.dispatcher.wait_until_stopped(schema.runs.c.id == run.id)
    delete_run(shared.database, run.id)


@router.get("/{run}/summary", response_model=responses.Overview)
def read_summary(shared: Shared, run: NamedRun) -> Any:
    """What `eloworld show` prints: grades, cohorts, the top, the movers and the points ledger."""
    return summarise(shared.database, run.id)


@router.post("/{run}/stop", response_model=responses.RunInFull, status_code=202)
def stop_run(shared: Shared, run: NamedRun) -> Any:
    """Stop a run, whichever process is running it. Saving it takes a moment."""
    shared.dispatcher.stop(run.id)
    return in_full(shared, current_run(shared.database, run.id))


@router.post("/{run}/resume", response_model=responses.RunInFull, status_code=202)
def resume_run(shared: Shared, run: NamedRun, body: Resumption | None = None) -> Any:
    """Queue a stopped, interrupted or failed run again, or extend a finished one to `until`."""
    until = body.until if body else None
    if until is not None:
        shared.limits.check_changes(run.settings.model_dump()["changes"], until)
    scenario = resumed_scenario(run, until)
    if run.status != Status.FINISHED or scenario.until != run.until:
        shared.limits.check(scenario)
        shared.dispatcher.resume(run, until)
    return in_full(shared, current_run(shared.database, run.id))


def created(shared: Context, response: Response, run_id: int, warnings: list[str]) -> Any:
    response.headers["Location"] = f"/api/runs/{run_id}"
    return {**in_full(shared, current_run(shared.database, run_id)), "warnings": warnings}


def _listed(shared: Context, runs: Sequence[Run]) -> list[dict[str, Any]]:
    changed, seeds = changed_keys(shared.database, runs), sweep_seeds(shared.database, runs)
    parents = existing_runs(shared.database, (run.parent_id for run in runs))
    return [
        with_date(run, vars(run))
        | {
            "parent_id": run.parent_id if run.parent_id in parents else None,
            "changed": changed[run.id],
            "changes": own_changes(run, changed[run.id]),
            "sweep_seed": seeds.get(run.id),
        }
        for run in runs
    ]


def in_full(shared: Context, run: Run) -> dict[str, Any]:
    grades, cohorts = run.settings.grades, run.settings.timeline.cohorts
    now = run.settings.timeline.rules_at(run.time)
    return {
        **_listed(shared, [run])[0],
        "turn_time": turn_time(run.settings),
        "grades": [
            {"name": name, "up_to": grades[name].up_to} for name in GradeScale(grades).names
        ],
        "cohorts": list(cohorts),
        "learners": [name for name, cohort in cohorts.items() if cohort.learning or cohort.drift],
        "has_map": has_map(run),
        "settings": json.loads(run.config),
        "rules_now": {**dict(now.rating), "window": now.queue and now.queue.window},
    }
