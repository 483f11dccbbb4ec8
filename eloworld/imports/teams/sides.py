"""The players of a game's sides, from their cells."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from eloworld.files.tables import BadRowError
from eloworld.imports.columns.members import is_absent, names_in
from eloworld.imports.game_file import GameFile
from eloworld.imports.memo import Memo
from eloworld.imports.played_game import GivenSide
from eloworld.imports.tally import ImportTally


class SeatedRow(NamedTuple):
    """A game, and the row that has its date and other details."""

    line: int
    cells: list[str]
    sides: list[GivenSide]
    has_seats: bool  # whether the first side is first for a reason, as at home


class MemberReader:
    def __init__(self, file: GameFile, tally: ImportTally) -> None:
        self._file = file
        self._names, self._ratings = Memo(tally.players.add), Memo(file.parse_rating)

    def members(
        self, line: int, cells: list[str], columns: Sequence[int], ratings: Iterable[int]
    ) -> dict[str, float | None]:
        """One who is named twice in a side, as in both positions of table football, plays once."""
        file, members = self._file, dict[str, float | None]()
        for at, rating_at in zip_longest(columns, ratings):
            names = names_in(cells[at], file.separator)
            if len(columns) > 1 or len(names) > 1:
                names = [name for name in names if not is_absent(name)]
            given = [] if rating_at is None else names_in(cells[rating_at], file.separator)
            for name, rating in zip(names, given + [""] * len(names), strict=False):
                known = file.read_cell(rating_at, self._ratings.__getitem__, line, rating)
                members.setdefault(file.read_cell(at, self._names.__getitem__, line, name), known)
        if not members:
            titles = "+".join(file.sheet.titles[at] for at in columns)
            raise BadRowError(f"{file.path}, line {line}, columns '{titles}': nobody is named")
        return members
