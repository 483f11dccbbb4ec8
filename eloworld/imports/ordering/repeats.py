"""Games that are given more than once: by their id, from each side, or in two files."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eloworld.errors import notices
from eloworld.imports.columns.roles import flag
from eloworld.imports.columns.seats import SEATS
from eloworld.imports.ordering.keys import (
    Indices,
    Records,
    are_copies,
    combined,
    days,
    first_places,
    originals_among,
    owners,
    players_key,
    result_key,
    scores_key,
)
from eloworld.imports.ordering.lookalikes import NEARLY_ALL, warn_of_second_names
from eloworld.imports.ordering.spool import Spool, SpooledFile
from eloworld.option_names import option
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.words import counted

MINUTES_A_DAY = 24 * 60


def may_have_repeats(spool: Spool) -> bool:
    """Tells without loading the games."""
    files = [each for each in spool.files if each.stop > each.start]
    if any(each.file.is_one_sided for each in files):
        return True
    spans = sorted(
        (each.earliest // TICKS_PER_UNIT, each.latest // TICKS_PER_UNIT)
        for each in files
        if each.file.has_dates
    )
    if any(start <= end for (_, end), (start, _) in pairwise(spans)):
        return True
    if not any("id" in each.file.roles for each in files):
        return False
    ids = np.concatenate([games["id"][games["id"] != 0] for games in spool.chunks()])
    ids.sort()
    return bool((ids[1:] == ids[:-1]).any())


class Repeats:
    """Takes them out of `order`. The first of each stays. A place is an index into `order`."""

    def __init__(self, spool: Spool, records: Records, order: Indices) -> None:
        self._spool, self._records, self.order = spool, records, order
        self.are_repeated = np.zeros(len(records), bool)  # by record
        self._forget_numberings()
        self._drop_by_id()
        self._drop_other_sides()
        self._drop_across_files()

    def _forget_numberings(self) -> None:
        """A column of ids that was only guessed may number each file's games afresh.

        One id on games with no player in common shows it, if dates can tell the repeats instead.
        """
        copies, firsts = self._pairs(*self._by_id())
        differ = players_key(copies) != players_key(firsts)
        differ |= abs(copies["tick"] - firsts["tick"]) > TICKS_PER_UNIT
        files = len(self._spool.files)
        shared = np.bincount(copies["file"], minlength=files)
        wrong = np.bincount(copies["file"][differ], minlength=files)
        are_guessed = self._of_files(lambda each: not each.file.has_sure_ids)
        are_numberings = wrong > (1 - NEARLY_ALL) * shared
        are_strangers = np.all([copies[a] != firsts[b] for a, b in product(SEATS, SEATS)], axis=0)
        are_numberings[copies["file"][are_strangers]] |= self._spool.is_dated
        are_numberings &= are_guessed
        self._records["id"][are_numberings[self._records["file"]]] = 0

    def _by_id(self) -> tuple[Indices, Indices]:
        """The places of the games with ids, and which of those is the original of each."""
        ids = self._records["id"][self.order]
        places = np.flatnonzero(ids)
        return places, first_places(ids[places])

    def _drop_by_id(self) -> None:
        places, originals = self._by_id()
        copies, firsts = self._pairs(places, originals)
        have_scores = ~np.isnan(copies["first_score"] + firsts["first_score"])
        differ = result_key(copies) != result_key(firsts)
        differ |= have_scores & (scores_key(copies) != scores_key(firsts))
        if differ.any():
            notices.warning(
                f"{self._spool.place(copies[differ][0])} has the id of "
                f"{self._spool.place(firsts[differ][0])}, but other players or another result. Of "
                f"such games ({differ.sum():,}) the first counts; if the ids are not those of "
                f"games, add {flag('id', '')}"
            )
        self._drop(places, originals, "under the same id")

    def _drop_other_sides(self) -> None:
        places = self._in_files(lambda each: each.file.is_one_sided)
        if not len(places):
            return
        games = self._games(places)
        owner = owners(games)
        other = games["first"] + games["second"] - owner
        originals = originals_among(
            combined(days(games), scores_key(games), result_key(games)), owner
        )
        is_paired = np.bincount(originals, minlength=len(games))[originals] > 1
        if self._spool.is_dated:
            warn_of_second_names(self._spool, games[~is_paired], owner)
        if not is_paired.any():
            return
        # A team from outside the league has no rows of its own.
        is_lone = ~is_paired & np.isin(other, owner)
        share = is_paired.sum() / (is_paired.sum() + is_lone.sum())
        has_venue = self._of_files(lambda each: "venue" in each.file.roles)[games["file"]]
        # Without a venue a twin may be a return game, and without dates it often is.
        sure, doubtful = (NEARLY_ALL, 0.5) if self._spool.is_dated else (1, NEARLY_ALL)
        if not has_venue.all() and share < sure:
            if share >= doubtful:
                notices.warning(
                    f"{share:.0%} of the rows, from {self._spool.place(games[is_paired][0])}, have "
                    f"a twin from the opponent's side, but {self._spool.place(games[is_lone][0])} "
                    "has none, so each row counts as a game; if twins are one game, keep one of "
                    f"each, or name a column of ids with {flag('id', 'HEADER')}"
                )
            return
        if is_lone.any():
            notices.warning(
                f"rows with no matching row from the opponent's side ({is_lone.sum():,}, from "
                f"{self._spool.place(games[is_lone][0])}) count as games; check that the two "
                "sides agree on their dates and results"
            )
        self._records["neutral"][self.order[places[is_paired & ~has_venue]]] = True
        self._drop(places, originals, "from the other side")

    def _drop_across_files(self) -> None:
        files = [f for f in self._spool.files if f.file.has_dates and f.stop > f.start]
        if len(files) < 2:
            return
        places = self._in_files(lambda each: each.file.has_dates)
        games = self._games(places)
        alike = combined(days(games), result_key(games))
        # Whatever else all the files know must agree, to spare the games of a match on one day.
        originals = originals_among(combined(alike, *_shared_clues(files, games)), games["file"])
        has_id = games["id"] != 0
        are_two = has_id & has_id[originals]  # equal ids have been dropped
        originals[are_two] = np.flatnonzero(are_two)
        lookalikes = originals_among(alike, games["file"])
        are_spared = (
            are_copies(lookalikes) & ~are_copies(originals) & ~(has_id & has_id[lookalikes])
        )
        if are_spared.any() and are_copies(lookalikes).sum() > are_copies(originals).sum():
            one, other = games[are_spared][0], games[lookalikes[are_spared][0]]
            notices.warning(
                f"{self._spool.place(one)} has the players, result and date of "
                f"{self._spool.place(other)}, but another time, seat, score or round, so both "
                "count; if the files overlap, remove such games from one"
            )
        self._drop(places, originals, "in another file")

    def _games(self, places: Indices) -> Records:
        return self._records[self.order[places]]

    def _pairs(self, places: Indices, originals: Indices) -> tuple[Records, Records]:
        """The games that repeat another, and those others."""
        is_copy = are_copies(originals)
        return self._games(places[is_copy]), self._games(places[originals[is_copy]])

    def _of_files(self, is_so: Callable[[SpooledFile], object]) -> NDArray[np.bool_]:
        return np.array([bool(is_so(each)) for each in self._spool.files])

    def _in_files(self, is_wanted: Callable[[SpooledFile], object]) -> Indices:
        return np.flatnonzero(self._of_files(is_wanted)[self._records["file"][self.order]])

    def _drop(self, places: Indices, originals: Indices, how: str) -> None:
        copies, firsts = self._pairs(places, originals)
        if len(copies):
            notices.info(
                f"{counted(len(copies), 'game')} given again {how}: {self._spool.place(copies[0])} "
                f"repeats {self._spool.place(firsts[0])}; each counts once, unless you add "
                f"{option('keep_repeats')}"
            )
            self.are_repeated[self.order[places[originals[are_copies(originals)]]]] = True
            self.order = np.delete(self.order, places[are_copies(originals)])


def _shared_clues(files: list[SpooledFile], games: Records) -> list[NDArray[Any]]:
    clues = []
    if all(each.has_times for each in files):  # to the minute, as some exports have no seconds
        clues.append((games["tick"] % TICKS_PER_UNIT + 1) * MINUTES_A_DAY // TICKS_PER_UNIT)
    if all(each.file.has_fixed_seats for each in files):
        clues.append(games["first"])
    if all("first_score" in each.file.roles for each in files):
        clues.append(scores_key(games))
    if all("round" in each.file.roles for each in files):
        clues.append(np.nan_to_num(games["round"]).astype(np.int64))
    return clues
