"""A faster recount, with faster arithmetic for slow systems. It guides fits, and scores nothing."""

from math import exp, log, pi, sqrt

from eloworld.engine.recount import NO_SCORES, Recount
from eloworld.model.agent import Rated
from eloworld.model.curve import expected_points
from eloworld.model.rating_book import Scores
from eloworld.model.ratings.base import RatingSystem, Settlement
from eloworld.model.ratings.glicko2 import Glicko2
from eloworld.model.ratings.weng_lin import WengLin
from eloworld.scenario.sections import Rating
from eloworld.scenario.settings import Scenario


class QuickGlicko2(Glicko2):
    """Takes one step toward the new volatility, which a single game barely moves."""

    def __init__(self, settings: Rating) -> None:
        super().__init__(settings)
        self._constants = (
            *(self._unit, settings.scale, (settings.deviation / self._unit) ** 2),
            *(settings.tau**2 / 4, settings.max_volatility, float(not settings.period)),
        )
        self._doubt = 3 / (self._unit * pi) ** 2

    def _settle(self, first: Rated, second: Rated, points: float) -> Settlement:
        unit, scale, widest, pace, wildest, grows = self._constants
        lead = first.rating - second.rating
        own, other = first.rating_state[0] ** 2, second.rating_state[0] ** 2
        expected = expected_points(lead / sqrt(1 + self._doubt * (own + other)), scale)
        for player, ahead, taken, prior, others in (
            (first, lead, points, own / unit**2, other),
            (second, -lead, 1 - points, other / unit**2, own),
        ):
            state, trust = player.rating_state, 1 / sqrt(1 + self._doubt * others)
            chance = expected_points(trust * ahead, scale)
            information, surprise = trust * trust * chance * (1 - chance), trust * (taken - chance)
            growth = state[1] * state[1]
            total = 1 + information * (prior + growth)
            slope = growth * (surprise * surprise / total - information) / total
            state[1] = volatility = min(state[1] * exp(pace * slope), wildest)
            variance = 1 / (1 / min(prior + grows * volatility**2, widest) + information)
            state[0] = unit * sqrt(variance)
            player.rating += unit * variance * surprise
        return expected, None, None


class QuickWengLin(WengLin):
    """A duel in closed form."""

    def _settle(self, first: Rated, second: Rated, points: float) -> Settlement:
        model, expected = self._model, self.expected(first, second)
        own, other = first.rating_state**2 + model.tau**2, second.rating_state**2 + model.tau**2
        spread = sqrt(own + other + 2 * model.beta**2)
        lead = (first.rating - second.rating) / self.points_per_mu
        chance = expected_points(lead, spread * log(10))
        gain = self.points_per_mu * (points - chance) / spread
        learnt = chance * (1 - chance) / spread**3
        for player, variance, own_gain in ((first, own, gain), (second, other, -gain)):
            player.rating += variance * own_gain
            player.rating_state = sqrt(variance * max(1 - learnt * variance**1.5, model.kappa))
        return expected, None, None


QUICK: dict[type[RatingSystem], type[RatingSystem]] = {
    Glicko2: QuickGlicko2,
    WengLin: QuickWengLin,
}


class QuickRecount(Recount):
    """Changes, resets, floors and the advantage are still the engine's."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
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
        """Without the log."""
        if self._changes:
            self.reach(time)
        book, first, second = self._keeper.book, self.players[first_id], self.players[second_id]
        expected = book.settle(first, second, points, time, is_neutral, book.weight_of(scores))[0]
        if book.floor is not None:
            book.lift(first)
            book.lift(second)
        return expected

    def _hasten(self) -> None:
        book = self._keeper.book
        if quick := QUICK.get(type(book.system)):
            book.system = quick(book.system.settings)
