"""Taking breaks and quitting. The matchmaker keeps an agent away until its `back_at`."""

from eloworld.engine.world import World
from eloworld.model.agent import Agent
from eloworld.model.field import Field
from eloworld.model.strategies import Strategy
from eloworld.scenario.limits import ticks
from eloworld.scenario.sections import Breaks


class Habits:
    def __init__(self, world: World, field: Field) -> None:
        self._cohorts, self._strategies = world.scenario.cohorts, world.strategies
        self._field, self._random = field, world.streams["habits"]
        self.anyone_has_any = any(
            cohort.breaks or cohort.quitting for cohort in self._cohorts.values()
        ) or any(type(each).quits is not Strategy.quits for each in self._strategies.values())

    def after_game(self, agent: Agent, has_lost: bool, now: int) -> None:
        cohort, chance = self._cohorts[agent.cohort], 0.0
        if quitting := cohort.quitting:
            after_loss = quitting.per_loss + quitting.per_streak * agent.losses_in_a_row
            chance = quitting.per_game + has_lost * after_loss
            agent.losses_in_a_row = agent.losses_in_a_row + 1 if has_lost else 0
        if not self._quits(agent, chance, now) and cohort.breaks:
            games = agent.games_to_break or round(cohort.breaks.after_games.at(self._random()))
            agent.games_to_break = games - 1
            if not agent.games_to_break:
                self._take_break(agent, cohort.breaks, now)

    def after_abandoning(self, agent: Agent, now: int) -> None:
        cohort = self._cohorts[agent.cohort]
        chance = cohort.quitting.per_abandon if cohort.quitting else 0.0
        if not self._quits(agent, chance, now) and cohort.breaks:
            self._take_break(agent, cohort.breaks, now)

    def _quits(self, agent: Agent, chance: float, now: int) -> bool:
        self._field.tick = now
        if now < agent.retires_at and (
            (chance and self._random() < chance)
            or self._strategies[agent.strategy].quits(agent, self._field)
        ):
            agent.quit(now)
        return agent.has_quit

    def _take_break(self, agent: Agent, breaks: Breaks, now: int) -> None:
        agent.games_to_break = 0
        agent.back_at = now + max(ticks(breaks.length.at(self._random())), 1)
