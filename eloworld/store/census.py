"""How many agents each grade holds, over the course of a run."""

from collections.abc import Iterable, Iterator
from math import ceil

import numpy as np
import sqlalchemy as sa

from eloworld.model.grades import GradeScale
from eloworld.scenario.limits import TICK
from eloworld.store import keyframes, schema
from eloworld.store.catalog import Run
from eloworld.store.database import Database
from eloworld.store.moment import Moment
from eloworld.store.standings import moment_at, sample

POINTS = 100
# A log up to this long is replayed. A longer one has keyframes enough to stand for it.
REPLAYED_ROWS = 100_000
Ratings = tuple[float, Iterable[float]]


def count_grades(database: Database, run: Run) -> tuple[list[float], dict[str, list[int]]]:
    """About `POINTS` times at the most, and each grade's count at them, lowest grade first."""
    scale = GradeScale(run.settings.grades)
    if run.totals.events + run.totals.moves <= REPLAYED_ROWS:
        points: Iterable[Ratings] = map(_of, sample(database, run, max(run.time / POINTS, TICK)))
    else:
        points = _from_keyframes(database, run)
    times: list[float] = []
    counts: dict[str, list[int]] = {name: [] for name in scale.names}
    for time, ratings in points:
        levels = np.searchsorted(scale.tops, np.fromiter(ratings, float))
        times.append(time)
        for name, count in zip(counts, np.bincount(levels, minlength=len(counts)), strict=True):
            counts[name].append(int(count))
    return times, counts


def _of(moment: Moment) -> Ratings:
    return moment.time, [agent.rating for agent in moment.agents.values()]


def _from_keyframes(database: Database, run: Run) -> Iterator[Ratings]:
    frames = schema.keyframes
    inside = frames.c.run_id == run.id, frames.c.time > 0, frames.c.time < run.time
    yield _of(moment_at(database, run, 0))
    with database.read() as connection:
        times = connection.scalars(sa.select(frames.c.time).where(*inside)).all()
        chosen = sorted(times)[:: max(ceil(len(times) / POINTS), 1)]
        query = sa.select(frames).where(frames.c.run_id == run.id, frames.c.time.in_(chosen))
        for row in connection.execute(query.order_by(frames.c.time)):
            yield row.time, keyframes.unpack(row).ratings
    yield _of(moment_at(database, run, run.time))
