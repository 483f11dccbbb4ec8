"""The players' strengths, by a Bradley-Terry fit in which recent games count most."""

from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import expit

from eloworld.fitting.recorded import RecordedGames, log_losses
from eloworld.history.log import Array

# The fit is in log odds, of which 1 is 174 points on the usual scale.
FIRST_SPREAD = 1.5
SPREAD_ROUNDS = 6
SHORTEST_HALF_LIFE = 100  # games
HALF_LIVES_KEPT = 10  # older games weigh less than a thousandth
BLOCKS_FORECAST = 15  # each a hundredth of the games
MOST_STEPS = 50


class Strengths(NamedTuple):
    ratings: Array  # in the order of the agents, with no natural zero
    advantage: float  # of the first seat, in rating points
    half_life: int  # a game this many before the last counts half
    groups: Array  # the same number for players whom a chain of games links


def fit_strengths(record: RecordedGames, scale: float) -> Strengths:
    """A draw is half a win. The prior is normal, and its spread is fitted too."""
    unit = scale / log(10)
    model = _BradleyTerry(record, unit)
    longest = 2 * len(record)
    model.fit_with_spread(longest)
    if (half_life := _choose_half_life(model, record.points, longest)) < longest:
        model.fit_with_spread(half_life)
    else:
        model.fit(len(record), half_life)
    return Strengths(unit * model.strengths(), unit * model.advantage(), half_life, model.groups())


def _choose_half_life(model: "_BradleyTerry", points: Array, longest: int) -> int:
    """The longest that forecasts the late games, a block at a time, about as well as any does."""
    block, losses, half_life = len(points) // 100 + 1, dict[int, Array](), longest
    starts = range(len(points) - BLOCKS_FORECAST * block, len(points), block)
    while half_life >= SHORTEST_HALF_LIFE:
        forecasts: list[Array] = []
        for start in starts:
            model.fit(start, half_life, steps=1 if forecasts else MOST_STEPS)  # it starts close
            forecasts.append(model.forecasts(start, start + block))
        losses[half_life] = log_losses(points[starts[0] :], np.concatenate(forecasts))
        half_life //= 3
    if not losses:
        return longest
    best = min(losses.values(), key=np.mean)
    return max(
        half_life
        for half_life, each in losses.items()
        if (each - best).mean() <= (each - best).std() / sqrt(len(best))
    )


class _BradleyTerry:
    """The terms are one for each player, the worth of a starting rating, and the advantage."""

    def __init__(self, record: RecordedGames, unit: float) -> None:
        games, self._points = record.games, record.points
        ids = np.array([agent.id for agent in record.agents])
        starts = np.array([agent.initial_rating for agent in record.agents]) / unit
        self._starts = starts - starts.mean()
        first, second = (ids.searchsorted(games[s]) for s in ("challenger_id", "opponent_id"))
        players = sparse.eye_array(len(ids), format="csr")
        self._seats = players[first] - players[second]
        shared = np.column_stack([self._seats @ self._starts, ~games["neutral"]])
        self._design: Any = sparse.hstack([self._seats, sparse.csr_array(shared)], format="csr")
        self._terms, self._spread = np.zeros(len(ids) + 2), FIRST_SPREAD

    def strengths(self) -> Array:
        return np.asarray(self._terms[:-2] + self._terms[-2] * self._starts)

    def advantage(self) -> float:
        return float(self._terms[-1])

    def groups(self) -> Array:
        return np.asarray(connected_components(self._seats.T @ self._seats, directed=False)[1])

    def forecasts(self, start: int, end: int) -> Array:
        return np.asarray(expit(self._design[start:end] @ self._terms))

    def fit_with_spread(self, half_life: int) -> None:
        """MacKay's update, with one imagined player so that a few games cannot take it to 0."""
        for _ in range(SPREAD_ROUNDS):
            known = 1 - 1 / (self.fit(len(self._points), half_life)[:-2] * self._spread**2)
            squares = self._terms[:-2] @ self._terms[:-2]
            self._spread = sqrt((squares + FIRST_SPREAD**2) / (known.sum() + 1))
        self.fit(len(self._points), half_life)

    def fit(self, end: int, half_life: int, steps: int = MOST_STEPS) -> Array:
        """Newton's method on the games before `end`. Give how much is known of each term."""
        start = max(end - HALF_LIVES_KEPT * half_life, 0)
        design, points = self._design[start:end], self._points[start:end]
        weights = 0.5 ** (np.arange(end - start)[::-1] / half_life)
        prior = np.append(np.full(len(self._starts), self._spread**-2), [1, 1])

        def cost(terms: Array) -> float:
            leads = design @ terms
            losses = weights * (np.logaddexp(0, leads) - points * leads)
            return float(losses.sum() + (prior * terms**2).sum() / 2)

        for _ in range(steps):
            chances = expit(design @ self._terms)
            slope = design.T @ (weights * (points - chances)) - prior * self._terms
            information = sparse.diags_array(weights * chances * (1 - chances))
            curvature = design.T @ information @ design + sparse.diags_array(prior)
            step, _ = cg(
                curvature, slope, rtol=1e-4, M=sparse.diags_array(1 / curvature.diagonal())
            )
            before = cost(self._terms)
            while cost(self._terms + step) > before:
                step /= 2
            self._terms = self._terms + step
            if np.abs(step).max() < 1e-3:
                break
        return np.asarray(curvature.diagonal())
