from collections import deque
from itertools import groupby
from typing import TypedDict

from eloworld.model.agent import Agent
from eloworld.model.pairings.base import Meeting, Rounds, duel

MOST_SEAT_IMBALANCE = 2
Two = tuple[Agent, Agent]


class Entrant(TypedDict):
    earlier_points: float  # those that it brought to the tournament
    met: list[int]
    seats: list[int]  # 1 for each first seat, and -1 for each second
    byes: int


class Swiss(Rounds):
    """Equal scores meet, top half against bottom half. Who cannot, moves down a group."""

    def pair(self, free: list[Agent]) -> list[Meeting]:
        state = self.state
        if len(free) < 2:
            return []
        if not state or state["rounds"] >= self.context.settings.rounds:
            state.update(rounds=0, entrants={})
        state["rounds"] += 1
        for agent in free:
            entrant = Entrant(earlier_points=_points(agent), met=[], seats=[], byes=0)
            state["entrants"].setdefault(str(agent.id), entrant)
        ranking = sorted(free, key=lambda agent: (-self._score(agent), -agent.rating))
        if len(ranking) % 2:
            resting = min(reversed(ranking), key=lambda agent: self._entrant(agent)["byes"])
            self._entrant(resting)["byes"] += 1
            ranking.remove(resting)
        pairs: list[Two] = []
        left: list[Agent] = []
        for _, group in groupby(ranking, self._score):
            left = self._pair_group([*left, *group], pairs)
        for one, other in zip(left[::2], left[1::2], strict=True):
            self._fit_in(one, other, pairs)
        return [self._seat(*two, board) for board, two in enumerate(pairs)]

    def _pair_group(self, group: list[Agent], pairs: list[Two]) -> list[Agent]:
        """Give those who are left over."""
        half, left = len(group) // 2, deque[Agent]()
        lower = deque(group[half:])
        for agent in group[:half]:
            if not self._take_opponent(agent, lower, pairs):
                left.append(agent)
        left, unpaired = left + lower, []
        while left:
            if not self._take_opponent(agent := left.popleft(), left, pairs):
                unpaired.append(agent)
        return unpaired

    def _take_opponent(self, agent: Agent, candidates: deque[Agent], pairs: list[Two]) -> bool:
        if other := next((each for each in candidates if self._may_meet(agent, each)), None):
            candidates.remove(other)
            pairs.append((agent, other))
        return other is not None

    def _fit_in(self, one: Agent, other: Agent, pairs: list[Two]) -> None:
        """Two who should not meet swap with the lowest pair that allows it, if there is one."""
        for board in reversed(range(len(pairs))):
            for upper, lower in (pairs[board], pairs[board][::-1]):
                if self._may_meet(upper, one) and self._may_meet(lower, other):
                    pairs[board], one = (upper, one), lower
                    pairs.append((one, other))
                    return
        pairs.append((one, other))

    def _may_meet(self, one: Agent, other: Agent) -> bool:
        first, second = self._entrant(one), self._entrant(other)
        imbalance = abs(sum(first["seats"]) + sum(second["seats"]))
        return other.id not in first["met"] and imbalance < 2 * MOST_SEAT_IMBALANCE

    def _seat(self, upper: Agent, lower: Agent, board: int) -> Meeting:
        """The first seat goes to who has had it less, or else less recently."""

        def use_of_first_seat(agent: Agent) -> tuple[int, list[int]]:
            seats = self._entrant(agent)["seats"]
            return sum(seats), seats[::-1]

        first, second = sorted(
            (lower, upper) if board % 2 else (upper, lower), key=use_of_first_seat
        )
        for agent, other, seat in ((first, second, 1), (second, first, -1)):
            self._entrant(agent)["met"].append(other.id)
            self._entrant(agent)["seats"].append(seat)
        return duel(first, second)

    def _score(self, agent: Agent) -> float:
        return _points(agent) - self._entrant(agent)["earlier_points"]

    def _entrant(self, agent: Agent) -> Entrant:
        entrant: Entrant = self.state["entrants"][str(agent.id)]
        return entrant


def _points(agent: Agent) -> float:
    return agent.wins + agent.draws / 2
