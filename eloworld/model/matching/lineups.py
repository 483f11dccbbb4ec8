"""Splitting the parties of one game into sides. A solo player is a party of one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from eloworld.party_packing import PartyCounts, pack
from eloworld.scenario.sections import MatchSettings

MOST_SPLITS = 10_000  # up to 8 against 8, every split is tried
UNITS_IN_A_POINT = 1_000_000  # whole numbers add up alike on every machine
Split = list[list[int]]  # for each side, the places of its parties in the list given


def count_parties(sizes: Sequence[int], match: MatchSettings) -> PartyCounts:
    counts = Counter(sizes)
    return tuple(counts[size] for size in range(1, match.size + 1))


def fill_sides(sizes: Sequence[int], match: MatchSettings) -> Split | None:
    """Sides from some of these parties: larger ones first, and then earlier ones."""
    sides = pack(count_parties(sizes, match), (match.size,) * match.sides)
    if sides is None:
        return None
    unused = {
        size: iter([place for place, each in enumerate(sizes) if each == size]) for size in {*sizes}
    }
    return [
        [next(unused[size]) for size, count in enumerate(side, 1) for _ in range(count)]
        for side in sides
    ]


def random_split(sizes: Sequence[int], match: MatchSettings, random: Callable[[], float]) -> Split:
    if (splits := _every_split(tuple(sizes), match.size)) is not None:
        return _listed(splits[int(random() * len(splits))])
    order = sorted(range(len(sizes)), key=lambda _: random())
    sides = fill_sides([sizes[place] for place in order], match) or []
    return [[order[place] for place in side] for side in sides]


def even_split(sizes: Sequence[int], ratings: Sequence[float], match: MatchSettings) -> Split:
    """The one with the least gap between its strongest and weakest sides."""
    lowest, pairs = min(ratings), zip(sizes, ratings, strict=True)
    unit = min(UNITS_IN_A_POINT, 2**55 / (max(ratings) - lowest or 1))
    totals = [round((rating - lowest) * unit) * size for size, rating in pairs]
    if (splits := _every_split(tuple(sizes), match.size)) is not None:
        sums = splits @ np.array(totals, np.int64)
        gaps = abs(sums[:, 0] - sums[:, 1]) if match.sides == 2 else np.ptp(sums, axis=1)
        return _listed(splits[gaps.argmin()])
    sides = fill_sides(sizes, match) or []
    while _swap_closer(sides, sizes, totals):
        pass
    return sides


def _swap_closer(sides: Split, sizes: Sequence[int], totals: Sequence[int]) -> bool:
    """Make the swap of two like parties that most lessens the variance of the sides, if any."""
    sums = [sum(totals[place] for place in side) for side in sides]
    gain, one, other, a, b = max(
        (
            ((moved := totals[a] - totals[b]) * (sums[one] - sums[other] - moved), one, other, a, b)
            for one, other in combinations(range(len(sides)), 2)
            for a in sides[one]
            for b in sides[other]
            if sizes[a] == sizes[b]
        ),
        default=(0, 0, 0, 0, 0),
    )
    if gain > 0:
        sides[one][sides[one].index(a)], sides[other][sides[other].index(b)] = b, a
    return gain > 0


@lru_cache(200)
def _every_split(sizes: tuple[int, ...], room: int) -> NDArray[np.int8] | None:
    """By split, side and party, 1 where the party is on the side. None if there are too many."""
    sides: Split = [[] for _ in range(sum(sizes) // room)]

    def place(party: int) -> Iterator[list[list[bool]]]:
        if party == len(sizes):
            yield [[each in side for each in range(party)] for side in sides]
            return
        left = tuple(sizes[party + 1 :].count(size) for size in range(1, room + 1))
        for side in sides:
            side.append(party)
            rooms = sorted(room - sum(sizes[each] for each in its) for its in sides)
            if rooms[0] >= 0 and pack(left, tuple(rooms)):
                yield from place(party + 1)
            side.pop()
            if not side:  # the other empty sides would give the same splits
                return

    if len(sizes) > 16 and room > 1:
        return None
    splits = list(islice(place(0), MOST_SPLITS + 1))
    return np.array(splits, np.int8) if len(splits) <= MOST_SPLITS else None


def _listed(split: NDArray[np.int8]) -> Split:
    return [[place for place, is_on in enumerate(side) if is_on] for side in split.tolist()]
