"""SimPy's environment, on whole ticks, with wake-ups that can be saved and restored in order."""

from collections.abc import Callable, Generator, Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import chain
from typing import Any, Protocol, TypeVar

import simpy
from simpy import Environment, Event
from simpy.events import NORMAL, EventPriority

from eloworld.model.agent import NEVER
from eloworld.scenario.limits import TICKS_PER_UNIT

T = TypeVar("T")
Process = Generator[Event, int, None]  # it is sent the tick at which it wakes
LAST = EventPriority(NORMAL + 1)
BURST = 50  # events between two calls of `Clock.poll`
PAGE_ENTRIES = 250  # if each agent wakes once in a unit of time
FEW_AGENTS = 500  # for so few, one heap is the quickest
Entry = tuple[float, EventPriority, int, Event]  # as in SimPy's heap


class Sleeper(Protocol):
    """When a process next wakes, and its place among those due then. Set by `Clock.stamp`."""

    wake: int
    order: int


class Alarm(Event):
    """A process's own timeout, set again and again: making a new one costs a tenth of a turn."""

    __slots__ = ("_ok", "_value", "callbacks", "listeners", "sleeper")

    def __init__(
        self, env: Environment, sleeper: Sleeper | None, *listeners: Callable[[Event], None]
    ) -> None:
        super().__init__(env)
        self.sleeper, self._ok = sleeper, True
        self.listeners: Any = listeners  # its callbacks, each time that it is set


class AgentProcess(simpy.Process):
    """A SimPy process that waits only for its own alarm, and so subscribes to it only once."""

    __slots__ = ("_generator",)

    def __init__(self, alarm: Alarm, generator: Process) -> None:
        super().__init__(alarm.env, generator)
        alarm.listeners = (self._resume,)

    def _resume(self, event: Event) -> None:
        try:
            self._generator.send(event._value)
        except StopIteration:
            self.succeed()


class Calendar(dict[int, list[Entry]]):
    """Entries by the number of their page, in no order within it."""

    def __init__(self) -> None:
        self.numbers: list[int] = []  # a heap

    def __missing__(self, number: int) -> list[Entry]:
        heappush(self.numbers, number)
        return self.setdefault(number, [])


class Clock(Environment):
    """SimPy's heap holds one page of time. Later entries wait in a calendar, which is cheaper."""

    def __init__(self, now: int, poll: Callable[[], bool], agents: int) -> None:
        """`poll` is called often. It may ask for the slice to end, or raise to abandon it."""
        super().__init__(now)
        self.poll, self._calendar = poll, Calendar()
        self._page_ticks = TICKS_PER_UNIT * PAGE_ENTRIES // agents if agents > FEW_AGENTS else NEVER
        self._page_end = (now // self._page_ticks + 1) * self._page_ticks

    def polling(self, many: Iterable[T]) -> Iterator[T]:
        """For work on a whole population, which may take seconds without an event."""
        for count, each in enumerate(many):
            if not count % BURST:
                self.poll()
            yield each

    def sleep(self, alarm: Alarm, until: int, priority: EventPriority = NORMAL) -> Alarm:
        """Schedule the alarm as a timeout whose value is the tick at which it rings."""
        alarm.callbacks, alarm._value = alarm.listeners, until
        entry = until, priority, next(self._eid), alarm
        if until < self._page_end:
            heappush(self._queue, entry)
        else:
            self._calendar[until // self._page_ticks].append(entry)
        return alarm

    def is_done_with(self, tick: int) -> bool:
        """Whether nothing more is scheduled for this tick."""
        return not self._queue or self._queue[0][0] > tick

    def call_last(self, callback: Callable[[Event], None], tick: int) -> None:
        """Call back at the tick, after every process. A snapshot does not hold this."""
        self.sleep(Alarm(self, None, callback), tick, LAST)

    def stamp(self, sleepers: Iterable[Sleeper]) -> None:
        """Note every wake-up on its sleeper. SimPy breaks ties in the order of scheduling."""
        for sleeper in sleepers:
            sleeper.wake, sleeper.order = NEVER, 0
        for wake, _, order, event in chain(self._queue, *self._calendar.values()):
            if isinstance(event, Alarm) and (owner := event.sleeper):
                owner.wake, owner.order = int(wake), order

    def run_slice(self, limit: int, events: int) -> int:
        """Process about so many events, stopping between ticks; return the first tick not done."""
        queue, step = self._queue, self.step
        for _ in range(events // BURST):
            for _ in range(BURST):
                if not (queue or self._turn_page()) or queue[0][0] >= limit:
                    return limit
                step()
            if self.poll():
                break
        while self.peek() == self.now:
            step()
            self.poll()
        return int(self.now) + 1

    def _turn_page(self) -> bool:
        """Fill the empty heap from the calendar; say whether anything was left there."""
        if self._calendar:
            number = heappop(self._calendar.numbers)
            self._page_end = (number + 1) * self._page_ticks
            self._queue += self._calendar.pop(number)
            heapify(self._queue)
        return bool(self._queue)
