"""Finding the position with the least log loss, in few passes over the games."""

from collections.abc import Callable

import numpy as np

from eloworld.fitting.recorded import SUREST, log_losses
from eloworld.history.log import Array

NUDGE = 1e-3
LONGEST_STEP = 1.5
MOST_STEPS = 20
SHORTENINGS = (1, 1 / 2, 1 / 4, 1 / 16)
# In log likelihood, of which chance alone gives a half for each parameter.
NEGLIGIBLE_GAIN = 0.1


def least_loss(
    forecast: Callable[[Array], Array], points: Array, start: Array, low: Array, high: Array
) -> Array:
    """Fisher scoring within bounds. An axis that changes no forecast comes back as NaN.

    How each game's forecast answers a nudge gives the curvature as well as the slope, so this
    takes a handful of steps where a search on the total loss takes dozens.
    """
    from scipy.optimize import lsq_linear

    position, forecasts = start.copy(), forecast(start)
    loss, live = log_losses(points, forecasts).sum(), np.arange(len(start))
    for _ in range(MOST_STEPS):
        nudges = np.diag(np.where(position + NUDGE > high, -NUDGE, NUDGE))
        slopes = np.array(
            [(forecast(position + nudges[n]) - forecasts) / nudges[n, n] for n in live]
        )
        matters = np.abs(slopes).max(axis=1) > 0
        if not (live := live[matters]).size:
            break
        spread = np.sqrt(np.maximum(forecasts * (1 - forecasts), 1 - SUREST))
        room = np.clip([low - position, high - position], -LONGEST_STEP, LONGEST_STEP)[:, live]
        step = np.zeros(len(start))
        design, surprises = (slopes[matters] / spread).T, (points - forecasts) / spread
        step[live] = lsq_linear(design, surprises, room, "bvls").x
        for share in SHORTENINGS:
            tried = forecast(position + share * step)
            if (gain := loss - log_losses(points, tried).sum()) > 0:
                position, forecasts, loss = position + share * step, tried, loss - gain
                break
        if gain < NEGLIGIBLE_GAIN:
            break
    return np.where(np.isin(np.arange(len(start)), live), position, np.nan)
