"""How many agents each grade holds, over the course of a run."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from eloworld.history.standings import moment_at
from eloworld.model.grades import GradeScale
from eloworld.store import keyframes, schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

POINTS = 100
# A log up to this long is read whole. A longer one has keyframes enough to stand for it.
SCANNED_ROWS = 60_000
Counts = NDArray[np.int64]  # a row for each time, a column for each grade


def count_grades(database: Database, run: Run) -> tuple[list[float], dict[str, list[int]]]:
    """About `POINTS` times at the most, and each grade's count at them, lowest grade first."""
    scale = GradeScale(run.settings.grades)
    if run.totals.events + run.totals.joined <= SCANNED_ROWS:
        times = sorted({run.time, *(round(run.time * n / POINTS, 6) for n in range(POINTS))})
        counts = _from_changes(database, run, scale.tops, times)
    else:
        ratings = dict(_from_keyframes(database, run))
        times, levels = list(ratings), [np.searchsorted(scale.tops, r) for r in ratings.values()]
        counts = np.array([np.bincount(each, minlength=len(scale.names)) for each in levels])
    return times, dict(zip(scale.names, counts.T.tolist(), strict=True))


def _from_changes(database: Database, run: Run, tops: list[float], times: list[float]) -> Counts:
    """Each change takes an agent out of one grade (-1) and puts it into another (+1)."""
    sources: list[tuple[sa.Column[Any], dict[str, int]]] = [
        (schema.agents.c.joined_at, {"initial_rating": 1}),
        (schema.agents.c.left_at, {"rating": -1}),
        (schema.adjustments.c.time, {"rating_before": -1, "rating_after": 1}),
        (
            schema.game_log.c.ended_at,
            {
                "challenger_before": -1,
                "challenger_after": 1,
                "opponent_before": -1,
                "opponent_after": 1,
            },
        ),
    ]
    changes = np.zeros((len(times), len(tops)), np.int64)
    with database.read() as connection:
        for time, signs in sources:
            columns = time.table.c
            query = sa.select(time, *(columns[name] for name in signs))
            rows = connection.execute(query.where(columns.run_id == run.id, time < run.time))
            when, *ratings = np.array(list(map(tuple, rows))).reshape(-1, 1 + len(signs)).T
            first_seen = np.searchsorted(times, when, side="right")
            if time is schema.agents.c.joined_at:
                first_seen = first_seen * (when > 0)  # the founders are there from the start
            for rating, sign in zip(ratings, signs.values(), strict=True):
                np.add.at(changes, (first_seen, np.searchsorted(tops, rating)), sign)
    return changes.cumsum(axis=0)


def _from_keyframes(database: Database, run: Run) -> Iterator[tuple[float, NDArray[np.float64]]]:
    def at(time: float) -> tuple[float, NDArray[np.float64]]:
        return time, np.array([a.rating for a in moment_at(database, run, time).agents.values()])

    frames = schema.keyframes
    inside = frames.c.run_id == run.id, frames.c.time > 0, frames.c.time < run.time
    yield at(0)
    with database.read() as connection:
        times = connection.scalars(sa.select(frames.c.time).where(*inside)).all()
        chosen = sorted(times)[:: max(ceil(len(times) / POINTS), 1)]
        query = sa.select(frames).where(frames.c.run_id == run.id, frames.c.time.in_(chosen))
        for row in connection.execute(query.order_by(frames.c.time)):
            yield row.time, np.array(keyframes.unpack(row).ratings)
    yield at(run.time)
