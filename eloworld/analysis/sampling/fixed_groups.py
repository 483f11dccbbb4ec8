"""Groups of players that are fixed at one time, so that they can be followed under any rules."""

from typing import NamedTuple, Self

import numpy as np

from eloworld.errors import InputError, suggest
from eloworld.history.log import Array, Columns

FIFTHS = ("bottom fifth", "second fifth", "middle fifth", "fourth fifth", "top fifth")
TOP, NEWCOMERS = "top 1%", "newcomers"
FEWEST_FOR_TOP = 200
RANKED = ("rating", "skill", "games")
GROUPINGS = (*RANKED, "grade", "cohort")
NO_GROUP = -1


def check_grouping(by: str | None) -> None:
    if by is not None and by not in GROUPINGS:
        raise InputError(f"by: there is no grouping '{by}'; {suggest(str(by), GROUPINGS)}")


class FixedGroups(NamedTuple):
    by: str
    time: float
    names: list[str]  # the last is for those who join later
    ids: Array  # of those present at the time, in order
    places: Array  # two among the names for each of them, since the top 1% is in a fifth too
    is_arbitrary: bool = False  # most were level, so their fifths mean nothing

    @classmethod
    def of(cls, by: str, time: float, agents: Columns, grades: list[str]) -> Self:
        """`agents` has `id`, and the column that `by` names. Ties are broken by id."""
        values, count = agents[by], len(agents["id"])
        places = np.full((count, 2), NO_GROUP)
        if by == "grade":
            places[:, 0] = values
            return cls(by, time, [*grades, NEWCOMERS], agents["id"], places)
        ranks = np.argsort(np.argsort(values, kind="stable"))
        places[:, 0] = (ranks + 0.5) * len(FIFTHS) // max(count, 1)
        if count >= FEWEST_FOR_TOP:
            places[ranks >= count - count // 100, 1] = len(FIFTHS)
        commonest = np.unique(values, return_counts=True)[1].max(initial=0)
        names = [*FIFTHS, TOP, NEWCOMERS]
        return cls(by, time, names, agents["id"], places, bool(commonest > count / 2))

    def places_of(self, ids: Array, joined_at: Array) -> Array:
        """One who had left by the time is in no group."""
        places = np.full((len(ids), 2), NO_GROUP)
        places[joined_at >= self.time, 0] = len(self.names) - 1
        was_present = np.isin(ids, self.ids)
        places[was_present] = self.places[np.searchsorted(self.ids, ids[was_present])]
        return places
