"""SimPy's clock, on whole ticks, with every wake-up also kept as plain data."""

from typing import Protocol

from simpy import Environment, Timeout

from eloworld.scenario.limits import TICKS_PER_UNIT


def ticks(time: float) -> int:
    return round(time * TICKS_PER_UNIT)


class Sleeper(Protocol):
    wake: int
    order: int


class Clock:
    def __init__(self, now: int = 0, order: int = 0) -> None:
        self.env = Environment(now)
        self.order = order

    def sleep(self, sleeper: Sleeper, now: int, until: int) -> Timeout:
        """A timeout whose value is the tick it ends at.

        SimPy breaks ties in the order of scheduling; the stamp lets a snapshot keep that order.
        """
        sleeper.wake = until
        sleeper.order = self.order = self.order + 1
        return Timeout(self.env, until - now, until)

    def sleep_on(self, sleeper: Sleeper) -> Timeout:
        """The timeout of a restored sleeper. Restore them in (wake, order) order."""
        return Timeout(self.env, sleeper.wake - self.env.now, sleeper.wake)

    def run(self, limit: int, events: int) -> int:
        """Process about so many events, stopping between ticks; return the first tick not done."""
        peek, step = self.env.peek, self.env.step
        for _ in range(events):
            if peek() >= limit:
                return limit
            step()
        now = int(self.env.now)
        while peek() == now:
            step()
        return now + 1
