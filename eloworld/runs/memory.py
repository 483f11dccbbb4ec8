"""Running out of memory in good order.

With not a byte left, CPython can loop for ever as it unwinds the `MemoryError`, deaf to signals.
So under a limit, such as `ulimit -v`, the error is raised while there is still some room.
"""

import mmap
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from eloworld.errors import EloworldError
from eloworld.signals import handling

HEADROOM_BYTES = 32 * 2**20
CHECK_SECONDS = 0.01  # of processor time, in which small objects cannot fill the headroom


@contextmanager
def keeping_headroom() -> Iterator[None]:
    """For the main thread of a process of our own. Any want of memory ends as `MemoryError`."""
    with ExitStack() as stack:
        if sys.platform != "win32" and _is_limited():
            stack.enter_context(handling(partial(_check, HEADROOM_BYTES), signal.SIGVTALRM))
            stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, CHECK_SECONDS, CHECK_SECONDS)
        try:
            yield
        except Exception as error:
            # A thread that cannot start, or a library that cannot load, says it in other words.
            if isinstance(error, EloworldError) or _has_room(HEADROOM_BYTES):
                raise
            raise MemoryError from error


def _is_limited() -> bool:
    import resource

    kinds = resource.RLIMIT_AS, resource.RLIMIT_DATA
    return any(resource.getrlimit(kind)[0] != resource.RLIM_INFINITY for kind in kinds)


def _has_room(size: int) -> bool:
    try:
        mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return False
    return True


def _check(headroom: int, *_: object) -> None:
    if not _has_room(headroom):
        # Half is for unwinding. If that goes too, the error was put off, as SimPy puts them off.
        signal.signal(signal.SIGVTALRM, partial(_check, headroom // 2 + 1))
        raise MemoryError("out of memory")
