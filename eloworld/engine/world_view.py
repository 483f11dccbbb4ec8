"""The world as a plugin's change sees it, and acts on it."""

from collections.abc import Coroutine, Generator
from numbers import Real
from typing import Any

from eloworld.engine.world import World
from eloworld.errors import suggest
from eloworld.events import NEW_STRATEGY, RETIRED
from eloworld.model.agent import Agent
from eloworld.model.guards import FunctionGuard
from eloworld.model.registry import CHANGES, STRATEGIES
from eloworld.model.views import AgentView
from eloworld.scenario.limits import MAX_RATING
from eloworld.scenario.timeline import Era


class WorldView:
    """`agents` are those present, in order of id. `memory` is saved with the run."""

    def __init__(self, world: World, era: Era) -> None:
        staying = (agent for agent in world.agents.values() if not agent.retired_by)
        self._agents = {AgentView(agent, era.tick): agent for agent in staying}
        self._keeper, self._era = world.scorekeeper, era
        self.time, self.agents = era.time, tuple(self._agents)
        self.options: dict[str, Any] = dict(era.change.options)
        self.memory, self.random = world.memory, world.streams[f"changes/{era.name}"]

    def set_rating(self, agent: AgentView, rating: float) -> None:
        """The rating system keeps its state, and the floor applies."""
        if not (isinstance(rating, Real) and abs(rating) <= MAX_RATING):
            raise ValueError(
                f"a rating must be a number within ±{MAX_RATING:,}, not {rating!r:.60}"
            )
        self._keeper.set_rating(self._own(agent), float(rating), self._era.time, self._era.name)

    def set_strategy(self, agent: AgentView, name: str) -> None:
        if name not in STRATEGIES.names:
            raise ValueError(f"no strategy {name!r:.60}; {suggest(str(name), STRATEGIES.names)}")
        if (own := self._own(agent)).strategy != name:
            own.strategy = str(name)
            self._keeper.note_act(own, NEW_STRATEGY + name, self._era.time, self._era.name)

    def retire(self, agent: AgentView) -> None:
        """It leaves at once, or when its game ends."""
        if not (own := self._own(agent)).retired_by:
            own.quit(self._era.tick)
            own.retired_by = self._era.name
            self._keeper.note_act(own, RETIRED, self._era.time, self._era.name)

    def _own(self, agent: AgentView) -> Agent:
        if not isinstance(agent, AgentView) or agent not in self._agents:
            raise ValueError(f"{agent!r:.60} is not one of world.agents")
        return self._agents[agent]


def call_change(world: World, era: Era) -> None:
    if name := era.change.call:
        guard = FunctionGuard(f"change '{name}'", CHANGES.plugin(name, f"changes.{era.name}.call"))
        view = WorldView(world, era)
        if isinstance(result := guard.call(guard.function, view), Generator | Coroutine):
            result.close()
            raise guard.wrong_answer(
                "a change is no SimPy process, and may not use yield or async; to act again "
                f"later, set changes.{era.name}.every"
            )
        guard.keep_memory(view.memory, world.memory, "world.memory")
