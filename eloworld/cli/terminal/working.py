"""What a long task is doing, on standard error: one line redrawn, or now and then in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from eloworld.cli.terminal.text import is_screen, note, printable, terminal_width, world_time

LOG_SECONDS = 10.0


@contextmanager
def showing_work() -> Iterator[Callable[[str], None]]:
    logged_at = monotonic()

    def redraw(text: str) -> None:
        room = (terminal_width(sys.stderr) or 80) - 1
        print(f"{printable(text)[:room]}\x1b[K\r", end="", file=sys.stderr, flush=True)

    def log(text: str) -> None:
        nonlocal logged_at
        if text and monotonic() - logged_at >= LOG_SECONDS:
            logged_at = monotonic()
            note(text)

    show = redraw if is_screen(sys.stderr) else log
    try:
        yield show
    finally:
        show("")


@contextmanager
def showing_time(task: str) -> Iterator[Callable[[float], None]]:
    with showing_work() as show:
        yield lambda time: show(f"{task}: at time {world_time(time)}")
