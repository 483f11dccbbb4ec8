"""Reading the text files that users write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eloworld.errors import InputError

ENCODING = "utf-8-sig"
MAX_FILE_BYTES = 50_000_000


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in any failure to open or decode it."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as 'CSV UTF-8')"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except ValueError:
        raise InputError(f"{str(path)!r} cannot be the name of a file") from None


def read_text(path: Path) -> str:
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding=ENCODING)
