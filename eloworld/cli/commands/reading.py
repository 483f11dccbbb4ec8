"""Commands that read the log. None of them creates a database."""

import sys
from contextlib import ExitStack, closing
from itertools import chain, islice
from math import ceil
from threading import Timer
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.output import Format, print_records, print_rows
from eloworld.cli.terminal.text import note
from eloworld.store.runs.status import Status

commands = typer.Typer()
SLOW_QUERY_SECONDS = 2.0
IMPORT_REPLAY_SECONDS = 60


@commands.command()
def runs(form: o.FormatOption = Format.table, db: o.Db = None) -> None:
    """List the runs, oldest first. CSV and JSON have more columns."""
    from eloworld.store.runs.catalog import RUN_COLUMNS, RUN_OUTLINE

    columns = RUN_OUTLINE if form is Format.table else RUN_COLUMNS
    records = [run.as_record() for run in eloworld.list_runs(db=db)]
    for record in records:
        if record["date"] and form is Format.table:
            record["time"] = record["until"] = record["date"]
    print_rows(columns, ([record[name] for name in columns] for record in records), form)


@commands.command()
def show(run: o.RunArgument = None, form: o.FormatOption = Format.table, db: o.Db = None) -> None:
    """Summarise a run: counts, grades, cohorts, leaders and ledger."""
    from eloworld.cli.terminal.summary import print_record, print_summary

    summary = eloworld.show(run, db=db)._analysis
    found = summary.run
    if form is not Format.table:
        print_record(summary, form)
        return
    print_summary(summary, in_full=True)
    if found.status in (Status.STOPPED, Status.INTERRUPTED):
        note("")
        note(f"Resume with: {Hints(db).resume(found.id)}")


@commands.command()
def standings(
    run: o.RunArgument = None,
    at: Annotated[Any, o.when_option("--at", "The ladder at this time or date.")] = None,
    every: Annotated[
        float | None,
        typer.Option(metavar="DT", help="The ladder at 0, DT, 2 DT… with each agent's group."),
    ] = None,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Print the ladder: now, at a past time, or at regular intervals."""
    from eloworld.api.finding import found_run
    from eloworld.api.reading import standings_rows
    from eloworld.cli.terminal.times import print_timed_rows

    with found_run(run, db) as (database, found):
        print_timed_rows(found, standings_rows(database, found, at, every), form)


class _QueryCommand(TyperCommand):
    """A query may start with a `--` comment. Unlike an option, it then has a second line."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [f" {word}" if word.startswith("--") and "\n" in word else word for word in args]
        return super().parse_args(ctx, words)


@commands.command(cls=_QueryCommand)
def sql(
    query: Annotated[
        str,
        typer.Argument(metavar="QUERY", help="One SELECT, or - to read it from standard input."),
    ],
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Run a read-only query, and stream its rows."""
    from eloworld.store.sql.user_sql import run_query

    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query == "-" else query
    with eloworld.open_database(db) as database, ExitStack() as reading:
        reminder = Timer(SLOW_QUERY_SECONDS, note, ["The query is still working; Ctrl-C ends it."])
        reading.callback(reminder.cancel)
        reminder.start()
        rows = reading.enter_context(closing(run_query(database, text)))
        first = list(islice(rows, 1))
        reminder.cancel()
        print_rows(rows.columns, chain(first, rows), form)


@commands.command()
def schema(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A table whose columns to explain.")
    ] = None,
    form: o.FormatOption = Format.table,
) -> None:
    """List the tables that SQL can read, or explain one table's columns."""
    print_records(eloworld.schema(name), form)


@commands.command()
def career(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="An agent's id or name.")],
    run: o.RunOption = None,
    start: o.From = None,
    end: o.To = None,
    story: Annotated[
        bool, typer.Option("--story", help="Tell it in about 25 lines, however long it is.")
    ] = False,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Print one agent's history, event by event. CSV and JSON print its rows from careers."""
    from eloworld.api.finding import found_run
    from eloworld.api.reading import career_rows
    from eloworld.cli.terminal.story import print_career
    from eloworld.cli.terminal.times import print_timed_rows
    from eloworld.history.finding import find_agent, reference_to
    from eloworld.store.runs.catalog import span_of

    with found_run(run, db) as (database, found):
        span = span_of(found, start, end)
        subject = find_agent(database, found, agent, name_first=True)
        if form is not Format.table:
            print_timed_rows(found, career_rows(database, found, subject, span, story), form)
            return
        print_career(database, found, subject, *span, as_story=story)
    if not story:
        told = ["career", reference_to(found, subject), "--run", found.id, "--story"]
        Hints(db).suggest(told)


@commands.command()
def replay(
    agent: Annotated[
        str | None, typer.Argument(metavar="AGENT", help="The id or name of an agent to follow.")
    ] = None,
    run: o.RunOption = None,
    start: o.From = None,
    end: o.To = None,
    speed: o.Speed = None,
    db: o.Db = None,
) -> None:
    """Play the log back on the map or the ladder. When piped, print text frames without delay."""
    from eloworld.api.finding import found_run
    from eloworld.cli.terminal.animation import play_back, replay_span
    from eloworld.history.finding import find_agent
    from eloworld.store.runs.catalog import is_import, span_of

    usual_speed = o.map_speed(speed)
    with found_run(run, db) as (database, found):
        followed = None if agent is None else find_agent(database, found, agent, name_first=True)
        start, end = replay_span(found, followed, *span_of(found, start, end))
        if speed is None and is_import(found):
            usual_speed = max(ceil((end - start) / IMPORT_REPLAY_SECONDS), 1)
        play_back(database, found, followed, start, end, usual_speed)
