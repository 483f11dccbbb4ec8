from collections.abc import Sequence

from eloworld.model.agent import Rated
from eloworld.model.curve import expected_points
from eloworld.model.ratings.base import RatingSystem, Settlement, Side, Updates
from eloworld.scenario.sections import Rating


class Elo(RatingSystem):
    """Elo, with a K that is fixed or slides with the grade."""

    def __init__(self, settings: Rating) -> None:
        super().__init__(settings)
        self._scale = settings.scale
        self._fixed_k = settings.k
        self._newcomer_k = settings.newcomer_k
        self._newcomer_games = settings.provisional_games

    def k(self, player: Rated) -> float:
        if player.games < self._newcomer_games:
            return self._newcomer_k
        return player.grade_k if self._fixed_k is None else self._fixed_k

    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, None]:
        return player.rating + self.k(player) * (points - expected), None

    def rate(self, sides: Sequence[Side]) -> Updates:
        return [
            [(each.rating + self.k(each) * (points - expected), None) for each in players]
            for players, _, points, expected in sides
        ]

    def _settle(self, first: Rated, second: Rated, points: float) -> Settlement:
        """What the general way gives, in half the calls."""
        expected = expected_points(first.rating - second.rating, self._scale)
        k, other_k = self.k(first), self.k(second)
        first.rating += k * (points - expected)
        second.rating += other_k * ((1.0 - points) - (1.0 - expected))
        return expected, k, other_k
