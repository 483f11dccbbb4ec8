"""The command that brings real games in."""

from typing import Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.text import note
from eloworld.cli.terminal.working import showing_work
from eloworld.words import counted

commands = typer.Typer()
LEFT_OUT = {
    "unplayed": ("unplayed game", None),
    "bye": ("bye", None),
    "unknown player": ("game with an unknown player", "games with an unknown player"),
}


@commands.command("import")
def import_(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="CSV, TSV, JSON Lines or PGN; gzipped or not."),
    ],
    name: Annotated[str | None, typer.Option(metavar="S", help="A name for the run.")] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="ROLE=HEADER", help="What a column holds, such as first=Heim."
        ),
    ] = None,
    date_format: Annotated[
        str | None, typer.Option(metavar="F", help="How dates are written, such as %d/%m/%Y.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Set a rating key, such as rating.k=32."),
    ] = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
) -> None:
    """Rate a history of real games, and store it as a run."""
    from eloworld.cli.terminal.summary import print_summary
    from eloworld.history.finding import reference_to
    from eloworld.history.summary import summarise
    from eloworld.imports.roles import parse_choices
    from eloworld.runs.importing import import_files
    from eloworld.runs.plugins import load_plugins
    from eloworld.scenario.overrides import parse_assignments
    from eloworld.store.opening import open_database

    load_plugins(plugins or ())
    with showing_work() as show:
        run, tally = import_files(
            files,
            lambda: open_database(db, create=True),
            name=name,
            columns=parse_choices(columns or ()),
            date_format=date_format,
            settings=parse_assignments(assignments or ()),
            on_layout=note,
            on_share=lambda share: show(f"rating: {share:.0%}"),
        )
    if left_out := [counted(number, *LEFT_OUT[why]) for why, number in tally.left_out.items()]:
        note(f"Left out: {', '.join(left_out)}.")
    with open_database(db) as database:
        note(f"Imported {counted(tally.games, 'game')} into {database.label}.")
        note("")
        summary = summarise(database, run.id)
        print_summary(summary, in_full=False)
        Hints(database, db).suggest(
            ["standings", run.id],
            ["career", reference_to(run, summary.top[0]), "--run", run.id, "--story"],
            ["rate", run.id, "--tune"],
            ["calibrate", run.id, "--out", "mine.toml"],
        )
