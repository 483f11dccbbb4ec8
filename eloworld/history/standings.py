"""The ladder: now, at a past time, or as a panel over time."""

from collections.abc import Iterable, Iterator
from math import isfinite
from typing import NamedTuple

import sqlalchemy as sa

from eloworld.errors import InputError
from eloworld.history.moment import AgentAt, Moment
from eloworld.history.playback import Playback, check_time
from eloworld.model.grades import GradeScale
from eloworld.scenario.limits import TICK, TICKS_PER_UNIT
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run, read_run
from eloworld.store.schema import agents


class Standing(NamedTuple):
    time: float
    rank: int
    agent_id: int
    name: str
    cohort: str
    rating: float
    grade: str
    games: int
    x: int | None
    y: int | None


def read_standings(database: Database, run: Run, at: float | None = None) -> Rows:
    moment = moment_at(database, run, None if at is None else check_time(run, at))
    return Rows(Standing._fields, ranked(run, moment))


def moment_at(database: Database, run: Run, at: float | None = None) -> Moment:
    """The agents at a time; by default as far as the log reaches. Items only at a past time."""
    if at is None or at == run.time:
        columns = (agents.c[name] for name in AgentAt.__match_args__)
        present = sa.select(*columns).where(agents.c.run_id == run.id, agents.c.left_at.is_(None))
        with database.read() as connection:
            time = read_run(connection, run.id).time
            if at is None or at == time:
                return Moment(time, {r.id: AgentAt(*r) for r in connection.execute(present)}, {})
    return Playback(database, run, at).moment


def sample(
    database: Database, run: Run, every: float, end: float | None = None
) -> Iterator[Moment]:
    """Moments at even times, and at the end. Each is valid only until the next is asked for."""
    if not isfinite(every) or every < TICK:
        raise InputError(f"the time between samples must be at least {TICK:f}, not {every:g}")
    last = round((run.time if end is None else end) * TICKS_PER_UNIT)

    def moments() -> Iterator[Moment]:
        playback = Playback(database, run)
        for tick in range(0, last, round(min(every, run.until) * TICKS_PER_UNIT)):
            playback.skip_to(tick / TICKS_PER_UNIT)
            yield playback.moment
        if last / TICKS_PER_UNIT == run.time:
            yield moment_at(database, run, run.time)
        else:
            playback.skip_to(last / TICKS_PER_UNIT)
            yield playback.moment

    return moments()


def by_rank(present: Iterable[AgentAt]) -> list[AgentAt]:
    """Of equal ratings, the lower id ranks higher."""
    return sorted(present, key=lambda agent: (-agent.rating, agent.id))


def ranked(run: Run, moment: Moment) -> list[Standing]:
    """Without recorded moves, past positions are null."""
    scale = GradeScale(run.settings.grades)
    has_places = run.settings.record.moves or not 0 < moment.time < run.time
    return [
        Standing(
            *(moment.time, rank, agent.id, agent.name, agent.cohort),
            *(agent.rating, scale.band(agent.rating).name, agent.games),
            *((agent.x, agent.y) if has_places else (None, None)),
        )
        for rank, agent in enumerate(by_rank(moment.agents.values()), 1)
    ]
