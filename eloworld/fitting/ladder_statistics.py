"""The measures on which a simulated ladder is compared with a real one."""

from typing import NamedTuple, Self

import numpy as np

from eloworld.history.log import Array


class LadderStatistics(NamedTuple):
    draw_share: float
    rating_gap: float  # the mean, between opponents
    favourite_share: float | None  # of the points, where one was rated higher
    rating_sd: float

    @classmethod
    def of(cls, points: Array, leads: Array, rating_sd: float) -> Self:
        """From the first player's points in each game, and its lead in rating before it."""
        favoured = np.where(leads > 0, points, 1 - points)[leads != 0]
        share = float(favoured.mean()) if len(favoured) else None
        return cls(float((points == 0.5).mean()), float(np.abs(leads).mean()), share, rating_sd)
