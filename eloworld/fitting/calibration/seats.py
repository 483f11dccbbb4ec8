"""A run's games, seen a player at a time."""

from functools import cached_property

import numpy as np

from eloworld.fitting.recorded import RecordedGames
from eloworld.history.log import Array


class Seats:
    """A player is its place in `record.agents`. A game's seats are a row of `players`."""

    def __init__(self, record: RecordedGames) -> None:
        self.record, games = record, record.games
        ids = np.array([agent.id for agent in record.agents])
        self.players = ids.searchsorted(
            np.column_stack([games["challenger_id"], games["opponent_id"]])
        )
        self.shares = np.array([1.0, -1.0])  # of each seat's strength in the first side's lead
        self.times = np.ascontiguousarray(games["ended_at"])
        # The numbers of each player's first and last games; 0 for one who had none.
        numbers = np.arange(len(record)).repeat(len(self.shares))
        self.last = np.zeros(len(ids), np.intp)
        np.maximum.at(self.last, self.players.ravel(), numbers)
        self.first = self.last.copy()
        np.minimum.at(self.first, self.players.ravel(), numbers)

    def __len__(self) -> int:
        return len(self.times)

    def games_from(self, start: int) -> Array:
        """How many each player had, from the game with this number on."""
        return np.bincount(self.players[start:].ravel(), minlength=len(self.record.agents))

    @cached_property
    def previous(self) -> Array:
        """For each seat, the number of its player's game before, or of this one if it had none."""
        players, width = self.players.ravel(), len(self.shares)
        order, previous = players.argsort(kind="stable"), np.arange(len(players)) // width
        follows = players[order[1:]] == players[order[:-1]]
        previous[order[1:][follows]] = order[:-1][follows] // width
        return previous.reshape(-1, width)

    @cached_property
    def rounds(self) -> list[Array]:
        """The games' numbers, in groups in which nobody plays twice. A career keeps its order."""
        rounds = [0] * len(self)
        for game, earlier in enumerate(zip(*self.previous.T.tolist(), strict=True)):
            rounds[game] = max(map(rounds.__getitem__, earlier)) + 1
        return np.split(np.argsort(rounds, kind="stable"), np.bincount(rounds).cumsum()[1:-1])

    @cached_property
    def has_advantage(self) -> Array:
        """For each game, whether its first seat could be worth something."""
        return np.asarray(~self.record.games["neutral"] & (not self.is_winner_first))

    @cached_property
    def is_winner_first(self) -> bool:
        """Whether the first seat never lost, as in a file whose titles do not say 'winner'."""
        points = self.record.points[~self.record.games["neutral"]]
        return bool((points == 1).any() and not (points == 0).any())
