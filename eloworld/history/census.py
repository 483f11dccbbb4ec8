"""How many agents each grade holds, over the course of a run."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from eloworld.engine.records import AgentRow
from eloworld.events import Adjustment
from eloworld.history.log import Array, LogReader, open_log
from eloworld.history.seats import read_seats
from eloworld.history.standings import moment_at
from eloworld.model.grades import GradeScale
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

POINTS = 100
# A log up to this long is read whole. A longer one has keyframes enough to stand for it.
SCANNED_ROWS = 60_000


def count_grades(database: Database, run: Run) -> tuple[list[float], dict[str, list[int]]]:
    """About `POINTS` times at the most, and each grade's count at them, lowest grade first."""
    scale = GradeScale(run.settings.grades)
    with open_log(database, run) as log:
        if run.totals.events + run.totals.joined <= SCANNED_ROWS:
            times = sorted({run.time, *(round(run.time * n / POINTS, 6) for n in range(POINTS))})
            counts = _from_changes(log, scale.tops, times)
        else:
            ratings = dict(_from_keyframes(database, log))
            times, levels = list(ratings), map(np.array(scale.tops).searchsorted, ratings.values())
            counts = np.array([np.bincount(each, minlength=len(scale.names)) for each in levels])
    return times, dict(zip(scale.names, counts.T.tolist(), strict=True))


def _from_changes(log: LogReader, tops: list[float], times: list[float]) -> Array:
    """A row for each time, and a column for each grade."""
    agents = log.columns(AgentRow, ["joined_at", "initial_rating", "left_at", "rating"], log.whole)
    others = log.columns(Adjustment, ["time", "rating_before", "rating_after"], log.whole)
    seats = read_seats(log, ["time", "before", "after"], log.whole)
    joined_at = np.where(agents["joined_at"] > 0, agents["joined_at"], -1)  # founders count at 0
    changes = np.zeros((len(times) + 1, len(tops)), np.int64)
    for when, ratings, step in (  # each puts an agent into a grade, or takes it out of one
        (joined_at, agents["initial_rating"], 1),
        (agents["left_at"], agents["rating"], -1),
        (others["time"], others["rating_before"], -1),
        (others["time"], others["rating_after"], 1),
        (seats["time"], seats["before"], -1),
        (seats["time"], seats["after"], 1),
    ):
        first_seen = np.searchsorted(times, when, side="right")  # past the last, if null
        np.add.at(changes, (first_seen, np.searchsorted(tops, ratings)), step)
    return changes[:-1].cumsum(axis=0)


def _from_keyframes(database: Database, log: LogReader) -> Iterator[tuple[float, Array]]:
    def at(time: float) -> tuple[float, Array]:
        present = moment_at(database, log.run, time).agents.values()
        return time, np.array([agent.rating for agent in present])

    yield at(0)
    marks = [mark for mark in log.marks() if mark.time < log.run.time]
    for mark in marks[:: max(ceil(len(marks) / POINTS), 1)]:
        yield mark.time, np.array(log.keyframe(mark).ratings)
    yield at(log.run.time)
