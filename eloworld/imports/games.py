"""A history of games from one or more files, as a stream that can be read again."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from eloworld.errors import InputError, notices
from eloworld.imports.dates import check_date_format
from eloworld.imports.game_file import GameFile
from eloworld.imports.limits import MAX_IMPORTED_GAMES
from eloworld.imports.memo import MOST_REMEMBERED, Memo
from eloworld.imports.players import PlayerNames
from eloworld.imports.results import parse_neutral
from eloworld.imports.roles import RoleChoices, check_choices
from eloworld.imports.text import check_files, without_copies
from eloworld.words import counted

LEFT_OUT = {
    "unplayed": ("unplayed game", None),
    "bye": ("bye", None),
    "unknown player": ("game with an unknown player", "games with an unknown player"),
}
NOBODY_IN_PGN = {"", "?", "-"}
ANYBODY_IN_PGN = {"nn", "n.n.", "anonymous"}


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


@dataclass
class ImportTally:
    games: int = 0
    players: PlayerNames = field(default_factory=PlayerNames)
    left_out: Counter[str] = field(default_factory=Counter)  # by a key of LEFT_OUT
    undated: int = 0
    first_undated: str = ""
    last_date: datetime | None = None


class GameSource:
    """Gives games in the order of the files. `tally` is that of the last complete reading."""

    def __init__(self, files: list[GameFile]) -> None:
        self.files = files
        first_dates = [file.first_date() for file in files]
        self._first_date = next(filter(None, first_dates), None)
        self.is_dated = self._first_date is not None
        self.tally = ImportTally()

    def describe(self) -> list[str]:
        return [file.describe() for file in self.files]

    def __iter__(self) -> Iterator[PlayedGame]:
        return chain.from_iterable(self._streams())

    def _streams(self) -> Iterator[Iterator[PlayedGame]]:
        tally = ImportTally(last_date=self._first_date)
        for file in self.files:
            before = tally.games
            yield _games(file, tally)
            if tally.games == before and len(self.files) > 1:
                notices.warning(f"{file.path} holds no game that was played")
        if not tally.games:
            where = self.files[0].path if len(self.files) == 1 else "any of the files"
            raise InputError(f"there is no game with two players and a result in {where}")
        if not self.tally.games:
            tally.players.warn_of_lookalikes()
            if tally.undated:
                notices.warning(
                    f"games without a date ({tally.undated:,}, from {tally.first_undated}) take "
                    "that of the game before; to do without dates, add --column date="
                )
            if parts := [counted(number, *LEFT_OUT[why]) for why, number in tally.left_out.items()]:
                notices.info(f"Left out: {', '.join(parts)}.")
        self.tally = tally


def read_games(
    paths: Iterable[str | os.PathLike[str]],
    columns: RoleChoices | None = None,
    date_format: str | None = None,
) -> GameSource:
    """`columns` maps a role to a header, or to "" for none. A bad row is refused when met."""
    chosen = check_choices(columns or {})
    if date_format is not None:
        check_date_format(date_format)
    files = [Path(path) for path in paths]
    check_files(files)
    return GameSource([GameFile(path, chosen, date_format) for path in without_copies(files)])


def _games(file: GameFile, tally: ImportTally) -> Iterator[PlayedGame]:
    """The hot loop: a row whose cells were all met before costs only look-ups."""
    path, width, at = file.path, len(file.sheet.titles), file.positions
    first_at, second_at = at["first"], at["second"]
    date_at, neutral_at = at.get("date"), at.get("neutral")
    first_rating_at, second_rating_at = at.get("first_rating"), at.get("second_rating")
    names: dict[str, str] = {}
    outcomes: dict[Any, float | None] = {}
    outcome_key = file.outcome_key()
    dates, neutrals, ratings = file.dates, Memo(parse_neutral), Memo(file.parse_rating)
    neutral, first_rating, second_rating = file.layout.is_winner_first, None, None
    count, date, new = tally.games, tally.last_date, tuple.__new__

    for line, cells in file.sheet.rows(at.values()):
        if len(cells) != width or cells[first_at] not in names:
            if not file.sheet.holds_data(line, cells):
                continue
            cells = file.padded(cells)
        try:
            points = outcomes[outcome_key(cells)]
        except KeyError:
            if len(outcomes) >= MOST_REMEMBERED:
                outcomes.clear()
            points = outcomes[outcome_key(cells)] = file.points(line, cells)
        if points is None:
            has_a_name = (cells[first_at] + cells[second_at]).strip()
            if not file.is_pgn and not (has_a_name and sum(map(bool, cells)) > 1):
                raise InputError(
                    f"{path}, line {line}: this is not a game; remove it if it is a note"
                )
            tally.left_out["unplayed"] += 1
            continue
        first, second = names.get(cells[first_at]), names.get(cells[second_at])
        if first is None or second is None or first is second:
            if reason := _why_no_game(file, cells[first_at], cells[second_at]):
                tally.left_out[reason] += 1
                continue
            first = names[cells[first_at]] = file.read("first", tally.players.add, line, cells)
            second = names[cells[second_at]] = file.read("second", tally.players.add, line, cells)
            if first is second:
                raise InputError(f"{path}, line {line}: '{first}' is on both sides")
        role = "date"
        try:
            if date_at is not None and (own_date := dates[cells[date_at]]) is not None:
                date = own_date
            elif date is not None:
                tally.undated += 1
                tally.first_undated = tally.first_undated or f"{path}, line {line}"
            if neutral_at is not None:
                role = "neutral"
                neutral = neutrals[cells[neutral_at]]
            if first_rating_at is not None:
                role = "first_rating"
                first_rating = ratings[cells[first_rating_at]]
            if second_rating_at is not None:
                role = "second_rating"
                second_rating = ratings[cells[second_rating_at]]
        except ValueError as error:
            raise file.refusal(line, role, error) from None
        count += 1
        if count > MAX_IMPORTED_GAMES:
            raise InputError(f"{path}, line {line}: past the limit of {MAX_IMPORTED_GAMES:,} games")
        game = path, line, first, second, points, date, neutral, first_rating, second_rating
        yield new(PlayedGame, game)
    tally.games, tally.last_date = count, date


def _why_no_game(file: GameFile, first: str, second: str) -> str | None:
    sides = {first.strip().lower(), second.strip().lower()}
    if "bye" in sides:
        return "bye"
    is_anybody = len(sides) == 1 and sides <= ANYBODY_IN_PGN
    if "?" in sides or (file.is_pgn and (is_anybody or sides & NOBODY_IN_PGN)):
        return "unknown player"
    return None
