"""An agent's life as a SimPy process: seek, move, challenge, play."""

from collections.abc import Callable, Generator

from simpy import Event

from eloworld.engine.clock import Alarm
from eloworld.engine.foraging import Foraging
from eloworld.engine.referee import Referee
from eloworld.engine.world import World
from eloworld.model.agent import CHALLENGING, PLAYING, RESTING, SEEKING, Agent


def live(
    agent: Agent,
    alarm: Alarm,
    world: World,
    referee: Referee,
    foraging: Foraging | None,
    retire: Callable[[Agent, int], None],
) -> Generator[Event, int, None]:
    """Nothing is kept in this frame across a yield: a restored agent re-enters at its phase."""
    clock, field, strategy = world.clock, world.field, world.strategies[agent.strategy]
    seek_time, step_time = world.seek_time, world.step_time
    now = yield alarm
    while True:
        if agent.phase == RESTING:
            while agent.partner:  # challenged meanwhile; the challenger runs the game
                now = yield clock.sleep(alarm, agent.busy_until)
            if now >= agent.retires_at:
                return retire(agent, now)
            agent.phase = SEEKING
            if duration := seek_time():
                now = yield clock.sleep(alarm, now + duration)

        if agent.phase == SEEKING:
            agent.phase = RESTING
            if agent.partner:  # a seek that ends in a game is lost
                continue
            field.tick = now
            target = strategy.seek(agent, field)
            if not (foraging and foraging.take_turn(agent, target, now)):
                world.move(agent, world.movement.step(agent, target), target, now)
            world.totals.turns += 1
            agent.next_turn = now + step_time()
            if target is not None and target.x == agent.x and target.y == agent.y:
                agent.phase = CHALLENGING
                if referee.open_challenge(agent, target.id, now):
                    now = yield clock.sleep(alarm, agent.busy_until)

        if agent.phase == CHALLENGING:
            agent.phase = PLAYING if referee.answer_challenge(agent, now) else RESTING
            if agent.phase == PLAYING and agent.busy_until > now:
                now = yield clock.sleep(alarm, agent.busy_until)

        if agent.phase == PLAYING:
            referee.finish_game(agent, now)
            agent.phase = RESTING

        if agent.next_turn > now:
            now = yield clock.sleep(alarm, agent.next_turn)
