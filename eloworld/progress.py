"""How far a long task has got, as one line of standard error.

    with progress.stage("calibrating"), progress.stage("fitting"):
        progress.show(done, total)  # calibrating: fitting: ━━━━╸     40.0%  12 s left

A terminal or a notebook has it redrawn, and erased at the end. Anywhere else it is logged now
and then as a notice, which the commands print.
"""

import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import NamedTuple

from eloworld.errors import notices
from eloworld.words import duration, printable, rough_time, world_time

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.25
PACE_READINGS = 40
BAR_CELLS = 16
NOTEBOOK_CELLS = 100


class _Stage(NamedTuple):
    line: "_StatusLine"
    title: str
    readings: deque[tuple[float, float]]


_current = ContextVar[_Stage]("stage")


@contextmanager
def stage(title: str = "", *, at_once: bool = False, log_seconds: float = 10) -> Iterator[None]:
    """Progress is shown only within one. Within another, it follows that one's title.

    A quick task shows nothing. `at_once` is for one that may not report again for a long time.
    """
    line, outer, _ = _current.get(None) or (_StatusLine(log_seconds), "", None)
    if at_once and line.is_live:
        line.due = 0
    token = _current.set(
        _Stage(line, outer + (title and f"{title}: "), deque(maxlen=PACE_READINGS))
    )
    try:
        yield
    finally:
        _current.reset(token)
        if _current.get(None) is None:
            line.erase()


@contextmanager
def hidden() -> Iterator[None]:
    """No stage within it is shown."""
    with stage():
        _current.get().line.is_live, _current.get().line.due = False, inf
        yield


def say(text: str) -> None:
    """For work whose size is unknown."""
    if (current := _current.get(None)) and monotonic() >= current.line.due:
        current.line.write(current.title, None, text)


def show(done: float, total: float = 1, detail: str = "") -> None:
    if not (current := _current.get(None)):
        return
    now, (line, title, readings) = monotonic(), current
    if not readings or done < readings[-1][1]:
        readings.clear()
        readings.append((now, done))
    if now < line.due:
        return
    readings.append((now, done))
    (then, earlier), share = readings[0], min(done / total, 1) if total else 1
    parts = [f"{int(1000 * share) / 10}%", detail]
    if earlier < done < total:
        parts.append(f"{duration((total - done) * (now - then) / (done - earlier))} left")
    line.write(title, share, "  ".join(filter(None, parts)))


def show_runs(done: int, total: int) -> None:
    show(done, total, f"{done:,} of {total:,} runs")


def show_time(time: float, until: float, detail: str = "") -> None:
    show(time, until, f"time {rough_time(time)} of {world_time(until)}  {detail}".strip())


class _StatusLine:
    def __init__(self, log_seconds: float) -> None:
        self._in_notebook = "ipykernel" in sys.modules
        is_screen = sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.is_live = bool(is_screen or self._in_notebook)
        self._interval = REDRAW_SECONDS if self.is_live else log_seconds
        self.due = monotonic() + (QUIET_SECONDS if self.is_live else log_seconds)
        self._cells = 0

    def write(self, title: str, share: float | None, text: str) -> None:
        self.due = monotonic() + self._interval
        if not self.is_live:
            notices.info(title + text)
            return
        from rich.console import Console
        from rich.progress_bar import ProgressBar
        from rich.text import Text

        # Rich's own redrawing moves the cursor, which a notebook cannot; nor can it erase colours.
        console = Console(stderr=True, color_system=None, force_jupyter=False)
        line = Text(printable(title))
        if share is not None:
            bar = "".join(part.text for part in console.render(ProgressBar(1, share, BAR_CELLS)))
            line.append(bar.ljust(BAR_CELLS + 1))
        line.append(printable(text))
        room = NOTEBOOK_CELLS if self._in_notebook else console.width - 1
        self._cells = min(max(self._cells, line.cell_len), room)
        line.truncate(self._cells, overflow="crop", pad=True)
        self._draw(line.plain)

    def erase(self) -> None:
        if self._cells:
            self._draw(" " * self._cells)
            self._cells = 0

    def _draw(self, text: str) -> None:
        with suppress(OSError):  # a run outlives whatever was reading its progress
            print(text, end="\r", file=sys.stderr, flush=True)
