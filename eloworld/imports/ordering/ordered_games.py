"""Each game once, in the order of play. Games that are so already are never all in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from datetime import date, timedelta
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from eloworld.errors import notices
from eloworld.imports.formats.packing import by_numbers
from eloworld.imports.games import GameSource
from eloworld.imports.ordering.by_round import sort_by_round
from eloworld.imports.ordering.far_dates import MOST_NAMED
from eloworld.imports.ordering.keys import Indices, Records
from eloworld.imports.ordering.lookalikes import warn_of_lookalikes
from eloworld.imports.ordering.repeats import Repeats, may_have_repeats
from eloworld.imports.ordering.spool import CHUNK_GAMES, GAME_FIELDS, Spool, SpooledFile
from eloworld.imports.played_game import FileTraits
from eloworld.imports.remembered import CLUES
from eloworld.scenario.limits import TICKS_PER_UNIT

# A player, their side and its rank, and the rating and the score that were given.
GivenSeat = tuple[int, int, int, float, float]
# The time, GAME_FIELDS, and the seats of a game that is no duel.
TimedGame = tuple[float, int, int, float, bool, float, float, float, float, Sequence[GivenSeat]]


class OrderedGames:
    """Time is days since the start of `epoch`, or without dates the game's number."""

    are_newest_first: bool | None = False  # of all its files; None if nothing tells

    def __init__(self, source: GameSource, storage: IO[bytes]) -> None:
        self._spool = spool = Spool(source, storage)
        self._files = [each for each in spool.files if each.stop > each.start]
        self._sorted: tuple[Records, Indices] | None = None
        self._warn_of_dates()
        drops_repeats = not source.options.keep_repeats and may_have_repeats(spool)
        if not source.options.keep_repeats:
            warn_of_lookalikes(spool)
        if drops_repeats or not self._is_in_order():
            records, order = spool.load(), self._order_of_files()
            order = order[np.argsort(records["tick"][order], kind="stable")]
            if drops_repeats:
                order = Repeats(spool, records, order).order
            self._sort_by_round(records, order)
            self._sorted = records, order
        self.names = spool.names
        self._games_before = 0
        self._measure()
        if repeats := spool.size - self.count:
            source.tally.left_out["repeat"] = repeats
        source.tally.note_left_out()

    def __iter__(self) -> Iterator[TimedGame]:
        played = self._games_before
        for records in self._chunks():
            numbers = np.arange(played + 1.0, played + 1 + len(records))
            times = (records["tick"] - self._zero) / TICKS_PER_UNIT if self.epoch else numbers
            played += len(records)
            fields = [records[name].tolist() for name in GAME_FIELDS]
            yield from zip(times.tolist(), *fields, self._seats_of(records), strict=True)

    def player_names(self) -> set[str]:
        return {self.names[player] for player in np.flatnonzero(self._plays)}

    def clues(self) -> dict[str, NDArray[Any]]:
        """Those of CLUES that any game has."""
        found = {}
        for name, (_, none) in CLUES.items() if self._spool.has_clues else ():
            values = np.concatenate([records[name].copy() for records in self._chunks()])
            if not np.array_equal(values, np.full_like(values, none), equal_nan=True):
                found[name] = values
        return found

    @property
    def traits(self) -> list[FileTraits]:
        return [each.file for each in self._files]

    def _sort_by_round(self, records: Records, order: Indices) -> None:
        if any(each.file.has_rounds for each in self._files):
            sort_by_round(self._spool, records, order)

    def _seats_of(self, records: Records) -> list[Sequence[GivenSeat]]:
        if not self._spool.has_teams:
            return [()] * len(records)
        seats, spans = np.asarray(self._spool.seats), records[["seats_from", "seats"]].tolist()
        return [seats[start : start + size].tolist() for start, size in spans]

    def _chunks(self) -> Iterator[Records]:
        if self._sorted is None:
            return self._spool.chunks()
        records, order = self._sorted
        return (records[order[at : at + CHUNK_GAMES]] for at in range(0, len(order), CHUNK_GAMES))

    def _measure(self, earliest: int | None = None) -> None:
        self._plays = plays = np.zeros(
            len(self.names), bool
        )  # a repeat may have spelt a name differently
        self.count, self.is_all_neutral, latest = 0, True, 0
        self.has_scores = False
        for records in self._chunks():
            self.has_scores = self.has_scores or self._has_scores(records)
            plays[self._spool.players_of(records)[1]] = True
            self.count += len(records)
            self.is_all_neutral &= bool(records["neutral"].all())
            earliest = int(records["tick"][0]) if earliest is None else earliest
            latest = int(records["tick"][-1])
        first_day, is_dated = (earliest or 0) // TICKS_PER_UNIT, self._spool.is_dated
        self.players, self._zero = int(plays.sum()), first_day * TICKS_PER_UNIT
        self.epoch = date.min + timedelta(first_day) if is_dated else None
        self.end = (
            (latest - self._zero + TICKS_PER_UNIT) / TICKS_PER_UNIT
            if is_dated
            else self._games_before + self.count + 1.0
        )

    def _has_scores(self, records: Records) -> bool:
        """In any game of two sides."""
        scored = records[~np.isnan(records["first_score"] + records["second_score"])]
        return any(not seats or seats[-1][1] == 1 for seats in self._seats_of(scored))

    def _is_in_order(self) -> bool:
        return not any(each.ticks.back or each.has_late_rounds for each in self._files) and all(
            one.latest < other.earliest
            or (one.latest == other.earliest and not other.file.has_rounds)
            for one, other in pairwise(self._files)
        )

    def _order_of_files(
        self, stored: SpooledFile | None = None, were_newest_first: bool | None = None
    ) -> Indices:
        """What decides between games of one date and time. Stored games are in order already."""
        files = sorted(self._files, key=lambda each: (each.earliest, each.latest))
        if any(one.latest > other.latest for one, other in pairwise(files)):
            files = self._files  # they run side by side, and not one after another
        # A page with one day's games runs the way that the other pages do.
        ways = {were_newest_first if each is stored else each.is_newest_first for each in files}
        self.are_newest_first = ways - {None} == {True} if ways - {None} else None
        parts = []
        for each in files:
            is_backward = each is not stored and (
                each.is_newest_first or (self.are_newest_first and each.file.has_dates)
            )
            if is_backward and each.is_newest_first:
                notices.info(
                    f"{each.file.path} has its newest games first, and is read from its end"
                )
            parts.append(np.arange(each.start, each.stop)[:: -1 if is_backward else 1])
        return np.concatenate(parts)

    def _warn_of_dates(self) -> None:
        calendar, files = self._spool.calendar, self._spool.files
        undated = [str(each.file.path) for each in self._files if not each.file.has_dates]
        for one, other in pairwise(undated) if undated == sorted(undated) else ():
            if by_numbers(other) < by_numbers(one):  # as a shell expands week*.csv
                notices.warning(
                    f"{one} is rated before {other}, as neither has dates; if that is wrong, "
                    "name the files in the order of play"
                )
                break
        problems = dict.fromkeys(calendar.far_dates(), "is far from all the other dates")
        for stray in calendar.strays if len(calendar.strays) <= MOST_NAMED else ():
            fewer, more = sorted(astuple(files[stray.file].ticks))
            if fewer <= len(calendar.strays) < more:  # the file is in order, but for them
                problems.setdefault(stray, "is far from the dates before and after it")
        latest = calendar.latest()
        if files[latest.file].file.has_guessed_dates and latest.date.year > date.today().year + 1:
            problems[latest] = "is in the future, so a short year or a number may be misread"
        for found, problem in problems.items():
            notices.warning(
                f"{files[found.file].file.path}, line {found.line}: {found.date} {problem}; "
                "if it is wrong, correct it, with the year in full"
            )
