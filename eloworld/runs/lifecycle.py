"""Starting, queueing and resuming runs."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import sqlalchemy as sa

from eloworld.engine.simulation import Simulation
from eloworld.errors import EloworldError, InputError, notices
from eloworld.history.log import LogReader
from eloworld.model.registry import check_plugins
from eloworld.runs.control import Control
from eloworld.runs.driver import Options, drive
from eloworld.runs.forking import (
    Past,
    as_change,
    changed_scenario,
    fork_time,
    rebuild_past,
    repeated_change,
    unless_repeated,
)
from eloworld.runs.plugins import fingerprints_of, load_installed_plugins, warn_of_edited_plugins
from eloworld.runs.snapshots import current_snapshot
from eloworld.scenario.ignored import warn_of_clashes, warn_of_ignored_keys, warn_of_later_changes
from eloworld.scenario.limits import MAX_SEED
from eloworld.scenario.settings import Scenario
from eloworld.store import schema
from eloworld.store.database import Database, GaveUpError
from eloworld.store.runs import catalog, lease
from eloworld.store.runs.catalog import Run, When, set_status
from eloworld.store.runs.plugin_uses import Fingerprints, with_uses
from eloworld.store.runs.statistics import count_runs_anew, is_counted_later
from eloworld.store.runs.status import Status
from eloworld.store.writer import copy_past
from eloworld.version import RULES_VERSION


class Plan:
    """A new run, checked in full before any database is touched."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int | None = None,
        name: str | None = None,
        past: Past | None = None,
    ) -> None:
        """With a `past` it is a fork, and the seed must be its parent's."""
        if seed is None:
            seed = secrets.randbelow(2**32)
        if isinstance(seed, bool) or not hasattr(seed, "__index__") or not 0 <= seed <= MAX_SEED:
            raise InputError(f"seed: must be a whole number from 0 to {MAX_SEED}, not {seed!r}")
        if name is not None:
            catalog.check_run_name(name)
        load_installed_plugins()
        self.scenario, self.seed, self.name = scenario, int(seed), name
        check_plugins(scenario)
        self._past, start = past, (past.origin, past.batch.snapshot) if past else (self.seed, None)
        self.simulation = Simulation(scenario, *start)

    def fingerprints(self) -> Fingerprints:
        return fingerprints_of(self.scenario) | (self._past.plugins if self._past else {})

    def enqueue(
        self, connection: sa.Connection, origin: str = "run", sweep_id: int | None = None
    ) -> int:
        """Store it as a queued run, for `resume_run` to take up in any process."""
        past, items = self._past, self.simulation.items()
        if past:  # a change may have altered what they are worth
            items = [
                each._replace(spite_value=past.origin.spite_values[each.name]) for each in items
            ]
        run_id = catalog.add_run(
            connection,
            self.scenario,
            self.seed,
            items,
            name=self.name,
            origin=origin,
            sweep_id=sweep_id,
        )
        if past:
            copy_past(connection, past.parent_id, run_id, past.batch)
        return run_id


def plan_fork(
    database: Database,
    run: Run,
    at: When,
    settings: Mapping[str, Any],
    until: float | None = None,
    name: str | None = None,
) -> Plan:
    """The past is simulated only once all else has been checked."""
    at = fork_time(run, at)
    scenario = with_change(run, at, settings, until)
    Plan(scenario, run.seed, name)
    if name is not None:
        catalog.refuse_taken_name(database, name)
    return Plan(scenario, run.seed, name, rebuild_past(database, run, at))


def start_run(
    database: Database, plan: Plan, control: Control | None = None, options: Options | None = None
) -> Run:
    control = control or Control()
    _, simulate = open_run(database, plan, control)
    return simulate(options or Options())


def open_run(
    database: Database, plan: Plan, control: Control
) -> tuple[Run, Callable[[Options], Run]]:
    """Store the run as this process's own. Give it, and the function that then simulates it."""
    plugins = plan.fingerprints()
    with database.write(control.is_overdue) as connection:
        held = _take(connection, catalog.read_run(connection, plan.enqueue(connection)), plugins)
        opened = catalog.read_run(connection, held.run_id)

    return opened, partial(_simulate, database, held, plan.simulation, control)


