"""The `eloworld` command: its subcommands, and how failures become messages and exit codes."""

import atexit
import gc
import io
import logging
import sys
from collections import deque

import typer

from eloworld.cli.commands import (
    analysing,
    checking,
    managing,
    reading,
    serving,
    simulating,
    sweeping,
)
from eloworld.cli.commands.options import Version
from eloworld.cli.terminal.text import note
from eloworld.errors import EloworldError, InputError, notices

app = typer.Typer(
    help="Simulate agents who seek, challenge and play Elo-rated games, and query the log.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (simulating, reading, checking, sweeping, analysing, serving, managing):
    app.add_typer(group.commands)


@app.callback()
def _options(version: Version = False) -> None:
    pass


class _Notices(logging.Handler):
    """A sweep loads its scenario many times, so a message that repeats is printed once."""

    def __init__(self) -> None:
        super().__init__()
        self._last: deque[str] = deque(maxlen=100)

    def emit(self, record: logging.LogRecord) -> None:
        text = ("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()
        if text not in self._last:
            self._last.append(text)
            note(text)


def main() -> None:
    # Collecting during the imports costs a seventh of the start, and at exit, with a large
    # world to take apart, seconds.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = _Notices()
    notices.addHandler(handler)
    notices.setLevel(logging.INFO)
    try:
        app(prog_name="eloworld")
    except (EloworldError, OSError) as error:
        note(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        notices.removeHandler(handler)
