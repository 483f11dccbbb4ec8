"""A SimPy environment that counts whole ticks, runs in slices, and notes who wakes when."""

from collections.abc import Callable, Generator, Iterable, Iterator
from heapq import heappush
from math import floor
from types import SimpleNamespace
from typing import Any, Protocol, TypeVar

import simpy
from simpy import Environment, Event
from simpy.events import NORMAL, PENDING, URGENT, EventPriority

from eloworld.model.agent import NEVER
from eloworld.scenario.limits import TICKS_PER_UNIT

T = TypeVar("T")
Process = Generator[Event, Any, None]
FIRST, LAST = EventPriority(URGENT - 2), EventPriority(NORMAL + 1)  # SimPy itself uses URGENT - 1
BURST = 50  # events between two calls of `Clock.poll`
PAGE_ENTRIES = 250  # if each agent wakes once in a unit of time
FEW_AGENTS = 500  # for so few, one heap is the quickest
Entry = tuple[float, EventPriority, int, Event]  # as in SimPy's heap


class Sleeper(Protocol):
    """When a process next wakes, and its place among those due then. A snapshot holds these."""

    wake: int
    order: int


class Alarm(Event):
    """A timeout that a snapshot remembers, and that is used again. Its value is the tick."""

    __slots__ = ("_ok", "_value", "callbacks", "env", "sleeper")

    def __init__(self, env: Environment, sleeper: Sleeper) -> None:
        self.env, self.sleeper, self._ok = env, sleeper, True
        self.unset()

    def unset(self) -> None:
        """After this it can be waited for, until any process sets it with `Clock.sleep`."""
        self.callbacks, self._value = [], PENDING
        self.sleeper.wake, self.sleeper.order = NEVER, 0


class Life(simpy.Process):
    """SimPy's process, with the fields that each waking reads in one place in memory."""

    __slots__ = ("_generator", "_target", "env")


class Clock(Environment):
    """It overrides nothing of SimPy's, so whatever a process yields works as it does there.

    In a crowd, later alarms wait in pages. An event at the start of each puts it in SimPy's heap.
    """

    def __init__(self, now: int, poll: Callable[[], bool], agents: int) -> None:
        """`poll` is called often. It may ask for the slice to end, or raise to abandon it."""
        super().__init__(now)
        self.poll, self._pages = poll, dict[int, list[Entry]]()
        self._page_ticks = TICKS_PER_UNIT * PAGE_ENTRIES // agents if agents > FEW_AGENTS else NEVER
        self._page_end = (now // self._page_ticks + 1) * self._page_ticks

    def polling(self, many: Iterable[T]) -> Iterator[T]:
        """For work on a whole population, which may take seconds without an event."""
        for count, each in enumerate(many):
            if not count % BURST:
                self.poll()
            yield each

    def sleep(self, alarm: Alarm, until: int) -> Alarm:
        """The event to wait for. With `timeout`, which is otherwise alike, runs are much slower."""
        if alarm.callbacks is None:
            alarm.callbacks = []
        elif alarm._value is not PENDING:  # its sleep was cut short, and it has yet to ring
            alarm = Alarm(self, alarm.sleeper)
        alarm._value = alarm.sleeper.wake = until
        order = alarm.sleeper.order = next(self._eid)
        if until < self._page_end:
            heappush(self._queue, (until, NORMAL, order, alarm))
        else:
            number = until // self._page_ticks
            (self._pages.get(number) or self._new_page(number)).append(
                (until, NORMAL, order, alarm)
            )
        return alarm

    def is_done_with(self, tick: int) -> bool:
        """Whether nothing more is scheduled for this tick."""
        return not self._queue or self._queue[0][0] > tick

    def call_at(self, tick: float, priority: EventPriority, callback: Callable[[], None]) -> None:
        """Call back before or after every process of the tick. A snapshot does not hold this."""
        alarm = Alarm(self, SimpleNamespace())
        alarm.callbacks, alarm._value = [lambda _: callback()], tick
        self.schedule(alarm, priority, tick - self.now)

    def run_slice(self, limit: int, events: int) -> int:
        """Process about so many events, stopping between ticks; return the first tick not done."""
        queue, step = self._queue, self.step
        for _ in range(events // BURST):
            for _ in range(BURST):
                if not queue or queue[0][0] >= limit:
                    return limit
                step()
            if self.poll():
                break
        following = floor(self.now) + 1
        while self.peek() < following:
            step()
            self.poll()
        return following

    def _new_page(self, number: int) -> list[Entry]:
        def turn() -> None:
            self._page_end = (number + 1) * self._page_ticks
            for entry in sorted(self._pages.pop(number)):  # quicker than the heap's own sorting
                heappush(self._queue, entry)

        self.call_at(max(number * self._page_ticks, self.now), FIRST, turn)
        return self._pages.setdefault(number, [])
