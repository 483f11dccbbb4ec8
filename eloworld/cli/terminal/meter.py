"""A run's progress on standard error: one line redrawn, or a line a minute in a log."""

import sys
from collections import deque
from contextlib import suppress
from time import monotonic

from eloworld.cli.terminal.text import is_screen, rough_time, terminal_width, world_time
from eloworld.runs.control import Progress

REDRAW_SECONDS = 0.1
LOG_SECONDS = 60.0
RATE_READINGS = 100
BAR_CELLS = 16


class Meter:
    def __init__(self, start_time: float, games: int) -> None:
        self._is_live = is_screen(sys.stderr)
        self._interval = REDRAW_SECONDS if self._is_live else LOG_SECONDS
        self._readings = deque([(monotonic(), start_time, games)], RATE_READINGS)

    def __call__(self, progress: Progress) -> None:
        now = monotonic()
        if now - self._readings[-1][0] < self._interval:
            return
        self._readings.append((now, progress.time, progress.totals.games))
        then, earlier_time, earlier_games = self._readings[0]
        seconds, covered = now - then, progress.time - earlier_time
        share = progress.time / progress.until
        line = (
            f"{int(1000 * share) / 10}%  time {rough_time(progress.time)} of "
            f"{world_time(progress.until)}  "
            f"{(progress.totals.games - earlier_games) / seconds:,.0f} games/s"
        )
        if covered:
            line += f"  {duration((progress.until - progress.time) * seconds / covered)} left"
        self._write(_with_bar(line, share) if self._is_live else f"{line}\n")

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_live:
            self._write("\r\x1b[K")

    def _write(self, text: str) -> None:
        with suppress(OSError):  # a run outlives whatever was reading its progress
            print(text, end="", file=sys.stderr, flush=True)


def _with_bar(line: str, share: float) -> str:
    room, done = (terminal_width(sys.stderr) or 80) - 1, int(BAR_CELLS * share)
    bar = f"{'█' * done}{'░' * (BAR_CELLS - done)} "
    return f"\r{bar + line if len(bar + line) <= room else line[:room]}\x1b[K"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60} min"
    if minutes:
        return f"{minutes} min {rest} s"
    return f"{seconds:.1f} s" if seconds < 10 else f"{rest} s"
