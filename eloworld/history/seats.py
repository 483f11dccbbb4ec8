"""A run's games as columns with a row for each seat, whatever the shape of the game."""

from collections.abc import Sequence

import numpy as np

from eloworld.events import DUEL_ROLES, Game
from eloworld.history.log import Array, Columns, LogReader, Span

# The columns of a duel's row that its two seats share, or that are the first seat's alone.
SHARED = {"seq": "seq", "time": "ended_at", "neutral": "neutral"}
COMPLEMENTARY = {"points": "result", "expected": "expected"}


def read_seats(log: LogReader, fields: Sequence[str], span: Span) -> Columns:
    """These fields of `Seat` or of its game, with `seq` and `side`, and in that order of rows."""
    sources = {name: _duel_columns(name) for name in ("seq", *fields)}
    duels = log.columns(Game, sorted({each for pair in sources.values() for each in pair}), span)
    seats = {"side": np.tile([1, 2], len(duels["seq"]))}
    for name, (first, second) in sources.items():
        seconds = 1 - duels[second] if name in COMPLEMENTARY else duels[second]
        seats[name] = np.column_stack([duels[first], seconds]).ravel()
    return seats


def _duel_columns(field: str) -> list[str]:
    column = (SHARED | COMPLEMENTARY).get(field)
    return [column or f"{role}_{field.removeprefix('agent_')}" for role in DUEL_ROLES]


class Opponents:
    """Each seat with every seat of another side in its game, as two arrays of row numbers."""

    def __init__(self, seats: Columns) -> None:
        seq, side = seats["seq"], seats["side"]
        starts = np.searchsorted(seq, seq)
        sizes = np.searchsorted(seq, seq, side="right") - starts
        ones = np.arange(len(seq)).repeat(sizes)
        others = np.arange(len(ones)) - (sizes.cumsum() - sizes - starts).repeat(sizes)
        are_opposed = side[ones] != side[others]
        self.ones, self.others = ones[are_opposed], others[are_opposed]
        self._counts = np.bincount(self.ones)

    def mean(self, values: Array) -> Array:
        """For each seat, the mean of its opponents' values."""
        return np.asarray(np.bincount(self.ones, values[self.others]) / self._counts)
