"""The walk on the plane. Each agent is a SimPy process that seeks, moves, challenges and plays."""

from eloworld.engine.clock import Alarm, Process
from eloworld.engine.matchmakers.base import Matchmaker
from eloworld.engine.world import World
from eloworld.events import Move, Rejection
from eloworld.model.agent import CHALLENGING, PLAYING, RESTING, SEEKING, Agent
from eloworld.model.ladder import Ladder
from eloworld.model.movement import Pursuit, make_movement
from eloworld.model.neighbourhood import Neighbourhood
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.matchmaking import WalkSettings


class Walk(Matchmaker):
    def __init__(self, world: World, _: WalkSettings) -> None:
        scenario, plane, whim = world.scenario, world.scenario.world, world.streams["whim"]
        sight = None if (plane.sight or 0) >= max(plane.width, plane.height) - 1 else plane.sight
        self._field = Ladder(whim) if sight is None else Neighbourhood(whim, sight)
        super().__init__(world, self._field)
        self._is_filed_by_place = sight is not None
        self._movement = make_movement(plane, world.streams["movement"])
        self._to_items = Pursuit(plane, world.streams["movement"])
        self._seek_time = world.delay(scenario.timing.seek)
        self._step_time = world.duration(scenario.timing.step)
        self._challenge_time = world.delay(scenario.timing.challenge)
        self._rejection_time = ticks(scenario.memory.rejection_time)
        self._moves = world.log.rows[Move] if scenario.record.moves else None

    def first_turn(self, now: int) -> int:
        return now + int(self.world.streams["timing"]() * self._step_time())

    def take_in(self, agent: Agent, alarm: Alarm) -> Process:
        if not agent.partner and not agent.back_at:
            self._field.add(agent)
        return self._live(agent, alarm)

    def _live(self, agent: Agent, alarm: Alarm) -> Process:
        world, field, strategy = self.world, self._field, self.world.strategies[agent.strategy]
        clock, foraging, totals, moves = world.clock, world.foraging, world.log.totals, self._moves
        seek_time, step_time, step = self._seek_time, self._step_time, self._movement.step
        challenge_time = self._challenge_time
        now = yield alarm
        while True:
            if agent.phase == RESTING:
                while agent.partner:  # challenged meanwhile; the challenger runs the game
                    now = yield clock.sleep(alarm, agent.busy_until)
                if agent.back_at:
                    if (back := min(agent.back_at, agent.retires_at)) > now:
                        now = yield clock.sleep(alarm, back)
                    agent.back_at = 0
                    field.add(agent)
                if now >= agent.retires_at:
                    field.remove(agent)
                    return world.retire(agent, now)
                if seek_time and (duration := seek_time()):
                    agent.phase = SEEKING
                    now = yield clock.sleep(alarm, now + duration)
                    continue
            elif agent.phase == SEEKING:
                agent.phase = RESTING
                if agent.partner or agent.back_at:  # a seek that ends in a game or a break is lost
                    continue

            if agent.phase == RESTING:  # and free to take its turn
                field.tick = now
                target = strategy.seek(agent, field)
                item = foraging.choose_goal(agent, target, now) if foraging else None
                x, y = self._to_items.step(agent, item) if item else step(agent, target)
                if x != agent.x or y != agent.y:
                    if self._is_filed_by_place:
                        field.refile(agent, x, y)
                    agent.x, agent.y = x, y
                    totals.moves += 1
                    if moves is not None:
                        target_id = None if target is None else target.id
                        moves.append((agent.id, now / TICKS_PER_UNIT, x, y, target_id))
                if foraging and item:
                    foraging.take_if_there(agent, item, now)
                totals.turns += 1
                agent.next_turn = now + step_time()
                if target is None or target.x != x or target.y != y:
                    now = yield clock.sleep(alarm, agent.next_turn)
                    continue
                agent.phase, agent.partner = CHALLENGING, target.id
                if challenge_time and (duration := challenge_time()):
                    self._await_answer(agent, world.agents[target.id], now + duration)
                    now = yield clock.sleep(alarm, agent.busy_until)

            if agent.phase == CHALLENGING:
                self._answer(agent, world.agents[agent.partner], now)
                if agent.phase == PLAYING and agent.busy_until > now:
                    now = yield clock.sleep(alarm, agent.busy_until)

            if agent.phase == PLAYING:
                self._part(agent, self.referee.finish(agent, now), now)

            if agent.next_turn > now:
                now = yield clock.sleep(alarm, agent.next_turn)

    def _await_answer(self, challenger: Agent, target: Agent, until: int) -> None:
        challenger.busy_until = target.busy_until = until
        target.partner = challenger.id
        self._field.remove(challenger)
        self._field.remove(target)

    def _answer(self, challenger: Agent, target: Agent, now: int) -> None:
        """Start the match, or log the rejection."""
        field, log = self._field, self.world.log
        field.tick = now
        accepts, reason = self.world.strategies[target.strategy].answer(target, challenger, field)
        if accepts:
            if not target.partner:
                field.remove(challenger)
                field.remove(target)
            self.referee.start(challenger, target, reason, now)
            return
        log.totals.rejections += 1
        log.rows[Rejection].append((
            log.next_seq(), now / TICKS_PER_UNIT, challenger.id, target.id, target.x, target.y,
            challenger.rating, target.rating, reason,
        ))  # fmt: skip
        if self._rejection_time:
            challenger.avoids[target.id] = now + self._rejection_time
        if target.partner:
            self._part(challenger, target, now)
        challenger.phase, challenger.partner, target.partner = RESTING, 0, 0

    def _part(self, challenger: Agent, target: Agent, now: int) -> None:
        challenger.phase = RESTING
        if not challenger.back_at:
            self._field.add(challenger)
        if not target.back_at:
            self._field.add(target)
        # Else a target that is challenged again the moment it is free could never retire.
        if now >= target.retires_at and challenger.avoids.get(target.id, 0) <= now:
            challenger.avoids[target.id] = now + 1
