"""The command that brings real games in."""

from typing import Annotated, Any

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.file_options import parse_reading, reading_files
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.text import note
from eloworld.scenario.overrides import parse_assignments
from eloworld.words import counted

commands = typer.Typer()


@commands.command("import")
@reading_files
def import_(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="A table, a spreadsheet, JSON or PGN; compressed, zipped or not.",
        ),
    ],
    name: o.RunName = None,
    into: Annotated[
        str | None, typer.Option(metavar="RUN", help="Add the games to this imported run.")
    ] = None,
    assignments: o.RatingKeys = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
    **reading: Any,
) -> None:
    """Rate a history of real games, and store it as a run."""
    from eloworld.cli.terminal.summary import print_summary
    from eloworld.history.finding import reference_to
    from eloworld.history.summary import summarise

    o.load_plugins(plugins)
    settings, reading = parse_assignments(assignments or ()), parse_reading(**reading)
    run = eloworld.import_games(files, db=db, name=name, into=into, settings=settings, **reading)
    with eloworld.open_database(db) as database:
        if into is None:
            note(f"Imported {counted(run.totals.games, 'game')} into {database.label}.")
        note("")
        summary = summarise(database, run.id)
        print_summary(summary, in_full=False)
        Hints(db).suggest(
            ["standings", run.id],
            ["career", reference_to(run, summary.top[0]), "--run", run.id, "--story"],
            ["rate", run.id, "--tune"],
            ["calibrate", run.id, "--out", "mine.toml"],
        )
