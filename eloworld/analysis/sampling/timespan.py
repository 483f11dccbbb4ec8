"""The part of a run that is measured."""

from typing import NamedTuple

from eloworld.errors import InputError
from eloworld.history.playback import check_time
from eloworld.store.runs.catalog import Run, When, date_of, time_of


class TimeSpan(NamedTuple):
    """The times with start <= time < end."""

    start: float
    end: float

    @classmethod
    def of(cls, run: Run, start: When | None = None, end: When | None = None) -> "TimeSpan":
        """By default, the whole run."""
        times = start or 0.0, run.time if end is None else end
        span = cls(*(float(check_time(run, time_of(run, each))) for each in times))
        if span.start >= span.end and (start or end is not None):
            raise InputError(f"there is nothing to measure {span.describe(run)}")
        return span

    def describe(self, run: Run) -> str:
        start, end = (show_time(run, time) for time in self)
        return f"from {start} until {end}" if run.epoch else f"from time {start} to {end}"


def show_time(run: Run, time: float) -> str:
    return date_of(run, time) or f"{time:,.15g}"
