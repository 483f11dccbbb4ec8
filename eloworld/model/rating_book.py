"""Applying a rating system, with the grades and the floor, to the two players of a game."""

from typing import Protocol

from eloworld.model.agent import Rated
from eloworld.model.grades import GradeScale
from eloworld.model.registry import make_rating_system
from eloworld.scenario.sections import Rating
from eloworld.scenario.settings import Scenario


class Graded(Rated, Protocol):
    grade: str
    differential: float


class RatingBook:
    def __init__(self, scenario: Scenario, settings: Rating | None = None) -> None:
        settings = settings or scenario.rating
        self.system = make_rating_system(settings)
        self.floor = settings.floor
        self._band = GradeScale(scenario.grades).band

    def enrol(self, player: Graded) -> None:
        self.set_rating(player, player.rating)
        player.rating_state = self.system.initial_state(player)

    def set_rating(self, player: Graded, rating: float) -> None:
        player.rating = rating
        player.grade, player.grade_k, player.differential = self._band(rating)

    def settle(self, first: Graded, second: Graded, points: float) -> float:
        """Rate a game in which `first` took `points`; return what it was expected to take."""
        system = self.system
        expected = system.expected(first, second)
        rating, state = system.update(first, second, points, expected)
        other, second.rating_state = system.update(second, first, 1.0 - points, 1.0 - expected)
        first.rating, first.rating_state, second.rating = rating, state, other
        first.grade, first.grade_k, first.differential = self._band(rating)
        second.grade, second.grade_k, second.differential = self._band(other)
        first.games += 1
        second.games += 1
        return expected

    def lift(self, player: Graded) -> bool:
        """Raise a rating that is under the floor; say whether it was."""
        if self.floor is None or player.rating >= self.floor:
            return False
        self.set_rating(player, self.floor)
        return True
