"""A run's log as NumPy columns, a keyframe's span at a time, so that memory follows the agents."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from eloworld.engine.records import Keyframe
from eloworld.store import keyframes, schema
from eloworld.store.runs.catalog import Run

Array = NDArray[Any]
Columns = dict[str, Array]  # doubles of one length, in which NULL is NaN

EVENT_COLUMNS = {
    schema.game_log: "ended_at seq challenger_id opponent_id result expected"
    " challenger_before opponent_before challenger_after opponent_after"
    " challenger_game opponent_game",
    schema.rejections: "time challenger_id target_id challenger_rating target_rating",
    schema.pickups: "time agent_id rating spiteful",
    schema.adjustments: "time seq agent_id rating_after",
}
AGENT_COLUMNS = (
    "id joined_at left_at initial_rating initial_skill initial_games initial_x initial_y"
    " rating skill x y"
)


@dataclass(frozen=True)
class Events:
    """Each kind in the order logged, with a column `time`."""

    games: Columns
    rejections: Columns
    pickups: Columns
    adjustments: Columns

    def between(self, start: float, end: float) -> "Events":
        def cut(columns: Columns) -> Columns:
            first, last = np.searchsorted(columns["time"], (start, end))
            return {name: column[first:last] for name, column in columns.items()}

        return Events(*map(cut, vars(self).values()))


@dataclass(frozen=True)
class Segment:
    """What happened from one keyframe, or the beginning, up to the next, or the end."""

    start: float
    end: float
    joiners: Columns  # rows of `agents` in order of id; `cohort` is a place in the scenario's list
    events: Events


class LogReader:
    """Give it one read transaction, so that a run being written is seen at one moment."""

    def __init__(self, connection: sa.Connection, run: Run, with_skills: bool) -> None:
        self._connection = connection
        self._run = run
        self._cohorts = {name: place for place, name in enumerate(run.settings.cohorts)}
        self._queries = []
        for table, names in EVENT_COLUMNS.items():
            if table is schema.game_log and with_skills:
                names += " challenger_skill opponent_skill"
            time, *others = (table.c[name] for name in names.split())
            self._queries.append(self._span(table.c.seq, time.label("time"), *others))
        agents = schema.agents.c
        numbers = (agents[name] for name in AGENT_COLUMNS.split())
        self._joiners = self._span(agents.id, agents.cohort, *numbers)

    def segments(self) -> Iterator[Segment]:
        """The last one, and no other, ends at the run's time."""
        run, frames = self._run, schema.keyframes.c
        following = (
            sa.select(frames.time, frames.seq, frames.last_agent_id)
            .where(frames.run_id == run.id, frames.time > sa.bindparam("start"))
            .where(frames.time < run.time)
            .order_by(frames.time)
            .limit(1)
        )
        start, first_seq, first_id = 0.0, 0, 0
        while True:
            frame = self._connection.execute(following, {"start": start}).first()
            end, seq, last_id = frame or (run.time, run.totals.events, run.totals.joined)
            events = (self._read(query, after=first_seq, last=seq) for query in self._queries)
            yield Segment(start, end, self._read_joiners(first_id, last_id), Events(*events))
            if frame is None:
                return
            start, first_seq, first_id = frame

    def keyframe(self, time: float) -> Keyframe:
        frames = schema.keyframes
        query = sa.select(frames).where(frames.c.run_id == self._run.id, frames.c.time == time)
        return keyframes.unpack(self._connection.execute(query).one())

    def moves(self, start: float, end: float) -> Columns:
        moves = schema.moves.c
        query = sa.select(moves.agent_id, moves.x, moves.y).where(
            moves.run_id == self._run.id, moves.time >= start, moves.time < end
        )
        return self._read(query.order_by(moves.time))

    def _span(self, key: sa.Column[int], *columns: Any) -> sa.Select[*tuple[Any, ...]]:
        of_run = key.table.c.run_id == self._run.id
        in_span = key > sa.bindparam("after"), key <= sa.bindparam("last")
        return sa.select(*columns).where(of_run, *in_span).order_by(key)

    def _read(self, query: sa.Select[*tuple[Any, ...]], **bounds: int) -> Columns:
        result = self._connection.execute(query, bounds)
        return _as_columns(list(result.keys()), chain.from_iterable(result.all()))

    def _read_joiners(self, after: int, last: int) -> Columns:
        result = self._connection.execute(self._joiners, {"after": after, "last": last})
        rows = ((self._cohorts[cohort], *numbers) for cohort, *numbers in result)
        return _as_columns(list(result.keys()), chain.from_iterable(rows))


def _as_columns(names: list[str], values: Iterator[Any]) -> Columns:
    table = np.fromiter(values, float).reshape(-1, len(names))
    return dict(zip(names, table.T, strict=True))
