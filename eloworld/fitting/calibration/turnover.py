"""Who came, who went, and how often each plays.

Time is counted here in games, everybody's, so that a summer without any is no absence.
"""

from math import ceil, expm1
from typing import NamedTuple

import numpy as np

from eloworld.fitting.calibration.seats import Seats
from eloworld.history.log import Array

# An absence is a departure if it is longer than the rests that fill this share of the time
# between games, and this many times as long as any rest of the player's own.
USUAL_RESTS, OWN_RESTS = 0.9, 2
# Less turnover than this is what players who seldom play would seem to give.
FEWEST_PLAYERS, LEAST_SHARE_OF_SEATS = 2, 0.01
LATELY = 1 / 3  # of the recent games: a club that was relegated before then plays little


class Newcomers(NamedTuple):
    players: Array  # the recent ones
    rate: float  # arrivals for each game
    stay: float | None  # the mean; None if they were not seen to leave
    seats: float  # those that one takes while it stays, for each game


class Turnover:
    """A simulated run logs who joined and left. In an import, long absences have to tell."""

    def __init__(self, seats: Seats, start: int) -> None:
        """`start` is the number of the first recent game."""
        self._seats, self._start, agents = seats, start, seats.record.agents
        self.is_logged = agents[0].skill is not None
        if self.is_logged:
            joined = np.array([agent.joined_at for agent in agents])
            left = np.array([np.inf if a.left_at is None else a.left_at for a in agents])
            self._since, self._until = seats.times.searchsorted([joined, left])
            self._usual_rest, self._patience = 0, np.zeros(len(agents))
            self.is_newcomer, self.has_left = self._since > 0, left <= seats.record.end
        else:
            self._usual_rest, self._patience = _longest_rests(seats)
            self.is_newcomer = self._if_many(seats.first > self._patience)
            self.has_left = self._if_many(len(seats) - seats.last > self._patience)
            self._since = np.where(self.is_newcomer, seats.first, 0)
            self._until = np.where(self.has_left, seats.last, len(seats))
        # A departure shows only after a while, so departures are counted from that much earlier.
        self._watched_from = max(start - self._usual_rest, 0)
        self.is_recent_newcomer = self.is_newcomer & (self._since >= start)

    def close(self) -> None:
        """Keep everybody, and let nobody in."""
        self.has_left = self.is_recent_newcomer = np.zeros_like(self.has_left)

    def activity(self) -> Array:
        """The seats that each player has lately taken, for each game."""
        return self._activity(len(self._seats) - ceil(LATELY * (len(self._seats) - self._start)))

    def stay(self) -> float | None:
        """The mean time for which the player in a random seat will stay."""
        return self._stay(self._activity(self._watched_from))

    def newcomers(self) -> Newcomers | None:
        games = self._seats.games_from(self._start)
        if not (players := np.flatnonzero(self.is_recent_newcomer & (games > 0))).size:
            return None
        span = len(self._seats) - min(
            max(self._start, self._usual_rest), self._since[players].min()
        )
        stay = self._stay(1.0 * (self.is_newcomer & (self._since >= self._watched_from)))
        # So active that, over such a span, they take the seats that the real ones took.
        present = stay * (1 + stay / span * expm1(-span / stay)) if stay else span / 2
        later_games = max(float(games[players].mean()) - 1, 0.1)
        return Newcomers(players, len(players) / span, stay, later_games / present)

    def _if_many(self, chosen: Array) -> Array:
        games = self._seats.games_from(max(self._start - self._usual_rest, 0))
        is_many = np.count_nonzero(games[chosen]) >= FEWEST_PLAYERS
        return np.asarray(
            chosen & (is_many and games @ chosen >= LEAST_SHARE_OF_SEATS * games.sum())
        )

    def _activity(self, start: int) -> Array:
        """Drawn toward the mean as far as chance explains the differences, by a gamma prior."""
        times = (self._until - np.maximum(self._since, start)).clip(0)
        # A newcomer's first game starts its clock, and so says nothing of its pace.
        is_new = self.is_newcomer & (self._since >= start)
        games = (self._seats.games_from(start) - is_new).clip(0)
        total = max(float(times.sum()), 1)
        mean = max(float(games.sum()), 1) / total
        excess = ((games - mean * times) ** 2).sum() - games.sum()
        if excess <= 0:
            return np.full(len(games), mean)
        weight = mean * max(float(np.square(times, dtype=float).sum()), 1) / excess
        return np.asarray((games + mean * weight) / (times + weight))

    def _stay(self, weights: Array) -> float | None:
        """The time that the players were watched, for each departure."""
        start, seats = self._watched_from, self._seats
        if not (departures := float(weights @ (self.has_left & (self._until >= start)))):
            return None
        until = np.minimum(self._until, len(seats) - self._patience)
        watched = float(weights @ (until - np.maximum(self._since, start)).clip(0))
        if self.is_logged:
            return max(watched / departures, 1)
        # They left some time after their last games: on average, one rest.
        rests = float(weights @ (seats.games_from(0) - 1))
        rest = float(weights @ (seats.last - seats.first)) / max(rests, 1e-9)
        return max(watched / departures + rest, 1)


def _longest_rests(seats: Seats) -> tuple[int, Array]:
    """The longest absence that is still a rest: for anybody, and for each player."""
    rests = seats.games - seats.previous
    ordered = np.sort(rests)
    usual = int(ordered[ordered.cumsum().searchsorted(USUAL_RESTS * ordered.sum())]) or len(seats)
    own = np.zeros(len(seats.first), np.intp)
    np.maximum.at(own, seats.players, rests)
    return usual, np.maximum(usual, OWN_RESTS * own)
