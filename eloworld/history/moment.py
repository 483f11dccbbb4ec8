"""The world at one time, and how each event changes it."""

from dataclasses import dataclass, field

from eloworld.events import Adjustment, AnyGame, Event, Join, Leave, Move, Pickup


@dataclass(slots=True)
class AgentAt:
    id: int
    name: str
    cohort: str
    x: int | None  # None where there is no map
    y: int | None
    rating: float
    games: int
    skill: float | None  # true skill; one that changes is as of the last keyframe


@dataclass(slots=True)
class ItemAt:
    id: int
    name: str
    x: int
    y: int
    returns_at: float  # it is there when this is not after the moment's time


@dataclass(slots=True)
class Moment:
    """Everything before `time` has happened. At time 0 the founders are already there."""

    time: float
    agents: dict[int, AgentAt]
    items: dict[int, ItemAt]
    waiting: dict[int, float] = field(default_factory=dict)  # by id, when it entered the queue


def apply(moment: Moment, event: Event) -> None:
    agents = moment.agents
    if isinstance(event, Move):
        agent = agents[event.agent_id]
        agent.x, agent.y = event.x, event.y
    elif isinstance(event, AnyGame):
        for seat in event.seats():
            agents[seat.agent_id].rating, agents[seat.agent_id].games = seat.after, seat.game
    elif isinstance(event, Pickup):
        moment.items[event.item_id].returns_at = event.returns_at
    elif isinstance(event, Adjustment):
        agents[event.agent_id].rating = event.rating_after
    elif isinstance(event, Join):
        agents[event.agent_id] = AgentAt(*event[1:])
    elif isinstance(event, Leave):
        del agents[event.agent_id]
