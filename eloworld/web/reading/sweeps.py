"""How far sweeps have got, and which runs belong to a setting."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial

import sqlalchemy as sa
from pydantic import BaseModel, Field

from eloworld.analysis.sweep_runs import pairing_seed
from eloworld.errors import InputError, suggest
from eloworld.store.database import Database
from eloworld.store.runs.attendance import attended_sweeps
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.lease import notice_interrupted
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import UNCHANGED, Sweep, find_sweep
from eloworld.store.schema import run_settings, runs
from eloworld.web.context import Context
from eloworld.web.dispatcher import ORIGIN
from eloworld.web.reading.changes_in_words import describe_difference
from eloworld.web.responses import Warnings

# A sweep has the first of these that any of its runs has.
PRECEDENCE = (Status.RUNNING, Status.INTERRUPTED, Status.QUEUED, Status.STOPPED, Status.FAILED)


class SweepState(BaseModel):
    id: int
    name: str
    created_at: str
    scenario: str
    varied: dict[str, list[str]] = Field(description="Each varied key's values, in order.")
    parent_id: int | None = Field(description="The run that futures are forks of, unless deleted.")
    forked_at: float | None
    changes: list[str] = Field(description="What futures change besides `varied`, in words.")
    status: Status
    runs: int
    counts: dict[str, int] = Field(description="Its runs by status.")
    waits_elsewhere: bool = Field(
        description="Whether some runs wait for a command that shows no sign of life."
    )


class StartedSweep(SweepState):
    warnings: Warnings


def states_of(shared: Context, sweeps: Sequence[Sweep]) -> list[SweepState]:
    database, in_hand = shared.database, shared.dispatcher.sweeps_in_hand()
    notice_interrupted(database)
    keys = runs.c.sweep_id, runs.c.status, runs.c.origin
    query = sa.select(*keys, sa.func.count()).group_by(*keys)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    elsewhere: set[int] = set()
    with database.read() as connection:
        attended = attended_sweeps(connection)
        changes = {sweep.id: _changes_of(connection, sweep) for sweep in sweeps}
        rows = connection.execute(query.where(runs.c.sweep_id.in_([each.id for each in sweeps])))
        for sweep_id, status, origin, count in rows:
            counts[sweep_id][status] += count
            if status in (Status.QUEUED, Status.INTERRUPTED) and origin != ORIGIN:
                elsewhere.add(sweep_id)
    parents = existing_runs(database, (sweep.parent_id for sweep in sweeps))
    facts = ("id", "name", "created_at", "scenario", "varied", "forked_at")
    return [
        SweepState(
            **{name: getattr(sweep, name) for name in facts},
            parent_id=sweep.parent_id if sweep.parent_id in parents else None,
            changes=changes[sweep.id],
            status=_status(counts[sweep.id], sweep.id in attended or sweep.id in in_hand),
            runs=counts[sweep.id].total(),
            counts=counts[sweep.id],
            waits_elsewhere=sweep.id in elsewhere - attended,
        )
        for sweep in sweeps
    ]


def _status(counts: Counter[str], is_worked_on: bool) -> Status:
    """Between two runs none is running, and yet the sweep is."""
    status = next(filter(counts.get, PRECEDENCE), Status.FINISHED)
    return Status.RUNNING if status.is_pending and is_worked_on else status


def _changes_of(connection: sa.Connection, sweep: Sweep) -> list[str]:
    """What sets one of its changed futures apart from an unchanged one."""
    if sweep.forked_at is None:
        return []
    label = run_settings.c
    is_unchanged = sa.exists().where(label.run_id == runs.c.id, label.value == UNCHANGED)
    query = sa.select(runs.c.config).where(runs.c.sweep_id == sweep.id).order_by(runs.c.id).limit(1)
    old, new = (connection.scalar(query.where(each)) for each in (is_unchanged, ~is_unchanged))
    return describe_difference(old, new, tuple(sweep.varied)) if old and new else []


def existing_runs(database: Database, ids: Iterable[int | None]) -> set[int]:
    with database.read() as connection:
        return set(connection.scalars(sa.select(runs.c.id).where(runs.c.id.in_({*ids} - {None}))))


def sweep_seeds(database: Database, members: Sequence[Run]) -> dict[int, int]:
    """By run id, for those that are in a sweep."""
    sweep_of = cache(partial(find_sweep, database))
    return {run.id: pairing_seed(sweep_of(run.sweep_id), run) for run in members if run.sweep_id}


def of_setting(sweep: Sweep, pairs: Iterable[str]) -> list[sa.ColumnElement[bool]]:
    """The conditions that pick the sweep's runs with these KEY=VALUE labels."""
    conditions, settings = [runs.c.sweep_id == sweep.id], sweep.settings
    for key, _, value in (pair.partition("=") for pair in pairs):
        if key not in sweep.varied:
            raise InputError(f"setting: '{key}' is not varied; {suggest(key, sweep.varied)}")
        if value not in (labels := dict.fromkeys(each[key] for each in settings)):
            raise InputError(f"setting: {key} is never '{value}'; {suggest(value, labels)}")
        label = run_settings.c
        is_its = label.run_id == runs.c.id, label.key == key, label.value == value
        conditions.append(sa.exists().where(*is_its))
    return conditions
