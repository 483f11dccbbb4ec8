"""Finding the position with the least log loss, in few passes over the games."""

from collections.abc import Callable

import numpy as np

from eloworld.fitting.recorded import SUREST, log_losses
from eloworld.history.log import Array

NUDGE = 1e-3
LEAST_SLOPE = 1e-11  # less is rounding
LONGEST_STEP = 1.5
MOST_STEPS = 20
SHORTENINGS = (1, 1 / 2, 1 / 4, 1 / 16)
# In log likelihood, of which chance alone gives a half for each parameter.
NEGLIGIBLE_GAIN = 0.1


def least_loss(
    forecast: Callable[[Array], Array],
    points: Array,
    start: Array,
    low: Array,
    high: Array,
    prior: tuple[Array, Array] | None = None,
    weights: Array | float = 1.0,
    rows_are_cheap: bool = False,
) -> tuple[Array, Array]:
    """Fisher scoring within bounds. Give the best position, and its forecasts.

    `forecast` gives a row of forecasts for each row of positions. `prior` has the means and
    deviations of a normal one, and `weights` say how much each game counts. An axis that changes
    no forecast comes back as NaN. If `rows_are_cheap`, each step tried brings its nudges along.

    How each game's forecast answers a nudge gives the curvature as well as the slope, so this
    takes a handful of steps where a search on the total loss takes dozens.
    """
    from scipy.optimize import lsq_linear

    usual, leeway = prior or (start, np.full(len(start), np.inf))

    def loss_of(position: Array, forecasts: Array) -> float:
        strain = (position - usual) / leeway
        return float((weights * log_losses(points, forecasts)).sum() + strain @ strain / 2)

    def try_at(position: Array) -> tuple[Array, Callable[[], Array]]:
        """The forecasts there, and a way to get their slopes along the live axes."""
        nudges = np.where(position + NUDGE > high, -NUDGE, NUDGE)
        nudged, sizes = position + np.diag(nudges)[live], nudges[live, None]
        rows = forecast(np.vstack([position, nudged]) if rows_are_cheap else position[None])
        return rows[
            0
        ], lambda: ((rows[1:] if rows_are_cheap else forecast(nudged)) - rows[0]) / sizes

    position, live = start.copy(), np.arange(len(start))
    forecasts, find_slopes = try_at(position)
    loss = loss_of(position, forecasts)
    for _ in range(MOST_STEPS):
        slopes = find_slopes()
        matters = np.abs(slopes).max(axis=1) > LEAST_SLOPE
        if not (live := live[matters]).size:
            break
        spread = np.sqrt(np.maximum(forecasts * (1 - forecasts), 1 - SUREST) / weights)
        room = np.clip([low - position, high - position], -LONGEST_STEP, LONGEST_STEP)[:, live]
        design = np.vstack([(slopes[matters] / spread).T, np.diag(1 / leeway[live])])
        surprises = np.append((points - forecasts) / spread, ((usual - position) / leeway)[live])
        step = np.zeros(len(start))
        step[live] = lsq_linear(design, surprises, room, "bvls").x
        for share in SHORTENINGS:
            tried, find_slopes = try_at(moved := position + share * step)
            if (gain := loss - loss_of(moved, tried)) > 0:
                position, forecasts, loss = moved, tried, loss - gain
                break
        if gain < NEGLIGIBLE_GAIN:
            break
    return np.where(np.isin(np.arange(len(start)), live), position, np.nan), forecasts
