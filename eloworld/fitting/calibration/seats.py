"""A run's games, seen a player at a time."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from eloworld.fitting.recorded import RecordedGames
from eloworld.history.log import Array

Shape = tuple[int, ...]  # the size of each side


class Seats:
    """A player is its place in `record.agents`, and a game is its number, from 0."""

    def __init__(self, record: RecordedGames) -> None:
        self.record, ids = record, np.array([agent.id for agent in record.agents])
        self.players = ids.searchsorted(record.seats["agent_id"])  # of each seat
        self.games = record.seats["game"].astype(np.intp)  # of each seat
        self.times = np.ascontiguousarray(record.games["ended_at"])
        # Each player's first and last games; 0 for one who had none.
        self.last = np.zeros(len(ids), np.intp)
        np.maximum.at(self.last, self.players, self.games)
        self.first = self.last.copy()
        np.minimum.at(self.first, self.players, self.games)

    def __len__(self) -> int:
        return len(self.times)

    def games_from(self, start: int) -> Array:
        """How many each player had, from this game on."""
        players = self.players[self.games.searchsorted(start) :]
        return np.bincount(players, minlength=len(self.record.agents))

    @cached_property
    def previous(self) -> Array:
        """For each seat, its player's game before, or this one if it had none."""
        order, previous = self.players.argsort(kind="stable"), self.games.copy()
        follows = self.players[order[1:]] == self.players[order[:-1]]
        previous[order[1:][follows]] = self.games[order[:-1][follows]]
        return previous

    @cached_property
    def shapes(self) -> list[Shape]:
        """Of each game."""
        firsts, sizes = self.record.sides
        bounds, listed = firsts["game"].searchsorted(np.arange(len(self) + 1)), sizes.tolist()
        known: dict[Shape, Shape] = {}  # so that equal ones take no more memory
        shapes = (tuple(listed[start:end]) for start, end in pairwise(bounds.tolist()))
        return [known.setdefault(shape, shape) for shape in shapes]

    def commonest_shape(self, start: int) -> Shape | None:
        """From this game on, among those with equal sides: a world can play no other."""
        counts = Counter(self.shapes[start:]).most_common()
        return next((shape for shape, _ in counts if len(set(shape)) == 1), None)

    def batches(self) -> Iterator[tuple[Shape, Array]]:
        """Games of one shape in which nobody plays twice. A career keeps its order."""
        rounds, kinds = [0] * len(self), dict[Shape, int]()
        for game, earlier in zip(self.games.tolist(), self.previous.tolist(), strict=True):
            if earlier != game and rounds[earlier] >= rounds[game]:
                rounds[game] = rounds[earlier] + 1
        numbers = [kinds.setdefault(shape, len(kinds)) for shape in self.shapes]
        keys = np.array(rounds) * len(kinds) + numbers
        order = keys.argsort(kind="stable")
        for games in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield self.shapes[games[0]], games

    @cached_property
    def has_advantage(self) -> Array:
        """For each game, whether its first side could be worth something."""
        return np.asarray(~self.record.games["neutral"] & (not self.is_winner_first))

    @cached_property
    def is_winner_first(self) -> bool:
        """Whether the first side never lost, as in a file whose titles do not say 'winner'."""
        points = self.record.points[~self.record.games["neutral"][self.record.pairs.games]]
        return bool((points == 1).any() and not (points == 0).any())
