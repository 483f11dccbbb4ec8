"""Reading the log. None of these functions creates a database."""

from collections.abc import Mapping
from typing import Any

from eloworld.api.finding import AnyRun, Db, found_run, opened, run_in
from eloworld.api.results import Records, Runs
from eloworld.history.career import career_query
from eloworld.history.career_summary import CareerSummary
from eloworld.history.dates import dated
from eloworld.history.difference import compare_runs
from eloworld.history.finding import find_agent
from eloworld.history.milestones import Milestone, milestones_of
from eloworld.history.standings import read_standings
from eloworld.history.summary import current_summary
from eloworld.store.database import Database
from eloworld.store.rows import Rows, stream
from eloworld.store.runs.catalog import Run, When, span_of, time_of
from eloworld.store.runs.current import current_runs
from eloworld.store.sql.help import describe_schema
from eloworld.store.sql.user_sql import run_query


def list_runs(*, db: Db = None) -> list[Run]:
    """Every run, oldest first."""
    with opened(db) as database:
        return Runs(current_runs(database))


def show(run: AnyRun = None, *, db: Db = None) -> Records:
    """One row that sums a run up: its counts, grades, cohorts, leaders and ledger."""
    with found_run(run, db) as (database, found):
        summary = current_summary(database, found.id)
    return Records([summary.as_record()], analysis=summary)


def standings(
    run: AnyRun = None, *, db: Db = None, at: When | None = None, every: float | None = None
) -> Records:
    """The ladder now, at a past time or date, or at even times with each agent's group."""
    with found_run(run, db) as (database, found):
        return Records(dated(found, standings_rows(database, found, at, every)))


def standings_rows(database: Database, run: Run, at: When | None, every: float | None) -> Rows:
    if every is None:
        return read_standings(database, run, time_of(run, at))
    from eloworld.analysis.sampling.standings import read_panel  # slow to import

    return read_panel(database, run, every, time_of(run, at))


def career(
    agent: int | str,
    run: AnyRun = None,
    *,
    db: Db = None,
    start: When | None = None,
    end: When | None = None,
    story: bool = False,
) -> Records:
    """An agent's events with start <= time < end, in order; with `story`, only its milestones."""
    with found_run(run, db) as (database, found):
        subject = find_agent(database, found, agent, name_first=True)
        rows = career_rows(database, found, subject, span_of(found, start, end), story)
        return Records(dated(found, rows))


def career_rows(
    database: Database,
    run: Run,
    agent: dict[str, Any],
    span: tuple[float | None, float | None],
    story: bool,
) -> Rows:
    if story:
        return Rows(Milestone._fields, milestones_of(CareerSummary(database, run, agent, *span)))
    return stream(database, career_query(run, agent["id"], *span))


def diff(first: Run | int | str, second: Run | int | str, *, db: Db = None) -> Records:
    """One row: how the runs' keys differ, when their logs part, and who gained and lost."""
    with opened(db, first, second) as database, opened(db, second, first) as elsewhere:
        one, other = run_in(database, first), run_in(elsewhere, second)
        difference = compare_runs(database, one, other, elsewhere)
    return Records([difference.as_record()], analysis=difference)


def verify(run: AnyRun = None, *, db: Db = None) -> Records:
    """A row for each check that the log fails, with its first bad event. None: it verifies."""
    from eloworld.runs.verification.verify import verify_run  # it imports the engine

    with found_run(run, db) as (database, found):
        verdict = verify_run(database, found.id)
    rows = (
        {"check": check, "time": problem.time, "problem": str(problem)}
        for check, problem in verdict.discrepancies.items()
    )
    return Records(rows, [verdict.caveat] if verdict.caveat else [], analysis=verdict)


def query(sql: str, params: Mapping[str, Any] | None = None, *, db: Db = None) -> Records:
    """The rows of a read-only query. `params` gives each `:name` its value."""
    with opened(db) as database:
        return Records(run_query(database, sql, params=params))


def schema(name: str | None = None) -> Records:
    """The tables that SQL can read, or one table's columns, with their meanings."""
    return Records(describe_schema(name))
