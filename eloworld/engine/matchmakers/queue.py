"""A matchmaking queue. Each agent is a SimPy process that enters, waits, plays and comes back."""

from abc import abstractmethod

from eloworld.engine.clock import LAST, Alarm, Process
from eloworld.engine.matchmakers.base import Matchmaker
from eloworld.engine.world import World
from eloworld.events import Wait
from eloworld.model.agent import NEVER, PLAYING, RESTING, WAITING, Agent
from eloworld.model.ladder import Ladder
from eloworld.model.matching.waiting_list import WaitingList
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.matchmaking import QueueSettings


class Queue(Matchmaker):
    """A waiting agent's alarm is not set, and in a game only that of the first seat is."""

    def __init__(self, world: World, settings: QueueSettings) -> None:
        super().__init__(world, Ladder(world.streams["whim"]))  # in which nobody can be found
        self._rest = world.duration(settings.rest)
        self._patience = world.duration(settings.patience) if settings.patience else None
        self._traffic = settings.traffic.chances() if settings.traffic else None
        self._sleep, self._totals = world.clock.sleep, world.log.totals
        self._waits = world.log.rows[Wait]
        self._alarms: dict[int, Alarm] = {}
        self._visits = [NEVER]  # the ticks for which `_visit` is scheduled, the next one last

    def first_turn(self, now: int) -> int:
        return now

    def dismiss(self, agent: Agent, now: int) -> None:
        if agent.phase == WAITING:
            self._give_up(agent, now)
        super().dismiss(agent, now)

    @abstractmethod
    def _visit(self) -> None:
        """Once all who enter at this tick have: match whoever may be, then let the overdue go."""

    def _visit_by(self, tick: int) -> None:
        if tick < self._visits[-1]:
            self._visits.append(tick)
            self.world.clock.call_at(tick, LAST, self._visit)

    def _stays_away(self, now: int) -> bool:
        return self._traffic is not None and self.world.streams["traffic"]() >= self._traffic(now)

    def _end_wait(self, agent: Agent, outcome: str, opponent_id: int | None, now: int) -> None:
        agent.phase, entered_at = RESTING, agent.entered_at / TICKS_PER_UNIT
        self._totals.waits += 1
        self._waits.append(
            (agent.id, entered_at, now / TICKS_PER_UNIT, outcome, agent.rating, opponent_id)
        )

    def _give_up(self, agent: Agent, now: int) -> None:
        self._end_wait(agent, "retired" if now >= agent.retires_at else "abandoned", None, now)
        if now < agent.retires_at:
            self._totals.abandoned += 1
            self.habits.after_abandoning(agent, now)

    def _end_of_rest(self, agent: Agent, now: int) -> int:
        rest, activity = self._rest(), self.world.traits[agent.id].activity
        return now + ((round(rest / activity) if activity else rest) or 1)

    def _send_away(self, agent: Agent, now: int) -> None:
        """For a rest or a break, of at least one tick, or until its life ends."""
        back = agent.back_at or self._end_of_rest(agent, now)
        agent.phase, agent.back_at = RESTING, 0
        if back > agent.retires_at:
            back = max(agent.retires_at, now)
        self._sleep(self._alarms[agent.id], back)


class DuelQueue(Queue):
    def __init__(self, world: World, settings: QueueSettings) -> None:
        super().__init__(world, settings)
        self._waiting = WaitingList(settings)

    def take_in(self, agent: Agent, alarm: Alarm) -> Process:
        self._alarms[agent.id] = alarm
        if agent.phase == WAITING:
            self._line_up(agent, int(self.world.clock.now))
        return self._live(agent, alarm)

    def _live(self, agent: Agent, alarm: Alarm) -> Process:
        world, clock, totals = self.world, self.world.clock, self._totals
        while True:
            now = yield alarm
            alarm.unset()
            if agent.phase == PLAYING:
                opponent = self.referee.finish(agent, now)
                self._send_away(agent, now)
                self._send_away(opponent, now)
            elif now >= agent.retires_at:
                del self._alarms[agent.id]
                return world.retire(agent, now)
            elif self._traffic and self._stays_away(now):
                self._send_away(agent, now)
            else:
                totals.turns += 1
                agent.phase, agent.entered_at, agent.busy_until = WAITING, now, agent.retires_at
                if self._patience:
                    agent.busy_until = min(now + self._patience(), agent.retires_at)
                if not (self._waiting.pairs_on_entry and clock.is_done_with(now)):
                    self._line_up(agent, now)
                    continue
                partner, due = self._waiting.enter_alone(agent, now)
                if partner:
                    self._start_match(partner, agent, now)
                elif due < self._visits[-1]:
                    self._visit_by(self._waiting.next_time(now))

    def _line_up(self, agent: Agent, now: int) -> None:
        self._waiting.add(agent, now)
        if self._visits[-1] > now:
            self._visit_by(self._waiting.next_time(now))

    def _visit(self) -> None:
        now = self._visits.pop()
        for challenger, opponent in self._waiting.take_pairs(now):
            self._start_match(challenger, opponent, now)
        for agent in self._waiting.take_overdue(now):
            self._give_up(agent, now)
            self._send_away(agent, now)
        self._visit_by(self._waiting.next_time(now + 1))

    def _start_match(self, challenger: Agent, opponent: Agent, now: int) -> None:
        self._end_wait(challenger, "matched", opponent.id, now)
        self._end_wait(opponent, "matched", challenger.id, now)
        self.referee.start(challenger, opponent, "queue", now)
        self._sleep(self._alarms[challenger.id], challenger.busy_until)
