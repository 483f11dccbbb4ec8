"""New games among those of a stored run, as if all had been imported at once."""

from collections.abc import Iterator
from typing import IO, Protocol

import numpy as np

from eloworld.imports.games import GameSource
from eloworld.imports.ordering.keys import Indices, Records
from eloworld.imports.ordering.lookalikes import warn_of_lookalikes
from eloworld.imports.ordering.ordered_games import OrderedGames
from eloworld.imports.ordering.repeats import Repeats
from eloworld.imports.ordering.spool import Spool, SpooledFile
from eloworld.imports.played_game import FileTraits, PlayedGame
from eloworld.imports.remembered import Remembered
from eloworld.scenario.limits import TICKS_PER_UNIT


class EarlierGames(Protocol):
    """Those of the run, numbered from 0. A tick counts from the first day of the calendar."""

    count: int
    first_tick: int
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
            self._files = [f for f in self._files if f.file.digest not in remembered.digests]
        if drops_repeats and self._files:
            warn_of_lookalikes(spool)
        self._files.insert(0, recent)
        order = self._order_of_files(recent, remembered.are_newest_first)
        order = order[np.argsort(records["tick"][order], kind="stable")]
        if drops_repeats:
            own_first = order[np.argsort(order < recent.start, kind="stable")]
            order = order[np.isin(order, Repeats(spool, records, own_first).order)]
        self._sort_by_round(records, order)
        return order
