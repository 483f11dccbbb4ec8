"""The text of files that may be large or gzipped, a block at a time."""

import gzip
import stat
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from eloworld.errors import InputError, notices
from eloworld.files.text import ENCODING, reading
from eloworld.imports.limits import MAX_BYTES, MAX_FILES, MAX_LINE

BLOCK = 1 << 16  # characters
GZIP_MARK = b"\x1f\x8b"
ADVICE_BY_SUFFIX = {
    **dict.fromkeys((".zip", ".zst", ".bz2", ".xz", ".7z", ".tar", ".tgz"), "unpack it first"),
    **dict.fromkeys((".xlsx", ".ods", ".parquet"), "save it as CSV"),
}


def blocks_of(path: Path) -> Iterator[str]:
    """Each block ends where a line does."""
    with reading(path):
        with path.open("rb") as start:
            opener = gzip.open if start.read(len(GZIP_MARK)) == GZIP_MARK else open
        try:
            with opener(path, "rt", encoding=ENCODING) as file:
                while block := file.read(BLOCK):
                    rest = file.readline(MAX_LINE)
                    if len(rest) == MAX_LINE:
                        raise InputError(f"{path} has a line of over {MAX_LINE:,} characters")
                    yield block + rest
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{path} is a damaged or unfinished gzip file") from None


def check_files(paths: Sequence[Path]) -> None:
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"an import takes 1 to {MAX_FILES:,} files, not {len(paths):,}")
    total = 0
    for path in paths:
        with reading(path):
            status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is a folder or a pipe; name the files themselves")
        if advice := ADVICE_BY_SUFFIX.get(Path(path.name.lower().removesuffix(".gz")).suffix):
            raise InputError(f"{path} is not CSV, TSV, JSON Lines or PGN; {advice}")
        total += status.st_size
        if total > MAX_BYTES:
            raise InputError(f"{path} takes the import past its limit of {MAX_BYTES:,} bytes")


def without_copies(paths: Sequence[Path]) -> Iterator[Path]:
    """Only files that begin alike are compared to the end."""
    by_beginning: defaultdict[int, list[Path]] = defaultdict(list)
    for path in paths:
        alike = by_beginning[hash(next(blocks_of(path), ""))]
        if original := next((other for other in alike if _have_same_text(other, path)), None):
            notices.warning(f"{path} is the same as {original}; its games are read only once")
        else:
            alike.append(path)
            yield path


def _have_same_text(one: Path, other: Path) -> bool:
    return all(ours == theirs for ours, theirs in zip_longest(blocks_of(one), blocks_of(other)))
