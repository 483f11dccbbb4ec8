"""Putting a grid in the database as queued runs, once, however many commands try at a time."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import sqlalchemy as sa

from eloworld.errors import InputError
from eloworld.option_names import option
from eloworld.store.database import Database
from eloworld.store.runs import sweeps
from eloworld.store.runs.sweeps import Sweep, SweepRun
from eloworld.sweeps.grid import Grid

RUNS_PER_TRANSACTION = 50
Place = tuple[int, frozenset[tuple[str, str]]]


@dataclass(frozen=True)
class Enrolment:
    sweep: Sweep
    members: list[SweepRun]  # in the order of the grid
    has_other_files: bool  # of plugins, than those with which the sweep began


def enrol(
    database: Database,
    grid: Grid,
    name: str | None,
    plugin_digests: Collection[str],
    attend: Callable[[Sweep], None] = lambda _: None,
) -> Enrolment:
    """Find the sweep of this grid, or add it; add the runs it lacks and requeue the halted."""
    record: dict[str, Any] = grid.definition() | {"plugins": sorted(plugin_digests)}
    known: dict[Place, SweepRun] = {}
    with database.read() as connection:
        if sweep := _find(connection, record, name):
            known = {_place(m.seed, m.settings): m for m in sweeps.read_members(connection, sweep)}
    if sweep is None:
        grid.plan(*next(iter(grid)))  # if that cannot be done, nothing is stored
        with database.write() as connection:
            sweeps.lock_sweeps(connection)
            sweep = _find(connection, record, name) or sweeps.add_sweep(
                connection, json.dumps(record), name, record["scenario"]
            )
    attend(sweep)
    last_id, cells = max((each.run_id for each in known.values()), default=0), iter(grid)
    # Each future copies its past, which is too long to hold the lock for many.
    while chunk := list(islice(cells, 1 if "fork" in record else RUNS_PER_TRANSACTION)):
        places = [_place(seed, setting.labels) for seed, setting in chunk]
        # Planned before the lock is taken, so that it is held briefly.
        missing = [
            (place, grid.plan(seed, setting), setting.labels)
            for place, (seed, setting) in zip(places, chunk, strict=True)
            if place not in known
        ]
        with database.write() as connection:
            sweeps.lock_sweeps(connection)
            for member in sweeps.read_members(connection, sweep, last_id):
                known[_place(member.seed, member.settings)], last_id = member, member.run_id
            for place, plan, labels in missing:
                if place not in known:
                    last_id = plan.enqueue(connection, "sweep", sweep.id)
                    sweeps.add_settings(connection, last_id, labels)
                    known[place] = SweepRun(last_id, place[0], labels, is_done=False)
            sweeps.requeue_halted(connection, [known[place].run_id for place in places])
    members = [known[_place(seed, setting.labels)] for seed, setting in grid]
    # Older releases also listed each class, as NAME:DIGEST.
    files = [each for each in json.loads(sweep.definition)["plugins"] if ":" not in each]
    return Enrolment(sweep, members, files != record["plugins"])


def _find(connection: sa.Connection, record: Mapping[str, Any], name: str | None) -> Sweep | None:
    for sweep in reversed(sweeps.list_sweeps(connection)):
        is_same_grid = json.loads(sweep.definition).get("digest") == record["digest"]
        if is_same_grid and name in (None, sweep.name):
            return sweep
        if name == sweep.name:
            raise InputError(
                f"the sweep '{name}' exists with different settings "
                f"(only {option('seeds', None)} can change); choose another {option('name', None)}"
            )
    return None


def _place(seed: int, labels: Mapping[str, str]) -> Place:
    return seed, frozenset(labels.items())
