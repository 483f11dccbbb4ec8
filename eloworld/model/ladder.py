"""The free agents sorted by rating, for worlds where everybody sees everybody."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from math import inf, nextafter

from eloworld.model.agent import Agent, Player
from eloworld.model.field import Index

BLOCK = 1024
DRAWS_BEFORE_LISTING = 8


class Ladder(Index):
    """Rising by rating, then falling by id, so that a walk downward meets the lowest id first.

    It is cut into blocks, since inserting into one list of 100,000 costs more than a whole turn.
    Ratings are listed beside the agents because bisecting bare floats is what makes it quick.
    """

    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__(random)
        self._blocks: list[tuple[list[float], list[Agent]]] = [([], [])]
        # Where each block but the first begins: (rating, -id), and the rating alone.
        self._fences: list[tuple[float, int]] = []
        self._fence_ratings: list[float] = []

    def add(self, agent: Agent) -> None:
        rating = agent.rating
        block = bisect_right(self._fences, (rating, -agent.id)) if self._fences else 0
        ratings, agents = self._blocks[block]
        position = bisect_right(ratings, rating)
        if position and ratings[position - 1] == rating:
            position = _among_equals(ratings, agents, agent)
        ratings.insert(position, rating)
        agents.insert(position, agent)
        if len(agents) > BLOCK:
            self._split(block)

    def remove(self, agent: Agent) -> None:
        rating = agent.rating
        block = bisect_right(self._fences, (rating, -agent.id)) if self._fences else 0
        ratings, agents = self._blocks[block]
        position = bisect_left(ratings, rating)
        if agents[position] is not agent:
            position = _among_equals(ratings, agents, agent)
        del ratings[position], agents[position]
        if not agents and self._fences:
            fence = max(block - 1, 0)
            del self._blocks[block], self._fences[fence], self._fence_ratings[fence]

    def highest(self, me: Player, low: float, high: float) -> Player | None:
        block = bisect_left(self._fence_ratings, high) if self._fences else 0
        ratings, agents = self._blocks[block]
        position = bisect_left(ratings, high)
        avoids, now = me.avoids, self.tick  # type: ignore[attr-defined]
        while True:
            while position > 0:
                position -= 1
                if ratings[position] <= low:
                    return None
                other = agents[position]
                # This is `offers`, written out: most turns of most runs come through here.
                if other is not me and (other.id not in avoids or avoids[other.id] <= now):
                    return other
            if not block:
                return None
            block -= 1
            ratings, agents = self._blocks[block]
            position = len(agents)

    def lowest(self, me: Player, low: float, high: float) -> Player | None:
        weakest = next(self._offered(me, low, high), None)
        if weakest is None:
            return None
        return self.highest(me, low, nextafter(weakest.rating, inf))

    def anyone(self, me: Player, low: float, high: float) -> Player | None:
        assert isinstance(me, Agent)
        spans = list(self._spans(low, high))
        count = sum(len(span) for _, span in spans)
        for _ in range(DRAWS_BEFORE_LISTING if count else 0):
            drawn = int(self.random() * count)
            for agents, span in spans:
                if drawn < len(span):
                    if self.offers(me, agents[span[drawn]]):
                        return agents[span[drawn]]
                    break
                drawn -= len(span)
        # So many misses mean that few in the range are on offer.
        offered = list(self._offered(me, low, high))
        return offered[int(self.random() * len(offered))] if offered else None

    def _offered(self, me: Player, low: float, high: float) -> Iterator[Agent]:
        assert isinstance(me, Agent)
        for agents, span in self._spans(low, high):
            for position in span:
                if self.offers(me, agents[position]):
                    yield agents[position]

    def _spans(self, low: float, high: float) -> Iterator[tuple[list[Agent], range]]:
        first, last = bisect_right(self._fence_ratings, low), bisect_left(self._fence_ratings, high)
        for block in range(first, last + 1):
            ratings, agents = self._blocks[block]
            start = bisect_right(ratings, low) if block == first else 0
            end = bisect_left(ratings, high) if block == last else len(ratings)
            yield agents, range(start, end)

    def _split(self, block: int) -> None:
        ratings, agents = self._blocks[block]
        half = len(agents) // 2
        self._blocks.insert(block + 1, (ratings[half:], agents[half:]))
        self._fences.insert(block, (ratings[half], -agents[half].id))
        self._fence_ratings.insert(block, ratings[half])
        del ratings[half:], agents[half:]


def _among_equals(ratings: list[float], agents: list[Agent], agent: Agent) -> int:
    first, end = bisect_left(ratings, agent.rating), bisect_right(ratings, agent.rating)
    return bisect_left(agents, -agent.id, first, end, key=lambda other: -other.id)
