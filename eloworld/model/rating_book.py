"""Applying a rating system, with the grades and the floor, to the players of a game."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Protocol

from eloworld.events import outcome_of
from eloworld.model.agent import Rated
from eloworld.model.grades import GradeScale
from eloworld.model.ratings.base import Settlement, Side, points_against
from eloworld.model.registry import make_rating_system
from eloworld.scenario.limits import MAX_RATING
from eloworld.scenario.rules import Rules


class Competitor(Rated, Protocol):
    differential: float
    place_points: float
    idle_since: float | None


Teams = Sequence[Sequence[Competitor]]
Scores = Sequence[float | None]  # of each side
Forecast = tuple[float, float]  # of one side against another: the points taken, and those expected


class SettledSide(NamedTuple):
    side: Side
    forecasts: list[Forecast]  # against each other side, in order
    ks: list[float | None]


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
    place_points: float = 0.0
    idle_since: float | None = None

    @property
    def points(self) -> float:
        return points_of(self)


def points_of(player: Competitor) -> float:
    return player.wins + player.draws / 2 + player.place_points


class RatingBook:
    def __init__(self, scenario: Rules) -> None:
        self.system = make_rating_system(scenario)
        self.floor = scenario.rating.floor
        self._advantage, self._has_periods = scenario.rating.advantage, bool(scenario.rating.period)
        self._margin = scenario.rating.margin if scenario.rating.system == "elo" else 0
        scale = GradeScale(scenario.grades)
        self._tops, self._bands = scale.tops, [(*band,) for band in scale.bands]

    def enrol(self, player: Competitor, time: float = 0.0) -> None:
        if player.idle_since is None:
            player.idle_since = time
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

    def weight_of(self, scores: Scores) -> float:
        """What K is multiplied by, in a real game of two sides with these scores."""
        if not self._margin or len(scores) != 2 or scores[0] is None or scores[1] is None:
            return 1.0
        gap = abs(scores[0] - scores[1])
        return min(gap, MAX_RATING) ** self._margin if gap > 1 else 1.0

    def settle(
        self,
        first: Competitor,
        second: Competitor,
        points: float,
        time: float = 0.0,
        is_neutral: bool | None = False,
        weight: float = 1.0,
    ) -> Settlement:
        """Rate a duel in which `first` took `points`: `settle_sides`, made quick."""
        if self._has_periods:
            self.system._age(first, time)
            self.system._age(second, time)
        rating, other = first.rating, second.rating
        if self._advantage and not is_neutral:
            first.rating = raised = rating + self._advantage
            settlement = self.system._settle(first, second, points)
            first.rating = rating + (first.rating - raised)
        else:
            settlement = self.system._settle(first, second, points)
        if weight != 1.0:
            first.rating = rating + weight * (first.rating - rating)
            second.rating = other + weight * (second.rating - other)
            expected, k, other_k = settlement
            settlement = expected, k and k * weight, other_k and other_k * weight
        tops, bands = self._tops, self._bands
        first.grade, first.grade_k, first.differential = bands[bisect_left(tops, first.rating)]
        second.grade, second.grade_k, second.differential = bands[bisect_left(tops, second.rating)]
        first.games += 1
        second.games += 1
        first.idle_since = second.idle_since = time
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

    def settle_sides(
        self,
        teams: Teams,
        ranks: Sequence[int],
        time: float,
        is_neutral: bool | None,
        weight: float = 1.0,
    ) -> list[SettledSide]:
        """Rate any other game. Only one of two sides has an advantage."""
        system = self.system
        for player in (each for team in teams for each in team) if self._has_periods else ():
            system._age(player, time)
        advantage = self._advantage if len(teams) == 2 and not is_neutral else 0
        for player in teams[0] if advantage else ():
            player.rating += advantage
        forecasts: list[list[Forecast]] = [[] for _ in teams]
        for one, other in combinations(range(len(teams)), 2):
            points = points_against(ranks[one], ranks[other])
            expected = system.forecast(teams[one], teams[other])
            forecasts[one].append((points, expected))
            forecasts[other].append((1 - points, 1 - expected))
        settled = []
        for team, rank, its in zip(teams, ranks, forecasts, strict=True):
            points, expected = (sum(each) / len(its) for each in zip(*its, strict=True))
            ks = [k and k * weight for k in map(system.k, team)]
            settled.append(SettledSide(Side(team, rank, points, expected), its, ks))
        sides = [each.side for each in settled]
        for team, side, updates in zip(teams, sides, system.rate(sides), strict=True):
            outcome = outcome_of(side.rank, side.points)
            for player, (rating, player.rating_state) in zip(team, updates, strict=True):
                more = (weight - 1) * (rating - player.rating)
                self.set_rating(player, rating + more - advantage)
                player.games += 1
                player.idle_since = time
                player.wins += outcome == 1
                player.draws += outcome == 0.5
                player.losses += outcome == 0
                player.place_points += side.points - outcome
            advantage = 0
        return settled

    def deviation(self, player: Competitor, time: float) -> float | None:
        return self.system._deviation(player, time)

    def lift(self, player: Competitor) -> bool:
        """Raise a rating that is under the floor; say whether it was."""
        if self.floor is None or player.rating >= self.floor:
            return False
        self.set_rating(player, self.floor)
        return True
