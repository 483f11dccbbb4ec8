from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from eloworld.model.agent import Rated
from eloworld.model.curve import expected_points
from eloworld.scenario.sections import Rating

# The first player's expected points, and each player's K.
Settlement = tuple[float, float | None, float | None]


Team = Sequence[Rated]
Updates = list[list[tuple[float, Any]]]  # for each player of each side, its rating and state


class Side(NamedTuple):
    """A side in a game of teams, or of more than two sides."""

    players: Team
    rank: int  # from 1; sides that tie share the better place
    points: float  # the share of the other sides that it beat, a tie counting half
    expected: float  # the mean of `forecast` against each of them


def mean_rating(team: Team) -> float:
    return sum([player.rating for player in team]) / len(team)


def points_against(rank: int, other: int) -> float:
    return 1.0 if rank < other else 0.5 if rank == other else 0.0


class RatingSystem(ABC):
    """Turns results into ratings on the Elo scale.

    It keeps nothing on itself: what it must remember of an agent is that agent's
    `rating_state`, made of numbers, text, lists and dicts with text keys.
    """

    def __init__(self, settings: Rating) -> None:
        self.settings = settings

    def initial_state(self, player: Rated) -> Any:
        """The `rating_state` of an agent as it joins."""
        return None

    def expected(self, player: Rated, opponent: Rated) -> float:
        """The points, from 0 to 1, that `player` is expected to take."""
        return expected_points(player.rating - opponent.rating, self.settings.scale)

    @abstractmethod
    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, Any]:
        """The player's new rating and state. Both seats are asked before either changes."""

    def k(self, player: Rated) -> float | None:
        """The K to log with the player's next game, if the system has one."""
        return None

    def forecast(self, team: Team, other: Team) -> float:
        """`expected`, for two sides of a game that is not a duel."""
        return expected_points(mean_rating(team) - mean_rating(other), self.settings.scale)

    def rate(self, sides: Sequence[Side]) -> Updates:
        """`update`, for everybody in a game that is not a duel. Without it, those are refused."""
        raise NotImplementedError

    def _deviation(self, player: Rated, time: float) -> float | None:
        """The rating's uncertainty at this time, in points, if the system has one."""
        return None

    def _age(self, player: Rated, time: float) -> None:  # noqa: B027
        """Bring the player's state up to this time."""

    def _settle(self, first: Rated, second: Rated, points: float) -> Settlement:
        """Update both seats of a game in which `first` took `points`."""
        expected, k, other_k = self.expected(first, second), self.k(first), self.k(second)
        updated = self.update(first, second, points, expected)
        second.rating, second.rating_state = self.update(second, first, 1 - points, 1 - expected)
        first.rating, first.rating_state = updated
        return expected, k, other_k
