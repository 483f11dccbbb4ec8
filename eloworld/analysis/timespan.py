"""The part of a run that is measured."""

from datetime import datetime, timedelta
from typing import NamedTuple

from eloworld.errors import InputError
from eloworld.history.playback import check_time
from eloworld.store.runs.catalog import Run


class TimeSpan(NamedTuple):
    """The times with start <= time < end."""

    start: float
    end: float

    @classmethod
    def of(cls, run: Run, start: float | None = None, end: float | None = None) -> "TimeSpan":
        """By default, the whole run."""
        span = cls(check_time(run, start or 0.0), run.time if end is None else check_time(run, end))
        if span.start >= span.end and (start or end is not None):
            raise InputError(f"there is nothing to measure {span.describe(run)}")
        return cls(*map(float, span))

    def describe(self, run: Run) -> str:
        start, end = (show_time(run, time) for time in self)
        return f"from {start} until {end}" if run.epoch else f"from time {start} to {end}"


def show_time(run: Run, time: float) -> str:
    if run.epoch:
        return date_at(run.epoch, time).isoformat(" ", "minutes").removesuffix(" 00:00")
    return f"{time:,.15g}"


def date_at(epoch: str, days: float) -> datetime:
    first = datetime.fromisoformat(epoch).replace(tzinfo=None)
    return first + min(timedelta(days), datetime.max - first)
