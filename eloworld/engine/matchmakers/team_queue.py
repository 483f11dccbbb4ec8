"""A queue for games of more than two. The members of a party come and go together."""

from collections import defaultdict
from operator import attrgetter

from eloworld.engine.clock import Alarm, Process
from eloworld.engine.matchmakers.queue import Queue
from eloworld.engine.world import World
from eloworld.model.agent import NEVER, PLAYING, WAITING, Agent
from eloworld.model.matching.lineups import even_split, random_split
from eloworld.model.matching.party_list import Entry, PartyList
from eloworld.scenario.matchmaking import QueueSettings


class TeamQueue(Queue):
    def __init__(self, world: World, settings: QueueSettings) -> None:
        super().__init__(world, settings)
        self._match, self._is_even = world.scenario.match, settings.balance == "even"
        self._waiting = PartyList(settings, self._match)
        self._entering: list[Agent] = []  # at this tick, or restored

    def take_in(self, agent: Agent, alarm: Alarm) -> Process:
        self._alarms[agent.id] = alarm
        if agent.phase == WAITING:
            self._entering.append(agent)
            self._visit_by(int(self.world.clock.now))
        return self._live(agent, alarm)

    def _live(self, agent: Agent, alarm: Alarm) -> Process:
        while True:
            now = yield alarm
            alarm.unset()
            if agent.phase == PLAYING:
                for party in _parties(self.referee.finish_sides(agent, now)):
                    self._send_party_away(party, now)
            elif now >= agent.retires_at:
                del self._alarms[agent.id]
                return self.world.retire(agent, now)
            else:
                agent.phase, agent.entered_at = WAITING, now
                self._entering.append(agent)
                if self._waiting.forms_on_entry and self.world.clock.is_done_with(now):
                    self._enter_at_once(now)
                else:
                    self._visit_by(now)

    def _enter_at_once(self, now: int) -> None:
        """Nothing else is due at this tick, so only the newcomers can make a game."""
        party, *others = _parties(self._entering)
        if others:
            self._visit_by(now)
            return
        self._entering.clear()
        if self._enters(party, now):
            entries, due = self._waiting.enter_alone(party, now)
            if entries:
                self._start_match(entries, now)
            self._visit_by(due)

    def _enters(self, party: list[Agent], now: int) -> bool:
        if self._traffic and self._stays_away(now):
            self._send_party_away(party, now)
            return False
        self._totals.turns += len(party)
        deadline = now + self._patience() if self._patience else NEVER
        for agent in party:
            agent.busy_until = min(deadline, agent.retires_at)
        return True

    def _visit(self) -> None:
        now = self._visits.pop()
        for party in _parties(self._entering):
            if party[0].entered_at < now or self._enters(party, now):
                self._waiting.add(party)
        self._entering.clear()
        for entries in self._waiting.take_games(now):
            self._start_match(entries, now)
        for party in self._waiting.take_overdue(now):
            leaving = [agent for agent in party if agent.busy_until <= now]
            for agent in leaving:
                self._give_up(agent, now)
            self._send_party_away(leaving, now)
            if staying := [agent for agent in party if agent.phase == WAITING]:
                self._waiting.put_back(staying)
        self._visit_by(self._waiting.next_time(now + 1))

    def _start_match(self, entries: list[Entry], now: int) -> None:
        """The longest waiter's side is the first."""
        longest = entries[0]
        entries.sort(key=lambda entry: -len(entry.members))  # so that few orders need be known
        sizes = [len(entry.members) for entry in entries]
        if self._is_even:
            split = even_split(sizes, [entry.rating for entry in entries], self._match)
        else:
            split = random_split(sizes, self._match, self.world.streams["balance"])
        split.sort(key=lambda side: entries.index(longest) not in side)
        sides = [[agent for place in side for agent in entries[place].members] for side in split]
        for side in sides:
            for agent in side:
                self._end_wait(agent, "matched", None, now)
        leader = self.referee.start_sides(sides, "queue", now)
        self._sleep(self._alarms[leader.id], leader.busy_until)

    def _send_party_away(self, party: list[Agent], now: int) -> None:
        """All rest as its first member does, or wait for the last to come back from a break."""
        if len(party) == 1:
            self._send_away(party[0], now)
            return
        breaks = [agent.back_at for agent in party if not agent.has_quit]
        back = max(breaks, default=0) or self._end_of_rest(party[0], now)
        for agent in party:
            agent.back_at = back
            self._send_away(agent, now)


def _parties(agents: list[Agent]) -> list[list[Agent]]:
    """A solo player is a party of one."""
    if len(agents) == 1:
        return [agents.copy()]
    parties = defaultdict(list)
    for agent in sorted(agents, key=attrgetter("id")):
        parties[agent.party or agent.id].append(agent)
    return list(parties.values())
