"""Text on its way to a terminal."""

import sys


def printable(text: str) -> str:
    """Control characters spelt out, so that users' text cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\xa0" else ascii(c)[1:-1] for c in text)


def note(text: str) -> None:
    """A line of progress or advice, kept apart from the data."""
    print(printable(text), file=sys.stderr)
