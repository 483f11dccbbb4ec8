"""Commands that fit to a run's games: `rate`, `leaderboard` and `calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.analysing import caveats_last
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.output import Format, print_records
from eloworld.cli.terminal.tuned import print_tuned
from eloworld.errors import InputError
from eloworld.scenario.overrides import parse_assignments, parse_value
from eloworld.sweeps.values import parse_varied

commands = typer.Typer()


@commands.command()
def rate(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="A run's id or name; the newest by default."),
    ] = None,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            "--system", metavar="NAME...", help="The systems to score; all of them by default."
        ),
    ] = None,
    assignments: o.RatingKeys = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,C", help="A rating, grade or change key and values to try."),
    ] = None,
    tune: Annotated[
        bool,
        typer.Option("--tune", help="Fit settings on the first 80% of games, and score the rest."),
    ] = False,
    save: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Store the games as a new run, rated as the best row."),
    ] = None,
    plugins: o.Plugins = None,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Score rating systems on a run's recorded games, or tune their settings."""
    from eloworld.model.registry import RATING_SYSTEMS
    from eloworld.runs.plugins import load_installed_plugins

    load_installed_plugins()
    o.load_plugins(plugins)
    known, words = RATING_SYSTEMS.names, words or []
    if systems:
        # In `--system elo glicko2` the second name arrives as an argument.
        systems = [name for each in systems for name in each.split(",")]
        systems += [word for word in words if word in known]
        words = [word for word in words if word not in known]
    if len(words) > 1:
        raise InputError(f"'{words[1]}' is not a rating system; choose from {', '.join(known)}")
    varied = {key: [*map(parse_value, texts)] for key, texts in parse_varied(vary or ()).items()}
    run, settings = words[0] if words else None, parse_assignments(assignments or ())
    rows = eloworld.rate(
        run, system=systems, settings=settings, vary=varied, tune=tune, save=save, db=db
    )
    if tune and form is Format.table:
        print_tuned(rows)
    else:
        print_records(rows, form)


@commands.command()
def leaderboard(
    run: o.RunArgument = None,
    start: o.From = None,
    end: o.To = None,
    min_games: Annotated[
        int, typer.Option(metavar="N", help="List only those who played so many games.")
    ] = 1,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Rank the players by all their games at once, with 95% intervals for ratings and ranks."""
    with caveats_last() as caveats:
        rows = eloworld.leaderboard(run, start=start, end=end, min_games=min_games, db=db)
        caveats += rows.caveats
        for row in rows if form is Format.table else ():
            row |= {name: round(row[name], 1) for name in ("rating", "low", "high")}
        print_records(rows, form)


@commands.command()
def calibrate(
    out: Annotated[
        Path,
        typer.Option(metavar="FILE.toml", help="The scenario to write; its roster goes beside it."),
    ],
    run: o.RunArgument = None,
    pairing: Annotated[
        str,
        typer.Option(
            metavar="queue|fixtures", help="Meet in a queue, or play the recent schedule again."
        ),
    ] = "queue",
    plugins: o.Plugins = None,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Write a scenario that goes on from a run's games, and check it against them."""
    from eloworld.api.finding import found_run

    o.load_plugins(plugins)
    with found_run(run, db) as (database, found):
        print_records(eloworld.calibrate(found, out=out, pairing=pairing, db=database), form)
    vary = "rating.k=10,20,40"
    if found.settings.timeline.rules_at(found.time).rating.system != "elo":
        vary = "rating.system=elo,glicko2"
    hints = Hints(db, plugins)
    hints.suggest(["sweep", out, "--vary", vary, *hints.plugins])
