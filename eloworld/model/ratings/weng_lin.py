"""Weng and Lin's Bayesian ratings, through openskill with its defaults."""

from collections.abc import Sequence
from functools import cache
from math import log, sqrt

from eloworld.errors import require_extra
from eloworld.model.agent import Rated
from eloworld.model.curve import expected_points
from eloworld.model.ratings.base import RatingSystem, Settlement, Side, Team, Updates, mean_rating
from eloworld.scenario.sections import Rating

# Past this gap in mu the result is certain to a double, and openskill's exponentials overflow.
WIDEST_GAP = 1000.0


class WengLin(RatingSystem):
    """The state is sigma. Mu is scaled so that, as sigma nears 0, the odds are Elo's.

    openskill sums a side's mu, and adds noise for each side. To keep those odds in any game, beta
    is multiplied by the size of a side, and the points in a mu by the root of 2 / sides.
    """

    def __init__(self, settings: Rating) -> None:
        super().__init__(settings)
        require_extra("ratings", "openskill")
        from openskill.models import PlackettLuce

        self._model = PlackettLuce()
        self._model_for = cache(lambda size: PlackettLuce(beta=size * self._model.beta))
        self.points_per_mu = settings.scale / log(10) / (sqrt(2) * self._model.beta)

    def initial_state(self, player: Rated) -> float:
        return self._model.sigma

    def expected(self, player: Rated, opponent: Rated) -> float:
        return self.forecast([player], [opponent])

    def forecast(self, team: Team, other: Team) -> float:
        beta = self._model.beta * ((len(team) + len(other)) / 2)
        doubt = sum([each.rating_state**2 for each in (*team, *other)]) / (2 * beta**2)
        lead = (mean_rating(team) - mean_rating(other)) / sqrt(1 + doubt)
        return expected_points(lead, self.settings.scale)

    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, float]:
        return self._rate([[player], [opponent]], [1 - points, points])[0][0]

    def rate(self, sides: Sequence[Side]) -> Updates:
        return self._rate([side.players for side in sides], [side.rank for side in sides])

    def _deviation(self, player: Rated, time: float) -> float:
        return float(self.points_per_mu * player.rating_state)

    def _settle(self, first: Rated, second: Rated, points: float) -> Settlement:
        """One call of openskill rates both seats."""
        expected = self.expected(first, second)
        [one], [other] = self._rate([[first], [second]], [1 - points, points])
        (first.rating, first.rating_state), (second.rating, second.rating_state) = one, other
        return expected, None, None

    def _rate(self, teams: Sequence[Team], ranks: list[float]) -> Updates:
        """A side's mu stands for its mean rating, so a side is none the stronger for its size."""
        size, unit = sum(map(len, teams)) / len(teams), self.points_per_mu * sqrt(2 / len(teams))
        model, origin = self._model_for(size), mean_rating(teams[0])
        leads = ((mean_rating(team) - origin) / unit for team in teams)
        mus = [
            min(max(lead, -WIDEST_GAP), WIDEST_GAP) * (size / len(team))
            for lead, team in zip(leads, teams, strict=True)
        ]
        sides = list(zip(teams, mus, strict=True))
        before = [[model.rating(mu, each.rating_state) for each in team] for team, mu in sides]
        return [
            [
                (player.rating + unit * (new.mu - mu), new.sigma)
                for player, new in zip(team, after, strict=True)
            ]
            for (team, mu), after in zip(sides, model.rate(before, ranks=ranks), strict=True)
        ]
