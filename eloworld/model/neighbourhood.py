"""The free agents filed by place, for worlds with limited sight."""

from collections.abc import Callable

from eloworld.model.agent import Agent, Player
from eloworld.model.field import Index


class Neighbourhood(Index):
    """Tiles as wide as sight is long, so that all an agent can see lies on nine of them."""

    def __init__(self, random: Callable[[], float], sight: int) -> None:
        super().__init__(random)
        self._sight = sight
        self._side = max(sight, 1)
        self._tiles: dict[tuple[int, int], dict[int, Agent]] = {}

    def add(self, agent: Agent) -> None:
        self._tiles.setdefault(self._tile(agent.x, agent.y), {})[agent.id] = agent

    def remove(self, agent: Agent) -> None:
        tile = self._tile(agent.x, agent.y)
        del self._tiles[tile][agent.id]
        if not self._tiles[tile]:
            del self._tiles[tile]

    def offers(self, me: Agent, other: Agent) -> bool:
        in_sight = max(abs(other.x - me.x), abs(other.y - me.y)) <= self._sight
        return in_sight and super().offers(me, other)

    def highest(self, me: Player, low: float, high: float) -> Player | None:
        return min(self._offered(me, low, high), key=lambda a: (-a.rating, a.id), default=None)

    def lowest(self, me: Player, low: float, high: float) -> Player | None:
        return min(self._offered(me, low, high), key=lambda a: (a.rating, a.id), default=None)

    def anyone(self, me: Player, low: float, high: float) -> Player | None:
        # Sorted, because the order within a tile does not survive a snapshot.
        offered = sorted(self._offered(me, low, high), key=lambda other: other.id)
        return offered[int(self.random() * len(offered))] if offered else None

    def _tile(self, x: int, y: int) -> tuple[int, int]:
        return x // self._side, y // self._side

    def _offered(self, me: Player, low: float, high: float) -> list[Agent]:
        assert isinstance(me, Agent)
        column, row = self._tile(me.x, me.y)
        return [
            other
            for x in (column - 1, column, column + 1)
            for y in (row - 1, row, row + 1)
            if (tile := self._tiles.get((x, y)))
            for other in tile.values()
            if low < other.rating < high and self.offers(me, other)
        ]
