"""How the real games were made up: how closely, and by which parties."""

from itertools import combinations
from typing import Literal

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from eloworld.fitting.calibration.ladder import FittedLadder
from eloworld.fitting.calibration.measures import rating_ranges
from eloworld.history.log import Array
from eloworld.party_packing import pack

# As shares of what chance gives.
RANDOM_RANGES = (0.9, 1.1)
CLOSEST_SCHEDULE = 1 / 3  # divisions and regions leave more than this

Matching = Literal["by rating", "by schedule", "at random"]


def find_matching(ladder: FittedLadder) -> Matching:
    """From the range of ratings in a game, against that with the sides shuffled among the games."""
    ratings = ladder.rated.ratings
    sides = np.random.default_rng(0).permutation(ratings.reshape(-1, ratings.shape[2]))
    by_chance = rating_ranges(sides.reshape(ratings.shape)).mean()
    share = ladder.measures.rating_range / by_chance if by_chance else 1
    if RANDOM_RANGES[0] <= share <= RANDOM_RANGES[1]:
        return "at random"
    if ladder.turnover.is_logged:
        return "by schedule" if ladder.settings.schedule else "by rating"
    return "by rating" if share < CLOSEST_SCHEDULE else "by schedule"


def find_parties(ladder: FittedLadder) -> list[list[int]]:
    """Everybody present, the best first, with those who shared a side in most of their games."""
    match, present = ladder.match, ladder.present.tolist()
    parties: dict[int, list[int]] = {}
    for player, label in zip(present, _regular_partners(ladder)[present].tolist(), strict=True):
        parties.setdefault(label, []).append(player)
    found = []
    for party in parties.values():
        found += [party] if len(party) <= match.size else [[each] for each in party]
    counts = np.bincount([*map(len, found)], minlength=match.size + 1)[1:].clip(max=match.seats)
    can_play = pack(tuple(counts.tolist()), (match.size,) * match.sides)
    return found if can_play else [[each] for each in present]


def _regular_partners(ladder: FittedLadder) -> Array:
    """A label for each player, which partners share."""
    seats, size, count = ladder.seats, ladder.match.size, len(ladder.record.agents)
    if size == 1:
        return np.arange(count)
    sides = np.sort(seats.players[ladder.is_model_game[seats.games]].reshape(-1, size))
    couples = np.concatenate([sides[:, each] for each in combinations(range(size), 2)])
    couples, shared = np.unique(couples, axis=0, return_counts=True)
    games = np.bincount(sides.ravel(), minlength=count)
    ones, others = couples[(shared > 1) & (shared > games[couples].max(axis=1) / 2)].T
    return linked(ones, others, count)


def linked(ones: Array, others: Array, count: int) -> Array:
    """A label for each of so many players, shared by those whom a chain of these links joins."""
    links = coo_array((np.ones(len(ones)), (ones, others)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1])
