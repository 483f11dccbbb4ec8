"""A game as a row gives it, whatever the file's format and layout."""

from collections.abc import Collection, Sequence
from datetime import datetime
from math import nan
from pathlib import Path
from typing import NamedTuple


class Clues(NamedTuple):
    """What orders a game, and tells it from a repeat. Texts are kept as hashes, with 0 for none."""

    id: int
    round: float
    event: int
    is_swapped: bool  # whether the row named the second player first


NO_CLUES = Clues(0, nan, 0, False)


class FileTraits(NamedTuple):
    """What ordering games and telling repeats need to know of where the games come from."""

    path: Path
    roles: Collection[str]
    has_dates: bool
    has_teams: bool
    has_fixed_seats: bool
    is_one_sided: bool = False
    has_sure_ids: bool = False
    has_guessed_dates: bool = False
    digest: str | None = None  # of its text, if it has no dates
    unit: str = "line"

    @property
    def has_rounds(self) -> bool:
        return "round" in self.roles or "season" in self.roles


class GivenSide(NamedTuple):
    members: dict[str, float | None]  # each name, and the rating beside it
    rank: int  # from 1; sides that tie share the better place
    score: float | None


class PlayedGame(NamedTuple):
    """With `sides`, the fields of the first and the second only sum the game up."""

    path: Path
    line: int
    first: str
    second: str
    points: float  # the first player's
    date: datetime | None  # None for every game or for none
    neutral: bool
    first_rating: float | None
    second_rating: float | None
    first_score: float | None
    second_score: float | None
    sides: Sequence[GivenSide]  # empty in a duel
    clues: Clues

    def swapped(self) -> "PlayedGame":
        return self._replace(
            first=self.second,
            second=self.first,
            points=1 - self.points,
            first_rating=self.second_rating,
            second_rating=self.first_rating,
            first_score=self.second_score,
            second_score=self.first_score,
            sides=self.sides[::-1],
        )


def game_between(
    sides: Sequence[GivenSide], path: Path, line: int, date: datetime | None, is_neutral: bool
) -> PlayedGame:
    """More than two sides are put in their finishing order, and none has the first seat."""
    if len(sides) > 2:
        sides, is_neutral = sorted(sides, key=lambda side: side.rank), True
    one, other = sides[:2]
    first, *others = (" + ".join(side.members) for side in sides)
    points = 0.5 if one.rank == other.rank else float(one.rank < other.rank)
    ratings = [rating for side in sides for rating in side.members.values()]
    return PlayedGame(
        path, line, first, ", ".join(others), points, date, is_neutral, ratings[0], ratings[-1],
        one.score, other.score, sides if len(ratings) > 2 else (), NO_CLUES,
    )  # fmt: skip
