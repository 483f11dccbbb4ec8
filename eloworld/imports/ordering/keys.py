"""Comparing many games at once, by hashes of their records."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eloworld.scenario.limits import TICKS_PER_UNIT

Records = NDArray[Any]
Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]


def combined(*columns: NDArray[Any]) -> Keys:
    """One 64-bit hash for each row of whole numbers."""
    key = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        key += column.astype(np.uint64)
        for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
            key *= np.uint64(multiplier)
            key ^= key >> np.uint64(31)
    return key


def players_key(games: Records) -> Keys:
    """The same whichever player is named first."""
    first, second = games["first"], games["second"]
    return combined(np.minimum(first, second), np.maximum(first, second))


def result_key(games: Records) -> Keys:
    """Of the players and which of them won, whichever is named first."""
    points = np.where(games["first"] < games["second"], games["points"], 1 - games["points"])
    return combined(players_key(games), 2 * points)


def scores_key(games: Records) -> Keys:
    """The same from either side."""
    scores = np.sort(np.nan_to_num([games["first_score"], games["second_score"]]), axis=0)
    return combined(*scores.view(np.uint64))


def days(games: Records) -> NDArray[Any]:
    return np.asarray(games["tick"] // TICKS_PER_UNIT)


def owners(games: Records) -> NDArray[Any]:
    """The players whom the rows named first."""
    return np.where(games["is_swapped"], games["second"], games["first"])


def first_places(keys: NDArray[Any]) -> Indices:
    """For each key, where it is first met."""
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[groups]


def originals_among(keys: Keys, sources: NDArray[Any]) -> Indices:
    """The nth equal game of one source repeats the nth of another, so two in one stay two."""
    own = combined(keys, sources)
    order = np.argsort(own, kind="stable")
    nth = np.empty(len(keys), np.intp)
    nth[order] = np.arange(len(keys)) - first_places(own[order])
    return first_places(combined(keys, nth))


def are_copies(originals: Indices) -> NDArray[np.bool_]:
    return np.not_equal(originals, np.arange(len(originals)))
