"""The `eloworld` command: its subcommands, and how failures become messages and exit codes."""

import atexit
import gc
import io
import logging
import os
import sys
from collections import deque
from contextlib import suppress

import typer

from eloworld.cli.commands import (
    analysing,
    asking,
    checking,
    fitting,
    forking,
    importing,
    managing,
    reading,
    serving,
    simulating,
    sweeping,
)
from eloworld.cli.commands.options import Version
from eloworld.cli.terminal.text import note
from eloworld.errors import EloworldError, InputError, ListedError, notices
from eloworld.option_names import as_flag, naming_options
from eloworld.runs.memory import keeping_headroom

app = typer.Typer(
    help="Simulate agents who seek, challenge and play Elo-rated games, and query the log.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (
    *(asking, simulating, importing, reading, forking, checking, fitting),
    *(sweeping, analysing, serving, managing),
):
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
            with suppress(OSError):  # the work outlives whatever was reading about it
                note(text)


def main() -> None:
    # Collecting during the imports costs a seventh of the start, and at exit, with a large
    # world to take apart, seconds.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's others would only spin as it loads
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = _Notices()
    notices.addHandler(handler)
    notices.setLevel(logging.INFO)
    try:
        with keeping_headroom(), naming_options(as_flag):
            try:
                app(prog_name="eloworld")
            finally:
                _flush_output()
    except MemoryError:
        note("error: out of memory; ask for less, such as fewer agents, or allow the process more")
        sys.exit(1)
    except (EloworldError, OSError) as error:
        cause, *more = error.args if isinstance(error, ListedError) else [error]
        for line in (f"error: {cause}", *more):
            note(line)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        notices.removeHandler(handler)


def _flush_output() -> None:
    """What a full disk refuses is reported once, and dropped: every later flush would fail too."""
    try:
        sys.stdout.flush()
    except OSError as error:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise
        sys.exit(1)
