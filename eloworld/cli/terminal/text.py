"""Text on its way to a terminal."""

import os
import sys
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
    if width(text) <= room:
        return [text]
    from rich.console import Console
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(Console(), max(room, 2))]
