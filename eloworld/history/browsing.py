"""Small slices of a log, for a viewer that jumps about. No cost here grows with the run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import sqlalchemy as sa

from eloworld.events import Event, Move
from eloworld.history.career import career_query
from eloworld.history.log import open_log
from eloworld.history.moment import Moment
from eloworld.history.playback import Playback, check_order
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.rows import Query
from eloworld.store.runs.catalog import Run, has_waits


@dataclass(frozen=True)
class Excerpt:
    """The frames and the events with start <= time < end. The first frame is at `start`."""

    start: float
    end: float
    frames: list[Moment]
    events: list[Event]


def read_excerpt(
    database: Database, run: Run, start: float, end: float, every: float | None, most_rows: int
) -> Excerpt:
    """The window ends early, between two ticks, once its events and frames reach `most_rows`."""
    check_order(run, start, end)
    playback = Playback(database, run, start)
    end = min(end, run.time)
    frames: list[Moment] = []
    events: list[Event] = []
    room = most_rows
    for stop in _stops(start, end, every):
        if frames and room <= 0:
            return Excerpt(start, playback.moment.time, frames, events)
        frames.append(_copy(playback.moment))
        room -= 1 + len(playback.moment.agents) + len(playback.moment.items)
        for event in playback.advance(stop):
            if len(events) >= most_rows and event.time > events[-1].time:
                earlier = [frame for frame in frames if frame.time < event.time]
                return Excerpt(start, event.time, earlier, events)
            events.append(event)
    return Excerpt(start, end, frames, events)


def career_slice(
    database: Database,
    run: Run,
    agent_id: int,
    start: float | None,
    end: float | None,
    event: str | None,
    newest_first: bool,
) -> Query:
    """`career_query`, with the bounds on seq that let an index be entered at the right place."""
    careers = schema.careers
    with open_log(database, run) as log:
        after, last = log.around(start, end)
    query = career_query(run, agent_id, start, end, newest_first)
    in_span = careers.c.seq > after.seq, careers.c.seq <= last.seq
    query = query.where(*() if has_waits(run) else in_span)  # a wait has no seq
    if event is not None:
        query = query.where(careers.c.event == event)
    return query


def trail_query(run: Run, agent_id: int, start: float, end: float | None) -> Query:
    """The agent's moves with start <= time < end. The cost follows everyone's moves meanwhile."""
    moves = schema.events[Move]
    query = sa.select(moves.c.time, moves.c.x, moves.c.y, moves.c.target_id).where(
        moves.c.run_id == run.id, moves.c.agent_id == agent_id, moves.c.time >= start
    )
    if end is not None:
        check_order(run, start, end)
        query = query.where(moves.c.time < end)
    return query.order_by(moves.c.time)


def _stops(start: float, end: float, every: float | None) -> Iterator[float]:
    """The time of each frame after the first, and then the end."""
    if every is not None:
        first, last, step = (round(time * TICKS_PER_UNIT) for time in (start, end, every))
        yield from (tick / TICKS_PER_UNIT for tick in range(first + step, last, step))
    yield end


def _copy(moment: Moment) -> Moment:
    return Moment(
        moment.time,
        {agent.id: replace(agent) for agent in moment.agents.values()},
        {item.id: replace(item) for item in moment.items.values()},
    )
