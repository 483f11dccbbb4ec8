"""The text of files that may be large or gzipped, a block at a time."""

import gzip
import stat
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from typing import IO, NamedTuple, cast

from eloworld.errors import InputError, notices
from eloworld.files.text import ENCODING, reading
from eloworld.imports.limits import MAX_FILES, MAX_LINE
from eloworld.option_names import option

BLOCK = 1 << 16  # characters
GZIP_MARK = b"\x1f\x8b"
ADVICE_BY_SUFFIX = {
    **dict.fromkeys((".zip", ".zst", ".bz2", ".xz", ".7z", ".tar", ".tgz"), "unpack it first"),
    **dict.fromkeys((".xlsx", ".ods", ".parquet"), "save it as CSV"),
}


class TextFile(NamedTuple):
    path: Path
    encoding: str | None = None

    def blocks(self) -> Iterator[str]:
        """Each block ends where a line does."""
        with _unpacked(self.path) as data:
            file = TextIOWrapper(cast(IO[bytes], data), self.encoding or ENCODING)
            try:
                while block := file.read(BLOCK):
                    rest = file.readline(MAX_LINE)
                    if len(rest) == MAX_LINE:
                        raise InputError(f"{self.path} has a line of over {MAX_LINE:,} characters")
                    yield block.removeprefix("\ufeff") + rest
            except UnicodeError:
                raise InputError(
                    f"{self.path} is not {self.encoding or 'UTF-8'} text; save it as UTF-8 (in a "
                    "spreadsheet, as 'CSV UTF-8'), or name its encoding, as in "
                    f"{option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}"
                ) from None


def check_files(paths: Sequence[Path], most_bytes: int) -> None:
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"an import takes 1 to {MAX_FILES:,} files, not {len(paths):,}")
    room = most_bytes
    for path in paths:
        with reading(path):
            status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is a folder or a pipe; name the files themselves")
        if advice := ADVICE_BY_SUFFIX.get(Path(path.name.lower().removesuffix(".gz")).suffix):
            raise InputError(f"{path} is not CSV, TSV, JSON Lines or PGN; {advice}")
        with _unpacked(path) as data:
            # Seeking unpacks as far as it goes, and keeps nothing.
            room -= data.seek(room + 1) if isinstance(data, gzip.GzipFile) else status.st_size
        if room < 0:
            raise InputError(
                f"{path} takes the import past its limit of {most_bytes:,} bytes, unpacked"
            )


def without_copies(files: Sequence[TextFile]) -> Iterator[TextFile]:
    """Only files that begin alike are read to the end."""
    by_beginning: defaultdict[int, list[TextFile]] = defaultdict(list)
    beginnings = [hash(next(file.blocks(), "")) for file in files]
    for file, beginning in zip(files, beginnings, strict=True):
        by_beginning[beginning].append(file)
    originals: dict[object, Path] = {}
    for file, beginning in zip(files, beginnings, strict=True):
        text = _digest(file) if len(by_beginning[beginning]) > 1 else beginning
        if text in originals:
            notices.warning(
                f"{file.path} is the same as {originals[text]}; its games are read only once"
            )
        else:
            originals[text] = file.path
            yield file


def _digest(file: TextFile) -> bytes:
    digest = sha256()
    for block in file.blocks():
        digest.update(block.encode(errors="surrogatepass"))
    return digest.digest()


@contextmanager
def _unpacked(path: Path) -> Iterator[BufferedIOBase]:
    with reading(path), path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP_MARK) else file
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{path} is a damaged or unfinished gzip file") from None
