"""Glickman's Glicko-2, with each game as a rating period."""

from collections.abc import Iterable, Sequence
from math import exp, hypot, log, pi, sqrt

from eloworld.model.agent import Rated
from eloworld.model.curve import expected_points
from eloworld.model.ratings.base import (
    RatingSystem,
    Side,
    Team,
    Updates,
    mean_rating,
    points_against,
)
from eloworld.scenario.sections import Rating

PRECISION = 1e-6
# A foregone result carries no information, and its variance would be infinite.
LEAST_INFORMATION = 1e-12
Games = Iterable[tuple[float, float, float]]  # their rating and deviation, and own points


class Glicko2(RatingSystem):
    """The state is [deviation, volatility]. Both are capped: per game, they can run away.

    With `rating.period`, time makes the deviation grow and games do not. The state then ends
    with the time up to which it has grown.
    """

    def __init__(self, settings: Rating) -> None:
        super().__init__(settings)
        self._unit = settings.scale / log(10)

    def initial_state(self, player: Rated) -> list[float]:
        settings = self.settings
        is_new = player.games == 0 or player.games < settings.provisional_games
        return [settings.deviation if is_new else settings.settled_deviation, settings.volatility]

    def expected(self, player: Rated, opponent: Rated) -> float:
        trust = self._trust(hypot(player.rating_state[0], opponent.rating_state[0]))
        return expected_points(trust * (player.rating - opponent.rating), self.settings.scale)

    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, list[float]]:
        return self._after(player, [(opponent.rating, opponent.rating_state[0], points)], 1.0)

    def forecast(self, team: Team, other: Team) -> float:
        trust = self._trust(sqrt(_variance_of_mean(team) + _variance_of_mean(other)))
        lead = mean_rating(team) - mean_rating(other)
        return expected_points(trust * lead, self.settings.scale)

    def rate(self, sides: Sequence[Side]) -> Updates:
        """Each other side is one opponent, as far from a player as it is from the player's side.

        A player is one nth of its side, so a result says one nth as much of it.
        """
        wholes = [(mean_rating(s.players), _variance_of_mean(s.players), s.rank) for s in sides]

        def after(player: Rated, number: int) -> tuple[float, list[float]]:
            (mean, variance, rank), share = wholes[number], 1 / len(sides[number].players)
            of_teammates = max(variance - (share * player.rating_state[0]) ** 2, 0.0)
            games = [
                (player.rating + theirs - mean, sqrt(of_teammates + doubt), points_against(rank, r))
                for theirs, doubt, r in wholes[:number] + wholes[number + 1 :]
            ]
            return self._after(player, games, share)

        return [[after(each, n) for each in side.players] for n, side in enumerate(sides)]

    def _after(self, player: Rated, games: Games, share: float) -> tuple[float, list[float]]:
        deviation, volatility, *grown_to = player.rating_state
        rating, *state = self.period(player.rating, deviation, volatility, games, share)
        return rating, state + grown_to

    def _deviation(self, player: Rated, time: float) -> float:
        deviation, volatility, *grown_to = player.rating_state
        if self.settings.period is None:
            return float(deviation)
        periods = (time - grown_to[0]) / self.settings.period if grown_to else 0.0
        grown = hypot(deviation, self._unit * volatility * sqrt(periods))
        return min(grown, self.settings.deviation)

    def _age(self, player: Rated, time: float) -> None:
        state = [self._deviation(player, time), player.rating_state[1]]
        player.rating_state = state if self.settings.period is None else [*state, time]

    def period(
        self,
        rating: float,
        deviation: float,
        volatility: float,
        games: Games,
        share: float = 1.0,
    ) -> tuple[float, float, float]:
        """Rating, deviation and volatility after these games, as this share of a side."""
        information = surprise = 0.0
        for other_rating, other_deviation, points in games:
            trust = self._trust(other_deviation)
            expected = expected_points(trust * (rating - other_rating), self.settings.scale)
            information += (share * trust) ** 2 * expected * (1 - expected)
            surprise += share * trust * (points - expected)
        information = max(information, LEAST_INFORMATION)
        prior = (deviation / self._unit) ** 2
        volatility = min(
            self._volatility(volatility, prior + 1 / information, surprise / information),
            self.settings.max_volatility,
        )
        growth = 0.0 if self.settings.period else volatility**2
        prior = min(prior + growth, (self.settings.deviation / self._unit) ** 2)
        variance = 1 / (1 / prior + information)
        return rating + self._unit * variance * surprise, self._unit * sqrt(variance), volatility

    def _trust(self, deviation: float) -> float:
        return 1 / sqrt(1 + 3 * (deviation / self._unit / pi) ** 2)

    def _volatility(self, old: float, spread: float, improvement: float) -> float:
        """The root, in log variance, of the likelihood's slope, by the Illinois method."""
        start, tau = 2 * log(old), self.settings.tau

        def slope(x: float) -> float:
            total = spread + exp(x)
            return exp(x) * (improvement**2 - total) / (2 * total**2) - (x - start) / tau**2

        if improvement**2 > spread:
            newest = log(improvement**2 - spread)
        else:
            newest = start - tau
            while slope(newest) < 0:
                newest -= tau
        kept, kept_slope, newest_slope = start, slope(start), slope(newest)
        while abs(newest - kept) > PRECISION and newest_slope != kept_slope:
            guess = kept + (kept - newest) * kept_slope / (newest_slope - kept_slope)
            guess_slope = slope(guess)
            if guess_slope * newest_slope <= 0:
                kept, kept_slope = newest, newest_slope
            else:
                kept_slope /= 2
            newest, newest_slope = guess, guess_slope
        return exp(kept / 2)


def _variance_of_mean(team: Team) -> float:
    return float(sum([player.rating_state[0] ** 2 for player in team]) / len(team) ** 2)
