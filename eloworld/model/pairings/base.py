from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from eloworld.model.agent import NEVER, Agent
from eloworld.scenario.limits import ticks
from eloworld.scenario.matchmaking import ScheduleSettings
from eloworld.scenario.sections import MatchSettings


class Meeting(NamedTuple):
    sides: list[list[Agent]]
    is_neutral: bool = False


def duel(first: Agent, second: Agent, is_neutral: bool = False) -> Meeting:
    return Meeting([[first], [second]], is_neutral)


class PairingContext(NamedTuple):
    settings: ScheduleSettings
    match: MatchSettings
    agents: Mapping[int, Agent]  # those present, in order of id
    state: dict[str, Any]  # saved with the run, as JSON
    random: Callable[[], float]
    count_skipped: Callable[[], None]
    start: int  # the first tick that is still to come


def is_free(agent: Agent, now: int) -> bool:
    """It is in no game, has no break to wake from, and is not about to leave."""
    return not agent.partner and agent.wake == NEVER and now < agent.retires_at


class Pairing(ABC):
    def __init__(self, context: PairingContext) -> None:
        self.context, self.state = context, context.state

    @abstractmethod
    def next_time(self, now: int) -> int:
        """The next tick, from this one on, at which it may have pairs to give."""

    @abstractmethod
    def take_pairs(self, now: int) -> list[Meeting]: ...

    def notice(self, agent: Agent) -> None:  # noqa: B027 - only fixtures wait for somebody
        """The agent has joined, come free or left."""


class Rounds(Pairing):
    """A round starts at each multiple of `schedule.every`."""

    def __init__(self, context: PairingContext) -> None:
        super().__init__(context)
        self._every = ticks(context.settings.every)
        self._next_round = -(-context.start // self._every) * self._every

    @abstractmethod
    def pair(self, free: list[Agent]) -> list[Meeting]:
        """One round. The players come in order of id."""

    def next_time(self, now: int) -> int:
        return self._next_round

    def take_pairs(self, now: int) -> list[Meeting]:
        if now < self._next_round:
            return []
        self._next_round += self._every
        return self.pair([each for each in self.context.agents.values() if is_free(each, now)])
