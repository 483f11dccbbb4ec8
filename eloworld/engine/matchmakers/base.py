from abc import ABC, abstractmethod

from eloworld.engine.clock import Alarm, Process
from eloworld.engine.habits import Habits
from eloworld.engine.match import Referee
from eloworld.engine.world import World
from eloworld.model.agent import Agent
from eloworld.model.field import Field


class Matchmaker(ABC):
    """Decides who meets whom, and hands each pair to the referee.

    It is made anew at each resume, so it keeps its state on agents or in `world.matchmaker_state`.
    """

    def __init__(self, world: World, field: Field) -> None:
        """`field` is what strategies may search."""
        self.world, self.habits = world, Habits(world, field)
        self.referee = Referee(world, self.habits)

    @abstractmethod
    def first_turn(self, now: int) -> int:
        """When an agent that joins now first acts."""

    @abstractmethod
    def take_in(self, agent: Agent, alarm: Alarm) -> Process:
        """The process of a new or restored agent, until `world.retire`. It first awaits the alarm.

        It keeps nothing in its frame across a yield: a restored agent re-enters at its `phase`.
        """

    def dismiss(self, agent: Agent, now: int) -> None:
        """Retire a restored agent that is in no game, instead of taking it in."""
        self.world.retire(agent, now)
