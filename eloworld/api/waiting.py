"""While one run goes on: its progress, and Ctrl-C."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from eloworld import progress
from eloworld.runs.control import Control, Progress
from eloworld.runs.driver import Options


@contextmanager
def showing_run() -> Iterator[Callable[[Progress], None]]:
    first: tuple[float, int] | None = None

    def show(at: Progress) -> None:
        nonlocal first
        began, games = first = first or (monotonic(), at.totals.games)
        rate = (at.totals.games - games) / (monotonic() - began or 1)
        progress.show_time(at.time, at.until, f"{rate:,.0f} games/s")

    with progress.stage(log_seconds=60):
        yield show


@contextmanager
def following(on_progress: Callable[[Progress], None] | None) -> Iterator[tuple[Control, Options]]:
    """For one run. An interrupt is let through only once the run is saved."""
    control = Control()
    with showing_run() as show, control.on_signals(signal.SIGINT):
        yield control, Options(on_progress or show)
    if control.signal:
        raise KeyboardInterrupt
