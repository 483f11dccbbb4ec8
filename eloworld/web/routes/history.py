"""Reading a run's log: the ladder, the map and agents."""

from typing import Annotated, Any, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic_core import to_json

from eloworld.errors import InputError
from eloworld.history.browsing import career_slice, read_excerpt, trail_query
from eloworld.history.career_summary import CareerSummary
from eloworld.history.census import count_grades
from eloworld.history.dates import dates_of
from eloworld.history.finding import find_agent
from eloworld.history.league import league_table, season_start
from eloworld.history.milestones import find_milestones
from eloworld.history.standings import read_standings
from eloworld.scenario.crowd import turn_time
from eloworld.scenario.limits import MAX_TIME, TICK
from eloworld.store import schema
from eloworld.store.runs.catalog import Run, date_of
from eloworld.store.searching import search_names
from eloworld.web import responses
from eloworld.web.context import BegunRun, HasHungUp, NamedRun, Shared
from eloworld.web.paging import Page, Paging, Sought
from eloworld.web.reading.careers import career_page, lifts_query, strategies_of, why_it_quit
from eloworld.web.reading.marks import read_marks
from eloworld.web.reading.unmapped import read_unmapped
from eloworld.web.routes.times import At, From, Since, To, with_date, with_dates

router = APIRouter(prefix="/runs/{run}", tags=["The log"])
DEFAULT_WINDOW_TURNS = 10
SHORT_CAREER = 5_000  # games; a longer one is told by a worker
SHORT_TABLE = 50_000  # games, likewise


def _agent(
    shared: Shared, run: BegunRun, agent: Annotated[str, Path(description="Its id or name.")]
) -> dict[str, Any]:
    return find_agent(shared.database, run, agent)


NamedAgent = Annotated[dict[str, Any], Depends(_agent)]


@router.get("/standings", response_model=Page[responses.Standing])
def list_standings(
    shared: Shared,
    run: NamedRun,
    pager: Paging,
    at: At,
) -> Any:
    """The ladder, from the top."""
    return pager.of_all(read_standings(shared.database, run, at).dicts())


@router.get("/table", response_model=responses.LeagueTable)
def read_table(
    shared: Shared, run: BegunRun, pager: Paging, start: Since, end: To, has_hung_up: HasHungUp
) -> Any:
    """Wins, draws, losses and points in a range of time: by default a schedule's season, or all."""
    end = run.time if end is None else min(end, run.time)
    start = season_start(shared.database, run, end) if start is None else start
    if run.totals.games * (end - start) / run.time <= SHORT_TABLE:
        rows = league_table(shared.database, run, start, end)
    else:
        rows = shared.analyses.of(league_table, has_hung_up)(run, start, end)
    return pager.of_all(rows) | {"from": start, "to": end}


@router.get("/frames", response_model=responses.Window)
def read_frames(
    shared: Shared,
    run: NamedRun,
    start: From,
    end: To,
    every: Annotated[
        float | None, Query(ge=TICK, le=MAX_TIME, description="The time between frames.")
    ] = None,
) -> Response:
    """The map over a window of time, by default ten turns long: frames, and the events between.

    A window that would exceed the row limit ends early: request the rest from its `to`.
    """
    present, most = run.totals.joined - run.totals.retired, shared.limits.map_agents
    if present > most:
        raise InputError(f"run {run.id} has {present:,} agents; the map's limit is {most:,}")
    if end is None:
        end = start + DEFAULT_WINDOW_TURNS * turn_time(run.settings)
    window = read_excerpt(shared.database, run, start, end, every, shared.limits.window_rows)
    frames = [
        with_date(run, {"time": each.time})
        | {"agents": [*each.agents.values()], "items": [*each.items.values()]}
        for each in window.frames
    ]
    events = list(map(responses.event_as_json, window.events))
    # Encoded directly: validating so many rows on the way out would double the time.
    body = {"from": window.start, "to": window.end, "frames": frames, "events": events}
    body |= read_unmapped(shared.database, run, window)
    return Response(to_json(body), media_type="application/json")


@router.get("/grades", response_model=responses.Census)
def read_grades(shared: Shared, run: NamedRun) -> Any:
    """The population by grade, sampled up to about 100 times over the run."""
    times, grades = count_grades(shared.database, run)
    return {"times": times, "dates": dates_of(run, times), "grades": grades}


