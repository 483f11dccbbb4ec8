"""Temporary folders that do not outlast their process for long, however it dies.

Each holds a lock, which the system releases when the process ends. It is SQLite's, since that
one works on every platform and between containers.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

LOCK = ".lock"
UNLOCKED_SECONDS = 24 * 3600  # a folder that never had a lock is left until it is this old


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A new folder, removed at the end. Those of this prefix whose process died go first."""
    for other in parent.glob(f"{prefix}*"):
        with suppress(OSError, sqlite3.Error):
            if _is_abandoned(other):
                shutil.rmtree(other)
    with TemporaryDirectory(prefix=prefix, dir=parent) as name, ExitStack() as held:
        with suppress(sqlite3.Error):  # some network file systems have no locks
            lock = sqlite3.connect(Path(name, LOCK), check_same_thread=False)
            held.enter_context(closing(lock)).executescript(
                "pragma locking_mode = exclusive; pragma journal_mode = off;"
                "pragma synchronous = off; pragma user_version = 1"
            )
        yield Path(name)


def _is_abandoned(folder: Path) -> bool:
    """The lock's file is empty until its owner holds it. Reading one that is held raises."""
    lock = folder / LOCK
    if lock.exists() and lock.stat().st_size:
        with closing(sqlite3.connect(lock, timeout=0)) as connection:
            return bool(connection.execute("pragma user_version").fetchone()[0])
    touched = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
    return time.time() - touched > UNLOCKED_SECONDS
