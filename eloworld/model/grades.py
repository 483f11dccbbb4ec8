"""Letter grades: bands of rating, each with its K and differential."""

from bisect import bisect_left
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from eloworld.scenario.sections import Grade


class Band(NamedTuple):
    name: str
    k: float
    differential: float


class GradeScale:
    """The grades in rising order."""

    def __init__(self, grades: Mapping[str, Grade]) -> None:
        by_top = sorted((inf if g.up_to is None else g.up_to, name) for name, g in grades.items())
        self.tops = [top for top, _ in by_top]
        self.names = [name for _, name in by_top]
        self.bands = [Band(name, grades[name].k, grades[name].differential) for name in self.names]

    def level(self, rating: float) -> int:
        """The grade's place on the scale, from 0 for the lowest."""
        return bisect_left(self.tops, rating)

    def band(self, rating: float) -> Band:
        return self.bands[bisect_left(self.tops, rating)]
