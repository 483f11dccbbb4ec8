"""Worker processes for requests that may run long, so that a deadline can always end them."""

import threading
from collections.abc import Callable
from typing import TypeVar

from eloworld.errors import InputError
from eloworld.runs.workers import Worker, WorkerDiedError
from eloworld.web.errors import BusyError

T = TypeVar("T")


class TimedWorkers:
    """At most `size` calls at once. A worker starts when first needed, and is kept for the next."""

    def __init__(self, what: str, size: int) -> None:
        self._what, self._size = what, size
        self._room = threading.Semaphore(size)
        self._idle: list[Worker] = []
        self._workers: set[Worker] = set()

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        if not self._room.acquire(blocking=False):
            raise BusyError(f"the limit on {self._what} at once is {self._size}; try again shortly")
        try:
            return self._call(seconds, function, *arguments)
        finally:
            self._room.release()

    def close(self) -> None:
        for worker in list(self._workers):
            worker.close()

    def _call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        worker, overdue = self._ready_worker(function), threading.Event()

        def end() -> None:
            overdue.set()
            worker.terminate()

        deadline, is_whole = threading.Timer(seconds, end), True
        deadline.daemon = True
        deadline.start()
        try:
            return worker.call(function, *arguments)
        except WorkerDiedError:
            is_whole = False
            if overdue.is_set():
                raise InputError(
                    f"the work was ended after {seconds:g} seconds, its time limit"
                ) from None
            raise
        finally:
            deadline.cancel()
            if is_whole and not overdue.is_set():
                self._idle.append(worker)
            else:
                self._workers.discard(worker)
                worker.close()

    def _ready_worker(self, function: Callable[..., object]) -> Worker:
        """One that is alive and has made its imports, so that neither counts against the call."""
        while True:
            try:
                worker, is_new = self._idle.pop(), False
            except IndexError:
                worker, is_new = Worker(function.__module__), True
                self._workers.add(worker)
            try:
                worker.call(bool)
                return worker
            except WorkerDiedError:
                self._workers.discard(worker)
                if is_new:
                    raise
