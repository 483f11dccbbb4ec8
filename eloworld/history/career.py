"""One agent's events. The cost follows that agent's events alone."""

from collections.abc import Callable, Generator, Iterable
from functools import lru_cache
from math import inf, isnan
from typing import Any

import sqlalchemy as sa

from eloworld.errors import InputError
from eloworld.events import Numbered, Wait
from eloworld.history.log import open_log
from eloworld.history.playback import check_order
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.rows import Query
from eloworld.store.runs.catalog import Run, has_waits

NAMES_KEPT = 10_000


def agent_names(database: Database, run: Run, ids: Iterable[int]) -> dict[int, str]:
    with open_log(database, run) as log:
        return {i: name for i, (name,) in log.agents(ids, "name").items()}


def career_events(
    database: Database, run: Run, agent_id: int, start: float | None, end: float | None
) -> Generator[tuple[Numbered | Wait, Callable[[int], str]], None, None]:
    """The agent's events with start <= time < end, each with a way to look up others' names."""
    with open_log(database, run) as log:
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
    check_span(run, start, end)
    careers, last = schema.careers, run.time if end is None else min(end, run.time)
    order: list[sa.ColumnElement[Any]] = [careers.c.seq]
    if has_waits(run):  # a wait has no seq
        order = [careers.c.time, sa.func.coalesce(careers.c.seq, 0)]
    query = sa.select(careers).where(careers.c.run_id == run.id, careers.c.agent_id == agent_id)
    query = query.where(careers.c.time >= (start or 0.0), careers.c.time < last)
    return query.order_by(*(each.desc() if newest_first else each for each in order))


def check_span(run: Run, start: float | None, end: float | None) -> None:
    if any(time is not None and (isnan(time) or time < 0) for time in (start, end)):
        raise InputError("a time must be a number, 0 or more")
    if start is not None and end is not None:
        check_order(run, start, end)
