"""Text on its way to a terminal."""

import os
import sys
from collections.abc import Iterator
from typing import TextIO

from eloworld.words import printable


def note(text: str) -> None:
    """A line of progress or advice, kept apart from the data."""
    sys.stdout.flush()
    print(printable(text) + "\x1b[K" * is_screen(sys.stderr), file=sys.stderr)


def say(text: str = "", *, heading: bool = False) -> None:
    """A line of a report, wrapped between words in a terminal."""
    text = printable(text)
    room = terminal_width(sys.stdout)
    for line in [text] if room is None else wrap(text, room):
        print(bold(line) if heading else line)


def bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if is_screen(sys.stdout) else text


def is_screen(stream: TextIO) -> bool:
    """Whether the stream is a terminal that can redraw what it shows."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def terminal_width(stream: TextIO) -> int | None:
    return (os.get_terminal_size(stream.fileno()).columns or 80) if stream.isatty() else None


def width(text: str) -> int:
    """The terminal cells that printable text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, room: int) -> list[str]:
    """Lines of at most `room` cells, broken between words where possible."""
    return [text] if width(text) <= room else list(_wrapped(text, max(room, 2)))


def _wrapped(text: str, room: int) -> Iterator[str]:
    from rich.cells import chop_cells

    line = None
    for word in text.split(" "):
        if line is not None and width(line) + 1 + width(word) <= room:
            line += f" {word}"
            continue
        if line is not None:
            yield line
        *whole, line = chop_cells(word, room) or [""]
        yield from whole
    yield line or ""
