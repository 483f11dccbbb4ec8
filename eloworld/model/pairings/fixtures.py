from bisect import bisect_left
from collections import defaultdict, deque

from eloworld.model.agent import NEVER, Agent
from eloworld.model.pairings.base import Meeting, Pairing, PairingContext, duel, is_free
from eloworld.scenario.limits import ticks
from eloworld.scenario.matchmaking import Fixture, ScheduleSettings


class FixtureList:
    """The fixtures in order of time, numbered from 0 through every repeat."""

    def __init__(self, settings: ScheduleSettings) -> None:
        self.once = sorted(settings.fixtures or (), key=lambda fixture: fixture.time)
        self._ticks = [ticks(fixture.time) for fixture in self.once]
        self._period = ticks(settings.repeat) if settings.repeat else NEVER

    def __getitem__(self, number: int) -> Fixture:
        return self.once[number % len(self.once)]

    def due(self, number: int) -> int:
        repeats, place = divmod(number, len(self.once))
        return min(repeats * self._period + self._ticks[place], NEVER)

    def first_from(self, tick: int) -> int:
        numbers = range((tick // self._period + 1) * len(self.once))
        return bisect_left(numbers, tick, key=self.due)


class Fixtures(Pairing):
    """Each player plays its fixtures in their order, as soon as they are due and both are free."""

    def __init__(self, context: PairingContext) -> None:
        super().__init__(context)
        self._list = FixtureList(context.settings)
        self.state.setdefault("next", self._list.first_from(context.start))
        self._waiting: dict[str, bool] = self.state.setdefault("waiting", {})  # by number
        self._lines: defaultdict[str, deque[int]] = defaultdict(deque)  # by player
        self._ids: dict[str, int] = {}
        self._to_look_at: set[str] = set()
        for number in sorted(map(int, self._waiting)):
            self._line_up(number)

    def next_time(self, now: int) -> int:
        return now if self._to_look_at else self._list.due(self.state["next"])

    def notice(self, agent: Agent) -> None:
        if agent.id in self.context.agents:
            self._ids[agent.name] = agent.id
        else:
            del self._ids[agent.name]
            for number in list(self._lines.get(agent.name, ())):
                self._remove(number)
                self.context.count_skipped()
        if self._lines.get(agent.name):
            self._to_look_at.add(agent.name)

    def take_pairs(self, now: int) -> list[Meeting]:
        while self._list.due(number := self.state["next"]) <= now:
            self.state["next"] += 1
            if all(name in self._ids for name in self._players(number)):
                self._line_up(number)
            else:
                self.context.count_skipped()
        firsts = {line[0] for name in self._to_look_at if (line := self._lines[name])}
        ready = [number for number in sorted(firsts) if self._is_ready(number, now)]
        for number in ready:
            self._remove(number)
        self._to_look_at.clear()
        return [duel(*self._agents(number), self._list[number].neutral) for number in ready]

    def _is_ready(self, number: int, now: int) -> bool:
        agents = self._agents(number)
        return all(is_free(each, now) and self._lines[each.name][0] == number for each in agents)

    def _line_up(self, number: int) -> None:
        self._waiting[str(number)] = True
        for name in self._players(number):
            self._lines[name].append(number)
            self._to_look_at.add(name)

    def _remove(self, number: int) -> None:
        del self._waiting[str(number)]
        for name in self._players(number):
            self._lines[name].remove(number)
            self._to_look_at.add(name)

    def _players(self, number: int) -> tuple[str, str]:
        return self._list[number].first, self._list[number].second

    def _agents(self, number: int) -> tuple[Agent, Agent]:
        first, second = (self.context.agents[self._ids[name]] for name in self._players(number))
        return first, second
