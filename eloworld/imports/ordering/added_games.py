"""New games among those of a stored run, as if all had been imported at once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Protocol

import numpy as np
from numpy.typing import NDArray

from eloworld.errors import notices
from eloworld.imports.games import GameSource
from eloworld.imports.ordering.keys import Indices, Records, days, result_key
from eloworld.imports.ordering.lookalikes import SHARED_RUN, warn_of_lookalikes
from eloworld.imports.ordering.ordered_games import OrderedGames
from eloworld.imports.ordering.repeats import Repeats
from eloworld.imports.ordering.spool import Spool, SpooledFile
from eloworld.imports.played_game import FileTraits, PlayedGame
from eloworld.imports.remembered import Remembered
from eloworld.option_names import option
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.words import counted


class EarlierGames(Protocol):
    """Those of the run, numbered from 0. A tick counts from the first day of the calendar."""

    count: int
    first_tick: int
    last_tick: int
    traits: FileTraits
    remembered: Remembered

    def count_since(self, tick: int) -> int: ...

    def between(self, start: int, stop: int) -> Iterator[PlayedGame]: ...

    def can_go_on_at(self, tick: int) -> bool:
        """Whether a game then could simply be rated next."""


class AddedGames(OrderedGames):
    """Only the new games if they all come last, which `are_appended` tells. Else every game.

    Only as many of the earlier games are read as the new ones could repeat or come before.
    """

    def __init__(self, source: GameSource, storage: IO[bytes], earlier: EarlierGames) -> None:
        self._spool = spool = Spool(source, storage, earlier.traits)
        self._files = [each for each in spool.files if each.stop > each.start]
        first_day, last_day = (t // TICKS_PER_UNIT for t in (earlier.first_tick, earlier.last_tick))
        spool.calendar.add_span(first_day, last_day, earlier.count)
        self._warn_of_dates()
        given, start = spool.size, self._first_concerned(earlier)
        recent = spool.add(earlier.traits, earlier.between(start, earlier.count))
        recent.earliest = earlier.first_tick
        merged = spool.load()
        order = self._merge(merged, source, recent, earlier.remembered)
        kept = np.arange(recent.start, recent.stop)
        self.added = len(order) - len(kept)
        self.repeats = given - self.added
        self.are_appended = np.array_equal(order[: len(kept)], kept) and all(
            map(earlier.can_go_on_at, merged["tick"][order[len(kept) :][:1]].tolist())
        )
        if self.are_appended:
            order = order[len(kept) :]
        else:
            older = spool.add(earlier.traits, earlier.between(0, start))
            order = np.concatenate([np.arange(older.start, older.stop), order])
        records = spool.load()
        records[: len(merged)] = merged  # the search for repeats may have changed some
        self._sorted, self.names = (records, order), spool.names
        self._games_before = earlier.count if self.are_appended else 0
        self._measure(earlier.first_tick if self.are_appended else None)
        source.tally.note_left_out()

    def _first_concerned(self, earlier: EarlierGames) -> int:
        spool = self._spool
        if spool.is_dated:
            day = min(each.earliest for each in self._files) // TICKS_PER_UNIT
            start = earlier.count - earlier.count_since(day * TICKS_PER_UNIT)
        else:  # enough to notice an overlap
            start = max(earlier.count - spool.size, 0)
        ids = spool.load()["id"]
        are_given_again = np.isin(earlier.remembered.clue("id"), ids[ids != 0])
        return int(np.flatnonzero(are_given_again).min(initial=start))

    def _merge(
        self, records: Records, source: GameSource, recent: SpooledFile, remembered: Remembered
    ) -> Indices:
        """Of a game that is given again, the run's own stays."""
        spool, drops_repeats = self._spool, not source.options.keep_repeats
        if drops_repeats:
            unknown = [f for f in self._files if f.file.digest not in remembered.digests]
            self._files = [_new_part(each, records, recent, remembered.games) for each in unknown]
            if unknown and self._files == unknown:
                warn_of_lookalikes(spool)
        self._files.insert(0, recent)
        order = self._order_of_files(recent, remembered.are_newest_first)
        order = order[np.argsort(records["tick"][order], kind="stable")]
        if drops_repeats:
            own_first = order[np.argsort(order < recent.start, kind="stable")]
            repeats = Repeats(spool, records, own_first)
            order = order[np.isin(order, repeats.order)]
            own = slice(recent.start, recent.stop)
            self._warn_of_missing(records[own], repeats.are_repeated[own])
        self._sort_by_round(records, order)
        return order

    def _warn_of_missing(self, own: Records, are_repeated: NDArray[np.bool_]) -> None:
        """Files that give most of a stretch again, but not all, have probably been corrected."""
        if not len(places := np.flatnonzero(are_repeated)):
            return
        end = np.searchsorted(days(own), days(own)[places[-1]], "right")
        missing = own[places[0] : end][~are_repeated[places[0] : end]]
        if 0 < len(missing) < len(places):
            notices.warning(
                f"games that the files lack, though they repeat those around them "
                f"({len(missing):,}, from {self._spool.place(missing[0])}), stay in the run; "
                "if they were corrected or removed, import all the games as a new run"
            )


def _new_part(file: SpooledFile, records: Records, recent: SpooledFile, count: int) -> SpooledFile:
    """Without dates or ids, a file has only grown if it begins with all the run's games."""
    games = records[file.start : file.stop]
    if file.file.has_dates or games["id"].any():
        return file
    own, given = result_key(records[recent.start : recent.stop]), result_key(games[:count])
    if len(own) < count or not np.array_equal(np.sort(own), np.sort(given)):
        return file
    start = f"{file.file.path} begins with the {counted(count, 'game')} of {recent.file.path}"
    if count < SHARED_RUN:
        notices.warning(
            f"{start}, but so few may be alike by chance, and both count; if the file has only "
            "grown, import it as a new run"
        )
        return file
    notices.info(f"{start}; each counts once, unless you add {option('keep_repeats')}")
    return replace(file, start=file.start + count)
