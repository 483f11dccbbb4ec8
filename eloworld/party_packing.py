"""Filling sides exactly with parties that may not be split."""

from collections.abc import Iterator
from functools import lru_cache
from operator import sub

PartyCounts = tuple[int, ...]  # how many there are of one player, of two, and so on


@lru_cache(100_000)
def pack(parties: PartyCounts, rooms: tuple[int, ...]) -> tuple[PartyCounts, ...] | None:
    """The parties for each side with so much room, larger ones first; None if it cannot be done."""
    if not rooms:
        return ()
    if sum(size * count for size, count in enumerate(parties, 1)) < sum(rooms):
        return None
    for side in _fillings(parties, rooms[0]):
        if (others := pack(tuple(map(sub, parties, side)), rooms[1:])) is not None:
            return side, *others
    return None


def _fillings(parties: PartyCounts, room: int) -> Iterator[PartyCounts]:
    if (size := len(parties)) == 1:
        yield from [(room,)] * (room <= parties[0])
        return
    for count in range(min(parties[-1], room // size), -1, -1):
        for smaller in _fillings(parties[:-1], room - count * size):
            yield *smaller, count
