"""The command that explains the SQL names: `schema`."""

from typing import Annotated

import typer

from eloworld.cli.commands import options
from eloworld.cli.terminal.output import Format, print_rows

commands = typer.Typer()


@commands.command()
def schema(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A table whose columns to explain.")
    ] = None,
    form: options.FormatOption = Format.table,
) -> None:
    """List the tables that SQL can read, or explain one table's columns."""
    from eloworld.store.sql.help import describe_schema

    rows = describe_schema(name)
    print_rows(rows.columns, rows, form)
