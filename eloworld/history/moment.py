"""The world at one time, and the events that lead from one moment to the next."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class AgentAt:
    id: int
    name: str
    cohort: str
    x: int
    y: int
    rating: float
    games: int
    skill: float  # true skill; one that grows with practice is as of the last keyframe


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


class Join(NamedTuple):
    time: float
    agent_id: int
    name: str
    cohort: str
    x: int
    y: int
    rating: float
    games: int
    skill: float


class Leave(NamedTuple):
    time: float
    agent_id: int


class Move(NamedTuple):
    time: float
    agent_id: int
    x: int
    y: int
    target_id: int | None


class Game(NamedTuple):
    time: float  # when it ended
    seq: int
    started_at: float
    challenger_id: int
    opponent_id: int
    x: int
    y: int
    result: float
    challenger_score: float
    opponent_score: float
    challenger_before: float
    challenger_after: float
    opponent_before: float
    opponent_after: float


class Rejection(NamedTuple):
    time: float
    seq: int
    challenger_id: int
    target_id: int
    x: int
    y: int
    reason: str


class Pickup(NamedTuple):
    time: float
    seq: int
    agent_id: int
    item_id: int
    item: str
    x: int
    y: int
    returns_at: float
    spiteful: bool


class Adjustment(NamedTuple):
    time: float
    seq: int
    agent_id: int
    reason: str
    rating_before: float
    rating_after: float


Event = Join | Leave | Move | Game | Rejection | Pickup | Adjustment


def apply(moment: Moment, event: Event) -> None:
    agents = moment.agents
    if isinstance(event, Move):
        agent = agents[event.agent_id]
        agent.x, agent.y = event.x, event.y
    elif isinstance(event, Game):
        challenger, opponent = agents[event.challenger_id], agents[event.opponent_id]
        challenger.rating, opponent.rating = event.challenger_after, event.opponent_after
        challenger.games += 1
        opponent.games += 1
    elif isinstance(event, Pickup):
        moment.items[event.item_id].returns_at = event.returns_at
    elif isinstance(event, Adjustment):
        agents[event.agent_id].rating = event.rating_after
    elif isinstance(event, Join):
        agents[event.agent_id] = AgentAt(*event[1:])
    elif isinstance(event, Leave):
        del agents[event.agent_id]
