"""Worker processes that die with their parent, however it dies.

A worker reads its calls from a pipe that only the parent holds. When the parent is gone, by
kill -9 too, the system closes that pipe, and the worker exits at once.
"""

import errno
import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any, TypeVar, cast

from eloworld.errors import EloworldError
from eloworld.runs.memory import keeping_headroom

T = TypeVar("T")
# Each worker has one core's worth of work: more threads would only take the others' cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
OUT_OF_MEMORY = errno.ENOMEM  # an exit status, since there may be no room to build an answer


class WorkerDiedError(EloworldError):
    """A worker's process ended in the middle of a call."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Worker:
    """A process that makes one call at a time, in its main thread."""

    def __init__(self, *modules: str) -> None:
        """Start it, without waiting. It imports these modules while it has nothing to do."""
        path = os.pathsep.join(each for each in sys.path if isinstance(each, str))  # as imports do
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**ONE_THREAD, **os.environ, "PYTHONPATH": path},
            # Ctrl-C is the parent's to handle, on Unix and on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.pid = self._process.pid
        self._calls = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Return or raise what a module-level function does there. Everything must pickle."""
        try:
            pickle.dump(pickle.dumps((function, arguments)), self._calls)
            self._calls.flush()
            result, error = pickle.load(self._answers)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            how = _ending(self._process.returncode)
            raise WorkerDiedError(f"its worker, process {self.pid}, {how}") from None
        if error is not None:
            raise error
        return cast(T, result)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def terminate(self) -> None:
        """Send SIGTERM, which ends it unless the call under way has set a handler."""
        self._process.terminate()

    def close(self) -> None:
        """End it now. A call under way in another thread raises `WorkerDiedError`."""
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._calls.close()


def _ending(status: int) -> str:
    if status == OUT_OF_MEMORY:
        return "ran out of memory"
    return f"was killed by signal {-status}" if status < 0 else f"exited with {status}"


class Crew:
    """Workers that are started when needed and kept for the next call. A dead one is dropped."""

    def __init__(self, *modules: str) -> None:
        self._modules, self._lock, self._is_closed = modules, threading.Lock(), False
        self._idle, self.workers = list[Worker](), set[Worker]()

    def start(self, size: int) -> None:
        """Before any is hired, have so many get ready."""
        while len(self.workers) < size:
            self._idle.insert(0, Worker(*self._modules))
            self.workers.add(self._idle[0])

    @contextmanager
    def hire(self) -> Iterator[Worker]:
        with self._lock:
            if self._is_closed:
                raise WorkerDiedError("its workers were ended")
            for dead in [each for each in self._idle if not each.is_alive()]:
                dead.close()
                self._idle.remove(dead)
                self.workers.remove(dead)
            worker = self._idle.pop() if self._idle else Worker(*self._modules)
            self.workers.add(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._idle.append(worker)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self.workers:
            worker.close()


def _serve(modules: list[str]) -> None:
    # The pipes are moved aside, so that a plugin's print() cannot garble them.
    incoming, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, calls), daemon=True).start()
    gc.set_threshold(1_000_000)  # rows are tuples by the thousand, with no cycles among them
    for module in modules:
        import_module(module)
    while True:
        answer: tuple[Any, Exception | None] | None
        try:
            function, arguments = pickle.loads(calls.get())
            answer = function(*arguments), None
        except MemoryError:
            raise
        except Exception as error:
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
            answer = None, error
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except BrokenPipeError:
            os._exit(1)
        function = arguments = answer = None  # an error holds its frames
        gc.collect(1)  # what this call left, such as a world, without searching all that is loaded


def _listen(incoming: IO[bytes], calls: "SimpleQueue[bytes]") -> None:
    """Calls are wrapped as bytes, so that this thread never waits for an import."""
    try:
        while True:
            calls.put(pickle.load(incoming))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    finally:
        os._exit(1)


if __name__ == "__main__":
    try:
        with keeping_headroom():
            _serve(sys.argv[1:])
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
