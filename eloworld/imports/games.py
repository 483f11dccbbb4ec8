"""A history of games from one or more files, as a stream that can be read again."""

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

from eloworld.errors import InputError
from eloworld.files.tables import BadRowError
from eloworld.imports.columns.results import parse_neutral
from eloworld.imports.details import Details
from eloworld.imports.formats.packing import open_texts
from eloworld.imports.formats.text import without_copies
from eloworld.imports.game_file import GameFile
from eloworld.imports.limits import MAX_BYTES, MAX_IMPORTED_GAMES, MAX_PLAYERS_IN_A_GAME
from eloworld.imports.memo import MOST_REMEMBERED, Memo
from eloworld.imports.options import ReadingOptions
from eloworld.imports.outcomes import Scores
from eloworld.imports.played_game import NO_CLUES, PlayedGame, game_between
from eloworld.imports.players import PlayerNames
from eloworld.imports.tally import ImportTally
from eloworld.imports.teams.placed_games import PlacedGames
from eloworld.imports.teams.two_teams import games_of_two_teams
from eloworld.imports.unplayed import UnplayedRows, why_no_game


class GameSource:
    """Gives games in the order of the files. `tally` is that of the last complete reading."""

    def __init__(self, files: list[GameFile], options: ReadingOptions) -> None:
        self.files, self.options = files, options
        self._first_date = next(filter(None, (file.first_date for file in files)), None)
        self.is_dated = self._first_date is not None
        self.tally = ImportTally()
        self._earlier_names: list[str] = []

    def follow(self, last_date: datetime | None, names: list[str]) -> None:
        """Come after a run's games. Files that reach back into them date their own first games."""
        self._first_date = last_date and min(last_date, self._first_date or last_date)
        self.is_dated, self._earlier_names = last_date is not None, names

    def describe(self) -> list[str]:
        return [file.describe() for file in self.files]

    def __iter__(self) -> Iterator[PlayedGame]:
        return chain.from_iterable(self.by_file())

    def by_file(self) -> Iterator[Iterator[PlayedGame]]:
        """Bad rows are refused at the end, all together."""
        tally = ImportTally(players=PlayerNames(self._earlier_names), last_date=self._first_date)
        for file in self.files:
            before = tally.games
            yield (_games_of_sides if file.has_teams else _duels)(file, tally, Details(file, tally))
            tally.warnings += file.doubts_of_dates()
            if tally.games == before and len(self.files) > 1:
                tally.warnings.append(f"{file.path} holds no game that was played")
        if tally.bad_rows and not (self.options.skip_bad_rows and tally.games):
            raise tally.refusal()
        if not self.tally.games:
            tally.warn()
        if not tally.games:
            where = self.files[0].path if len(self.files) == 1 else "any of the files"
            raise InputError(f"there is no game with two players and a result in {where}")
        self.tally = tally


def read_games(
    paths: Iterable[str | os.PathLike[str]],
    options: ReadingOptions | None = None,
    most_bytes: int = MAX_BYTES,
) -> GameSource:
    """Settles each file's columns. Its rows are checked as they are read."""
    options = options or ReadingOptions()
    options.check()
    texts = open_texts(list(map(Path, paths)), options, most_bytes)
    distinct = texts if options.keep_repeats else without_copies(texts)
    return GameSource([GameFile(text, options) for text in distinct], options)


