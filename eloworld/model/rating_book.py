"""Applying a rating system, with the grades and the floor, to the two players of a game."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Protocol

from eloworld.model.agent import Rated
from eloworld.model.grades import GradeScale
from eloworld.model.ratings.base import Settlement
from eloworld.model.registry import make_rating_system
from eloworld.scenario.rules import Rules


class Competitor(Rated, Protocol):
    differential: float


@dataclass(slots=True)
class Scorecard:
    """The least that can be rated: enough to go through recorded games again."""

    id: int
    name: str
    cohort: str
    rating: float
    games: int
    rating_state: Any = None
    grade: str = ""
    grade_k: float = 0.0
    differential: float = 0.0
    wins: int = 0
    draws: int = 0
    losses: int = 0


class RatingBook:
    def __init__(self, scenario: Rules) -> None:
        self.system = make_rating_system(scenario.rating)
        self.floor = scenario.rating.floor
        self._advantage, self._has_periods = scenario.rating.advantage, bool(scenario.rating.period)
        scale = GradeScale(scenario.grades)
        self._tops, self._bands = scale.tops, [(*band,) for band in scale.bands]

    def enrol(self, player: Competitor, time: float = 0.0) -> None:
        self.set_rating(player, player.rating)
        player.rating_state = self.system.initial_state(player)
        self.system._age(player, time)

    def take_over(self, player: Competitor, time: float, earlier: "RatingBook") -> None:
        """Put a player who was rated under other rules under these."""
        if earlier.system.settings.system != self.system.settings.system:
            self.enrol(player, time)
        else:
            self.set_rating(player, player.rating)
            earlier.system._age(player, time)
            self.system._age(player, time)

    def set_rating(self, player: Competitor, rating: float) -> None:
        player.rating = rating
        player.grade, player.grade_k, player.differential = self._bands[
            bisect_left(self._tops, rating)
        ]

    def settle(
        self,
        first: Competitor,
        second: Competitor,
        points: float,
        time: float = 0.0,
        is_neutral: bool | None = False,
    ) -> Settlement:
        """Rate a game in which `first` took `points`."""
        if self._has_periods:
            self.system._age(first, time)
            self.system._age(second, time)
        if self._advantage and not is_neutral:
            rating, raised = first.rating, first.rating + self._advantage
            first.rating = raised
            settlement = self.system._settle(first, second, points)
            first.rating = rating + (first.rating - raised)
        else:
            settlement = self.system._settle(first, second, points)
        tops, bands = self._tops, self._bands
        first.grade, first.grade_k, first.differential = bands[bisect_left(tops, first.rating)]
        second.grade, second.grade_k, second.differential = bands[bisect_left(tops, second.rating)]
        first.games += 1
        second.games += 1
        if points == 1.0:
            first.wins += 1
            second.losses += 1
        elif points == 0.0:
            first.losses += 1
            second.wins += 1
        else:
            first.draws += 1
            second.draws += 1
        return settlement

    def lift(self, player: Competitor) -> bool:
        """Raise a rating that is under the floor; say whether it was."""
        if self.floor is None or player.rating >= self.floor:
            return False
        self.set_rating(player, self.floor)
        return True
