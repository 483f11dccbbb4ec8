"""The recent part of a history, which sets a calibrated world's pace and its length."""

from typing import NamedTuple

from eloworld.fitting.calibration.seats import Seats
from eloworld.scenario.limits import MAX_TIME
from eloworld.scenario.sections import Change

# The check looks a quarter of its history ahead, so that is as far as a world has been tried.
SHARE = 1 / 4
FEWEST_GAMES = 1_000
MOST_GAMES, MOST_GAMES_EACH = 25_000, 10  # only past both are games left out
SHORTEST_SPAN_A_GAME = 0.001  # of the busiest player's, which keeps a game many ticks long
YEAR = 365.25


class Recent(NamedTuple):
    start: int  # the number of its first game
    games: int
    span: float  # it ends as the history does
    resets: dict[str, Change]  # those that go on, timed from the history's end

    @property
    def until(self) -> float:
        """About the span, but just before a reset: just after one, all settings look alike."""
        end = self.span
        if self.resets:
            season = max(self.resets.values(), key=lambda each: each.every or 0)
            if season.every and season.at < end:
                end = season.at + season.every * max(round((end - season.at) / season.every), 0)
                end += season.every * (end < self.span / 2)
        return min(round(end, 6), MAX_TIME)


def find_recent(seats: Seats, changes: dict[str, Change], has_dates: bool) -> Recent:
    """Whole seasons where there are any, so that a schedule and its resets stay in step."""
    now, count = seats.record.end, max(round(SHARE * len(seats)), FEWEST_GAMES)
    players = (seats.games_from(max(len(seats) - count, 0)) > 0).sum()
    count = min(count, len(seats), max(MOST_GAMES, MOST_GAMES_EACH * players // 2))
    resets = {
        name: Change(at=round((c.at - now) % c.every, 6), every=c.every, reset=c.reset)
        for name, c in changes.items()
        if c.reset and c.every and c.at < now < (c.until or MAX_TIME)
    }
    span = now - float(seats.times[-count])
    season = max((each.every or 0 for each in resets.values()), default=YEAR * has_dates)
    if season and span > 0.75 * season:
        span = round(span / season) * season
    start = min(int(seats.times.searchsorted(now - span - 1e-9)), len(seats) - count // 2)
    shortest = SHORTEST_SPAN_A_GAME * int(seats.games_from(start).max())
    span = max(span, now - float(seats.times[start]), shortest)
    return Recent(start, len(seats) - start, span, resets)
