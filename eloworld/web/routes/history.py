"""Reading a run's log: the ladder, the map and agents."""

from typing import Annotated, Any, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic_core import to_json

from eloworld.errors import InputError
from eloworld.history.browsing import career_slice, read_excerpt, trail_query
from eloworld.history.career_summary import CareerSummary
from eloworld.history.census import count_grades
from eloworld.history.finding import find_agent
from eloworld.history.milestones import find_milestones
from eloworld.history.standings import read_standings
from eloworld.scenario.crowd import turn_time
from eloworld.scenario.limits import MAX_TIME, TICK
from eloworld.store import schema
from eloworld.web import responses
from eloworld.web.context import BegunRun, HasHungUp, NamedRun, Shared
from eloworld.web.paging import Page, Paging, Sought
from eloworld.web.reading.careers import career_page, lifts_query, strategies_of
from eloworld.web.reading.marks import read_marks
from eloworld.web.reading.unmapped import read_unmapped

router = APIRouter(prefix="/runs/{run}", tags=["The log"])
DEFAULT_WINDOW_TURNS = 10
SHORT_CAREER = 5_000  # games; a longer one is told by a worker


def _time(description: str, alias: str | None = None) -> Any:
    return Query(ge=0, le=MAX_TIME, alias=alias, description=description)


From = Annotated[float, _time("The start of the time range.", "from")]
To = Annotated[float | None, _time("The end of the time range, exclusive.", "to")]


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
    at: Annotated[float | None, _time("A past time; by default the latest in the log.")] = None,
) -> Any:
    """The ladder, from the top."""
    return pager.of_all(read_standings(shared.database, run, at).dicts())


@router.get("/frames", response_model=responses.Window)
def read_frames(
    shared: Shared,
    run: NamedRun,
    start: From = 0,
    end: To = None,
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
        {"time": each.time, "agents": [*each.agents.values()], "items": [*each.items.values()]}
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
    return {"times": times, "grades": grades}


@router.get("/marks", response_model=Page[responses.TimelineMark])
def list_marks(shared: Shared, run: NamedRun, pager: Paging) -> Any:
    """The changes and spiteful pickups so far, as about 200 marks of each kind at the most."""
    return pager.of_all(read_marks(shared.database, run))


@router.get("/agents", response_model=Page[responses.AgentInBrief])
def list_agents(shared: Shared, run: NamedRun, pager: Paging, search: Sought = "") -> Any:
    """Everyone who has joined, by id. A name that equals the search comes first."""
    agents = schema.agents.c
    query = sa.select(schema.agents).where(agents.run_id == run.id)
    if search:
        query = query.where(agents.name.icontains(search, autoescape=True))
        query = query.order_by(sa.func.lower(agents.name) != sa.func.lower(search))
    return pager.of_query(shared.database, query.order_by(agents.id))


@router.get("/agents/{agent}", response_model=responses.AgentInFull)
def read_agent(shared: Shared, run: NamedRun, agent: NamedAgent) -> Any:
    """An agent's current state, with its record, peak, rivals and rating curve."""
    story = CareerSummary(shared.database, run, agent).story()
    return {**agent, "story": story, "strategies": strategies_of(shared.database, run, agent)}


@router.get("/agents/{agent}/career", response_model=Page[responses.CareerEvent])
def list_career(
    shared: Shared,
    run: NamedRun,
    agent: NamedAgent,
    pager: Paging,
    start: From = 0,
    end: To = None,
    event: Annotated[responses.CareerKind | None, Query(description="Only this kind.")] = None,
    order: Annotated[Literal["asc", "desc"], Query(description="Oldest or newest first.")] = "asc",
    floor: Annotated[bool, Query(description="Include lifts to the rating floor.")] = False,
) -> Any:
    """An agent's games, rejections, pickups, resets and waits."""
    database, newest_first = shared.database, order == "desc"
    queries = [career_slice(database, run, agent["id"], start, end, event, newest_first)]
    if event == "floor" or (floor and event is None):
        queries.append(lifts_query(run, agent["id"], start, end, newest_first))
    return career_page(database, run, agent, queries, newest_first, pager)


@router.get("/agents/{agent}/milestones", response_model=Page[responses.StoryEvent])
def list_milestones(
    shared: Shared, run: NamedRun, agent: NamedAgent, pager: Paging, has_hung_up: HasHungUp
) -> Any:
    """The few events that sum up an agent's career, as `career --story` tells them."""
    if agent["games"] <= SHORT_CAREER:
        found = find_milestones(shared.database, run, agent)
    else:
        found = shared.analyses.of(find_milestones, has_hung_up)(run, agent)
    return pager.of_all([each._asdict() for each in found])


@router.get("/agents/{agent}/trail", response_model=Page[responses.Step])
def list_trail(
    shared: Shared, run: NamedRun, agent: NamedAgent, pager: Paging, start: From = 0, end: To = None
) -> Any:
    """The cells to which an agent moved."""
    return pager.of_query(shared.database, trail_query(run, agent["id"], start, end))
