"""Runs with their true status: one whose process has died shows as interrupted."""

from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from eloworld.store.database import Database
from eloworld.store.runs.catalog import Reference, Run, find_run, list_runs
from eloworld.store.runs.lease import notice_interrupted
from eloworld.store.runs.status import Status


def current_run(database: Database, reference: Reference = None) -> Run:
    interrupted = notice_interrupted(database)
    return _as_shown(find_run(database, reference), interrupted)


def current_runs(database: Database, *conditions: sa.ColumnElement[bool], **page: Any) -> list[Run]:
    """Takes what `list_runs` does."""
    interrupted = notice_interrupted(database)
    return [_as_shown(run, interrupted) for run in list_runs(database, *conditions, **page)]


def _as_shown(run: Run, interrupted: set[int]) -> Run:
    """A database that was busy, or read-only, may still say that a dead run is running."""
    is_dead = run.status == Status.RUNNING and run.id in interrupted
    return replace(run, status=Status.INTERRUPTED) if is_dead else run
