"""From the files that were named to the texts in them: compressed, zipped or in a workbook."""

import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib import import_module
from io import BufferedReader, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING

from eloworld.errors import InputError, notices, require_extra
from eloworld.files.text import reading
from eloworld.files.titles import listed
from eloworld.imports.formats.text import Opener, TextFile
from eloworld.imports.formats.workbooks import sheets_of
from eloworld.imports.limits import MAX_FILES
from eloworld.imports.options import ReadingOptions

if TYPE_CHECKING:
    from zipfile import ZipFile

# By a file's first bytes, since a download's name often says nothing: the module that opens it.
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", b"(\xb5/\xfd": ZSTD, b"P*M\x18": ZSTD}
COMPRESSIONS |= {b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)}
ZIP_MARK, OLD_WORKBOOK_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
PACKED_SUFFIXES = {".gz", ".bz2", ".xz", ".zst", ".zip"}
GAME_SUFFIXES = {".csv", ".tsv", ".pgn", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods"}
ADVICE_BY_SUFFIX = {
    **dict.fromkeys((".7z", ".rar", ".tar", ".tgz"), "unpack it first"),
    **dict.fromkeys((".parquet", ".numbers", ".pdf"), "save it as CSV"),
}


def open_texts(paths: Sequence[Path], options: ReadingOptions, most_bytes: int) -> list[TextFile]:
    """Checks the limits before any game is read."""
    _check_count(len(paths))
    unpacking = _Unpacking(options, most_bytes)
    for path in paths:
        with reading(path):
            status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is a folder or a pipe; name the files themselves")
        unpacking.add(path, partial(_file, path), status.st_size, is_in_archive=False)
    if options.sheets and not unpacking.has_workbook:
        notices.warning("a sheet is named, but no file is a workbook")
    return unpacking.texts


def unpacked_name(path: Path) -> Path:
    """Without an ending such as .gz."""
    return Path(path.stem if path.suffix.lower() in PACKED_SUFFIXES else path.name)


def by_numbers(name: object) -> list[str]:
    """Sorts week2 before week10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(name))]


class _Unpacking:
    def __init__(self, options: ReadingOptions, most_bytes: int) -> None:
        self._options, self._most_bytes, self._room = options, most_bytes, most_bytes
        self.texts: list[TextFile] = []
        self.has_workbook = False
        # An archive's list of files is read once, and yet thousands of archives are not left open.
        self._archive = lru_cache(maxsize=1)(_open_archive)

    def add(self, path: Path, opener: Opener, size: int, *, is_in_archive: bool) -> None:
        if advice := ADVICE_BY_SUFFIX.get(unpacked_name(path).suffix.lower()):
            raise InputError(f"{path} is not a table, JSON or PGN; {advice}")
        start = _start_of(opener)
        if module := next((m for mark, m in COMPRESSIONS.items() if start.startswith(mark)), None):
            opener = partial(_decompressed, path, opener, module)
            with opener() as data:
                size = data.seek(self._room + 1)  # it unpacks as far as it goes, and keeps nothing
            start = _start_of(opener)
        if start.startswith(ZIP_MARK) and size <= self._room:
            self._add_zip(path, opener, is_in_archive=is_in_archive)
            return
        self._spend(path, size)
        if start.startswith(OLD_WORKBOOK_MARK):
            self._add_workbook(path, opener)
        else:
            self.texts.append(TextFile(path, opener, self._options.encoding))
        _check_count(len(self.texts))

    def _add_zip(self, path: Path, opener: Opener, *, is_in_archive: bool) -> None:
        archive = partial(self._archive, path, opener)
        sizes = {each.filename: each.file_size for each in archive().infolist() if each.file_size}
        if WORKBOOK_PARTS & sizes.keys():
            self._spend(path, sum(sizes.values()))
            self._add_workbook(path, opener)
            return
        if is_in_archive:
            raise InputError(f"{path} is an archive in an archive; unpack the outer one first")
        _check_count(len(sizes))
        for name in _wanted_members(path, sorted(sizes, key=by_numbers)):
            member = partial(_member, path, archive, name)
            self.add(Path(f"{path}/{name}"), member, sizes[name], is_in_archive=True)

    def _add_workbook(self, path: Path, opener: Opener) -> None:
        self.has_workbook = True
        self.texts += sheets_of(path, opener, self._options)

    def _spend(self, path: Path, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise InputError(
                f"{path} takes the import past its limit of {self._most_bytes:,} bytes, unpacked"
            )


def _check_count(files: int) -> None:
    if not 0 < files <= MAX_FILES:
        raise InputError(f"an import takes 1 to {MAX_FILES:,} files, not {files:,}")


def _wanted_members(path: Path, names: list[str]) -> list[str]:
    """All but a system's hidden files; or if some are named as games are, only those."""
    shown = [n for n in names if not PurePosixPath(n).name.startswith(".") and "__MACOSX" not in n]
    wanted = [name for name in shown if unpacked_name(Path(name)).suffix.lower() in GAME_SUFFIXES]
    if not shown:
        raise InputError(f"{path} is empty")
    if wanted and (others := listed(name for name in shown if name not in wanted)):
        notices.info(f"{path}: ignored {others}")
    return wanted or shown


def _start_of(opener: Opener) -> bytes:
    with opener() as data:
        return data.read(max(map(len, COMPRESSIONS)))


@contextmanager
def _file(path: Path) -> Iterator[IO[bytes]]:
    with reading(path), path.open("rb") as file:
        yield file


@contextmanager
def _decompressed(path: Path, opener: Opener, module: str) -> Iterator[IO[bytes]]:
    if module.startswith("backports."):
        require_extra("formats", "backports", module)
    library = import_module(module)
    own_errors = [getattr(library, name, EOFError) for name in ("LZMAError", "ZstdError")]
    with opener() as packed, library.open(packed) as data:
        try:
            yield data
        except (EOFError, OSError, zlib.error, *own_errors):
            kind = "xz" if module == "lzma" else module.rpartition(".")[2]
            raise InputError(f"{path} is a damaged or unfinished {kind} file") from None


def _open_archive(path: Path, opener: Opener) -> "ZipFile":
    from zipfile import ZipFile  # slow to import

    with opener() as data, _unzipping(path):
        return ZipFile(path if isinstance(data, BufferedReader) else BytesIO(data.read()))


@contextmanager
def _member(path: Path, archive: Callable[[], "ZipFile"], name: str) -> Iterator[IO[bytes]]:
    try:
        with _unzipping(path):
            member = archive().open(name)
    except RuntimeError:
        problem = "has a password, or is packed in an unusual way"
        raise InputError(f"{path} {problem}; unpack it first") from None
    with member, _unzipping(path):
        yield member


@contextmanager
def _unzipping(path: Path) -> Iterator[None]:
    from zipfile import BadZipFile

    try:
        yield
    except (BadZipFile, EOFError, OSError, zlib.error):
        raise InputError(f"{path} is a damaged or unfinished zip file or workbook") from None
