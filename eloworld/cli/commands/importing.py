"""The command that brings real games in."""

from typing import Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.text import note
from eloworld.scenario.overrides import parse_assignments
from eloworld.words import counted

commands = typer.Typer()


@commands.command("import")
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
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="ROLE=HEADER", help="What a column holds, such as first=Heim."
        ),
    ] = None,
    date_format: Annotated[
        str | None, typer.Option(metavar="F", help="How dates are written, such as %d/%m/%Y.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The files' encoding, if it is not UTF-8.")
    ] = None,
    team_separator: Annotated[
        str | None,
        typer.Option(metavar="MARK", help="What stands between a team's members in one cell."),
    ] = None,
    sheets: Annotated[
        list[str] | None,
        typer.Option("--sheet", metavar="NAME", help="A workbook's sheet of games; repeatable."),
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Leave bad rows out, and count them.")
    ] = False,
    keep_repeats: Annotated[
        bool, typer.Option("--keep-repeats", help="Count a game as often as it is given.")
    ] = False,
    blank_is_draw: Annotated[
        bool, typer.Option("--blank-is-draw", help="Read a blank result as a draw.")
    ] = False,
    assignments: o.RatingKeys = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
) -> None:
    """Rate a history of real games, and store it as a run."""
    from eloworld.api.importing import import_games
    from eloworld.cli.terminal.summary import print_summary
    from eloworld.history.finding import reference_to
    from eloworld.history.summary import summarise
    from eloworld.imports.columns.roles import parse_choices
    from eloworld.option_names import as_flag, naming_options
    from eloworld.store.opening import open_database

    o.load_plugins(plugins)
    with naming_options(as_flag):
        run = import_games(
            files,
            db=db,
            name=name,
            into=into,
            columns=parse_choices(columns or ()),
            date_format=date_format,
            settings=parse_assignments(assignments or ()),
            encoding=encoding,
            team_separator=team_separator,
            sheet=sheets or (),
            skip_bad_rows=skip_bad_rows,
            keep_repeats=keep_repeats,
            blank_is_draw=blank_is_draw,
        )
    with open_database(db) as database:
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
