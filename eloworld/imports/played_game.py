"""A game as a row gives it, whatever the file's format and layout."""

from datetime import datetime
from math import nan
from pathlib import Path
from typing import NamedTuple


class Clues(NamedTuple):
    """What orders a game, and tells it from a repeat. Texts are kept as hashes, with 0 for none."""

    id: int  # the same in every process, unlike the other hashes
    round: float
    event: int
    scores: int  # the same from either side
    is_swapped: bool  # whether the row named the second player first


NO_CLUES = Clues(0, nan, 0, 0, False)


class PlayedGame(NamedTuple):
    path: Path
    line: int
    first: str
    second: str
    points: float  # the first player's
    date: datetime | None  # None for every game or for none
    neutral: bool
    first_rating: float | None
    second_rating: float | None
    clues: Clues
