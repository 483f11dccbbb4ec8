"""How far a long task has got, as one line of standard error.

    with Stage("calibrating"):
        with Stage("fitting") as stage:
            stage.show(done, total)  # calibrating: fitting: ━━━━╸     40.0%  12 s left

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
from typing import Self

from eloworld.errors import notices
from eloworld.words import duration, printable, rough_time, world_time

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.25
PACE_READINGS = 40
BAR_CELLS = 16
NOTEBOOK_CELLS = 100

_current: ContextVar["Stage | None"] = ContextVar("stage", default=None)


class Stage:
    """Within another stage, it follows that one's title on the same line.

    A quick task shows nothing. `at_once` is for one that may not report again for a long time.
    """

    def __init__(self, title: str = "", *, at_once: bool = False, log_seconds: float = 10) -> None:
        outer = _current.get()
        self._line: _StatusLine = outer._line if outer else _StatusLine(log_seconds)
        self._title: str = (outer._title if outer else "") + (title and f"{title}: ")
        self._readings = deque[tuple[float, float]](maxlen=PACE_READINGS)
        if at_once and self._line.is_live:
            self._line.due = 0

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)
        self._line.erase()

    def say(self, text: str) -> None:
        """For work whose size is unknown."""
        if monotonic() >= self._line.due:
            self._line.write(self._title, None, text)

    def show(self, done: float, total: float = 1, detail: str = "") -> None:
        now, readings = monotonic(), self._readings
        if not readings or done < readings[-1][1]:
            readings.clear()
            readings.append((now, done))
        if now < self._line.due:
            return
        readings.append((now, done))
        (then, earlier), share = readings[0], min(done / total, 1) if total else 1
        parts = [f"{int(1000 * share) / 10}%", detail]
        if earlier < done < total:
            parts.append(f"{duration((total - done) * (now - then) / (done - earlier))} left")
        self._line.write(self._title, share, "  ".join(filter(None, parts)))

    def show_runs(self, done: int, total: int) -> None:
        self.show(done, total, f"{done:,} of {total:,} runs")

    def show_time(self, time: float, until: float, detail: str = "") -> None:
        self.show(time, until, f"time {rough_time(time)} of {world_time(until)}  {detail}".strip())


@contextmanager
def hidden() -> Iterator[None]:
    """No stage within it is shown."""
    with Stage() as stage:
        stage._line.is_live, stage._line.due = False, inf
        yield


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
