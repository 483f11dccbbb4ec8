"""Commands that fit to a run's games: `rate` and `calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints, repeated
from eloworld.cli.terminal.output import Format, print_records
from eloworld.cli.terminal.tuned import print_tuned
from eloworld.errors import InputError
from eloworld.progress import Stage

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
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Set a rating key, such as rating.k=32."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,C", help="A rating, grade or change key and values to try."),
    ] = None,
    tune: Annotated[
        bool,
        typer.Option("--tune", help="Fit settings on the first 80% of games, and score the rest."),
    ] = False,
    plugins: o.Plugins = None,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Score rating systems on a run's recorded games, or tune their settings."""
    from eloworld.fitting import rerating
    from eloworld.model.registry import RATING_SYSTEMS
    from eloworld.runs.plugins import load_installed_plugins, load_plugins
    from eloworld.scenario.overrides import parse_assignments, parse_value
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import find_run
    from eloworld.sweeps.values import parse_varied

    load_installed_plugins()
    load_plugins(plugins or ())
    known, words = RATING_SYSTEMS.names, words or []
    if systems:
        # In `--system elo glicko2` the second name arrives as an argument.
        systems = [name for each in systems for name in each.split(",")]
        systems += [word for word in words if word in known]
        words = [word for word in words if word not in known]
    if len(words) > 1:
        raise InputError(f"'{words[1]}' is not a rating system; choose from {', '.join(known)}")
    varied = {key: [*map(parse_value, texts)] for key, texts in parse_varied(vary or ()).items()}
    with open_database(db) as database, Stage(at_once=True) as stage:
        rows = rerating.rate(
            database,
            find_run(database, words[0] if words else None),
            systems=systems,
            settings=parse_assignments(assignments or ()),
            vary=varied,
            tune=tune,
            on_progress=stage.say,
        )
    if tune and form is Format.table:
        print_tuned(rows)
    else:
        print_records(rows, form)


@commands.command()
def calibrate(
    out: Annotated[
        Path,
        typer.Option(metavar="FILE.toml", help="The scenario to write; its roster goes beside it."),
    ],
    run: o.RunArgument = None,
    plugins: o.Plugins = None,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Write a scenario and a roster that resemble a run, and compare the two."""
    from eloworld.fitting import calibration
    from eloworld.fitting.replica import last_rules
    from eloworld.runs.plugins import load_installed_plugins, load_plugins
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import find_run

    load_installed_plugins()
    load_plugins(plugins or ())
    with open_database(db) as database, Stage(at_once=True) as stage:
        found = find_run(database, run)
        rows = calibration.calibrate(database, found, out, on_progress=stage.say)
    print_records(rows, form)
    vary = "rating.k=10,20,40"
    if last_rules(found).rating.system != "elo":
        vary = "rating.system=elo,glicko2"
    loaded = repeated("--plugin", plugins)
    Hints(db).suggest(["sweep", out, "--vary", vary, *loaded])
