"""An agent's career as the service gives it: with names, motives, skills and lengths of waits."""

import heapq
from collections.abc import Sequence
from itertools import chain, islice, takewhile
from typing import Any

import sqlalchemy as sa

from eloworld.events import NEW_STRATEGY, RETIRED, Adjustment, Pickup, Wait, seats_by_agent
from eloworld.history.career import career_query
from eloworld.history.log import LogReader
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.rows import Query, fetch
from eloworld.store.runs.catalog import Run
from eloworld.web.paging import Pager
from eloworld.web.responses import CareerEvent

Record = dict[str, Any]
LONGEST_STREAK = 200


def lifts_query(
    run: Run, agent_id: int, start: float, end: float | None, newest_first: bool
) -> Query:
    """The floor's lifts, which `careers` leaves out."""
    lifts = schema.events[Adjustment].c
    query = sa.select(
        lifts.seq, lifts.time, lifts.reason.label("event"), lifts.rating_before, lifts.rating_after
    ).where(lifts.run_id == run.id, lifts.agent_id == agent_id, lifts.reason == "floor")
    last = run.time if end is None else min(end, run.time)
    query = query.where(lifts.time >= start, lifts.time < last)
    return query.order_by(lifts.seq.desc() if newest_first else lifts.seq)


def career_page(
    database: Database,
    run: Run,
    agent: Record,
    queries: Sequence[Query],
    newest_first: bool,
    pager: Pager,
) -> Record:
    """A page of the queries' rows, merged. Each query is in order already."""
    stop, blank = (
        pager.offset + pager.reach,
        dict.fromkeys(CareerEvent.model_fields.keys() - {"date"}),
    )
    with database.read() as connection:

        def records(query: Query) -> Any:
            columns = query.selected_columns.keys()
            rows = fetch(connection, query.limit(stop))
            return (blank | dict(zip(columns, row, strict=True)) for row in rows)

        merged = heapq.merge(
            *map(records, queries), key=lambda r: (r["time"], r["seq"] or 0), reverse=newest_first
        )
        events = list(islice(merged, pager.offset, stop))
        _add_details(connection, run, agent, events)
    return pager.page(events)


def strategies_of(database: Database, run: Run, agent: Record) -> list[tuple[float, str]]:
    """Each strategy that the agent has had, with the time since which it had it."""
    if agent["strategy"] is None:
        return []
    cohort, joined, timeline = agent["cohort"], agent["joined_at"], run.settings.timeline
    eras = timeline.changes(joined, run.time)
    switches = (era for era in eras if era.alters("cohorts", cohort, "strategy"))
    of_cohort = [
        (time, rules.cohorts[cohort].strategy)
        for time, rules in [
            (joined, timeline.rules_at(joined)),
            *((e.time, e.rules) for e in switches),
        ]
        if agent["left_at"] is None or time <= agent["left_at"]
    ]
    acts = schema.events[Adjustment].c
    query = sa.select(acts.time, acts.act).where(
        acts.run_id == run.id, acts.agent_id == agent["id"]
    )
    with database.read() as connection:
        rows = connection.execute(query.where(acts.act != RETIRED).order_by(acts.seq))
        given = [(time, act.removeprefix(NEW_STRATEGY)) for time, act in rows]
    return sorted(of_cohort + given, key=lambda each: each[0])


def why_it_quit(database: Database, run: Run, agent: Record) -> str | None:
    """An agent decides after a game or after giving up a wait, so the last of those is why."""
    if agent["left_reason"] != "quit":
        return None
    query = career_query(run, agent["id"], newest_first=True)
    careers = schema.careers.c
    is_occasion = (careers.event == "game") | (careers.detail == "abandoned")
    with database.read() as connection:
        events = connection.execute(query.where(is_occasion).limit(LONGEST_STREAK)).all()
        played = [event.seq for event in events if event.event == "game"]
        games = LogReader(connection, run).games(lambda columns: columns.seq.in_(played))
    if not events:
        return None
    if events[0].event != "game":
        return "giving up a wait in the queue"
    ranks = {game.seq: seats_by_agent(game)[agent["id"]].rank for game in games}
    if losses := len(list(takewhile(lambda seq: ranks[seq] > 1, played))):
        streak = f"{losses}{' or more' * (losses == len(games) and len(events) == LONGEST_STREAK)}"
        return "a loss" if streak == "1" else f"{streak} losses in a row"
    return "a win" if events[0].points == 1 else "a draw"


def _add_details(connection: sa.Connection, run: Run, agent: Record, events: list[Record]) -> None:
    def look_up(kind: Any, key: str, wanted: list[Any], *conditions: Any) -> dict[Any, Any]:
        table = schema.events[kind]
        query = sa.select(*(table.c[name] for name in kind._fields))
        query = query.where(table.c.run_id == run.id, table.c[key].in_(wanted))
        rows = connection.execute(query.where(*conditions)) if wanted else ()
        return {getattr(row, key): kind._make(row) for row in rows}

    def each(kind: str, field: str) -> list[Any]:
        return [event[field] for event in events if event["event"] == kind]

    log = LogReader(connection, run)
    played = log.games(lambda columns: columns.seq.in_(each("game", "seq")))
    games = {game.seq: seats_by_agent(game) for game in played}
    pickups = look_up(Pickup, "seq", each("pickup", "seq"))
    is_own = schema.events[Wait].c.agent_id == agent["id"]
    waits = look_up(Wait, "left_at", each("wait", "time"), is_own)
    others = chain(filter(None, (event["other_id"] for event in events)), *games.values())
    names = log.agents(others, "name")
    for event in events:
        if event["other_id"]:
            (event["other_name"],) = names[event["other_id"]]
        if seats := games.get(event["seq"]):
            seat = seats[agent["id"]]
            event["skill"] = agent["initial_skill"] if seat.skill is None else seat.skill
            event["rank"], event["sides"] = seat.rank, max(each.side for each in seats.values())
            event["teammates"] = [names[other][0] for other in seat.teammates]
            event["opponents"] = [names[other][0] for other in seat.opponents]
        elif pickup := pickups.get(event["seq"]):
            event["spiteful"] = pickup.spiteful
        elif event["event"] == "wait":
            event["waited"] = round(event["time"] - waits[event["time"]].entered_at, 6)