def _duels(file: GameFile, tally: ImportTally, details: Details) -> Iterator[PlayedGame]:
    """The hot loop: a row whose cells were all met before costs only look-ups."""
    path, width, at = file.path, len(file.sheet.titles), file.positions
    first_at, second_at = at["first"], at["second"]
    date_at, neutral_at = at.get("date"), at.get("neutral")
    first_rating_at, second_rating_at = at.get("first_rating"), at.get("second_rating")
    names: dict[str, str] = {}
    outcomes: dict[Any, tuple[float | None, Scores]] = {}
    outcome_key, unplayed = file.outcomes.key(), UnplayedRows(file, tally)
    dates, neutrals, ratings = file.dates, Memo(parse_neutral), Memo(file.parse_rating)
    neutral, first_rating, second_rating = file.layout.is_winner_first, None, None
    count, date, new = tally.games, tally.last_date, tuple.__new__
    has_details, may_have_teams, last_game = details.are_needed, bool(file.further.columns), None

    for line, cells in file.sheet.rows(file.wanted, tally.add_bad_row):
        try:
            if len(cells) != width or cells[first_at] not in names:
                if not file.sheet.holds_data(line, cells):
                    continue
                cells = unplayed.padded(line, cells)
            if may_have_teams:
                file.further.check(line, cells)
            try:
                points, (first_score, second_score) = outcomes[outcome_key(cells)]
            except KeyError:
                if len(outcomes) >= MOST_REMEMBERED:
                    outcomes.clear()
                points = file.outcomes.points(line, cells)
                first_score, second_score = scores = file.outcomes.scores(cells, points)
                outcomes[outcome_key(cells)] = points, scores
            if points is None:
                unplayed.add(line, cells)
                continue
            first, second = names.get(cells[first_at]), names.get(cells[second_at])
            if first is None or second is None or first is second:
                if reason := why_no_game(file, (cells[first_at], cells[second_at])):
                    tally.left_out[reason] += 1
                    continue
                first = names[cells[first_at]] = file.read("first", tally.players.add, line, cells)
                second = file.read("second", tally.players.add, line, cells)
                names[cells[second_at]] = second
                if first is second:
                    raise BadRowError(f"{path}, line {line}: '{first}' is on both sides")
            role = "date"
            try:
                if date_at is not None and (own_date := dates[cells[date_at]]) is not None:
                    date = own_date
                elif date is not None:
                    tally.undated.add(path, line)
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
            game = new(PlayedGame, (
                path, line, first, second, points, date, neutral, first_rating, second_rating,
                first_score, second_score, (), NO_CLUES,
            ))  # fmt: skip
            if has_details:
                game = details.add_to(game, cells)
        except BadRowError as error:
            tally.add_bad_row(error)
            continue
        count += 1
        if count > MAX_IMPORTED_GAMES:
            raise _too_many_games(file, line)
        last_game = line, cells
        yield game
    unplayed.finish(last_game, has_draws=any(points == 0.5 for points, _ in outcomes.values()))
    tally.games, tally.last_date = count, date


def _games_of_sides(file: GameFile, tally: ImportTally, details: Details) -> Iterator[PlayedGame]:
    """Of a file that may have any number of players in a game."""
    at, placings = file.positions, file.placings
    rows = PlacedGames(file, placings, tally) if placings else games_of_two_teams(file, tally)
    for line, cells, sides, has_seats in rows:
        try:
            if sum(len(side.members) for side in sides) > MAX_PLAYERS_IN_A_GAME:
                raise BadRowError(
                    f"{file.path}, line {line}: a game can have at most "
                    f"{MAX_PLAYERS_IN_A_GAME:,} players"
                )
            if "date" in at and (date := file.read("date", file.dates.__getitem__, line, cells)):
                tally.last_date = date
            elif tally.last_date is not None:
                tally.undated.add(file.path, line)
            is_neutral = "neutral" in at and file.read("neutral", parse_neutral, line, cells)
            game = game_between(
                sides, file.path, line, tally.last_date, is_neutral or not has_seats
            )
            game = details.add_to(game, cells)
        except BadRowError as error:
            tally.add_bad_row(error)
            continue
        if len({len(side.members) for side in sides}) > 1:
            tally.uneven.add(file.path, line)
        tally.games += 1
        if tally.games > MAX_IMPORTED_GAMES:
            raise _too_many_games(file, line)
        yield game


def _too_many_games(file: GameFile, line: int) -> InputError:
    return InputError(f"{file.path}, line {line}: past the limit of {MAX_IMPORTED_GAMES:,} games")
