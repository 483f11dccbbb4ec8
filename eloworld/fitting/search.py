"""Finding the position with the least log loss, in few passes over the games."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eloworld.fitting.recorded import log_losses
from eloworld.history.log import Array
from eloworld.model.curve import LEAST_CHANCE

NUDGE = 1e-3
LEAST_SLOPE = 1e-11  # less is rounding
LONGEST_STEP = 1.5
MOST_STEPS = 20
SHORTENINGS = (1, 1 / 2, 1 / 4, 1 / 16)
# In log likelihood, of which chance alone gives a half for each parameter.
NEGLIGIBLE_GAIN = 0.1


class Found(NamedTuple):
    position: Array  # NaN on an axis that changes no forecast
    forecasts: Array
    information: Array  # Fisher's matrix, with the prior's, as of the last step


def least_loss(
    forecast: Callable[[Array], Array],
    points: Array,
    start: Array,
    low: Array,
    high: Array,
    prior: tuple[Array, Array] | None = None,
    weights: Array | float = 1.0,
    rows_are_cheap: bool = False,
) -> Found:
    """Fisher scoring within bounds.

    `forecast` gives a row of forecasts for each row of positions. `prior` has the means and
    deviations of a normal one, and `weights` say how much each game counts. If `rows_are_cheap`,
    each step tried brings its nudges along.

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
        there = rows[0]
        return there, lambda: ((rows[1:] if rows_are_cheap else forecast(nudged)) - there) / sizes

    position, live, last_gain = start.copy(), np.arange(len(start)), 0.0
    forecasts, find_slopes = try_at(position)
    loss, information = loss_of(position, forecasts), np.diag(leeway**-2.0)
    for _ in range(MOST_STEPS):
        slopes = find_slopes()
        matters = np.abs(slopes).max(axis=1) > LEAST_SLOPE
        if not (live := live[matters]).size:
            break
        spread = np.sqrt(np.maximum(forecasts * (1 - forecasts), LEAST_CHANCE) / weights)
        room = np.clip([low - position, high - position], -LONGEST_STEP, LONGEST_STEP)[:, live]
        design = np.vstack([(slopes[matters] / spread).T, np.diag(1 / leeway[live])])
        surprises = np.append((points - forecasts) / spread, ((usual - position) / leeway)[live])
        information[np.ix_(live, live)], step = design.T @ design, np.zeros(len(start))
        step[live] = lsq_linear(design, surprises, room, "bvls").x
        for share in SHORTENINGS:
            tried, find_slopes = try_at(moved := position + share * step)
            if (gain := loss - loss_of(moved, tried)) > 0:
                position, forecasts, loss = moved, tried, loss - gain
                break
        # Gains shrink about geometrically, so the next can be foreseen.
        if gain < NEGLIGIBLE_GAIN or gain * gain < NEGLIGIBLE_GAIN * last_gain:
            break
        last_gain = gain
    is_live = np.isin(np.arange(len(start)), live)
    return Found(np.where(is_live, position, np.nan), forecasts, information)
