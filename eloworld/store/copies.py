"""A private copy of a SQLite file that cannot be opened, or upgraded, where it is.

SQLite's `immutable` mode would spare the copy, but it gives wrong rows if the owner then writes.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eloworld.errors import StorageError
from eloworld.store.scratch import scratch_folder

PARTS = ("", "-wal", "-journal")
TRIES = 3


@contextmanager
def private_copy(path: Path) -> Iterator[Path]:
    """The file and its journal as they stood at one moment."""
    source = path.resolve()
    with scratch_folder(Path(tempfile.gettempdir()), "eloworld-copy-") as folder:
        copy = folder / "copy.db"
        if not any(_copy_undisturbed(source, copy) for _ in range(TRIES)):
            raise StorageError(f"{path} keeps changing while it is copied; try again later")
        yield copy


def _copy_undisturbed(source: Path, copy: Path) -> bool:
    for part in PARTS:
        Path(f"{copy}{part}").unlink(missing_ok=True)
    try:
        before = _state(source)
        for part in before:
            shutil.copyfile(f"{source}{part}", f"{copy}{part}")
        return _state(source) == before
    except FileNotFoundError:  # the owner has just closed it, and its journal is gone
        return False


def _state(source: Path) -> dict[str, tuple[int, int, int]]:
    found = {part: file.stat() for part in PARTS if (file := Path(f"{source}{part}")).exists()}
    return {part: (each.st_ino, each.st_size, each.st_mtime_ns) for part, each in found.items()}
