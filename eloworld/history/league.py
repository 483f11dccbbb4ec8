"""A league's table: what each player has won, drawn and lost in a range of time."""

from math import ceil
from typing import Annotated, NamedTuple

import sqlalchemy as sa

from eloworld.history.log import LogReader
from eloworld.history.playback import check_order
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run


class TableRow(NamedTuple):
    rank: Annotated[int, "by points; those who are level share the better place"]
    agent_id: int
    name: str
    played: int
    wins: int
    draws: Annotated[int, "games in which it shared the first place"]
    losses: int
    points: Annotated[float, "for each game, the share of the other sides that it beat"]


def league_table(database: Database, run: Run, start: float, end: float) -> list[TableRow]:
    """Of the games that ended with start <= time < end. A tie with a side counts half."""
    check_order(run, start, end)
    seats = schema.seats.c
    wins, firsts = (sa.func.count().filter(each) for each in (seats.points == 1, seats.rank == 1))
    query = sa.select(seats.agent_id, sa.func.count(), wins, firsts, sa.func.sum(seats.points))
    query = query.where(seats.run_id == run.id, seats.time >= start, seats.time < end)
    with database.read() as connection:
        log = LogReader(connection, run)
        after, last = log.around(start, end)
        query = query.where(seats.seq > after.seq, seats.seq <= last.seq)
        records = connection.execute(query.group_by(seats.agent_id)).all()
        names = log.agents((each[0] for each in records), "name")
    rows = [
        TableRow(0, agent, names[agent][0], games, won, top - won, games - top, round(points, 9))
        for agent, games, won, top, points in records
    ]
    rows.sort(key=lambda row: (-row.points, -row.wins, row.agent_id))
    ranks: dict[float, int] = {}
    return [row._replace(rank=ranks.setdefault(row.points, n)) for n, row in enumerate(rows, 1)]


def season_start(database: Database, run: Run, time: float) -> float:
    """Of the season that is under way or has just ended; 0 unless all seasons are equally long."""
    length = _season_length(database, run)
    return round(length * max(ceil(round(time / length, 9)) - 1, 0), 6) if length else 0.0


def _season_length(database: Database, run: Run) -> float | None:
    """A round robin there and back, a Swiss tournament, or once through the fixtures."""
    scenario = run.settings
    schedule, game = scenario.schedule, scenario.timing.game.high
    changes = scenario.timeline.changes()
    if not schedule or any(era.alters("schedule") or era.alters("timing") for era in changes):
        return None
    if schedule.fixtures:
        last = max(fixture.time for fixture in schedule.fixtures)
        return schedule.repeat if last + game < (schedule.repeat or 0) else None
    if game >= schedule.every:
        return None
    if schedule.pairing == "swiss":
        return schedule.rounds * schedule.every
    agents, players = schema.agents.c, run.totals.joined
    latecomer = sa.exists().where(agents.run_id == run.id, agents.joined_at > 0)
    with database.read() as connection:
        has_turnover = run.totals.retired or connection.scalar(sa.select(latecomer))
    if schedule.pairing != "round-robin" or has_turnover:
        return None
    return 2 * (players + players % 2 - 1) * schedule.every
