"""Where the tasks are called: in timed workers, each on the open database."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from eloworld import progress
from eloworld.errors import collecting_warnings
from eloworld.runs.shipping import Shipment
from eloworld.store.database import Database
from eloworld.store.opening import open_database
from eloworld.web.timed_workers import TimedWorkers

P = ParamSpec("P")
T = TypeVar("T")


class TaskRunner:
    """One call at a time."""

    def __init__(self, what: str, seconds: float, database: Database, plugins: Shipment) -> None:
        self._workers, self._seconds = TimedWorkers(what, 1, __name__), seconds
        self._location, self._plugins = database.location, plugins
        self.close = self._workers.close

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


def _call(
    location: str, plugins: Shipment, task: Callable[..., T], /, *args: Any, **kwargs: Any
) -> T:
    plugins.unpack()
    # A function gives back the warnings that matter. The server's terminal is no place for them.
    with collecting_warnings(), progress.hidden(), open_database(location) as database:
        return task(database, *args, **kwargs)
