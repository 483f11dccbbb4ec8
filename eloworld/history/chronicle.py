"""An agent's events with all that is needed to tell them: names, reasons and floor lifts."""

from collections.abc import Generator, Iterator
from heapq import merge
from typing import Any, NamedTuple

import sqlalchemy as sa

from eloworld.history.career import career_query
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.rows import fetch
from eloworld.store.runs.catalog import Run


class Terms(NamedTuple):
    """Why an item was taken."""

    own_gain: float
    spite_gain: float
    time_cost: float
    spiteful: bool


class Entry(NamedTuple):
    """A row of `careers`, or an `adjustment` of the rating with its reason as the detail."""

    seq: int
    time: float
    rating_before: float
    rating_after: float
    detail: str
    event: str = "adjustment"
    role: str | None = None
    points: float = 0.0
    score: float = 0.0
    other_score: float = 0.0
    other: str | None = None
    thrown_by: str | None = None
    terms: Terms | None = None


def chronicle(
    database: Database, run: Run, agent_id: int, start: float | None, end: float | None
) -> Generator[Entry, None, None]:
    careers, agents, games = schema.careers, schema.agents, schema.game_log
    other = sa.select(agents.c.name).where(
        agents.c.run_id == run.id, agents.c.id == careers.c.other_id
    )
    thrown_by = sa.select(games.c.thrown_by).where(
        games.c.run_id == run.id, games.c.seq == careers.c.seq
    )
    events = career_query(run, agent_id, start, end).with_only_columns(
        *(careers.c[name] for name in Entry._fields[:-3]),
        other.scalar_subquery(),
        thrown_by.scalar_subquery(),
    )
    last = run.time if end is None else min(end, run.time)

    def own(table: sa.Table, *names: str) -> sa.Select[*tuple[Any, ...]]:
        return (
            sa.select(*(table.c[name] for name in names))
            .where(table.c.run_id == run.id, table.c.agent_id == agent_id)
            .where(table.c.time >= (start or 0), table.c.time < last)
            .order_by(table.c.seq)
        )

    def with_terms(connection: sa.Connection) -> Iterator[Entry]:
        terms = fetch(connection, own(schema.pickups, *Terms._fields))
        for row in fetch(connection, events):
            entry = Entry(*row)
            yield entry._replace(terms=Terms(*next(terms))) if entry.event == "pickup" else entry

    adjustments = own(schema.adjustments, *Entry._fields[:4], "reason")
    with database.read() as connection:
        lifts = (Entry(*row) for row in fetch(connection, adjustments))
        yield from merge(with_terms(connection), lifts, key=lambda entry: entry.seq)
