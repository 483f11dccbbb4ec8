"""Changing a run's rules: as it goes, or in a fork."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from eloworld.errors import InputError, notices
from eloworld.model.registry import check_plugins
from eloworld.runs.forking import fork_time
from eloworld.runs.lifecycle import resumed_scenario, with_change
from eloworld.store.runs.current import current_run
from eloworld.web import responses
from eloworld.web.context import HasHungUp, NamedRun, Shared
from eloworld.web.downloads import OR_CSV, Format, json_or_csv
from eloworld.web.limits import PAGE_ROWS
from eloworld.web.requests import NewFork, NewRules
from eloworld.web.routes.runs import created, in_full
from eloworld.web.tasks.forking import RunDifference, store_fork, tell_apart
from eloworld.web.vetting import heeding_warnings, vetted_keys

router = APIRouter(prefix="/runs/{run}", tags=["Changes and forks"])


class ChangedRun(responses.StartedRun):
    changed_at: float = Field(description="The time from which the change holds.")


@router.post("/change", response_model=ChangedRun, status_code=202)
def change_run(shared: Shared, run: NamedRun, body: NewRules) -> Any:
    """Change a run's rules, or add agents, from the time that it has reached; it then goes on.

    A running run is paused for a moment. A finished one needs a later `until`.
    """
    with heeding_warnings(body.strict) as warnings:
        if not (settings := vetted_keys(body.set, run.settings, body.until, shared.limits)):
            raise InputError("set: give a key to change")
        scenario = resumed_scenario(run, body.until, settings)
        shared.limits.check(scenario)
        check_plugins(scenario)
        if run.sweep_id is not None and run.time < run.until:
            notices.warning(f"sweep {run.sweep_id}'s comparison will leave this run out")
    changed = shared.dispatcher.change(run.id, body.until, settings)
    return {**in_full(shared, changed), "warnings": warnings, "changed_at": changed.time}


@router.post("/fork", response_model=responses.StartedRun, status_code=201)
def fork_run(shared: Shared, run: NamedRun, body: NewFork, response: Response) -> Any:
    """Queue a copy of the run up to `at`, under other rules from then on.

    The answer comes once the past has been simulated again, checked and copied.
    """
    at, limits = fork_time(run, body.at), shared.limits
    with heeding_warnings(body.strict) as warnings:
        settings = vetted_keys(body.set, run.settings, body.until, limits)
        limits.check(scenario := with_change(run, at, settings, body.until))
        limits.check_past(run, at)
        if scenario.until == at:
            raise InputError(f"until: run {run.id} ends at {at:.15g}; give the fork a later one")
    shared.dispatcher.refuse_if_full()
    run_id = shared.preparations.of(store_fork)(run, body, settings)
    shared.dispatcher.wake()
    return created(shared, response, run_id, warnings)


@router.get("/diff", response_model=RunDifference, responses=OR_CSV)
def read_diff(
    shared: Shared,
    run: NamedRun,
    has_hung_up: HasHungUp,
    against: Annotated[str | None, Query(description="Another run; by default its parent.")] = None,
    limit: Annotated[int, Query(ge=1, le=PAGE_ROWS, description="Gainers, and losers.")] = 10,
    form: Format = "json",
) -> Any:
    """Who gained and who paid in this run, against another. CSV has a row for every agent."""
    if (reference := run.parent_id if against is None else against) is None:
        raise InputError(f"against: is required, since run {run.id} has no parent")
    other = current_run(shared.database, reference)
    result = shared.analyses.of(tell_apart, has_hung_up)(other, run, limit, form == "csv")
    return json_or_csv(f"run-{run.id}-against-{other.id}", result)
