"""Rebuilding any moment of a run from the nearest keyframe, and playing on from there."""

from collections import deque
from collections.abc import Iterator, Sequence
from math import isfinite
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from eloworld.engine.records import Keyframe
from eloworld.errors import EloworldError, InputError
from eloworld.history import moment as m
from eloworld.history.moment import AgentAt, Event, ItemAt, Moment
from eloworld.scenario.limits import TICK
from eloworld.store import keyframes, schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

BEGINNING = Keyframe(0.0, 0, 0, [], [], [], [], [], [], [])
NUMBERED: dict[Any, sa.Table] = {
    m.Game: schema.game_log,
    m.Rejection: schema.rejections,
    m.Pickup: schema.pickups,
    m.Adjustment: schema.adjustments,
}
IDS_PER_QUERY = 5_000


def check_time(run: Run, time: float) -> float:
    if not isfinite(time) or not 0 <= time <= run.time:
        raise InputError(
            f"run {run.id} covers the times from 0 to {run.time:.15g}, not {time:.15g}"
        )
    return time


class Playback:
    """`moment` is changed in place as the playback advances. It holds no transaction open."""

    def __init__(self, database: Database, run: Run, start: float = 0.0) -> None:
        self._database = database
        self._run = run
        self.seek(start)

    def seek(self, time: float) -> None:
        """Jump to any time, at a cost that does not depend on the length of the run."""
        check_time(self._run, time)
        with self._database.read() as connection:
            frame = self._keyframe(connection, time)
            self.moment = self._moment(connection, frame)
        self._pending: deque[Event] = deque()
        self._read_to, self._seq, self._last_agent = frame.time, frame.seq, frame.last_agent_id
        deque(self.advance(time), maxlen=0)

    def skip_to(self, time: float) -> None:
        """Go forward when the events on the way are of no interest."""
        frames = schema.keyframes
        on_the_way = sa.select(frames.c.time).where(
            frames.c.run_id == self._run.id, frames.c.time > self.moment.time, frames.c.time <= time
        )
        with self._database.read() as connection:
            can_jump = connection.scalar(on_the_way.limit(1)) is not None
        if can_jump:
            self.seek(time)
        else:
            deque(self.advance(time), maxlen=0)

    def advance(self, time: float) -> Iterator[Event]:
        """Yield the events before `time` in order, each just after applying it to `moment`."""
        time = min(time, self._run.time)
        end, pending = max(time, TICK), self._pending
        while True:
            while pending and (pending[0].time < time or _is_founding(pending[0])):
                event = pending.popleft()
                try:
                    m.apply(self.moment, event)
                except KeyError:
                    raise EloworldError(
                        f"the log of run {self._run.id} is not whole at time {event.time:g}; "
                        f"check it with: eloworld verify {self._run.id}"
                    ) from None
                yield event
            if pending or self._read_to >= min(end, self._run.time):
                break
            pending.extend(self._read_segment())
        self.moment.time = max(time, self.moment.time)

    def _read_segment(self) -> list[Event]:
        """The events up to the next keyframe, whose counters bound each scan."""
        run, frames, agents = self._run, schema.keyframes, schema.agents
        following = sa.select(frames.c.time, frames.c.seq, frames.c.last_agent_id).where(
            frames.c.run_id == run.id, frames.c.time > self._read_to, frames.c.time <= run.time
        )
        with self._database.read() as connection:
            found = connection.execute(following.order_by(frames.c.time).limit(1)).first()
            end, seq, last_agent = found or (run.time, run.totals.events, run.totals.joined)

            def read(kind: Any, table: sa.Table, names: Sequence[str], *where: Any) -> list[Any]:
                query = sa.select(*(table.c[name] for name in names))
                rows = connection.execute(query.where(table.c.run_id == run.id, *where))
                return list(map(kind._make, rows.all()))

            def in_span(time: sa.Column[float]) -> list[Any]:
                return [time >= self._read_to, time < end]

            newcomers = agents.c.id > self._last_agent, agents.c.id <= last_agent
            joins = read(m.Join, agents, JOIN_COLUMNS, *newcomers)
            moves = read(m.Move, schema.moves, m.Move._fields, *in_span(schema.moves.c.time))
            leaves = read(m.Leave, agents, ("left_at", "id"), *in_span(agents.c.left_at))
            numbered: list[Any] = []
            for kind, table in NUMBERED.items():
                names = ("ended_at" if kind is m.Game else "time", *kind._fields[1:])
                numbered += read(kind, table, names, table.c.seq > self._seq, table.c.seq <= seq)
        self._read_to, self._seq, self._last_agent = end, seq, last_agent
        # Within a tick: joins, moves, numbered events, then departures.
        events = [event for part in (joins, moves, numbered, leaves) for event in sorted(part)]
        return sorted(events, key=itemgetter(0))

    def _keyframe(self, connection: sa.Connection, time: float) -> Keyframe:
        frames = schema.keyframes
        before = sa.select(frames).where(frames.c.run_id == self._run.id, frames.c.time <= time)
        row = connection.execute(before.order_by(frames.c.time.desc()).limit(1)).first()
        return BEGINNING if row is None else keyframes.unpack(row)

    def _moment(self, connection: sa.Connection, frame: Keyframe) -> Moment:
        agents, items = schema.agents, schema.items
        query = sa.select(agents.c.id, agents.c.name, agents.c.cohort)
        labels: dict[int, tuple[str, str]] = {}
        for start in range(0, len(frame.ids), IDS_PER_QUERY):
            wanted = agents.c.id.in_(frame.ids[start : start + IDS_PER_QUERY])
            rows = connection.execute(query.where(agents.c.run_id == self._run.id, wanted))
            labels.update((agent_id, (name, cohort)) for agent_id, name, cohort in rows)
        placed = sa.select(items.c.id, items.c.name, items.c.x, items.c.y)
        spots = connection.execute(placed.where(items.c.run_id == self._run.id)).all()
        return moment_of(frame, labels, [tuple(spot) for spot in spots])


JOIN_COLUMNS = (
    *("joined_at", "id", "name", "cohort", "initial_x", "initial_y"),
    *("initial_rating", "initial_games", "initial_skill"),
)


def _is_founding(event: Event) -> bool:
    return event.time == 0 and isinstance(event, m.Join)


def moment_of(
    frame: Keyframe, labels: dict[int, tuple[str, str]], items: Sequence[tuple[Any, ...]]
) -> Moment:
    """Join a keyframe with each agent's (name, cohort) and each item's (id, name, x, y)."""
    states = zip(
        frame.ids, frame.xs, frame.ys, frame.ratings, frame.games, frame.skills, strict=True
    )
    returns = frame.item_returns or [0.0] * len(items)
    return Moment(
        frame.time,
        {agent_id: AgentAt(agent_id, *labels[agent_id], *state) for agent_id, *state in states},
        {i: ItemAt(i, name, x, y, returns[i - 1]) for i, name, x, y, *_ in items},
    )
