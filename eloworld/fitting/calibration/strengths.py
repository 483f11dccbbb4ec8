"""How strong the players are and how that changes: the model whose filter forecasts best."""

from itertools import count
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from eloworld import progress
from eloworld.fitting.calibration.kalman import Beliefs, DriftModel, Filter
from eloworld.fitting.calibration.seats import Seats
from eloworld.fitting.recorded import log_losses
from eloworld.fitting.search import least_loss
from eloworld.history.log import Array

# Drift is kept if it adds this much to the log likelihood. Asking for more would miss it in short
# histories, and that favours a low K. Missing a small advantage does no such harm.
EVIDENCE, ERRORS_OF_AN_ADVANTAGE = 3.5, 3
FEWEST_GAMES_IN_A_HALF_LIFE = 5  # anything quicker is a game's own luck
LONGEST_HALF_LIFE = 10  # histories
MOST_NARROWING = 4  # of the variance of strengths, by drift toward one level
MOST_BATCHES = 5_000  # the terms are fitted on the last ones, since a pass costs by the batch


class Terms(NamedTuple):
    """What is fitted, in log odds. A step of 1 is a large one for each."""

    log_spread: float  # of the founders' strengths
    log_newcomer_spread: float
    newcomer_lead: float
    rating_worth: float  # the strength that a unit of starting rating stands for
    advantage: float
    log_wander: float  # how far a strength would move in the whole history, with nothing to pull it
    log_half_life: float  # in histories


# A weak normal prior, which keeps a short history's fit sensible.
USUAL = np.array(Terms(0, 0, 0, 0.5, 0, 0, -1))
LEEWAY = np.array(Terms(1, 1, 2, 1, 1, 2, 2))


class FittedDrift(NamedTuple):
    sd: float
    half_life: float
    has_own_levels: bool
    # Standard errors, of logarithms. The pace is sd / sqrt(half_life), which a short time shows.
    sd_error: float
    half_life_error: float
    pace_error: float

    def move(self, time: float) -> float:
        """The deviation of a strength's change over so long."""
        return self.sd * sqrt(1 - 4 ** (-time / self.half_life))


class Strengths(NamedTuple):
    """In rating points. Drift without own levels is toward 0."""

    beliefs: Beliefs  # as the history ends
    drift: FittedDrift | None
    advantage: float
    advantage_error: float


def fit_strengths(seats: Seats, is_newcomer: Array, scale: float) -> Strengths:
    """Try steady strengths, drift toward one level, and drift about each player's own."""
    unit = scale / log(10)
    model = _Model(seats, is_newcomer, unit)
    fit = steady = model.fit(None, USUAL)
    if model.can_drift:
        common = model.fit(False, steady.position)
        drifting = min(common, model.fit(True, common.position), key=lambda each: each.loss)
        fit = drifting if drifting.loss < steady.loss - EVIDENCE else steady
    _, seen, drift = model.follow(fit.has_own_levels, fit.position[None])
    now = seen.after(seats.record.end - seats.times[seats.last, None], drift)
    advantage, error = Terms(*fit.position.tolist()).advantage, fit.error(advantage=1)
    found = FittedDrift(
        unit * sqrt(drift.variance[0]),
        float(drift.half_life[0]),
        drift.has_own_levels,
        fit.error(log_wander=1, log_half_life=0.5),
        fit.error(log_half_life=1),
        fit.error(log_wander=1),
    )
    powers = (1, 1, 2, 2, 2)
    return Strengths(
        Beliefs(*(each[:, 0] * unit**power for each, power in zip(now, powers, strict=True))),
        None if fit is steady else found,
        unit * advantage if abs(advantage) > ERRORS_OF_AN_ADVANTAGE * error else 0.0,
        unit * error,
    )


class _Fit(NamedTuple):
    has_own_levels: bool | None  # None for steady strengths
    position: Array  # of the `Terms`
    loss: float  # the negative log likelihood
    covariance: Array

    def error(self, **multiples: float) -> float:
        """The standard error of this sum of terms."""
        along = np.array([multiples.get(name, 0) for name in Terms._fields])
        return sqrt(along @ self.covariance @ along)


class _Model:
    def __init__(self, seats: Seats, is_newcomer: Array, unit: float) -> None:
        self._filter, self._points = Filter(seats), seats.record.points
        self._is_newcomer, self._passes = is_newcomer[:, None], count(1)
        ratings = np.array([agent.initial_rating for agent in seats.record.agents])
        self._starts = (ratings - np.median(ratings))[:, None] / unit
        span = float(seats.times[-1] - seats.times[0])
        self._span, self.can_drift = span or 1.0, span > 0
        self._first_batch = max(len(self._filter.batches) - MOST_BATCHES, 0)
        # Later games count more, since the world goes on from the last. On this scale the weights
        # add up as their squares do, so that chance gains as much likelihood as without them.
        pairs = seats.record.pairs
        self._weights = 1.5 * (pairs.games + 1) / len(seats) * pairs.weights
        self._weights /= 1 - self._filter.steadiness
        games = seats.games_from(0)
        usual_games = (games @ games) / games.sum()  # of the player in a random seat
        shortest = log(FEWEST_GAMES_IN_A_HALF_LIFE / usual_games)
        self._low = np.array(Terms(-4, -4, -10, -1, -5, -5, min(shortest, -1)))
        self._high = np.array(Terms(2.5, 2.5, 10, 3, 5, 5, log(LONGEST_HALF_LIFE)))

    def fit(self, has_own_levels: bool | None, start: Array) -> _Fit:
        def forecast(positions: Array) -> Array:
            progress.say(f"fitting strengths, pass {next(self._passes)}")
            return self.follow(has_own_levels, positions, self._first_batch)[0].T

        best, forecasts, information = least_loss(
            forecast, self._points, start, self._low, self._high,
            prior=(USUAL, LEEWAY), weights=self._weights, rows_are_cheap=True,
        )  # fmt: skip
        loss = float(self._weights @ log_losses(self._points, forecasts))
        position = np.where(np.isnan(best), start, best)
        return _Fit(has_own_levels, position, loss, np.linalg.inv(information))

    def follow(
        self, has_own_levels: bool | None, positions: Array, first_batch: int = 0
    ) -> tuple[Array, Beliefs, DriftModel]:
        spread, newcomer_spread, lead, worth, advantage, wander, life = positions.T
        if has_own_levels is None:
            drift = DriftModel(np.zeros(1), np.full(1, np.inf), False)
        else:
            variance = np.exp(2 * wander + life) / (2 * log(2))
            drift = DriftModel(variance, self._span * np.exp(life), has_own_levels)
        variances = np.exp(2 * np.where(self._is_newcomer, newcomer_spread, spread))
        if has_own_levels is False:  # or a fit could end with everybody as strong as the next
            variances = 1 / (1 / variances + 1 / (MOST_NARROWING * drift.variance))
        prior = Beliefs.on_entering(self._is_newcomer * lead + self._starts * worth, variances)
        return *self._filter.follow(prior, drift, advantage, first_batch), drift
