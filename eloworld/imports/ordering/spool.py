"""Games as records in a temporary file, so that memory follows the players."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count, islice
from os import SEEK_END
from tempfile import TemporaryFile
from typing import IO, Any
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from eloworld.imports.columns.seats import SEATS
from eloworld.imports.games import GameSource
from eloworld.imports.memo import Memo
from eloworld.imports.ordering.far_dates import Calendar
from eloworld.imports.ordering.keys import Indices, Records
from eloworld.imports.played_game import NO_CLUES, Clues, FileTraits, PlayedGame
from eloworld.scenario.limits import TICKS_PER_UNIT

CHUNK_GAMES = 4_096
TICK_LENGTH = timedelta(days=1) / TICKS_PER_UNIT
# A player is a place in `Spool.names`, and what is not given is NaN. Without dates every tick is 0.
GAME_FIELDS = {"first": "i4", "second": "i4", "points": "f4", "neutral": "?"}
GAME_FIELDS |= {"first_rating": "f8", "second_rating": "f8"}
GAME_FIELDS |= {"first_score": "f8", "second_score": "f8"}
# A game that is no duel has its seats in `Spool.seats`. Its first and second are then negative
# hashes of the two sides, so that games compare as duels do.
SEATS_FIELDS = {"seats_from": "i8", "seats": "i2"}
SEAT = np.dtype(
    [("player", "i4"), ("side", "i2"), ("rank", "i2"), ("rating", "f8"), ("score", "f8")]
)
PLACE_FIELDS = {"tick": "i8", "file": "u2", "line": "u4"}
CLUE_FIELDS = dict(zip(Clues._fields, ("i8", "f8", "i8", "?"), strict=True))
BACKWARD_STEPS = 3  # for each step forward, in a file that has its newest games first


@dataclass
class Steps:
    """From each game of a file to the next."""

    forward: int = 0
    back: int = 0

    def add(self, steps: NDArray[Any]) -> None:
        self.forward += int((steps > 0).sum())
        self.back += int((steps < 0).sum())


@dataclass
class SpooledFile:
    file: FileTraits
    start: int
    stop: int
    earliest: int = 2**62
    latest: int = 0
    has_times: bool = False
    ticks: Steps = field(default_factory=Steps)
    rounds: Steps = field(default_factory=Steps)  # within an event's moment
    has_late_rounds: bool = False

    @property
    def is_newest_first(self) -> bool | None:
        """None if nothing tells."""
        for steps in (self.ticks, self.rounds):
            if steps.forward or steps.back:
                return steps.back >= BACKWARD_STEPS * steps.forward
        return None

    def add(self, records: Records, previous: Records) -> None:
        ticks = records["tick"]
        self.stop += len(records)
        self.earliest = min(self.earliest, int(ticks.min()))
        self.latest = max(self.latest, int(ticks.max()))
        self.has_times = self.has_times or bool((ticks % TICKS_PER_UNIT).any())
        games = np.concatenate([previous, records])
        self.ticks.add(np.diff(games["tick"]))
        if self.file.has_rounds:
            games = games[~np.isnan(games["round"])]
            steps, is_tied = np.diff(games["round"]), np.diff(games["tick"]) == 0
            self.rounds.add(steps[is_tied & (np.diff(games["event"]) == 0)])
            self.has_late_rounds |= bool((steps[is_tied] < 0).any())


class Spool:
    def __init__(self, source: GameSource, storage: IO[bytes], *later: FileTraits) -> None:
        """`later` are those whose games will be added."""
        self._storage, self.is_dated = storage, source.is_dated
        files = [*(file.traits() for file in source.files), *later]
        self.has_clues = len(files) > 1 or any(
            file.has_rounds or file.is_one_sided or "id" in file.roles for file in files
        )
        fields = GAME_FIELDS | PLACE_FIELDS | (CLUE_FIELDS if self.has_clues else {})
        self.has_teams = any(file.has_teams for file in files)
        self._record = np.dtype(list((fields | (SEATS_FIELDS if self.has_teams else {})).items()))
        self._places: defaultdict[str, int] = defaultdict(count().__next__)
        self._ticks = Memo[datetime, int](lambda when: (when - datetime.min) // TICK_LENGTH)
        self.files: list[SpooledFile] = []
        self.calendar, self.size = Calendar(), 0
        self.seats: NDArray[Any] = np.empty(0, SEAT)
        if self.has_teams:
            self._seat_file = TemporaryFile()  # noqa: SIM115 - it lasts as long as this does
            finalize(self, self._seat_file.close)
        for number, games in enumerate(source.by_file()):
            self.add(files[number], games).file = source.files[number].traits()

    @property
    def names(self) -> list[str]:
        return list(self._places)

    def add(self, file: FileTraits, games: Iterator[PlayedGame]) -> SpooledFile:
        spooled, previous = SpooledFile(file, self.size, self.size), np.empty(0, self._record)
        self._storage.seek(0, SEEK_END)
        while chunk := list(islice(games, CHUNK_GAMES)):
            records = self._records(chunk, len(self.files))
            spooled.add(records, previous)
            self.calendar.add(records)
            self._storage.write(records.tobytes())
            previous = records[-1:]
        self.files.append(spooled)
        self.size = spooled.stop
        if self.has_teams and self._seat_file.tell():
            self.seats = np.memmap(self._seat_file, SEAT, "r")
        return spooled

    def chunks(self) -> Iterator[Records]:
        self._storage.seek(0)
        while data := self._storage.read(CHUNK_GAMES * self._record.itemsize):
            yield np.frombuffer(data, self._record)

    def load(self) -> Records:
        self._storage.seek(0)
        return np.fromfile(self._storage, self._record)

    def place(self, record: Any) -> str:
        file = self.files[record["file"]].file
        return f"{file.path}, {file.unit} {record['line']}"

    def players_of(self, games: Records) -> tuple[Indices, NDArray[Any]]:
        """For each seat, in order: which of these games it is in, and its player."""
        sizes = np.maximum(games["seats"], 2) if self.has_teams else np.full(len(games), 2)
        which = np.repeat(np.arange(len(games)), sizes)
        within = np.arange(len(which)) - (np.cumsum(sizes) - sizes)[which]
        players = np.where(within == 0, games["first"][which], games["second"][which])
        if (are_in_teams := players < 0).any():
            seats = (games["seats_from"][which] + within)[are_in_teams]
            players[are_in_teams] = self.seats["player"][seats]
        return which, players

    def _seat(self, game: PlayedGame) -> tuple[int, int, int, int]:
        """Its first and second, and SEATS_FIELDS."""
        if not game.sides:
            return self._places[game.first], self._places[game.second], 0, 0
        seats = [
            (self._places[name], number, side.rank, rating, side.score)
            for number, side in enumerate(game.sides)
            for name, rating in side.members.items()
        ]
        start = self._seat_file.tell() // SEAT.itemsize
        self._seat_file.write(np.array(seats, SEAT).tobytes())
        teams: list[Hashable] = [
            frozenset(map(self._places.__getitem__, side.members)) for side in game.sides
        ]
        if len(teams) > 2:  # who played, and how they finished
            ranks = (side.rank for side in game.sides)
            teams = [frozenset(teams), frozenset(zip(teams, ranks, strict=True))]
        first, second = (-1 - hash(team) % (2**31 - 1) for team in teams)
        return first, second, start, len(seats)

    def _records(self, chunk: list[PlayedGame], file: int) -> Records:
        column = dict(zip(PlayedGame._fields, zip(*chunk, strict=True), strict=True))
        records = np.empty(len(chunk), self._record)
        records["tick"] = list(map(self._ticks.__getitem__, column["date"])) if self.is_dated else 0
        records["file"], records["line"] = file, np.array(column["line"])
        if self.has_teams:
            seated = zip(*map(self._seat, chunk), strict=True)
            for name, values in zip((*SEATS, *SEATS_FIELDS), seated, strict=True):
                records[name] = values
        else:
            for seat in SEATS:
                records[seat] = list(map(self._places.__getitem__, column[seat]))
        for name in GAME_FIELDS.keys() - SEATS:
            values = column[name]  # NumPy is slow to turn each None into NaN
            records[name] = (
                np.nan if values[0] is None and values.count(None) == len(values) else values
            )
        if self.has_clues:
            clues = NO_CLUES if chunk[0].clues is NO_CLUES else zip(*column["clues"], strict=True)
            for name, clue in zip(CLUE_FIELDS, clues, strict=True):
                records[name] = clue
        return records
