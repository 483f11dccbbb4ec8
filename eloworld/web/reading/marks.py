"""What is marked on a run's timeline: its changes, and items taken out of spite."""

from itertools import groupby

import sqlalchemy as sa

from eloworld.events import Pickup
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.web.responses import TimelineMark

# A run is cut into this many stretches, and each has at most one mark of a kind.
STRETCHES = 200
DESCRIBED_CHANGES = 3


def read_marks(database: Database, run: Run) -> list[TimelineMark]:
    if not run.time:
        return []
    stretch = run.time / STRETCHES
    marks = _changes(run, stretch) + _spite(database, run, stretch)
    return sorted(marks, key=lambda mark: mark.time)


def _changes(run: Run, stretch: float) -> list[TimelineMark]:
    marks = []
    for _, group in groupby(
        run.settings.timeline.changes(0, run.time), lambda e: e.time // stretch
    ):
        eras = list(group)
        texts = [f"{era.name}: {era.describe()}" for era in eras[:DESCRIBED_CHANGES]]
        text = "; ".join(dict.fromkeys(texts))
        marks.append(TimelineMark(time=eras[0].time, kind="change", count=len(eras), text=text))
    return marks


def _spite(database: Database, run: Run, stretch: float) -> list[TimelineMark]:
    if not run.totals.spiteful_pickups:
        return []
    pickups = schema.events[Pickup].c
    spiteful = (
        sa.select(pickups.time, sa.cast(pickups.time / stretch, sa.Integer).label("stretch"))
        .where(pickups.run_id == run.id, pickups.spiteful, pickups.time < run.time)
        .subquery()
    )
    query = sa.select(sa.func.min(spiteful.c.time), sa.func.count()).group_by(spiteful.c.stretch)
    with database.read() as connection:
        return [
            TimelineMark(time=time, kind="spite", count=count, text="an item taken out of spite")
            for time, count in connection.execute(query)
        ]
