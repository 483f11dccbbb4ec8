"""Following each player's strength through the games, with a Kalman filter of its own.

Strengths are in log odds, of which 1 is 174 points on the usual scale. They move as the world's
drift moves them. Several models are followed at once: every array's last axis runs over them.
"""

from math import pi
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from eloworld.fitting.calibration.seats import Seats
from eloworld.history.log import Array

DOUBT = pi / 8  # a lead with variance v forecasts as a sure one of lead / sqrt(1 + DOUBT * v)


class Drift(NamedTuple):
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

    def after(self, times: Array, drift: Drift) -> "Beliefs":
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
        points, rests = seats.record.points, seats.times[:, None] - seats.times[seats.previous]
        # The share of a result's variance that draws take away, in a game between equals.
        self.steadiness = min(float((points == 0.5).mean()), 0.5)
        self._count, self._shares = len(seats), seats.shares[:, None, None]
        self._rounds = [
            (
                games,
                seats.players[games].T,
                rests[games].T[..., None],
                seats.has_advantage[games, None].astype(float),
                points[games, None],
            )
            for games in seats.rounds
        ]

    def follow(
        self, prior: Beliefs, drift: Drift, advantage: Array, first_round: int = 0
    ) -> tuple[Array, Beliefs]:
        """Each game's forecast, and the beliefs in each player just after its last game."""
        states, forecasts = np.array(prior), np.full((self._count, len(advantage)), 0.5)
        shares, squares = self._shares, self._shares**2
        for games, players, rests, has_advantage, points in self._rounds[first_round:]:
            seated = Beliefs(*states.take(players, axis=1)).after(rests, drift)
            trust = (1 + DOUBT * (squares * seated.variance).sum(0)) ** -0.5
            lead = (shares * seated.now).sum(0) + advantage * has_advantage
            forecasts[games] = chance = expit(trust * lead)
            weight = trust / (1 - self.steadiness * trust)
            states[:, players] = seated.given(
                weight * (points - chance) * shares,
                weight * trust * chance * (1 - chance) * squares,
            )
        return forecasts, Beliefs(*states)
