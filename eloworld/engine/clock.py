"""SimPy's environment, on whole ticks, with wake-ups that can be saved and restored in order."""

from collections.abc import Callable, Generator, Iterable, Iterator
from heapq import heappush
from typing import Protocol, TypeVar

from simpy import Environment, Event
from simpy.events import NORMAL, EventPriority

from eloworld.model.agent import NEVER

T = TypeVar("T")
Process = Generator[Event, int, None]  # it is sent the tick at which it wakes
LAST = EventPriority(NORMAL + 1)
BURST = 50  # events between two calls of `Clock.poll`


class Sleeper(Protocol):
    """When a process next wakes, and its place among those due then. Set by `Clock.stamp`."""

    wake: int
    order: int


class Alarm(Event):
    """A process's own timeout, set again and again: making a new one costs a tenth of a turn."""

    def __init__(self, env: Environment, sleeper: Sleeper) -> None:
        super().__init__(env)
        self.sleeper = sleeper
        self._ok = True


class Clock(Environment):
    def __init__(self, now: int, poll: Callable[[], bool]) -> None:
        """`poll` is called often. It may ask for the slice to end, or raise to abandon it."""
        super().__init__(now)
        self.poll = poll

    def polling(self, many: Iterable[T]) -> Iterator[T]:
        """For work on a whole population, which may take seconds without an event."""
        for count, each in enumerate(many):
            if not count % BURST:
                self.poll()
            yield each

    def sleep(self, alarm: Alarm, until: int) -> Alarm:
        """Schedule the alarm as a timeout whose value is the tick at which it rings."""
        alarm.callbacks = []
        alarm._value = until
        heappush(self._queue, (until, NORMAL, next(self._eid), alarm))
        return alarm

    def park(self, alarm: Alarm) -> Alarm:
        """The alarm, ready to be waited on, and not to ring until `ring` is called."""
        alarm.callbacks, alarm.sleeper.wake, alarm.sleeper.order = [], NEVER, 0
        return alarm

    def ring(self, alarm: Alarm, tick: int) -> None:
        alarm._value = tick
        heappush(self._queue, (tick, NORMAL, next(self._eid), alarm))

    def is_done_with(self, tick: int) -> bool:
        """Whether nothing more is scheduled for this tick."""
        return not self._queue or self._queue[0][0] > tick

    def call_last(self, callback: Callable[[Event], None], tick: int) -> None:
        """Call back at the tick, after every alarm. A snapshot does not hold this."""
        event = Event(self)
        event._ok, event._value, event.callbacks = True, tick, [callback]
        heappush(self._queue, (tick, LAST, next(self._eid), event))

    def stamp(self) -> None:
        """Note every wake-up on its sleeper. SimPy breaks ties in the order of scheduling."""
        for wake, _, order, event in self._queue:
            if isinstance(event, Alarm):
                event.sleeper.wake, event.sleeper.order = int(wake), order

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
        while self.peek() == self.now:
            step()
            self.poll()
        return int(self.now) + 1
