"""The state that every part of the engine shares."""

from collections.abc import Callable, Mapping

from eloworld.engine.clock import Clock
from eloworld.engine.foraging import Foraging
from eloworld.engine.records import Log, Origin
from eloworld.engine.scorekeeper import Scorekeeper
from eloworld.engine.streams import Streams
from eloworld.events import Row
from eloworld.model.agent import Agent, Traits
from eloworld.model.dice import make_dice
from eloworld.model.registry import make_strategies
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.quantity import Quantity
from eloworld.scenario.settings import Scenario


class World:
    def __init__(
        self, scenario: Scenario, origin: Origin, clock: Clock, log: Log, drawn: Mapping[str, int]
    ) -> None:
        self.scenario, self.clock, self.log = scenario, clock, log
        self.streams = Streams(origin.seed, drawn)
        self.agents: dict[int, Agent] = {}
        self.traits: dict[int, Traits] = {}
        self.strategies = make_strategies(scenario, self.agents)
        self.scorekeeper = Scorekeeper(scenario, log)
        self.dice = make_dice(scenario)
        self.foraging = (
            Foraging(scenario, origin, self.agents, self.traits, log)
            if scenario.resources
            else None
        )

    def duration(self, quantity: Quantity) -> Callable[[], int]:
        return quantity.whole_sampler(self.streams["timing"], TICKS_PER_UNIT)

    def admit(self, agent: Agent, traits: Traits) -> None:
        self.agents[agent.id], self.traits[agent.id] = agent, traits
        self.scorekeeper.enrol(agent, agent.joined_at / TICKS_PER_UNIT)
        if self.foraging:
            self.foraging.equip(agent)

    def retire(self, agent: Agent, now: int) -> None:
        self.log.retired.append(self.describe(agent, now / TICKS_PER_UNIT))
        self.log.totals.retired += 1
        self.log.totals.exit_points += agent.rating
        del self.agents[agent.id], self.traits[agent.id]
        if self.foraging:
            del self.foraging.kits[agent.id]

    def describe(self, agent: Agent, left_at: float | None = None) -> Row:
        """An `AgentRow`."""
        traits = self.traits[agent.id]
        return (
            agent.id, agent.name, agent.cohort, agent.strategy, traits.skill, traits.initial_skill,
            self.dice.true_rating(traits.skill), agent.whim, traits.spite,
            traits.initial_rating, traits.initial_games, traits.initial_x, traits.initial_y,
            agent.joined_at / TICKS_PER_UNIT, left_at,
            agent.rating, agent.grade, agent.games, agent.wins, agent.draws, agent.losses,
            agent.x, agent.y,
        )  # fmt: skip
