"""The text of files that may be large, a block at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from io import TextIOWrapper
from pathlib import Path
from typing import IO, NamedTuple

from eloworld.errors import InputError, notices
from eloworld.files.text import ENCODING
from eloworld.imports.limits import MAX_LINE
from eloworld.option_names import option

BLOCK = 1 << 16  # characters
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class TextFile(NamedTuple):
    path: Path  # for messages: it may go on into an archive or a workbook
    open: Opener
    encoding: str | None = None

    def blocks(self) -> Iterator[str]:
        """Each block ends where a line does."""
        with self.opened() as file:
            while block := file.read(BLOCK):
                rest = file.readline(MAX_LINE)
                if len(rest) == MAX_LINE:
                    raise InputError(f"{self.path} has a line of over {MAX_LINE:,} characters")
                yield block.removeprefix("\ufeff") + rest

    def start(self) -> str:
        with self.opened() as file:
            return file.read(BLOCK).removeprefix("\ufeff")

    def digest(self) -> str:
        digest = sha256()
        with self.opened() as file:
            while block := file.read(BLOCK):
                digest.update(block.encode(errors="surrogatepass"))
        return digest.hexdigest()

    @contextmanager
    def opened(self) -> Iterator[IO[str]]:
        with self.open() as data:
            try:
                yield TextIOWrapper(data, self.encoding or ENCODING)
            except UnicodeError:
                raise InputError(
                    f"{self.path} is not {self.encoding or 'UTF-8'} text; save it as UTF-8 (in a "
                    "spreadsheet, as 'CSV UTF-8'), or name its encoding, as in "
                    f"{option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}"
                ) from None


def without_copies(files: Sequence[TextFile]) -> Iterator[TextFile]:
    """Only files that begin alike are read to the end."""
    by_beginning: defaultdict[int, list[TextFile]] = defaultdict(list)
    beginnings = [hash(file.start()) for file in files]
    for file, beginning in zip(files, beginnings, strict=True):
        by_beginning[beginning].append(file)
    originals: dict[object, Path] = {}
    for file, beginning in zip(files, beginnings, strict=True):
        text = file.digest() if len(by_beginning[beginning]) > 1 else beginning
        if text in originals:
            notices.warning(
                f"{file.path} is the same as {originals[text]}; its games are read only once"
            )
        else:
            originals[text] = file.path
            yield file
