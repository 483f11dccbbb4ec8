"""Making one run by simulating a scenario."""

import os
import time
from collections.abc import Callable, Mapping
from typing import Any

from eloworld.api.finding import AnyRun, Db, found_run, opened
from eloworld.api.waiting import following
from eloworld.errors import EloworldError
from eloworld.runs.control import Progress
from eloworld.runs.lifecycle import Plan, resume_run, start_run
from eloworld.scenario.loading import load_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_run
from eloworld.store.runs.lease import request_stop
from eloworld.store.runs.status import Status

STOP_PATIENCE = 60.0


def run(
    scenario: Scenario | str | os.PathLike[str] = "classic",
    *,
    db: Db = None,
    seed: int | None = None,
    until: float | None = None,
    name: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    settings: Mapping[str, Any] | None = None,
    agents: int | None = None,
) -> Run:
    """Simulate a scenario, a preset or a TOML file into the database, which is made if need be."""
    plan = Plan(load_scenario(scenario, settings, until=until, agents=agents), seed, name)
    with opened(db, create=True) as database, following(on_progress) as (control, options):
        return start_run(database, plan, control, options)


def resume(
    run: AnyRun = None,
    *,
    db: Db = None,
    until: float | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Run:
    """Continue a stopped or killed run, or extend a finished one to a later `until`."""
    with found_run(run, db) as (database, found), following(on_progress) as (control, options):
        return resume_run(database, found.id, until, control, options, settings=settings or {})


def stop(run: Run | int | str, *, db: Db = None) -> Run:
    """Ask a run in another process or thread to stop, and wait until it has."""
    with found_run(run, db) as (database, found):
        found, deadline = current_run(database, found.id), time.monotonic() + STOP_PATIENCE
        if found.status.is_pending:
            found = request_stop(database, found.id)
        while found.status == Status.RUNNING:
            if time.monotonic() > deadline:
                raise EloworldError(f"run {found.id} has not stopped yet; the stop is pending")
            time.sleep(0.1)
            found = current_run(database, found.id)
    return found
