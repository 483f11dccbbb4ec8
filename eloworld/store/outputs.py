"""Writing output files so that a failure leaves the earlier ones as they were."""

import errno
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from eloworld.errors import EloworldError, InputError
from eloworld.signals import handling
from eloworld.store.scratch import scratch_folder

# Failures that another path would avoid. Any other, such as a full disk, is not bad input.
BAD_PATH = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ELOOP}
BAD_PATH |= {errno.EACCES, errno.EPERM, errno.EROFS, errno.ENAMETOOLONG, errno.EINVAL}


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 text file that takes the place of `path` if the block ends without an error."""
    with naming_failures(f"cannot write {path}"), ExitStack() as stack:
        if path.exists() and not _is_replaceable(path):
            draft = path  # a pipe takes the text as it comes, and a protected file refuses it
        else:
            [draft] = stack.enter_context(replacing_together([path]))
        yield stack.enter_context(draft.open("w", encoding="utf-8", newline=""))


@contextmanager
def replacing_together(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """A draft to write for each path. They move into place once every one is whole.

    A link is followed, and a file that is replaced passes on its permissions.
    """
    targets = [Path(os.path.realpath(path)) for path in paths]
    with ExitStack() as stack:
        if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:  # which would not clean up
            stack.enter_context(handling(lambda number, _: sys.exit(128 + number), signal.SIGTERM))
        stages = {
            folder: stack.enter_context(scratch_folder(folder, ".exporting-"))
            for folder in {target.parent for target in targets}
        }
        drafts = [stages[target.parent] / f"{n}.part" for n, target in enumerate(targets)]
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            with draft.open("ab") as file:
                os.fsync(file.fileno())  # a full disk may be reported only now
            if target.exists():
                shutil.copymode(target, draft)
        # A set that is cut short here lacks some files, but never mixes old and new.
        for target in targets[1:]:
            target.unlink(missing_ok=True)
        for draft, target in zip(drafts, targets, strict=True):
            draft.replace(target)


@contextmanager
def naming_failures(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = InputError if error.errno in BAD_PATH else EloworldError
        raise kind(f"{what}: {error.strerror or error}") from None


def _is_replaceable(path: Path) -> bool:
    return path.is_file() and all(os.access(p, os.W_OK) for p in (path, path.resolve().parent))
