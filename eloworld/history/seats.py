"""A run's games as columns with a row for each seat, whatever the shape of the game."""

from collections.abc import Sequence

import numpy as np

from eloworld.events import DUEL_ROLES, Game, TeamSeat
from eloworld.history.log import Array, Columns, LogReader, Span

# The columns of a duel's row that its two seats share, or that are the first seat's alone.
SHARED = {"seq": "seq", "time": "ended_at", "neutral": "neutral"}
COMPLEMENTARY = {"points": "result", "expected": "expected", "rank": "result"}
NOT_IN_DUELS = {"party", "log_loss", "squared_error"}


def read_seats(log: LogReader, fields: Sequence[str], span: Span) -> Columns:
    """These fields of `TeamSeat`, or `time`, with `seq` and `side`, and in that order of rows."""
    duels = _read_duels(log, ["seq", *fields], span)
    if not log.run.totals.team_seats:
        return duels
    teams = log.columns(TeamSeat, [SHARED.get(name, name) for name in duels], span)
    order = np.argsort(np.concatenate([duels["seq"], teams["seq"]]), kind="stable")
    return {
        name: np.concatenate([duels[name], teams[SHARED.get(name, name)]])[order] for name in duels
    }


def _read_duels(log: LogReader, fields: Sequence[str], span: Span) -> Columns:
    sources = {name: _duel_columns(name) for name in fields if name not in NOT_IN_DUELS}
    duels = log.columns(Game, sorted({each for pair in sources.values() for each in pair}), span)
    seats = {"side": np.tile([1, 2], len(duels["seq"]))}
    for name, (first, second) in sources.items():
        seconds = 1 - duels[second] if name in COMPLEMENTARY else duels[second]
        seats[name] = np.column_stack([duels[first], seconds]).ravel()
    if "rank" in seats:
        seats["rank"] = 1.0 + (seats["rank"] == 0)
    return seats | {name: seats["seq"] * np.nan for name in fields if name in NOT_IN_DUELS}


def _duel_columns(field: str) -> list[str]:
    column = (SHARED | COMPLEMENTARY).get(field)
    return [column or f"{role}_{field.removeprefix('agent_')}" for role in DUEL_ROLES]


class Opponents:
    """Each row with every row of another side in its game, as two arrays of row numbers."""

    def __init__(self, seq: Array, side: Array) -> None:
        starts = np.searchsorted(seq, seq)
        sizes = np.searchsorted(seq, seq, side="right") - starts
        ones = np.arange(len(seq)).repeat(sizes)
        others = np.arange(len(ones)) - (sizes.cumsum() - sizes - starts).repeat(sizes)
        are_opposed = side[ones] != side[others]
        self.ones, self.others = ones[are_opposed], others[are_opposed]
        self.counts = np.bincount(self.ones, minlength=len(seq))


class Sides:
    """The sides of some seats' games, in the same order."""

    def __init__(self, seats: Columns) -> None:
        seq, side = seats["seq"], seats["side"]
        is_first = (np.diff(seq, prepend=-1) != 0) | (np.diff(side, prepend=-1) != 0)
        self.of_seat, self._starts = is_first.cumsum() - 1, np.flatnonzero(is_first)
        self.sizes = np.bincount(self.of_seat)
        self.opponents = Opponents(seq[is_first], side[is_first])

    def mean(self, of_seats: Array) -> Array:
        return np.asarray(np.bincount(self.of_seat, of_seats) / self.sizes)

    def greatest(self, of_seats: Array) -> Array:
        return np.maximum.reduceat(of_seats, self._starts)

    def leads(self, of_sides: Array) -> Array:
        """For each pair in `opponents`, how far the other side is ahead."""
        return np.asarray(of_sides[self.opponents.others] - of_sides[self.opponents.ones])

    def for_seats(self, of_pairs: Array) -> Array:
        """For each seat, the mean over its side's pairs."""
        means = np.bincount(self.opponents.ones, of_pairs) / self.opponents.counts
        return np.asarray(means[self.of_seat])
