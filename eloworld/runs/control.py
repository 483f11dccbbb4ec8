"""Following and stopping a run from outside its loop."""

import signal
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from eloworld.engine.records import Totals
from eloworld.history.moment import Moment
from eloworld.signals import handling
from eloworld.store.runs.status import Status

# What is not committed this long after a stop is dropped, to be simulated again on resuming.
GRACE_SECONDS = 1.1


@dataclass(frozen=True)
class Progress:
    """Where a run has got to. Only `moment` looks at the run as it is when called."""

    run_id: int
    time: float
    until: float
    totals: Totals
    moment: Callable[[], Moment] = field(repr=False)


class Control:
    """A handle by which another thread, or a signal, stops a run."""

    def __init__(self) -> None:
        self.status: Status | None = None
        self.signal: int | None = None
        self._deadline = float("inf")

    def stop(self, status: Status = Status.STOPPED) -> None:
        """Stop at the next slice, as `stopped` or as `interrupted`."""
        if self.status is None:
            self.status, self._deadline = status, time.monotonic() + GRACE_SECONDS

    def is_overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def on_signals(
        self, *numbers: int, status: Status = Status.STOPPED
    ) -> AbstractContextManager[None]:
        """Within the block these signals stop the run."""

        def handle(number: int, _: object) -> None:
            if self.signal == number == signal.SIGINT:
                raise KeyboardInterrupt  # a second Ctrl-C does not wait for the last batch
            self.signal = number
            self.stop(status)

        return handling(handle, *numbers)
