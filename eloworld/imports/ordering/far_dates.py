"""Dates that are valid, but probably mistyped or misread."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eloworld.scenario.limits import TICKS_PER_UNIT

FAR_DAYS, FAR_GAPS = 730, 10  # a far date lies beyond both: days, and the longest usual gap
STRAY_DAYS, NEIGHBOUR_DAYS = 300, 60
MOST_NAMED = 5
SPAN_DAYS = 1_000


class Dated(NamedTuple):
    day: int
    file: int
    line: int

    @property
    def date(self) -> date:
        return date.min + timedelta(self.day)


class Calendar:
    """The days on which games were played."""

    def __init__(self) -> None:
        self._games: Counter[int] = Counter()
        self._first: dict[int, Dated] = {}
        self.strays: list[Dated] = []  # far from the games before and after, which are close

    def add(self, records: NDArray[Any]) -> None:
        days, lines = records["tick"] // TICKS_PER_UNIT, records["line"]
        file = int(records["file"][0])
        distinct, firsts, counts = np.unique(days, return_index=True, return_counts=True)
        for day, line, games in zip(
            distinct.tolist(), lines[firsts].tolist(), counts.tolist(), strict=True
        ):
            if day not in self._first:
                self._first[day] = Dated(day, file, line)
            self._games[day] += games
        before, own, after = days[:-2], days[1:-1], days[2:]
        is_stray = (abs(own - before) > STRAY_DAYS) & (abs(after - before) < NEIGHBOUR_DAYS)
        for at in np.flatnonzero(is_stray)[: MOST_NAMED + 1 - len(self.strays)] + 1:
            self.strays.append(Dated(int(days[at]), file, int(lines[at])))

    def add_span(self, first_day: int, last_day: int, games: int) -> None:
        """A stored run's games, as if spread evenly. None of them is called far."""
        days = np.linspace(first_day, last_day, min(games, SPAN_DAYS), dtype=int).tolist()
        for day in days:
            self._games[day] += games // len(days)

    def latest(self) -> Dated:
        return self._first[max(self._first)]

    def far_dates(self) -> Iterator[Dated]:
        """Those of the few games at either end that a long gap parts from all the others."""
        days = np.array(sorted(self._games))
        so_far = np.cumsum([self._games[day] for day in days.tolist()])
        games = int(so_far[-1])
        if games < 3:
            return
        few = max(1, min(games // 4, 3 + games // 100))
        # The days from low to high hold all games but those few.
        low, high = np.searchsorted(so_far, [few + 1, games - few])
        gaps = np.diff(days)
        wide = np.flatnonzero(gaps > max(FAR_DAYS, FAR_GAPS * gaps[low:high].max(initial=0)))
        start = wide[wide < low].max(initial=-1) + 1
        stop = wide[wide >= high].min(initial=len(days)) + 1
        far = [*days[:start].tolist(), *days[stop:].tolist()]
        if 2 * sum(self._games[day] for day in far) < games:
            yield from islice(filter(None, map(self._first.get, far)), MOST_NAMED)
