"""The order of games that have one date and time, or none, by their rounds."""

import numpy as np
from numpy.typing import NDArray

from eloworld.errors import notices
from eloworld.imports.columns.roles import flag
from eloworld.imports.ordering.keys import Indices, Records, combined
from eloworld.imports.ordering.spool import Spool

BATCH_GAMES = 50_000  # keeps the working arrays small


def sort_by_round(spool: Spool, records: Records, order: Indices) -> None:
    """An event's games change places only among themselves. `order` is by tick already."""
    ticks, start = records["tick"][order], 0
    first_moved = first_unclear = None
    while start < len(order):
        stop = int(np.searchsorted(ticks, ticks[min(start + BATCH_GAMES, len(order)) - 1], "right"))
        places = start + np.flatnonzero(~np.isnan(records["round"][order[start:stop]]))
        games, start = records[order[places]], stop
        if not len(games):
            continue
        # With neither dates nor events, the rounds of two files have nothing to do with each other.
        file = games["file"] * (games["event"] == 0) * (not spool.is_dated)
        events = np.unique(combined(games["tick"], games["event"], file), return_inverse=True)[1]
        is_mixed, is_unclear = _judge(spool, games, events)
        if first_unclear is None and (is_mixed & is_unclear).any():
            first_unclear = games[is_mixed & is_unclear][0]
        if (wanted := is_mixed & ~is_unclear).any():
            places, games, events = places[wanted], games[wanted], events[wanted]
            first_moved = games[0] if first_moved is None else first_moved
            by_round = np.lexsort((games["round"], events))
            order[places[np.argsort(events, kind="stable")]] = order[places[by_round]]
    if first_moved is not None:
        (notices.info if spool.is_dated else notices.warning)(
            f"games are put in order of their rounds, from {spool.place(first_moved)}; "
            f"to keep the order of the file, add {flag('round', '')}"
        )
    if first_unclear is not None:
        notices.info(
            f"rounds begin again, from {spool.place(first_unclear)}, so they do not order the "
            f"games; if a column tells the events apart, add {flag('event', 'HEADER')}"
        )


def _judge(
    spool: Spool, games: Records, events: Indices
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each game: whether a player of its event has rounds out of order, and whether the
    event's rounds begin again, as they do where two seasons or stages go by one name."""
    rounds, by_event = games["round"], np.argsort(events, kind="stable")
    which, players = spool.players_of(games)
    seat_events, seat_rounds = events[which], rounds[which]
    seats = combined(seat_events, players)

    def events_with(order: Indices, compare: np.ufunc) -> NDArray[np.bool_]:
        """Those in which a player's next round, in this order, compares so with the last."""
        is_found = (np.diff(seats[order]) == 0) & compare(np.diff(seat_rounds[order]), 0)
        return np.isin(events, seat_events[order][1:][is_found])

    def runs(order: Indices) -> Indices:
        """How many stretches of one round each event has, in this order."""
        is_new_event = np.diff(events[order], prepend=-1) != 0
        is_new_round = np.diff(rounds[order], prepend=0) != 0
        return np.bincount(events[order][is_new_event | is_new_round])

    is_mixed = events_with(np.argsort(seats, kind="stable"), np.less)
    has_round_twice = events_with(np.lexsort((seat_rounds, seats)), np.equal)
    is_scattered = (runs(by_event) > runs(np.lexsort((rounds, events))))[events]
    return is_mixed, has_round_twice & is_scattered
