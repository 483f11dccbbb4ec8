"""Where the tasks are called: in timed workers, each on the open database."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from math import inf
from time import monotonic
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from eloworld import progress
from eloworld.errors import EloworldError, collecting_warnings
from eloworld.runs.shipping import Shipment
from eloworld.store.database import Database
from eloworld.store.opening import open_database
from eloworld.web.errors import BusyError
from eloworld.web.timed_workers import LOOK_SECONDS, TimedWorkers

P = ParamSpec("P")
T = TypeVar("T")
GRACE_SECONDS = 10.0


class TaskRunner:
    """One call at a time."""

    def __init__(self, what: str, seconds: float, database: Database, plugins: Shipment) -> None:
        self._workers, self._seconds = TimedWorkers(what, 1, __name__), seconds
        self._location, self._plugins = database.location, plugins
        self.close = self._workers.close
        self._lock, self._latest = threading.Lock(), _LastingCall("", lambda _: None)

    def of(
        self,
        function: Callable[Concatenate[Database, P], T],
        is_unwanted: Callable[[], bool] = bool,
    ) -> Callable[P, T]:
        """The function, without its first argument. A call that is no longer wanted is ended."""

        def call(*arguments: P.args, **options: P.kwargs) -> T:
            job = partial(_call, self._location, self._plugins, function, *arguments, **options)
            return self._workers.call(self._seconds, job, is_unwanted=is_unwanted)

        return call

    def lasting(
        self, function: Callable[Concatenate[Database, P], T], has_hung_up: Callable[[], bool]
    ) -> Callable[P, T]:
        """As `of`, but a caller who hangs up and soon asks again, as on a reload, loses nothing."""

        def call(*arguments: P.args, **options: P.kwargs) -> T:
            key = repr((function, arguments, options))
            with self._lock:
                if not self._latest.can_serve(key):
                    self._latest.make_way()
                    self._latest = _LastingCall(
                        key, lambda unwanted: self.of(function, unwanted)(*arguments, **options)
                    )
                latest = self._latest
            return cast(T, latest.wait(has_hung_up))

        return call


class _LastingCall:
    def __init__(self, key: str, work: Callable[[Callable[[], bool]], object]) -> None:
        self._key, self._wanted_at, self._is_taken = key, monotonic(), False
        pool = ThreadPoolExecutor(1)
        self._outcome = pool.submit(
            copy_context().run, work, lambda: self._unwanted_for() > GRACE_SECONDS
        )
        pool.shutdown(wait=False)

    def can_serve(self, key: str) -> bool:
        return key == self._key and not self._is_taken and self._unwanted_for() < GRACE_SECONDS

    def make_way(self) -> None:
        """For another call, unless somebody is waiting for this one."""
        wait([self._outcome], 10 * LOOK_SECONDS)  # for a caller who is just leaving to be missed
        if not self._outcome.done() and self._unwanted_for() < 5 * LOOK_SECONDS:
            raise BusyError("the service is busy with another request; try again shortly")
        self._wanted_at = -inf
        wait([self._outcome])

    def wait(self, has_hung_up: Callable[[], bool]) -> object:
        while not wait([self._outcome], LOOK_SECONDS).done:
            if has_hung_up():
                raise EloworldError("the request was withdrawn")
            self._wanted_at = monotonic()
        self._is_taken = True
        return self._outcome.result()

    def _unwanted_for(self) -> float:
        return monotonic() - self._wanted_at


def _call(
    location: str, plugins: Shipment, task: Callable[..., T], /, *args: Any, **kwargs: Any
) -> T:
    plugins.unpack()
    # A function gives back the warnings that matter. The server's terminal is no place for them.
    with collecting_warnings(), progress.hidden(), open_database(location) as database:
        return task(database, *args, **kwargs)
