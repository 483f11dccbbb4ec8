"""The one reader of a run's log: whole, a span at a time, or for one agent."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, pairwise, starmap
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from eloworld.engine.records import AgentRow, ItemRow, Keyframe, Origin
from eloworld.events import (
    KINDS,
    NUMBERED,
    UNNUMBERED,
    AnyGame,
    Event,
    Game,
    Join,
    Leave,
    Numbered,
    Row,
    TeamSeat,
    Wait,
    events_of,
)
from eloworld.history.fresh_events import FreshEvents
from eloworld.store import keyframes, schema
from eloworld.store.database import Database
from eloworld.store.rows import Query, fetch
from eloworld.store.runs.catalog import Run, is_import

Array = NDArray[Any]
Columns = dict[str, Array]  # doubles of one length, in which NULL is NaN
R = TypeVar("R", bound=NamedTuple)

TABLES = {**schema.events, AgentRow: schema.agents, ItemRow: schema.items}
JOIN_FIELDS = ("joined_at", "id", "name", "cohort", *(f"initial_{n}" for n in Join._fields[4:]))
IDS_PER_QUERY = 5_000
BEGINNING = Keyframe(0.0, 0, 0, [], [], [], [], [], [], [])


class Mark(NamedTuple):
    """A time, with the last event and the last agent that came before it."""

    time: float = 0.0
    seq: int = 0
    last_agent_id: int = 0


class Span(NamedTuple):
    start: Mark
    end: Mark


class LogReader:
    """Give it one read transaction, so that a run being written is seen at one moment.

    Keyframes cut the log into spans whose size follows the population, not the run's length.
    """

    def __init__(
        self, connection: sa.Connection, run: Run, fresh: FreshEvents | None = None
    ) -> None:
        self._connection, self.run, self._fresh = connection, run, fresh or FreshEvents()
        self.whole = Span(Mark(), Mark(run.time, run.totals.events, run.totals.joined))

    def marks(self) -> list[Mark]:
        """Where the keyframes are."""
        return list(map(Mark._make, self._connection.execute(self._marks())))

    def span_at(self, time: float) -> Span:
        """From the last keyframe at or before the time, to the next one or the end."""
        times = schema.keyframes.c.time
        before = self._marks().where(times <= time).order_by(None).order_by(times.desc())
        after = self._marks().where(times > time)
        start, end = (self._connection.execute(each.limit(1)).first() for each in (before, after))
        return Span(Mark(*start or ()), Mark(*end or self.whole.end))

    def spans(self) -> Iterator[Span]:
        """The last one, and no other, ends at the run's time."""
        inner = (mark for mark in self.marks() if 0 < mark.time < self.run.time)
        return starmap(Span, pairwise([self.whole.start, *inner, self.whole.end]))

    def around(self, start: float | None, end: float | None) -> Span:
        """Whole spans that cover these times, by which an index is entered at the right place."""
        last = self.whole if end is None else self.span_at(end)
        return Span(self.span_at(start or 0).start, last.end)

    def origin(self) -> Origin:
        assert self.run.seed is not None, "an import cannot be simulated"
        return Origin(self.run.seed, {item.name: item.spite_value for item in self.read(ItemRow)})

    def keyframe(self, mark: Mark) -> Keyframe:
        frames = schema.keyframes
        query = sa.select(frames).where(frames.c.run_id == self.run.id, frames.c.time == mark.time)
        return keyframes.unpack(self._connection.execute(query).one()) if mark.time else BEGINNING

    def read(self, kind: type[R], span: Span | None = None) -> Iterator[R]:
        """Events of one kind, agents or items, in order. Without a span, all that are stored."""
        return map(kind._make, self.rows(kind, kind._fields, span))

    def numbered(self, span: Span | None = None, agent_id: int | None = None) -> Iterator[Numbered]:
        """The events that have a `seq`, in its order; perhaps only those of one agent."""
        streams: list[Iterator[Any]] = []
        for kind in NUMBERED:
            query = self._select(kind, kind._fields, span)
            for part in [query] if agent_id is None else self._parts_with(agent_id, kind, span):
                streams.append(events_of(kind, fetch(self._connection, part)))
        return heapq.merge(*streams, key=attrgetter("seq"))

    def games(self, *conditions: Callable[[Any], Any], latest: int | None = None) -> list[AnyGame]:
        """A few games, in order. Each condition is given the columns of a table of games."""
        found: list[AnyGame] = []
        for kind in (Game, TeamSeat):
            columns, query = TABLES[kind].c, self._select(kind, kind._fields)
            seqs = self._select(kind, ["seq"]).where(*(each(columns) for each in conditions))
            seqs = seqs.distinct().order_by(None).order_by(columns.seq.desc()).limit(latest)
            wanted = self._connection.scalars(seqs).all()
            found += events_of(kind, self._connection.execute(query.where(columns.seq.in_(wanted))))
        return sorted(found, key=attrgetter("seq"))[-latest if latest else 0 :]

    def _parts_with(self, agent_id: int, kind: Any, span: Span | None) -> list[Query]:
        columns = TABLES[kind].c
        if kind is TeamSeat:  # the other seats of its games too
            its = self._select(kind, ["seq"], span).where(columns.agent_id == agent_id)
            seqs = its.order_by(None).correlate(None)
            return [self._select(kind, kind._fields).where(columns.seq.in_(seqs))]
        query = self._select(kind, kind._fields, span)
        return [query.where(columns[role] == agent_id) for role in KINDS[kind].agents]

    def career(self, span: Span, agent_id: int) -> Iterator[Numbered | Wait]:
        """One agent's events in order. A wait comes before the game that it led to."""
        waits = self._select(Wait, Wait._fields, span).where(TABLES[Wait].c.agent_id == agent_id)
        streams: list[Iterator[Numbered | Wait]] = [
            map(Wait._make, fetch(self._connection, waits)),
            self.numbered(span, agent_id),
        ]
        return heapq.merge(*streams, key=attrgetter("time"))

    def open_waits(self, ids: Iterable[int], time: float) -> dict[int, float]:
        """When each of these agents entered the queue, if it was in it at this time."""
        waits, agents = TABLES[Wait].c, schema.agents.c
        following = sa.select(waits.entered_at).order_by(waits.left_at).limit(1)
        following = following.where(
            waits.agent_id == agents.id, waits.run_id == agents.run_id, waits.left_at >= time
        )
        entry = sa.func.coalesce(following.scalar_subquery(), agents.waiting_since)
        found = self._of_agents(ids, sa.select(agents.id, entry)).items()
        return {
            each: entered for each, (entered,) in found if entered is not None and entered < time
        }

    def events(self, span: Span) -> list[Event]:
        """All of a span. In a tick: joins, events without a seq, those with one, departures."""
        joins = self.rows(AgentRow, JOIN_FIELDS, span)
        left_at = schema.agents.c.left_at
        leaves = self._select(AgentRow, ("left_at", "id")).order_by(None)
        leaves = leaves.where(left_at >= span.start.time, left_at < span.end.time)
        numbered = (events_of(kind, self.rows(kind, kind._fields, span)) for kind in NUMBERED)
        parts: list[Iterable[Event]] = [
            map(Join._make, joins),
            *(self.read(kind, span) for kind in UNNUMBERED),
            sorted(chain(*numbered), key=attrgetter("seq")),
            sorted(map(Leave._make, self._connection.execute(leaves))),
        ]
        return sorted(chain(*parts), key=attrgetter("time"))

    def rows(self, kind: type, fields: Sequence[str], span: Span | None = None) -> Iterable[Row]:
        query = self._select(kind, fields, span)
        if span is None or span.end == self.whole.end:
            return fetch(self._connection, query)
        return self._connection.execute(query).all()

    def columns(self, kind: type, fields: Sequence[str], span: Span) -> Columns:
        """Numeric fields as arrays."""
        if self._fresh.has(kind, span.start.time, span.end.time):
            return self._fresh.columns(kind, fields, span.start.time, span.end.time)
        # Straight from the driver: wrapping each row would take longer than reading it.
        with self._connection.execute(self._select(kind, fields, span)) as result:
            cursor: Any = result.cursor
            values = np.fromiter(chain.from_iterable(cursor), np.float64)
        return dict(zip(fields, values.reshape(-1, len(fields)).T, strict=True))

    def agents(self, ids: Iterable[int], *fields: str) -> dict[int, Row]:
        """These fields of the agents with these ids."""
        return self._of_agents(ids, self._select(AgentRow, ("id", *fields)))

    def _of_agents(self, ids: Iterable[int], query: Query) -> dict[int, Row]:
        wanted, query = sorted(set(ids)), query.where(schema.agents.c.run_id == self.run.id)
        parts = (wanted[n : n + IDS_PER_QUERY] for n in range(0, len(wanted), IDS_PER_QUERY))
        queries = (query.where(schema.agents.c.id.in_(part)) for part in parts)
        return {row[0]: row[1:] for each in queries for row in self._connection.execute(each)}

    def _marks(self) -> Query:
        frames = schema.keyframes.c
        query = sa.select(*(frames[name] for name in Mark._fields)).order_by(frames.time)
        return query.where(frames.run_id == self.run.id, frames.time <= self.run.time)

    def _select(self, kind: type, fields: Sequence[str], span: Span | None = None) -> Query:
        table = TABLES[kind]
        _, key, *_ = table.primary_key.columns
        query = sa.select(*(table.c[name] for name in fields)).where(table.c.run_id == self.run.id)
        if span is not None and kind is AgentRow and is_import(self.run):
            key = table.c.joined_at  # a game that was added late may bring a player with a high id
        if span is not None and isinstance(key.type, sa.Double):
            query = query.where(key >= span.start.time, key < span.end.time)
        elif span is not None:
            after, last = (mark.seq if key.name == "seq" else mark.last_agent_id for mark in span)
            query = query.where(key > after, key <= last)
        return query.order_by(*table.primary_key)


@contextmanager
def open_log(database: Database, run: Run) -> Iterator[LogReader]:
    with database.read() as connection:
        yield LogReader(connection, run)
