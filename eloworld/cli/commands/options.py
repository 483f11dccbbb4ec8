"""Arguments and options that several commands share."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

import typer

from eloworld.cli.terminal.output import Format
from eloworld.errors import InputError
from eloworld.version import __version__


def parse_when(text: str) -> float | datetime:
    """A time or a date, for `catalog.time_of`."""
    for parse in (float, datetime.fromisoformat):
        with suppress(ValueError):
            return parse(text)
    raise typer.BadParameter(f"{text!r} is neither a time nor a date such as 2018-07-16")


def when_option(flag: str, help: str) -> Any:
    """Annotate it as `Any`: Typer takes no union of types."""
    return typer.Option(flag, metavar="T", parser=parse_when, help=help)


def sweep_option(help: str) -> Any:
    return typer.Option("--sweep", metavar="SWEEP", help=help)


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH|URL",
        help="A SQLite file or a Postgres URL. Defaults to ELOWORLD_DB, then ./eloworld.db.",
    ),
]
RunArgument = Annotated[
    str | None, typer.Argument(metavar="RUN", help="A run's id or name; the newest by default.")
]
NamedRun = Annotated[str, typer.Argument(metavar="RUN", help="A run's id or name.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print rows.")]
Until = Annotated[float | None, typer.Option(metavar="T", help="The time at which to end.")]
Agents = Annotated[
    int | None, typer.Option(metavar="N", help="Scale the starting cohorts to this many agents.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a scenario key, such as world.width=30."),
]
Plugins = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="A Python file of your own strategies or rating systems."
    ),
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Parallel runs; by default one per core.")
]
Vary = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=A,B,C", help="A scenario key and the values to try."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Run on this Dask cluster; the database must be Postgres."),
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a key from then on, such as rating.k=16 or reset.keep=0.5.",
    ),
]
RatingKeys = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a rating key, such as rating.k=32."),
]
RunName = Annotated[str | None, typer.Option(metavar="S", help="A name for the run.")]
SweepName = Annotated[str | None, typer.Option(metavar="S", help="A name for the sweep.")]
RunOption = Annotated[
    str | None,
    typer.Option("--run", metavar="RUN", help="A run's id or name; the newest by default."),
]
From = Annotated[Any, when_option("--from", "Start at this time or date.")]
To = Annotated[Any, when_option("--to", "End just before this time or date.")]
By = Annotated[
    str | None,
    typer.Option(
        metavar="GROUPING",
        help="Follow the same players, grouped by rating, skill, games, grade or cohort.",
    ),
]
Watch = Annotated[bool, typer.Option("--watch", help="Draw the map during the run.")]
Speed = Annotated[
    float | None,
    typer.Option(metavar="X", help="Time units per second: 10, or a whole import in a minute."),
]


def load_plugins(files: list[str] | None) -> dict[str, bytes]:
    from eloworld.runs import plugins

    return plugins.load_plugins(files or ())


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"eloworld {__version__}")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
]


def map_speed(speed: float | None) -> float:
    if speed is not None and not 1e-5 <= speed <= 1e9:
        raise InputError(f"--speed: must be from 0.00001 to 1,000,000,000, not {speed:g}")
    return speed or 10.0
