"""Commands that take data out, delete runs and look after the schema."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.terminal.output import Format, print_records
from eloworld.cli.terminal.text import note
from eloworld.errors import InputError
from eloworld.words import counted, printable

commands = typer.Typer()
schema_commands = typer.Typer(help="Check or upgrade the database schema.", no_args_is_help=True)
commands.add_typer(schema_commands, name="db")


class FileFormat(StrEnum):
    csv = "csv"
    jsonl = "jsonl"
    parquet = "parquet"


@commands.command()
def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The output folder; created if needed.")],
    run: o.RunArgument = None,
    sweep: Annotated[str | None, o.sweep_option("Export every run of this sweep.")] = None,
    form: Annotated[
        FileFormat, typer.Option("--format", help="The files' format.")
    ] = FileFormat.csv,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier export.")] = False,
    db: o.Db = None,
) -> None:
    """Write a run or a sweep as files, one for each table or view."""
    eloworld.export(run, out=out, sweep=sweep, format=form.value, force=force, db=db)


@commands.command()
def copy(
    to: Annotated[str, typer.Option(metavar="DB", help="A SQLite file or a Postgres URL.")],
    run: o.RunArgument = None,
    sweep: Annotated[str | None, o.sweep_option("Copy this sweep and its runs.")] = None,
    name: Annotated[str | None, typer.Option(metavar="S", help="A name for the copy.")] = None,
    db: o.Db = None,
) -> None:
    """Copy a run or a sweep into another database, where it can be resumed."""
    eloworld.copy(run, to=to, sweep=sweep, name=name, db=db)


@commands.command()
def delete(
    run: Annotated[str | None, typer.Argument(metavar="RUN", help="A run's id or name.")] = None,
    sweep: Annotated[str | None, o.sweep_option("Delete this sweep and its runs.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
    db: o.Db = None,
) -> None:
    """Remove a run or a sweep, and everything that it recorded."""
    from eloworld.api.finding import entry_in, sweep_in

    if (run is None) == (sweep is None):
        raise InputError("name one thing to delete: a run, or a --sweep")
    with eloworld.open_database(db) as database:
        found = entry_in(database, run) if sweep is None else sweep_in(database, sweep)
        if isinstance(found, eloworld.Run):
            what = f"run {found.id} ({found.name}) and its {counted(found.totals.games, 'game')}"
        else:
            runs = sum(each.sweep_id == found.id for each in eloworld.list_runs(db=database))
            what = f"sweep {found.id} ({found.name}) and its {counted(runs, 'run')}"
        if not yes and not _agrees(f"Delete {what}?"):
            note("Nothing was deleted.")
            raise typer.Exit(1)
        eloworld.delete(found, db=database)
    note(f"Deleted {what}.")


def _agrees(question: str) -> bool:
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer or not sys.stdin.isatty():
        note("")
    if not answer:
        raise InputError("not confirmed, so nothing was deleted; add --yes to skip the prompt")
    return answer.strip().lower() in ("y", "yes")


@schema_commands.command()
def upgrade(db: o.Db = None) -> None:
    """Upgrade the schema, creating the database if needed."""
    from eloworld.store.opening import connect, describe_upgrade, revision, upgrade
    from eloworld.store.schema import REVISIONS

    with connect(db, create=True) as database:
        before = revision(database)
        if before != REVISIONS[-1]:
            upgrade(database)
    if before == REVISIONS[-1]:
        note(f"{database.label} is up to date, at schema {before}.")
    elif before is None:
        note(f"Created schema {REVISIONS[-1]} in {database.label}.")
    else:
        note(describe_upgrade(database, before))


@schema_commands.command()
def status(form: o.FormatOption = Format.table, db: o.Db = None) -> None:
    """Print the database's schema revision and the latest one, without upgrading."""
    print_records(eloworld.database_status(db), form)
