"""A Bradley-Terry fit with 95% intervals, in memory that grows with the games. In log odds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import cg
from scipy.special import expit

from eloworld import progress
from eloworld.history.log import Array

# Of a normal prior. The weakest tells a twenty-fifth of what one even game does.
LEAST_PRECISION, MOST_PRECISION = 0.01, 1000.0
Z = 1.959964
EXACT, ROUGH = 1e-7, 0.02  # the last step of a fit
LEAST_DISPERSION = 0.25
NEWTON_STEPS = 8  # to the end of an interval
MOST_EXACT_PLAYERS = 2_000
# With more, so many errors are drawn: as many as the work allows, in entries of the information.
FEWEST_DRAWS, MOST_DRAWS, WORK_OF_DRAWS = 40, 400, 50_000_000


class Contests(NamedTuple):
    """A row for each pair of sides that met."""

    design: Any  # sparse: each player's share of the first side's lead
    advantages: Array
    points: Array  # the first side's
    weights: Array
    prior: float = LEAST_PRECISION

    def leads(self, strengths: Array) -> Array:
        return np.asarray(self.design @ strengths + self.advantages)

    def loss(self, strengths: Array) -> float:
        losses = _losses(self.leads(strengths), self.points)
        return float(self.weights @ losses + self.prior * strengths @ strengths / 2)

    def spreads(self, strengths: Array) -> Array:
        """What each row tells: most if it is an even contest."""
        chances = expit(self.leads(strengths))
        return np.asarray(self.weights * chances * (1 - chances))

    def dispersion(self, spreads: Array) -> float:
        """Results vary less where there are draws: by a quarter of the chance of one."""
        drawn = self.weights @ (self.points == 0.5)
        return float(max(1 - drawn / 4 / spreads.sum(), LEAST_DISPERSION))

    def information(self, spreads: Array) -> Any:
        of_games = self.design.T @ (sparse.diags_array(spreads) @ self.design)
        return (of_games + self.prior * sparse.eye_array(self.design.shape[1])).tocsr()


def fit_strengths(contests: Contests, start: Array | None = None, within: float = EXACT) -> Array:
    """By Newton's method. The prior makes each group that is linked by games average 0."""
    strengths = np.zeros(contests.design.shape[1]) if start is None else start
    while True:
        surprises = contests.weights * (contests.points - expit(contests.leads(strengths)))
        slope = contests.design.T @ surprises - contests.prior * strengths
        step = _solve(contests.information(contests.spreads(strengths)), slope)
        loss = contests.loss(strengths) * (1 + 1e-12)  # less than that is rounding
        while contests.loss(strengths + step) > loss:
            step /= 2
        strengths = strengths + step
        if np.abs(step).max() <= within:
            return strengths


def intervals(contests: Contests, strengths: Array, groups: Array) -> tuple[Array, Array]:
    """Of each strength against its group's level, in which the best known players weigh most.

    With few games the fit exaggerates, above all if winners are paired with winners. So each
    interval also covers that of a second fit, whose prior has the players' likeliest spread.
    """
    lows, highs = _intervals(contests, strengths, groups)
    shrunk_lows, shrunk_highs = _intervals(*_shrunk(contests, strengths), groups)
    return np.minimum(lows, shrunk_lows), np.maximum(highs, shrunk_highs)


def _shrunk(contests: Contests, strengths: Array) -> tuple[Contests, Array]:
    """MacKay's iteration: the variance is the sum of squares over the strengths that are known."""
    while True:
        told = contests.design.power(2).T @ (spreads := contests.spreads(strengths))
        known = (told / (told + contests.prior)).sum() * (1 - 1 / len(told))
        variance = (strengths @ strengths + EXACT) / known
        prior = min(contests.dispersion(spreads) / variance, MOST_PRECISION)
        if prior < contests.prior * (1 + ROUGH):
            return contests, strengths
        contests = contests._replace(prior=prior)
        strengths = fit_strengths(contests, strengths, ROUGH)


def _intervals(contests: Contests, strengths: Array, groups: Array) -> tuple[Array, Array]:
    """A player's own results give a likelihood-ratio interval, which is rightly lopsided for the
    unbeaten. What is unknown of the others is added to it as a normal error."""
    spreads = contests.spreads(strengths)
    dispersion = contests.dispersion(spreads)
    information = contests.information(spreads)
    own = information.diagonal()
    shares = own / np.bincount(groups, own)[groups]
    of_others = np.zeros(len(own))
    for error in _errors(contests, spreads, information):
        level = np.bincount(groups, shares * error)[groups]
        of_others += (error - level - (1 - shares) * (information @ error) / own) ** 2

    def reach(sign: int) -> Array:
        alone = _reach(contests, strengths, sign * Z * np.sqrt(dispersion / own), dispersion)
        return np.asarray(np.sqrt(((1 - shares) * alone) ** 2 + Z**2 * dispersion * of_others))

    return strengths - reach(-1), strengths + reach(1)


def _errors(contests: Contests, spreads: Array, information: Any) -> Iterator[Array]:
    """Vectors whose outer products sum to the covariance: exactly, or for a crowd on average."""
    players = information.shape[0]
    if players <= MOST_EXACT_PLAYERS:
        yield from linalg.solve_triangular(
            linalg.cholesky(information.toarray(), lower=True), np.eye(players), lower=True
        )
        return
    normal = np.random.default_rng(0).standard_normal
    draws = min(max(WORK_OF_DRAWS // information.nnz, FEWEST_DRAWS), MOST_DRAWS)
    for done in range(draws):
        progress.show(done, draws)
        luck = contests.design.T @ (np.sqrt(spreads) * normal(len(spreads)))
        yield _solve(information, luck + contests.prior**0.5 * normal(players)) / draws**0.5


def _reach(contests: Contests, strengths: Array, shifts: Array, dispersion: float) -> Array:
    """From these first guesses, how far each can move alone before its likelihood rules it out."""
    entries = contests.design.tocoo()
    players, shares, rows = entries.col, entries.data, entries.row
    leads = contests.leads(strengths)[rows]
    points, weights = contests.points[rows], contests.weights[rows]
    least = _losses(leads, points)
    for _ in range(NEWTON_STEPS):
        moved = leads + shares * shifts[players]
        of_games = np.bincount(players, weights * (_losses(moved, points) - least))
        rise = of_games + contests.prior * shifts * (strengths + shifts / 2)
        pull = np.bincount(players, weights * shares * (expit(moved) - points))
        slope = pull + contests.prior * (strengths + shifts)
        shifts = shifts - (rise - dispersion * Z**2 / 2) / slope
    return shifts


def _losses(leads: Array, points: Array) -> Array:
    return np.asarray(np.logaddexp(0, leads) - points * leads)


def _solve(information: Any, target: Array) -> Array:
    scaling = sparse.diags_array(1 / information.diagonal())
    return np.asarray(cg(information, target, rtol=1e-3, M=scaling)[0])
