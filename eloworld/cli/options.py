"""Arguments and options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH|URL",
        help="A SQLite file or a Postgres URL; else ELOWORLD_DB, else ./eloworld.db.",
    ),
]
RunArgument = Annotated[
    str | None, typer.Argument(metavar="[RUN]", help="A run's id or name; the newest by default.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print rows.")]
Until = Annotated[float | None, typer.Option(metavar="T", help="The time at which to end.")]
Agents = Annotated[
    int | None, typer.Option(metavar="N", help="Scale the starting cohorts to this many agents.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one setting, such as world.width=30."),
]
Plugins = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="A Python file of your own strategies or rating systems."
    ),
]
