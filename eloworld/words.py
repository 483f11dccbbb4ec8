"""Numbers, times and users' text, in sentences."""

from collections.abc import Callable, Sequence

MOST_NAMES = 5


def some_names(ids: Sequence[int], name_of: Callable[[int], str]) -> str:
    """As in "Ann, Bo and Cy", or "Ann, Bo and 17 others"."""
    names = list(map(name_of, ids if len(ids) <= MOST_NAMES else ids[:2]))
    *firsts, last = names + [f"{len(ids) - 2} others"] * (len(ids) > MOST_NAMES)
    return f"{', '.join(firsts)} and {last}" if firsts else last


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def world_time(time: float) -> str:
    """A time for people to read, to a hundredth unless that would make it 0."""
    return f"{time:g}" if time < 0.01 else f"{time:.2f}".rstrip("0").rstrip(".")


def rough_time(time: float) -> str:
    """A time that is changing as it is read, in few digits of a steady width."""
    return str(int(time)) if time >= 100 else f"{time:.1f}" if time >= 1 else f"{time:.2g}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60} min"
    if minutes:
        return f"{minutes} min {rest} s"
    return f"{seconds:.1f} s" if seconds < 10 else f"{rest} s"


def printable(text: str) -> str:
    """Control characters spelt out, so that users' text cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\xa0" else ascii(c)[1:-1] for c in text)


def how_it_left(reason: str | None) -> str:
    usual = {"quit": "quit", "lifetime": "retired", None: "retired"}
    return usual.get(reason, f"was retired by {reason}")
