from abc import ABC, abstractmethod

from eloworld.engine.clock import Alarm, Process
from eloworld.engine.match import Referee
from eloworld.engine.world import World
from eloworld.model.agent import Agent


class Matchmaker(ABC):
    """Decides who meets whom, and hands each pair to the referee."""

    def __init__(self, world: World) -> None:
        self.world, self.referee = world, Referee(world)

    @abstractmethod
    def first_turn(self, now: int) -> int:
        """When an agent that joins now first acts."""

    @abstractmethod
    def take_in(self, agent: Agent, alarm: Alarm) -> Process:
        """The process of a new or restored agent, whose alarm is set. It ends with `world.retire`.

        It keeps nothing in its frame across a yield: a restored agent re-enters at its `phase`.
        """
