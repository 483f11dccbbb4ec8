"""The `eloworld` command: its subcommands, and how failures become messages and exit codes."""

import sys

import typer

from eloworld.cli import analysing, checking, managing, reading, serving, simulating, sweeping
from eloworld.cli.text import printable
from eloworld.errors import EloworldError, InputError

app = typer.Typer(
    help="Simulate agents who seek, challenge and play Elo-rated games, and query the log.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (simulating, reading, checking, sweeping, analysing, serving, managing):
    app.add_typer(group.commands)


def main() -> None:
    try:
        app(prog_name="eloworld")
    except EloworldError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
