"""The state that every part of the engine shares."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from eloworld.engine.clock import Clock
from eloworld.engine.foraging import Foraging
from eloworld.engine.records import Log, Origin
from eloworld.engine.scorekeeper import Scorekeeper
from eloworld.engine.streams import Streams
from eloworld.events import Row
from eloworld.model.agent import WAITING, Agent, Traits
from eloworld.model.dice import make_dice
from eloworld.model.rating_book import points_of
from eloworld.model.registry import make_strategies
from eloworld.model.strategies import Strategy
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.quantity import Quantity
from eloworld.scenario.rules import Rules
from eloworld.scenario.timeline import Era


class World:
    def __init__(
        self, scenario: Rules, origin: Origin, clock: Clock, log: Log, streams: Streams
    ) -> None:
        """`scenario` has the rules in force. A change of them makes a new world."""
        self.scenario, self.clock, self.log, self.streams = scenario, clock, log, streams
        self.agents: dict[int, Agent] = {}
        self.traits: dict[int, Traits] = {}
        self.has_map = scenario.matchmaking.has_map
        self.matchmaker_state: dict[str, Any] = {}  # as JSON would give it back
        self.memory: dict[str, Any] = {}  # of plugins' changes
        self.scorekeeper = Scorekeeper(scenario, log)
        self.dice = make_dice(scenario)
        self.foraging = (
            Foraging(scenario, origin, self.agents, self.traits, log)
            if scenario.resources
            else None
        )

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        """Ask only once the agents are in."""
        return make_strategies(self.scenario, self.agents)

    def duration(self, quantity: Quantity) -> Callable[[], int]:
        return quantity.whole_sampler(self.streams["timing"], TICKS_PER_UNIT)

    def delay(self, quantity: Quantity) -> Callable[[], int] | None:
        """A duration, or None if it is always 0."""
        return self.duration(quantity) if quantity.high else None

    def admit(self, agent: Agent, traits: Traits) -> None:
        self.agents[agent.id], self.traits[agent.id] = agent, traits
        self.scorekeeper.enrol(agent, agent.joined_at / TICKS_PER_UNIT)
        if self.foraging:
            self.foraging.equip(agent)

    def begin(self, era: Era, earlier: Rules) -> None:
        """Put the agents, who come from a world under earlier rules, under this one's."""
        self.scorekeeper = Scorekeeper(earlier, self.log)
        self.scorekeeper.change(era, self.agents.values())
        for name, cohort in self.scenario.cohorts.items():
            members = (agent for agent in self.agents.values() if agent.cohort == name)
            for agent in members if era.alters("cohorts", name) else ():
                if era.alters("cohorts", name, "strategy"):
                    agent.strategy = cohort.strategy
                agent.games_to_break *= not era.alters("cohorts", name, "breaks")
                agent.losses_in_a_row *= cohort.quitting is not None
        if self.foraging and era.edits:
            self.foraging.reconsider()

    def retire(self, agent: Agent, now: int) -> None:
        self.log.retired.append(self.describe(agent, now / TICKS_PER_UNIT, has_left=True))
        self.log.totals.retired += 1
        self.log.totals.exit_points += agent.rating
        del self.agents[agent.id], self.traits[agent.id]
        if self.foraging:
            del self.foraging.kits[agent.id]

    def describe(self, agent: Agent, time: float, has_left: bool = False) -> Row:
        """An `AgentRow`."""
        traits, left_at = self.traits[agent.id], time if has_left else None
        places = traits.initial_x, traits.initial_y, agent.x, agent.y
        initial_x, initial_y, x, y = places if self.has_map else (None,) * 4
        why = agent.retired_by or ("quit" if agent.has_quit else "lifetime")
        left_reason = why if has_left else None
        return (
            agent.id, agent.name, agent.cohort, agent.strategy, traits.skill, traits.initial_skill,
            self.dice.true_rating(traits.skill), agent.whim, traits.spite,
            traits.initial_rating, traits.initial_games, initial_x, initial_y,
            agent.joined_at / TICKS_PER_UNIT, left_at,
            agent.rating, agent.grade, agent.games, agent.wins, agent.draws, agent.losses, x, y,
            left_reason, agent.entered_at / TICKS_PER_UNIT if agent.phase == WAITING else None,
            traits.activity, agent.party or None, points_of(agent),
            self.scorekeeper.book.deviation(agent, time),
        )  # fmt: skip
