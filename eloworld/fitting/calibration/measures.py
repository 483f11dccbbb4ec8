"""The measures on which a simulated ladder is compared with a real one."""

from typing import NamedTuple, Self

import numpy as np

from eloworld.fitting.recorded import log_losses
from eloworld.history.log import Array


class Measures(NamedTuple):
    draw_share: float
    rating_gap: float  # the mean, between opponents
    favourite_share: float | None  # of the points, where one was rated higher
    rating_sd: float
    log_loss: float

    @classmethod
    def of(cls, points: Array, forecasts: Array, leads: Array, rating_sd: float) -> Self:
        """From the first side's points in each game, their forecast, and its lead in rating."""
        favoured = np.where(leads > 0, points, 1 - points)[leads != 0]
        return cls(
            float((points == 0.5).mean()),
            float(np.abs(leads).mean()),
            float(favoured.mean()) if len(favoured) else None,
            rating_sd,
            float(log_losses(points, forecasts).mean()),
        )