def resume_run(
    database: Database,
    run_id: int,
    until: float | None = None,
    control: Control | None = None,
    options: Options | None = None,
    if_pending: bool = False,
    settings: Mapping[str, Any] = {},
) -> Run:
    """Go on from the last snapshot, or from the seed, with these settings changed from then on.

    A run with nothing left to do is returned as it is. With `if_pending`, so is one that was
    stopped while it waited for a worker.
    """
    load_installed_plugins()
    control = control or Control()

    def unless_stopped() -> bool:
        if control.is_overdue():
            raise GaveUpError("stopped while the snapshot was being restored")
        return False

    while True:
        with database.read() as connection:
            run = catalog.simulated(catalog.read_run(connection, run_id), "resumed")
            lease.refuse_if_held(connection, run)
            saved, origin = (
                current_snapshot(connection, run_id),
                LogReader(connection, run).origin(),
            )
        scenario = resumed_scenario(run, until, unless_repeated(run, until, settings))
        if run.status == Status.FINISHED and scenario == run.settings:
            return run
        check_plugins(scenario)
        # Restored first, so that a missing plugin changes nothing and no lock is held meanwhile.
        try:
            simulation = Simulation(scenario, origin, saved, unless_stopped)
        except GaveUpError:
            return run
        if simulation.time != run.time:
            raise EloworldError(f"run {run.id} cannot resume: no snapshot at time {run.time}")
        plugins = fingerprints_of(scenario)
        with database.write(control.is_overdue) as connection:
            current = lease.evict(connection, run_id)
            if if_pending and not current.status.is_pending:
                return current
            if (current.time, current.config, current.error) == (run.time, run.config, run.error):
                _record_resumption(connection, run, scenario)
                if not if_pending and run.origin == "serve":  # no longer the server's to restart
                    catalog.update_run(connection, run_id, origin="run")
                held = _take(connection, run, plugins)
                break
    warn_of_edited_plugins(run, plugins, "the run goes on with the new code, and may fail verify")
    return _simulate(database, held, simulation, control, options or Options())


def requeue_run(
    database: Database,
    run_id: int,
    origin: str,
    until: float | None = None,
    settings: Mapping[str, Any] = {},
) -> Run:
    """Mark a run as waiting for a worker, with a new end and changed settings if any are given."""
    with database.write() as connection:
        run = lease.evict(connection, run_id)
        scenario = resumed_scenario(run, until, settings)
        if settings and scenario.until == run.time:
            raise EloworldError(f"run {run.id} has reached its end; fork it, or give a later until")
        if run.status != Status.FINISHED or scenario.until != run.until:
            _record_resumption(connection, run, scenario)
            catalog.update_run(connection, run_id, origin=origin)
            set_status(connection, run_id, Status.QUEUED)
        return catalog.read_run(connection, run_id)


def resumed_scenario(run: Run, until: float | None, settings: Mapping[str, Any] = {}) -> Scenario:
    if catalog.simulated(catalog.whole(run), "resumed").rules_version > RULES_VERSION:
        raise InputError(f"run {run.id} follows the rules of a newer Eloworld; upgrade the package")
    if until is None and not settings:
        return run.settings
    return with_change(run, run.time, settings, until)


def with_change(run: Run, at: float, settings: Mapping[str, Any], until: float | None) -> Scenario:
    """The run's scenario, with these settings from this time on."""
    edits = as_change(run.settings, at, settings)
    scenario = changed_scenario(run.settings, at, edits, until)
    if settings:
        warn_of_clashes(scenario, settings, until, None)
        warn_of_ignored_keys([scenario], edits)
        warn_of_later_changes(scenario, at, settings)
        if (earlier := repeated_change(run.settings, at, settings)) and earlier.reset:
            notices.warning(
                f"run {run.id} had the same reset at time {earlier.at:.15g}; this is another one"
            )
    return scenario


def _simulate(
    database: Database, held: lease.Lease, world: Simulation, control: Control, options: Options
) -> Run:
    drive(database, held, world, control, options)
    run = catalog.find_run(database, held.run_id)
    if control.status is None and not is_counted_later(database, run):
        count_runs_anew(database)
    return run


def _take(connection: sa.Connection, run: Run, plugins: Fingerprints) -> lease.Lease:
    catalog.update_run(connection, run.id, plugins=with_uses(run, plugins))
    return lease.acquire(connection, run.id)


def _record_resumption(connection: sa.Connection, run: Run, scenario: Scenario) -> None:
    if scenario != run.settings:
        catalog.update_run(connection, run.id, until=scenario.until, config=scenario.to_json())
        # Stored metrics describe the run as it ended before.
        connection.execute(schema.metrics.delete().where(schema.metrics.c.run_id == run.id))
    changes = schema.rules_changes
    latest = sa.select(sa.func.max(changes.c.rules_version)).where(changes.c.run_id == run.id)
    if (connection.scalar(latest) or run.rules_version) < RULES_VERSION:
        row = {"run_id": run.id, "rules_version": RULES_VERSION, "time": run.time}
        connection.execute(changes.insert(), row)
