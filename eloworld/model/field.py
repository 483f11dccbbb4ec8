"""The free agents, as a strategy may search them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf, nextafter

from eloworld.model.agent import Agent, Player
from eloworld.scenario.limits import TICKS_PER_UNIT


class Field(ABC):
    """Finds an opponent for `me` among those rated strictly between `low` and `high`.

    Only an agent that is free, in sight and not being avoided is found. Ties go to the lowest id.
    """

    def __init__(self, random: Callable[[], float]) -> None:
        self.random = random  # the run's own draws from [0, 1), the only ones that resume exactly
        self.tick = 0

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_UNIT

    @abstractmethod
    def highest(self, me: Player, low: float, high: float) -> Player | None: ...

    @abstractmethod
    def lowest(self, me: Player, low: float, high: float) -> Player | None: ...

    @abstractmethod
    def anyone(self, me: Player, low: float, high: float) -> Player | None:
        """One at random, each as likely as the next."""

    def closest(self, me: Player, rating: float, reach: float) -> Player | None:
        """The one rated nearest to `rating`, and strictly within `reach` of it."""
        above = self.lowest(me, rating, rating + reach)
        below = self.highest(me, rating - reach, nextafter(rating, inf))
        if above is None or below is None:
            return above or below
        return min(above, below, key=lambda other: (abs(other.rating - rating), other.id))


class Index(Field):
    """The engine's side of a field: it files agents as they become free."""

    @abstractmethod
    def add(self, agent: Agent) -> None: ...

    @abstractmethod
    def remove(self, agent: Agent) -> None:
        """Call before the agent's rating changes, or its cell if it is filed by place."""

    def refile(self, agent: Agent, x: int, y: int) -> None:
        """Move a free agent that is filed by place."""
        self.remove(agent)
        agent.x, agent.y = x, y
        self.add(agent)

    def offers(self, me: Agent, other: Agent) -> bool:
        """Whether `me` may seek `other`, given that it is free."""
        return other is not me and me.avoids.get(other.id, 0) <= self.tick
