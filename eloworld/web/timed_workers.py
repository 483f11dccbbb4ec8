"""Worker processes for requests that may run long, so that a deadline can always end them."""

import threading
from collections.abc import Callable
from typing import TypeVar

from eloworld.errors import InputError
from eloworld.runs.workers import Crew, Worker, WorkerDiedError
from eloworld.web.errors import BusyError

T = TypeVar("T")


class TimedWorkers:
    """At most `size` calls at once. A worker starts when first needed, and is kept for the next."""

    def __init__(self, what: str, size: int, module: str) -> None:
        self._what, self._size = what, size
        self._room, self._crew = threading.Semaphore(size), Crew(module)
        self.close = self._crew.close

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        if not self._room.acquire(blocking=False):
            raise BusyError(f"the limit on {self._what} at once is {self._size}; try again shortly")
        try:
            with self._crew.hire() as worker:
                worker.call(bool)  # waits for its imports, which do not count against the call
                return _call_within(seconds, worker, function, *arguments)
        finally:
            self._room.release()


def _call_within(seconds: float, worker: Worker, function: Callable[..., T], *more: object) -> T:
    overdue = threading.Event()

    def end() -> None:
        overdue.set()
        worker.terminate()

    deadline = threading.Timer(seconds, end)
    deadline.daemon = True
    deadline.start()
    try:
        return worker.call(function, *more)
    except WorkerDiedError:
        if not overdue.is_set():
            raise
        raise InputError(f"the request exceeded its time limit of {seconds:g} seconds") from None
    finally:
        deadline.cancel()
        if overdue.is_set():
            worker.close()
