"""Putting a grid in the database as queued runs, once, however many commands try at a time."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice

from eloworld.errors import InputError
from eloworld.experiments.grid import Grid
from eloworld.runs.lifecycle import Plan
from eloworld.store.database import Database
from eloworld.store.runs import sweeps
from eloworld.store.runs.sweeps import Sweep, SweepRun

RUNS_PER_TRANSACTION = 50
Place = tuple[int, frozenset[tuple[str, str]]]


@dataclass(frozen=True)
class Enrolment:
    sweep: Sweep
    members: list[SweepRun]  # in the order of the grid
    has_other_plugins: bool  # than those with which the sweep began


def enrol(
    database: Database, grid: Grid, name: str | None, plugins: Mapping[str, bytes]
) -> Enrolment:
    """Find the sweep of this grid, or add it; add the runs it lacks and requeue the halted."""
    plugin_digests = sorted(sha256(source).hexdigest() for source in plugins.values())
    sweep = _find_or_add(database, grid, name, plugin_digests)
    known: dict[Place, SweepRun] = {}
    last_id, cells = 0, iter(grid)
    while chunk := list(islice(cells, RUNS_PER_TRANSACTION)):
        places = [_place(seed, setting.labels) for seed, setting in chunk]
        # Planned before the lock is taken, so that it is held briefly.
        missing = [
            (place, Plan(setting.scenario, seed), setting.labels)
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
                    known[place] = SweepRun(last_id, plan.seed, labels, is_done=False)
            sweeps.requeue_halted(connection, [known[place].run_id for place in places])
    members = [known[_place(seed, setting.labels)] for seed, setting in grid]
    return Enrolment(sweep, members, json.loads(sweep.definition)["plugins"] != plugin_digests)


def _find_or_add(database: Database, grid: Grid, name: str | None, plugins: list[str]) -> Sweep:
    scenario, digest = grid.settings[0].scenario.name, grid.digest
    with database.write() as connection:
        sweeps.lock_sweeps(connection)
        for sweep in reversed(sweeps.list_sweeps(connection)):
            is_same_grid = json.loads(sweep.definition).get("digest") == digest
            if is_same_grid and name in (None, sweep.name):
                return sweep
            if name == sweep.name:
                raise InputError(
                    f"the sweep '{name}' exists with different settings (only --seeds can change); "
                    "choose another --name"
                )
        record = {"scenario": scenario, "vary": grid.varied, "digest": digest, "plugins": plugins}
        return sweeps.add_sweep(connection, json.dumps(record), name, scenario)


def _place(seed: int, labels: Mapping[str, str]) -> Place:
    return seed, frozenset(labels.items())
