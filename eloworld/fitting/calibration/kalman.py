"""Following each player's strength through the games, with a Kalman filter of its own.

Strengths are in log odds, of which 1 is 174 points on the usual scale. They move as the world's
drift moves them. Several models are followed at once: every array's last axis runs over them.
"""

from functools import cache
from itertools import combinations
from math import pi
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from eloworld.fitting.calibration.seats import Seats, Shape
from eloworld.history.log import Array

DOUBT = pi / 8  # a lead with variance v forecasts as a sure one of lead / sqrt(1 + DOUBT * v)


class DriftModel(NamedTuple):
    """An Ornstein-Uhlenbeck process."""

    variance: Array
    half_life: Array
    has_own_levels: bool  # a strength returns to where it entered, and not to 0


class Beliefs(NamedTuple):
    """For each player, a normal belief in its strength on entering and in its strength now."""

    entry: Array
    now: Array
    entry_variance: Array
    covariance: Array
    variance: Array

    @classmethod
    def on_entering(cls, means: Array, variances: Array) -> "Beliefs":
        return cls(means, means, variances, variances, variances)

    def after(self, times: Array, drift: DriftModel) -> "Beliefs":
        kept = np.exp2(times / -drift.half_life)
        now, covariance = kept * self.now, kept * self.covariance
        variance = drift.variance + kept * kept * (self.variance - drift.variance)
        if drift.has_own_levels:
            pull = 1 - kept
            moved = covariance + pull * self.entry_variance
            now, variance = now + pull * self.entry, variance + pull * (covariance + moved)
            covariance = moved
        return Beliefs(self.entry, now, self.entry_variance, covariance, variance)

    def given(self, surprise: Array, information: Array) -> "Beliefs":
        of_entry = self.covariance * information
        return Beliefs(
            self.entry + self.covariance * surprise,
            self.now + self.variance * surprise,
            self.entry_variance - of_entry * self.covariance,
            self.covariance - of_entry * self.variance,
            self.variance - self.variance * self.variance * information,
        )


class Filter:
    """A draw is half a win. Draws make results vary less, so that each tells more."""

    def __init__(self, seats: Seats) -> None:
        pairs, rests = seats.record.pairs, seats.times[seats.games] - seats.times[seats.previous]
        # The share of a result's variance that draws take away, in a game between equals.
        self.steadiness = min(float((pairs.points == 0.5).mean()), 0.5)
        self._count, self.batches = len(pairs.games), []
        first_seats, first_pairs = (
            each.searchsorted(np.arange(len(seats))) for each in (seats.games, pairs.games)
        )
        for shape, games in seats.batches():
            layout = _layout(shape)
            its_pairs, its_seats = (
                first_pairs[games] + layout.pairs,
                first_seats[games] + layout.seats,
            )
            self.batches.append(
                (
                    layout,
                    its_pairs,
                    seats.players[its_seats],
                    rests[its_seats, None],
                    seats.has_advantage[games, None].astype(float),
                    pairs.points[its_pairs, None],
                    float(pairs.weights[its_pairs[0, 0]]),
                )
            )

    def follow(
        self, prior: Beliefs, drift: DriftModel, advantage: Array, first_batch: int = 0
    ) -> tuple[Array, Beliefs]:
        """Each pair's forecast, and the beliefs in each player just after its last game."""
        states, forecasts = np.array(prior), np.full((self._count, len(advantage)), 0.5)
        for batch in self.batches[first_batch:]:
            (shares, squares, *_), pairs, players, rests, has_advantage, points, worth = batch
            seated = Beliefs(*states.take(players, axis=1)).after(rests, drift)
            trust = (1 + DOUBT * _mix(squares, seated.variance)) ** -0.5
            lead = _mix(shares, seated.now) + advantage * has_advantage
            forecasts[pairs] = chance = expit(trust * lead)
            weight = trust / (1 / worth - self.steadiness / worth * trust)
            surprise = _mix(shares.T, weight * (points - chance))
            information = _mix(squares.T, weight * trust * chance * (1 - chance))
            if len(pairs) > 1:  # `trust` allows for one opponent, and the rest must not overshoot
                damping = 1 + seated.variance * information * (1 - 1 / (3 - 2 * worth))
                surprise, information = surprise / damping, information / damping
            states[:, players] = seated.given(surprise, information)
        return forecasts, Beliefs(*states)


class _Layout(NamedTuple):
    shares: Array  # for each pair of sides, each seat's share in the first's lead
    squares: Array
    pairs: Array  # their numbers within the game, as a column
    seats: Array


@cache
def _layout(shape: Shape) -> _Layout:
    means = np.diag(1 / np.array(shape)).repeat(shape, axis=1)
    shares = np.array([one - other for one, other in combinations(means, 2)])
    return _Layout(shares, shares**2, *(np.arange(size)[:, None] for size in shares.shape))


def _mix(matrix: Array, values: Array) -> Array:
    """A product along the first axis, in a quarter of `tensordot`'s time on small arrays."""
    return np.asarray(matrix.dot(values.reshape(len(values), -1)).reshape(-1, *values.shape[1:]))
