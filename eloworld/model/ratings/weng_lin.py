"""Weng and Lin's Bayesian ratings, through openskill with its defaults."""

from math import log, sqrt

from eloworld.errors import require_extra
from eloworld.model.agent import Rated
from eloworld.model.curve import expected_points
from eloworld.model.ratings.base import RatingSystem, Settlement
from eloworld.scenario.sections import Rating

# Past this gap in mu the result is certain to a double, and openskill's exponentials overflow.
WIDEST_GAP = 1000.0


class WengLin(RatingSystem):
    """The state is sigma. Mu is scaled so that, as sigma nears 0, the odds are Elo's."""

    def __init__(self, settings: Rating) -> None:
        super().__init__(settings)
        require_extra("ratings", "openskill")
        from openskill.models import PlackettLuce

        self._model = PlackettLuce()
        self.points_per_mu = settings.scale / log(10) / (sqrt(2) * self._model.beta)

    def initial_state(self, player: Rated) -> float:
        return self._model.sigma

    def expected(self, player: Rated, opponent: Rated) -> float:
        doubt = (player.rating_state**2 + opponent.rating_state**2) / (2 * self._model.beta**2)
        lead = (player.rating - opponent.rating) / sqrt(1 + doubt)
        return expected_points(lead, self.settings.scale)

    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, float]:
        return self._rate(player, opponent, points)[0]

    def _settle(self, first: Rated, second: Rated, points: float) -> Settlement:
        """One call of openskill rates both seats."""
        expected, updates = self.expected(first, second), self._rate(first, second, points)
        (first.rating, first.rating_state), (second.rating, second.rating_state) = updates
        return expected, None, None

    def _rate(self, first: Rated, second: Rated, points: float) -> list[tuple[float, float]]:
        gap = min(max((second.rating - first.rating) / self.points_per_mu, -WIDEST_GAP), WIDEST_GAP)
        seats = [(first, 0.0), (second, gap)]
        teams = [[self._model.rating(mu, player.rating_state)] for player, mu in seats]
        rated = self._model.rate(teams, ranks=[1 - points, points])
        return [
            (player.rating + self.points_per_mu * (new.mu - mu), new.sigma)
            for (player, mu), (new,) in zip(seats, rated, strict=True)
        ]
