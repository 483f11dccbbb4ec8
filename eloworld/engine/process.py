"""An agent's life as a SimPy process: seek, move, challenge, play."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from simpy import Event

from eloworld.engine.foraging import Foraging
from eloworld.engine.referee import Referee
from eloworld.engine.world import World
from eloworld.model.agent import CHALLENGING, PLAYING, RESTING, SEEKING, Agent

if TYPE_CHECKING:
    from eloworld.engine.population import Population


def live(
    agent: Agent,
    alarm: Event,
    world: World,
    referee: Referee,
    foraging: Foraging | None,
    population: "Population",
) -> Generator[Event, int, None]:
    """Nothing is kept in this frame across a yield: a restored agent re-enters at its phase."""
    clock, field, strategy = world.clock, world.field, world.strategies[agent.strategy]
    now = yield alarm
    while True:
        if agent.phase == RESTING:
            while agent.partner:  # challenged meanwhile; the challenger runs the game
                now = yield clock.sleep(agent, now, agent.busy_until)
            if now >= agent.retires_at:
                return population.retire(agent, now)
            agent.phase = SEEKING
            if duration := world.seek_time():
                now = yield clock.sleep(agent, now, now + duration)

        if agent.phase == SEEKING:
            agent.phase = RESTING
            if agent.partner:  # a seek that ends in a game is lost
                continue
            field.tick = now
            target = strategy.seek(agent, field)
            if not (foraging and foraging.take_turn(agent, target, now)):
                world.move(agent, world.movement.step(agent, target), target, now)
            world.totals.turns += 1
            agent.next_turn = now + world.step_time()
            if target is not None and target.x == agent.x and target.y == agent.y:
                agent.phase = CHALLENGING
                if (end := referee.open_challenge(agent, target.id, now)) > now:
                    now = yield clock.sleep(agent, now, end)

        if agent.phase == CHALLENGING:
            agent.phase = PLAYING if referee.answer_challenge(agent, now) else RESTING
            if agent.busy_until > now:
                now = yield clock.sleep(agent, now, agent.busy_until)

        if agent.phase == PLAYING:
            referee.finish_game(agent, now)
            agent.phase = RESTING

        if agent.next_turn > now:
            now = yield clock.sleep(agent, now, agent.next_turn)
