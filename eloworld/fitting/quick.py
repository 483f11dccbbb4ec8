"""A faster recount. It logs nothing, and rates a duel of a built-in system in one call."""

from collections.abc import Callable
from math import exp, log, pi, sqrt, tanh

from eloworld.engine.recount import NO_SCORES, Recount
from eloworld.model.rating_book import Scorecard, Scores
from eloworld.model.ratings.glicko2 import LEAST_INFORMATION, Glicko2
from eloworld.model.ratings.weng_lin import WengLin
from eloworld.model.registry import RATING_SYSTEMS
from eloworld.scenario.settings import Scenario

# From two players, the first's points and lead in rating, the time, and the margin's weight, it
# rates both and gives the forecast. (1 + tanh(x / 2)) / 2 is the logistic curve, with no overflow.
Duel = Callable[[Scorecard, Scorecard, float, float, float, float], float]


class QuickRecount(Recount):
    """Changes, resets, floors and games of teams are still the engine's.

    Forecasts are the engine's but for rounding. Those of Glicko-2 are within 0.00001, and
    faster, if it `may_approximate`.
    """

    def __init__(self, scenario: Scenario, may_approximate: bool = False) -> None:
        super().__init__(scenario)
        systems = {rules.rating.system for rules in scenario.timeline.rules}
        # A plugin may read the grades and the counts of wins, which are not kept up here.
        self._is_built_in = systems <= RATING_SYSTEMS.built_in.keys()
        self._may_approximate = may_approximate
        self._hasten()

    def reach(self, time: float) -> None:
        if self._changes and self._changes[0].time <= time:
            super().reach(time)
            self._hasten()

    def play(
        self,
        first_id: int,
        second_id: int,
        points: float,
        time: float,
        is_neutral: bool,
        scores: Scores = NO_SCORES,
    ) -> float:
        if self._changes:
            self.reach(time)
        book, first, second = self._keeper.book, self.players[first_id], self.players[second_id]
        weight = book.weight_of(scores) if self._has_margin else 1.0
        if self._duel:
            lead = first.rating - second.rating + (0.0 if is_neutral else self._advantage)
            expected = self._duel(first, second, points, lead, time, weight)
            first.games += 1
            second.games += 1
        else:
            expected = book.settle(first, second, points, time, is_neutral, weight)[0]
        if book.floor is not None:
            book.lift(first)
            book.lift(second)
        return expected

    def _hasten(self) -> None:
        system = self._keeper.book.system
        rating = system.settings
        self._duel: Duel | None = None
        self._advantage, self._has_margin = float(rating.advantage), bool(rating.margin)
        if not self._is_built_in:
            return
        if isinstance(system, WengLin):
            self._duel = _weng_lin(system)
        elif isinstance(system, Glicko2):
            self._duel = _glicko2(system, self._may_approximate)
        elif rating.system == "elo" and rating.k is not None and rating.newcomer_k == rating.k:
            self._duel = _elo(float(rating.k), rating.scale)


def _elo(k: float, scale: float) -> Duel:
    slope = log(10) / scale / 2

    def duel(
        first: Scorecard, second: Scorecard, points: float, lead: float, _: float, weight: float
    ) -> float:
        expected = 0.5 + 0.5 * tanh(slope * lead)
        gain = k * weight * (points - expected)
        first.rating += gain
        second.rating -= gain
        return expected

    return duel


def _glicko2(system: Glicko2, may_approximate: bool) -> Duel:
    rating = system.settings
    unit, period, wildest = rating.scale / log(10), rating.period, rating.max_volatility
    widest, pace, doubt = (rating.deviation / unit) ** 2, rating.tau**2 / 4, 3 / pi**2

    def variance_of(state: list[float], time: float) -> float:
        variance = state[0] * state[0] / (unit * unit)
        if not period:
            return variance
        variance += state[1] * state[1] * (time - state[2]) / period
        state[2] = time
        return variance if variance < widest else widest

    def update(player: Scorecard, points: float, lead: float, prior: float, other: float) -> None:
        state, trust = player.rating_state, 1.0 / sqrt(1.0 + doubt * other)
        chance = 0.5 + 0.5 * tanh(trust * lead)
        information, surprise = trust * trust * chance * (1.0 - chance), trust * (points - chance)
        if may_approximate:  # one step toward the new volatility, which a game barely moves
            growth = state[1] * state[1]
            total = 1.0 + information * (prior + growth)
            slope = growth * (surprise * surprise / total - information) / total
            volatility = state[1] * exp(pace * slope)
        else:
            spread = 1.0 / max(information, LEAST_INFORMATION)
            volatility = system._volatility(state[1], prior + spread, surprise * spread)
        state[1] = volatility = volatility if volatility < wildest else wildest
        if not period:
            prior = min(prior + volatility * volatility, widest)
        variance = prior / (1.0 + prior * information)
        state[0] = unit * sqrt(variance)
        player.rating += unit * variance * surprise

    def duel(
        first: Scorecard, second: Scorecard, points: float, lead: float, time: float, _: float
    ) -> float:
        own, other = variance_of(first.rating_state, time), variance_of(second.rating_state, time)
        lead /= 2.0 * unit
        update(first, points, lead, own, other)
        update(second, 1.0 - points, -lead, other, own)
        return 0.5 + 0.5 * tanh(lead / sqrt(1.0 + doubt * (own + other)))

    return duel


def _weng_lin(system: WengLin) -> Duel:
    """Plackett-Luce for two players, in closed form."""
    model, unit = system._model, system.points_per_mu
    noise, growth, least = 2 * model.beta**2, model.tau**2, model.kappa

    def duel(
        first: Scorecard, second: Scorecard, points: float, lead: float, _: float, __: float
    ) -> float:
        own, other = first.rating_state**2, second.rating_state**2
        lead /= 2.0 * unit
        expected = 0.5 + 0.5 * tanh(lead / sqrt(own + other + noise))
        own, other = own + growth, other + growth
        spread = sqrt(own + other + noise)
        chance = 0.5 + 0.5 * tanh(lead / spread)
        gain, learnt = unit * (points - chance) / spread, chance * (1.0 - chance) / spread**3
        first.rating += own * gain
        second.rating -= other * gain
        first.rating_state = sqrt(own * max(1.0 - learnt * own**1.5, least))
        second.rating_state = sqrt(other * max(1.0 - learnt * other**1.5, least))
        return expected

    return duel
