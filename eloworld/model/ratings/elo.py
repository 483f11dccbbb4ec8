from eloworld.model.agent import Rated
from eloworld.model.ratings.base import RatingSystem
from eloworld.scenario.sections import Rating


class Elo(RatingSystem):
    """Elo, with a K that is fixed or slides with the grade."""

    def __init__(self, settings: Rating) -> None:
        super().__init__(settings)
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
