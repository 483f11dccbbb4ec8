"""What a plugin's change or pairing is shown."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from eloworld.model.agent import Agent
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks

SHOWN = ("id", "name", "cohort", "strategy", "rating", "grade", "games", "wins", "draws", "losses")


class AgentView:
    """An agent that cannot be altered. Its true skill is hidden."""

    __slots__ = ("_agent", "_tick")

    def __init__(self, agent: Agent, tick: int) -> None:
        self._agent, self._tick = agent, tick

    def __getattr__(self, name: str) -> Any:
        if name not in SHOWN:
            known = ", ".join(each for each in dir(self) if each[0] != "_")
            raise AttributeError(f"an agent has no '{name}'; it has {known}")
        return getattr(self._agent, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.__slots__:
            raise AttributeError(f"an agent's '{name}' is read-only; a change acts through `world`")
        object.__setattr__(self, name, value)

    def __dir__(self) -> list[str]:
        return [*SHOWN, *dir(type(self))]

    def __repr__(self) -> str:
        return f"<agent {self.id}, {self.name}>"

    @property
    def joined_at(self) -> float:
        return self._agent.joined_at / TICKS_PER_UNIT

    @property
    def idle_for(self) -> float:
        """The time since its last game ended, or since it joined."""
        return (self._tick - ticks(self._agent.idle_since or 0)) / TICKS_PER_UNIT

    @property
    def party(self) -> int | None:
        return self._agent.party or None

    @property
    def rating_state(self) -> Any:
        return deepcopy(self._agent.rating_state)


class Round(list[AgentView]):
    """The players who are free, in order of id. `memory` is saved with the run."""

    def __init__(
        self, free: Iterable[Agent], tick: int, memory: dict[str, Any], random: Callable[[], float]
    ) -> None:
        super().__init__(AgentView(agent, tick) for agent in free)
        self.time, self.memory, self.random = tick / TICKS_PER_UNIT, memory, random
