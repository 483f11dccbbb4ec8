"""Games at set times. Each agent is a SimPy process that sleeps until it is paired, and plays."""

from heapq import heappop, heappush

from eloworld.engine.clock import LAST, Alarm, Process
from eloworld.engine.matchmakers.base import Matchmaker
from eloworld.engine.world import World
from eloworld.model.agent import NEVER, PLAYING, RESTING, Agent
from eloworld.model.ladder import Ladder
from eloworld.model.pairings.base import PairingContext
from eloworld.model.registry import pairing_named
from eloworld.scenario.matchmaking import ScheduleSettings


class Schedule(Matchmaker):
    """A free agent's alarm is not set, and in a game only that of the first seat is."""

    def __init__(self, world: World, settings: ScheduleSettings) -> None:
        super().__init__(world, Ladder(world.streams["whim"]))  # in which nobody can be found
        self._clock, now = world.clock, int(world.clock.now)
        state = world.matchmaker_state.get(settings.pairing, {})
        world.matchmaker_state = {settings.pairing: state}  # another pairing starts afresh
        random, skip = world.streams["pairing"], self._count_skipped
        context = PairingContext(
            settings, world.scenario.match, world.agents, state, random, skip, now
        )
        self._pairing = pairing_named(settings.pairing)(context)
        self._alarms: dict[int, Alarm] = {}
        self._departures: list[tuple[int, int]] = [(NEVER, 0)]  # a heap of ticks, with ids
        self._visits = [NEVER]  # the ticks for which `_visit` is scheduled, the next one last
        self._plan_visit(now)

    def first_turn(self, now: int) -> int:
        return now

    def take_in(self, agent: Agent, alarm: Alarm) -> Process:
        self._alarms[agent.id] = alarm
        if agent.retires_at < NEVER:
            heappush(self._departures, (agent.retires_at, agent.id))
        self._notice(agent, int(self._clock.now))
        return self._live(agent, alarm)

    def _live(self, agent: Agent, alarm: Alarm) -> Process:
        while True:
            now = yield alarm
            alarm.unset()
            if agent.phase == PLAYING:
                for player in self.referee.finish_sides(agent, now):
                    self._release(player, now)
            elif now >= agent.retires_at:
                del self._alarms[agent.id]
                self.world.retire(agent, now)
                return self._notice(agent, now)
            else:  # it has joined, or is back from a break
                self._notice(agent, now)

    def _release(self, agent: Agent, now: int) -> None:
        back, agent.phase, agent.back_at = agent.back_at, RESTING, 0
        if back or now >= agent.retires_at:
            self._clock.sleep(self._alarms[agent.id], max(min(back, agent.retires_at), now))
        else:
            self._notice(agent, now)

    def _notice(self, agent: Agent, now: int) -> None:
        self._pairing.notice(agent)
        self._plan_visit(now)

    def _plan_visit(self, now: int) -> None:
        tick = max(min(self._pairing.next_time(now), self._departures[0][0]), now)
        if tick < self._visits[-1]:
            self._visits.append(tick)
            self._clock.call_at(tick, LAST, self._visit)

    def _visit(self) -> None:
        """Once the games of this tick have ended: wake the idle who leave, and start new games."""
        now, agents, sleep = self._visits.pop(), self.world.agents, self._clock.sleep
        while self._departures[0][0] <= now:
            agent = agents.get(heappop(self._departures)[1])
            if agent and not agent.partner and agent.wake == NEVER:
                sleep(self._alarms[agent.id], now)
        for sides, is_neutral in self._pairing.take_pairs(now):
            self.world.log.totals.turns += sum(map(len, sides))
            leader = self.referee.start_sides(sides, ScheduleSettings.name, now, is_neutral)
            sleep(self._alarms[leader.id], leader.busy_until)
        self._plan_visit(now)

    def _count_skipped(self) -> None:
        self.world.log.totals.skipped += 1
