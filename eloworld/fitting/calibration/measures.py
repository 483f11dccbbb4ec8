"""The measures on which a simulated ladder is compared with a real one."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from eloworld.engine.recount import NO_SCORES, Recount
from eloworld.fitting.recorded import RecordedGames, log_losses
from eloworld.history.log import Array
from eloworld.model.rating_book import Forecast, Scores
from eloworld.scenario.settings import Scenario


class WatchedRecount(Recount):
    """It keeps each seat's rating before its game."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.ratings_before = array("d")

    def play(
        self,
        first_id: int,
        second_id: int,
        points: float,
        time: float,
        is_neutral: bool,
        scores: Scores = NO_SCORES,
    ) -> float:
        self._watch((first_id, second_id), time)
        return super().play(first_id, second_id, points, time, is_neutral, scores)

    def play_sides(
        self,
        sides: Sequence[Sequence[int]],
        ranks: Sequence[int],
        time: float,
        is_neutral: bool,
        scores: Scores = (),
    ) -> list[Forecast]:
        if len(ids := [each for side in sides for each in side]) > 2:  # a duel goes on to `play`
            self._watch(ids, time)
        return super().play_sides(sides, ranks, time, is_neutral, scores)

    def _watch(self, ids: Sequence[int], time: float) -> None:
        self.reach(time)
        self.ratings_before.extend([self.players[each].rating for each in ids])


class RatedGames(NamedTuple):
    """Games of one shape."""

    ratings: Array  # before the game: by game, side and seat
    points: Array  # by pair of sides
    forecasts: Array

    @classmethod
    def of(
        cls, record: RecordedGames, recount: WatchedRecount, forecasts: Array, chosen: Array
    ) -> Self:
        """`chosen` says of each game whether it is wanted."""
        seats, pairs = chosen[record.seats["game"]], chosen[record.pairs.games]
        shape = chosen.sum(), record.seats["side"][seats].max(), -1
        ratings = np.array(recount.ratings_before)[seats].reshape(shape)
        return cls(ratings, record.points[pairs], forecasts[pairs])


class Measures(NamedTuple):
    draw_share: float
    rating_gap: float  # the mean, between opposing sides
    rating_range: float  # from a game's lowest player to its highest: in a duel, the same
    favourite_share: float | None  # of the points, where one was rated higher
    rating_sd: float
    log_loss: float

    @classmethod
    def of(cls, games: RatedGames, rating_sd: float) -> Self:
        leads, points = side_leads(games.ratings), games.points
        favoured = np.where(leads > 0, points, 1 - points)[leads != 0]
        return cls(
            float((points == 0.5).mean()),
            float(np.abs(leads).mean()),
            float(rating_ranges(games.ratings).mean()),
            float(favoured.mean()) if len(favoured) else None,
            rating_sd,
            float(log_losses(points, games.forecasts).mean()),
        )


def side_leads(ratings: Array) -> Array:
    """For each pair of sides."""
    means, (ones, others) = ratings.mean(axis=2), np.triu_indices(ratings.shape[1], 1)
    return np.ravel(means[:, ones] - means[:, others])


def rating_ranges(ratings: Array) -> Array:
    return np.asarray(np.ptp(ratings, axis=(1, 2)))
