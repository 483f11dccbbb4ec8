"""The functions that `import eloworld` offers. `db` is a path, a URL or an open database."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from eloworld.analysis.standings import read_panel
from eloworld.errors import NotFoundError
from eloworld.history.career import read_career
from eloworld.history.dates import dated
from eloworld.history.finding import find_agent
from eloworld.history.standings import read_standings
from eloworld.runs.control import Control, Progress
from eloworld.runs.driver import Options
from eloworld.runs.importing import import_files
from eloworld.runs.lifecycle import Plan, plan_fork, resume_run, start_run
from eloworld.scenario.loading import load_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.location import Location, as_location
from eloworld.store.opening import open_database
from eloworld.store.runs.catalog import Reference, Run, When, find_run, span_of, time_of
from eloworld.store.runs.current import current_runs
from eloworld.store.user_sql import run_query

Records = list[dict[str, Any]]


def run(
    scenario: Scenario | str | os.PathLike[str] = "classic",
    *,
    db: Database | Location = None,
    seed: int | None = None,
    until: float | None = None,
    name: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Simulate a scenario, a preset or a TOML file into the database, which is made if need be."""
    plan = Plan(load_scenario(scenario, until=until), seed, name)
    with _opened(db, create=True) as database, _stopping_on_ctrl_c() as control:
        return start_run(database, plan, control, Options(on_progress))


def resume(
    run: Run | Reference = None,
    *,
    db: Database | Location = None,
    until: float | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Run:
    """Continue a stopped or killed run, or extend a finished one to a later `until`."""
    with _found(run, db) as (database, found), _stopping_on_ctrl_c() as control:
        return resume_run(
            database, found.id, until, control, Options(on_progress), settings=settings or {}
        )


def fork(
    run: Run | Reference = None,
    *,
    at: When,
    settings: Mapping[str, Any] | None = None,
    db: Database | Location = None,
    until: float | None = None,
    name: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """A new run with this one's past up to `at`, and with `settings` changed from then on."""
    with _found(run, db) as (database, found):
        plan = plan_fork(database, found, at, settings or {}, until, name)
        with _stopping_on_ctrl_c() as control:
            return start_run(database, plan, control, Options(on_progress))


def import_games(
    files: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    db: Database | Location = None,
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Run:
    """Rate the games in one or more files, and store them as a run. `columns` is role to header."""
    return import_files(
        [files] if isinstance(files, str | os.PathLike) else files,
        lambda: _opened(db, create=True),
        name=name,
        columns=columns,
        date_format=date_format,
        settings=settings or {},
    ).run


def list_runs(*, db: Database | Location = None) -> list[Run]:
    """Every run, oldest first."""
    with _opened(db) as database:
        return current_runs(database)


def standings(
    run: Run | Reference = None,
    *,
    db: Database | Location = None,
    at: When | None = None,
    every: float | None = None,
) -> Records:
    """The ladder now, at a past time or date, or at even times with each agent's group."""
    with _found(run, db) as (database, found):
        at = time_of(found, at)
        if every is not None:
            return dated(found, read_panel(database, found, every, at)).dicts()
        return dated(found, read_standings(database, found, at)).dicts()


def career(
    agent: int | str,
    run: Run | Reference = None,
    *,
    db: Database | Location = None,
    start: When | None = None,
    end: When | None = None,
) -> Records:
    """An agent's games, rejections and pickups with start <= time < end, in order."""
    with _found(run, db) as (database, found):
        agent_id = find_agent(database, found, agent, name_first=True)["id"]
        rows = read_career(database, found, agent_id, *span_of(found, start, end))
        return dated(found, rows).dicts()


def query(sql: str, *, db: Database | Location = None) -> Records:
    """The rows of a read-only query."""
    with _opened(db) as database:
        return run_query(database, sql).dicts()


@contextmanager
def _found(run: Run | Reference, db: Database | Location) -> Iterator[tuple[Database, Run]]:
    """A `Run` is looked for where it came from, and is never mistaken for another with its id."""
    if isinstance(run, Run) and db is None:
        db = as_location(run._home)
    with _opened(db) as database:
        found = find_run(database, run.id if isinstance(run, Run) else run)
        if isinstance(run, Run) and (run.seed, run.created_at, run.scenario) != (
            found.seed,
            found.created_at,
            found.scenario,
        ):
            raise NotFoundError(f"run {run.id} in {database.label} is not the run '{run.name}'")
        yield database, found


@contextmanager
def _opened(db: Database | Location, create: bool = False) -> Iterator[Database]:
    if isinstance(db, Database):
        yield db
    else:
        with open_database(db, create=create) as database:
            yield database


@contextmanager
def _stopping_on_ctrl_c() -> Iterator[Control]:
    """Save the run first, and only then let the interrupt through."""
    control = Control()
    with control.on_signals(signal.SIGINT):
        yield control
    if control.signal:
        raise KeyboardInterrupt
