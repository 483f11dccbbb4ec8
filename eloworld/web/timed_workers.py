"""Worker processes for requests that may run long, so that a deadline can always end them."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from eloworld.errors import InputError
from eloworld.option_names import with_this_spelling
from eloworld.runs.workers import Crew, Worker, WorkerDiedError
from eloworld.web.errors import BusyError

T = TypeVar("T")
LOOK_SECONDS = 0.05


class TimedWorkers:
    """At most `size` calls at once. A worker starts when first needed, and is kept for the next."""

    def __init__(self, what: str, size: int, module: str) -> None:
        self._what, self._size = what, size
        self._room, self._crew = threading.Semaphore(size), Crew(module)
        self.close = self._crew.close

    def call(
        self,
        seconds: float,
        function: Callable[..., T],
        *arguments: object,
        is_unwanted: Callable[[], bool] = bool,
    ) -> T:
        if not self._room.acquire(blocking=False):
            raise BusyError(f"the limit on {self._what} at once is {self._size}; try again shortly")
        job = with_this_spelling(function)
        try:
            with self._crew.hire() as worker:
                worker.call(bool)  # waits for its imports, which do not count against the call
                return _call_within(seconds, is_unwanted, worker, job, *arguments)
        finally:
            self._room.release()


def _call_within(
    seconds: float,
    is_unwanted: Callable[[], bool],
    worker: Worker,
    function: Callable[..., T],
    *more: object,
) -> T:
    overdue, answered = threading.Event(), threading.Event()
    deadline = time.monotonic() + seconds

    def watch() -> None:
        while not answered.wait(LOOK_SECONDS):
            if is_unwanted() or time.monotonic() > deadline:
                overdue.set()
                worker.terminate()
                break

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        return worker.call(function, *more)
    except WorkerDiedError:
        if not overdue.is_set():
            raise
        raise InputError(f"the request exceeded its time limit of {seconds:g} seconds") from None
    finally:
        answered.set()
        watcher.join()
        if overdue.is_set():
            worker.close()