@router.get("/marks", response_model=Page[responses.TimelineMark])
def list_marks(shared: Shared, run: NamedRun, pager: Paging) -> Any:
    """The changes and spiteful pickups so far, as about 200 marks of each kind at the most."""
    return with_dates(run, pager.of_all(read_marks(shared.database, run)))


@router.get("/agents", response_model=Page[responses.ListedAgent])
def list_agents(
    shared: Shared,
    run: NamedRun,
    pager: Paging,
    end: To,
    search: Sought = "",
    left: Annotated[
        Literal["quit", "retired"] | None,
        Query(description="Only those who left in this way before `to`, the latest first."),
    ] = None,
) -> Any:
    """Everyone who joined before `to`, by id. A name that equals the search comes first."""
    agents = schema.agents.c
    query = sa.select(schema.agents).where(agents.run_id == run.id)
    if search:
        names = search_names(shared.database, schema.agents, search, agents.run_id == run.id)
        query = query.where(names.holds).order_by(sa.case((names.equals, 0), else_=1))
    if left:
        has_quit = sa.func.coalesce(agents.left_reason, "") == "quit"
        query = query.where(agents.left_at.is_not(None), has_quit if left == "quit" else ~has_quit)
        query = query.order_by(agents.left_at.desc())
    if end is not None:
        query = query.where((agents.left_at if left else agents.joined_at) < end)
    page = pager.of_query(shared.database, query.order_by(agents.id))
    return page | {"items": [_listed(run, agent) for agent in page["items"]]}


def _listed(run: Run, agent: dict[str, Any]) -> dict[str, Any]:
    return agent | {"joined_on": date_of(run, agent["joined_at"])}


@router.get("/agents/{agent}", response_model=responses.AgentInFull)
def read_agent(shared: Shared, run: NamedRun, agent: NamedAgent) -> Any:
    """An agent's current state, with its record, peak, rivals and rating curve."""
    story = CareerSummary(shared.database, run, agent).story()
    return _listed(run, agent) | {
        "story": story,
        "strategies": strategies_of(shared.database, run, agent),
        "quit_after": why_it_quit(shared.database, run, agent),
    }


@router.get(
    "/agents/{agent}/career",
    response_model=Page[responses.CareerEvent],
    response_model_exclude_unset=True,
)
def list_career(
    shared: Shared,
    run: NamedRun,
    agent: NamedAgent,
    pager: Paging,
    start: From,
    end: To,
    event: Annotated[responses.CareerKind | None, Query(description="Only this kind.")] = None,
    order: Annotated[Literal["asc", "desc"], Query(description="Oldest or newest first.")] = "asc",
    floor: Annotated[bool, Query(description="Include lifts to the rating floor.")] = False,
) -> Any:
    """An agent's games, rejections, pickups, resets and waits."""
    database, newest_first = shared.database, order == "desc"
    queries = [career_slice(database, run, agent["id"], start, end, event, newest_first)]
    if event == "floor" or (floor and event is None):
        queries.append(lifts_query(run, agent["id"], start, end, newest_first))
    return with_dates(run, career_page(database, run, agent, queries, newest_first, pager))


@router.get(
    "/agents/{agent}/milestones",
    response_model=Page[responses.StoryEvent],
    response_model_exclude_unset=True,
)
def list_milestones(
    shared: Shared, run: NamedRun, agent: NamedAgent, pager: Paging, has_hung_up: HasHungUp
) -> Any:
    """The few events that sum up an agent's career, as `career --story` tells them."""
    if agent["games"] <= SHORT_CAREER:
        found = find_milestones(shared.database, run, agent)
    else:
        found = shared.analyses.of(find_milestones, has_hung_up)(run, agent)
    return with_dates(run, pager.of_all([each._asdict() for each in found]))


@router.get("/agents/{agent}/trail", response_model=Page[responses.Step])
def list_trail(
    shared: Shared, run: NamedRun, agent: NamedAgent, pager: Paging, start: From, end: To
) -> Any:
    """The cells to which an agent moved."""
    return pager.of_query(shared.database, trail_query(run, agent["id"], start, end))
