"""One agent's events, and the story they add up to. The cost follows that agent's events alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import inf, isnan
from typing import Any

import sqlalchemy as sa

from eloworld.errors import InputError
from eloworld.events import Numbered, Wait
from eloworld.history.log import LogReader
from eloworld.history.playback import check_order
from eloworld.model.grades import GradeScale
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.rows import Query, Rows, fetch, stream
from eloworld.store.runs.catalog import Run

CURVE_POINTS = 1_000
CLIMB_GROWTH = 1.05
RIVALS = 5
NAMES_KEPT = 10_000


@dataclass(frozen=True)
class Rival:
    id: int
    name: str
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Story:
    wins: int
    draws: int
    losses: int
    rejected: int  # its challenges that others refused
    refused: int  # challenges that it refused
    pickups: int
    first_rating: float
    last_rating: float
    peak: float
    peak_time: float
    promotions: int
    demotions: int
    rivals: list[Rival]
    curve: list[tuple[float, float]]  # (time, rating), evenly thinned if long
    climb: list[float]  # the rating after each early change, and ever more rarely after later ones


def agent_names(database: Database, run: Run, ids: Iterable[int]) -> dict[int, str]:
    with database.read() as connection:
        return {i: name for i, (name,) in LogReader(connection, run).agents(ids, "name").items()}


def career_events(
    database: Database, run: Run, agent_id: int, start: float | None, end: float | None
) -> Generator[tuple[Numbered | Wait, Callable[[int], str]], None, None]:
    """The agent's events with start <= time < end, each with a way to look up others' names."""
    with database.read() as connection:
        log = LogReader(connection, run)
        name_of = lru_cache(NAMES_KEPT)(lambda other: str(log.agents([other], "name")[other][0]))
        for event in log.career(log.around(start, end), agent_id):
            if (start or 0) <= event.time < (inf if end is None else end):
                yield event, name_of


def career_query(
    run: Run,
    agent_id: int,
    start: float | None = None,
    end: float | None = None,
    newest_first: bool = False,
) -> Query:
    """The agent's rows of `careers` with start <= time < end, in order."""
    careers = schema.careers
    order: list[sa.ColumnElement[Any]] = [careers.c.seq]
    if run.settings.queue:  # a wait has no seq
        order = [careers.c.time, sa.func.coalesce(careers.c.seq, 0)]
    query = sa.select(careers).where(*_of(careers, run, agent_id, start, end))
    return query.order_by(*(each.desc() if newest_first else each for each in order))


def read_career(
    database: Database,
    run: Run,
    agent_id: int,
    start: float | None = None,
    end: float | None = None,
) -> Rows:
    return stream(database, career_query(run, agent_id, start, end))


def tell_story(
    database: Database,
    run: Run,
    agent: dict[str, Any],
    start: float | None = None,
    end: float | None = None,
) -> Story:
    changes, careers = schema.rating_changes, schema.careers
    ratings = (
        sa.select(changes.c.time, changes.c.rating_after, changes.c.opponent_id, changes.c.points)
        .where(*_of(changes, run, agent["id"], None, end))
        .order_by(changes.c.seq, changes.c.time)
    )
    kinds = (
        sa.select(careers.c.event, careers.c.role, sa.func.count())
        .where(*_of(careers, run, agent["id"], start, end), careers.c.event != "game")
        .group_by(careers.c.event, careers.c.role)
    )
    trace = _Trace(GradeScale(run.settings.grades), agent["joined_at"], agent["initial_rating"])
    results: defaultdict[int, Counter[float]] = defaultdict(Counter)
    with database.read() as connection:
        counts = {(event, role): count for event, role, count in connection.execute(kinds)}
        for time, rating, opponent_id, points in fetch(connection, ratings):
            if start is not None and time < start:
                trace = _Trace(trace.scale, start, rating)
                continue
            trace.add(time, rating)
            if opponent_id is not None:
                results[opponent_id][points] += 1
    rivals = sorted(results, key=lambda other: (-results[other].total(), other))[:RIVALS]
    names, record = agent_names(database, run, rivals), sum(results.values(), Counter())
    return Story(
        wins=record[1.0],
        draws=record[0.5],
        losses=record[0.0],
        rejected=counts.get(("rejection", "challenger"), 0),
        refused=counts.get(("rejection", "target"), 0),
        pickups=counts.get(("pickup", None), 0),
        first_rating=trace.curve[0][1],
        last_rating=trace.last[1],
        peak=trace.peak[1],
        peak_time=trace.peak[0],
        promotions=trace.promotions,
        demotions=trace.demotions,
        rivals=[
            Rival(i, names[i], results[i][1.0], results[i][0.5], results[i][0.0]) for i in rivals
        ],
        curve=trace.curve if trace.curve[-1] == trace.last else [*trace.curve, trace.last],
        climb=[*trace.climb, trace.last[1]],
    )


class _Trace:
    """A rating's path, summarised in bounded memory."""

    def __init__(self, scale: GradeScale, time: float, rating: float) -> None:
        self.scale = scale
        self.last = self.peak = (time, rating)
        self.curve, self.climb, self._next_in_climb = [self.last], [rating], 1.0
        self.promotions = self.demotions = 0
        self._seen, self._stride = 0, 1

    def add(self, time: float, rating: float) -> None:
        rise = self.scale.level(rating) - self.scale.level(self.last[1])
        self.promotions += rise > 0
        self.demotions += rise < 0
        self.last = (time, rating)
        if rating > self.peak[1]:
            self.peak = self.last
        self._seen += 1
        if self._seen >= self._next_in_climb:
            self.climb.append(rating)
            self._next_in_climb = CLIMB_GROWTH * self._seen
        if self._seen % self._stride == 0:
            self.curve.append(self.last)
        if len(self.curve) > CURVE_POINTS:
            self.curve, self._stride = self.curve[::2], 2 * self._stride


def _of(
    view: sa.TableClause, run: Run, agent_id: int, start: float | None, end: float | None
) -> list[sa.ColumnElement[bool]]:
    if any(time is not None and (isnan(time) or time < 0) for time in (start, end)):
        raise InputError("a time must be a number, 0 or more")
    if start is not None and end is not None:
        check_order(run, start, end)
    last = run.time if end is None else min(end, run.time)
    conditions = [view.c.run_id == run.id, view.c.agent_id == agent_id, view.c.time < last]
    return conditions if start is None else [*conditions, view.c.time >= start]
