"""While a long call runs: a progress bar in a terminal or a notebook, and Ctrl-C."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from eloworld.runs.control import Control, Progress
from eloworld.runs.driver import Options

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.25
CELLS = 30


class ProgressLine:
    """One line of standard error, erased at the end. A quick call, or a log file, gets none."""

    def __init__(self, at_once: bool = False) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
        self._due = monotonic() + QUIET_SECONDS * (not at_once) if is_watched else float("inf")
        self._width = 0

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)

    def say(self, text: str) -> None:
        if monotonic() >= self._due:
            self._due, self._width = monotonic() + REDRAW_SECONDS, max(self._width, len(text))
            print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)

    def bar(self, task: str, done: float, total: float) -> None:
        share = min(done / total, 1) if total else 1
        self.say(f"{task} {'█' * round(CELLS * share):░<{CELLS}} {share:.0%}")


@contextmanager
def following(on_progress: Callable[[Progress], None] | None) -> Iterator[tuple[Control, Options]]:
    """For one run. An interrupt is let through only once the run is saved."""
    control = Control()
    with ProgressLine() as line, control.on_signals(signal.SIGINT):
        yield control, Options(on_progress or (lambda at: line.bar("running", at.time, at.until)))
    if control.signal:
        raise KeyboardInterrupt
