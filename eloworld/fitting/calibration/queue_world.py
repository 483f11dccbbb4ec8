"""A fitted ladder whose players meet in a queue, which pairs them as closely as they really met.

A window holds the gaps in points, so under it the K that spreads ratings least seems to forecast
best. That is right only where the real pairs were chosen by rating. Elsewhere the queue pairs in
waves: the closest of a few are as close, for the ladder's spread, whatever K is.
"""

from functools import cache

import numpy as np
from scipy.optimize import brentq

from eloworld.fitting.calibration.ladder import NEWCOMERS, PLAYERS, FittedLadder, duration, rough
from eloworld.fitting.calibration.names import roster_names
from eloworld.fitting.calibration.strengths import Report
from eloworld.fitting.calibration.trials import Trial, first_draw_rate, try_world
from eloworld.fitting.calibration.turnover import Newcomers
from eloworld.history.log import Array
from eloworld.scenario.overrides import Data

MOST_PLAYERS = 5_000
GAME_SHARE = 0.01  # of the time from one of a player's games to the next
LONGEST_WAVE = 1.5  # in those times
CLOSEST_SCHEDULE = 1 / 3  # of random pairs' gap: divisions and regions leave more than this
ACTIVITIES = (0.01, 100)
UNEQUAL_ACTIVITY = 0.5  # as a share of the mean: a wider spread is nearer exponential than none
GAP_AIM = 0.02  # as a share of the real gap
RANDOM_ENOUGH = 0.04  # so small an excess comes of ratings that are still spreading
OPENNESSES = (0.65, 0.4, 0.01)  # tried in turn, until one is too narrow


def _listed(ladder: FittedLadder) -> Array:
    """Those present, thinned evenly from top to bottom if there are too many."""
    count = len(ladder.present)
    places = np.linspace(0, count - 1, min(count, MOST_PLAYERS)).round().astype(int)
    return ladder.present.take(places)


def queue_world(ladder: FittedLadder, report: Report) -> Trial:
    """The closest that was simulated. Each queue tried corrects the draw rate for the next."""
    world, real, tried = _QueueWorld(ladder), ladder.measures, dict[float, Trial]()

    def attempt(openness: float, draw_rate: float) -> Trial:
        report(f"trying queue {len(tried) + 1}")
        return try_world(world.tables(openness, draw_rate))

    @cache
    def excess(openness: float) -> float:
        last = next(reversed(tried.values()), None)
        draw_rate = (last.draw_rate_for if last else first_draw_rate)(real.draw_share)
        tried[openness] = attempt(openness, draw_rate)
        miss = tried[openness].measures.rating_gap / world.gap - 1
        return miss if abs(miss) > GAP_AIM else 0.0

    wide = 1.0
    for narrow in OPENNESSES if excess(wide) > RANDOM_ENOUGH else ():
        if excess(narrow) <= 0:
            brentq(excess, narrow, wide, xtol=0.002, maxiter=10, disp=False)
            break
        wide = narrow
    best = min(tried, key=lambda each: abs(tried[each].measures.rating_gap - real.rating_gap))
    return tried[best].with_draws(real.draw_share, lambda rate: attempt(best, rate))


def _is_paired_by_rating(ladder: FittedLadder) -> bool:
    if ladder.turnover.is_logged:
        return ladder.settings.schedule is None
    first, second = ladder.recent_ratings.T
    random_gap = np.abs(first - np.random.default_rng(0).permutation(second)).mean()
    return bool(ladder.measures.rating_gap < CLOSEST_SCHEDULE * random_gap)


class _QueueWorld:
    def __init__(self, ladder: FittedLadder) -> None:
        self._ladder, self._players = ladder, _listed(ladder)
        players, turnover, recent = self._players, ladder.turnover, ladder.recent
        self._game_time = recent.span / recent.games  # turnover counts time in games
        activity = turnover.activity()[players]
        self._usual_activity = float(activity.mean())
        self._is_unequal = activity.std() > UNEQUAL_ACTIVITY * self._usual_activity
        self._pace = self._game_time / self._usual_activity  # from a player's game to its next
        true_ratings = ladder.strengths.beliefs.now[players]
        self.gap, self._has_window = (
            max(ladder.measures.rating_gap, 1),
            _is_paired_by_rating(ladder),
        )
        self._breadth = float(max(np.ptp(ladder.ratings[players]), np.ptp(true_ratings), 200))
        self._widest = 3 * max(self._breadth, self.gap)
        if not self._has_window:  # a wave's last two may be further apart than any real pair
            self._widest = max(float(np.ptp(ladder.recent_ratings, axis=1).max()), self.gap)
        roster = ladder.roster(
            players,
            roster_names(ladder.names(players)),
            activity=[self._relative(each) for each in activity.tolist()],
        )
        self._cohorts = {PLAYERS: {"roster": roster, **self._lifetime(turnover.stay())}}
        if newcomers := turnover.newcomers():
            self._cohorts[NEWCOMERS] = self._arriving(newcomers)

    def tables(self, openness: float, draw_rate: float) -> Data:
        """The mean gap is nearly a straight line in the openness, and at 1 pairs are nearly random."""
        ladder, pace, count = self._ladder, self._pace, len(self._players)
        window, wave, closeness = self._widest, 0.0, 1 / openness - 1
        if closeness and self._has_window:
            window = min(self.gap / closeness, window)
        elif closeness:
            wave = min(2 * closeness / count, LONGEST_WAVE) * pace
        # A queue has no neutral ground, so it is like most of the games.
        has_advantage = bool(ladder.seats.has_advantage[ladder.recent.start :].mean() >= 0.5)
        return ladder.tables(self._cohorts, draw_rate, has_advantage) | {
            "queue": {
                "window": rough(window),
                # Widening lets those at the ends of the ladder play, however narrow the window.
                "widen": rough(max(min(window, 2 * self.gap), self._breadth / count) / pace),
                "consent": "either",
                "rest": _exponential(duration((1 - GAME_SHARE) * pace - wave / 2)),
                **({"wave": duration(wave)} if wave else {}),
            },
            "timing": {"game": duration(GAME_SHARE * pace)},
        }

    def _arriving(self, newcomers: Newcomers) -> Data:
        """Like the recent ones, of whom each counts by its games."""
        ladder, players = self._ladder, newcomers.players
        beliefs, weights = ladder.strengths.beliefs, ladder.recent_games[players]

        def mean(values: Array) -> float:
            return float(np.average(values[players], weights=weights))

        # All start at one rating here, so the spread is that of how wrong a starting rating is.
        errors = beliefs.entry - ladder.starting_ratings
        spread = mean((errors - mean(errors)) ** 2 + beliefs.entry_variance) ** 0.5
        rate = newcomers.rate / self._game_time * len(self._players) / len(ladder.present)
        activity = self._relative(newcomers.seats)
        return {
            "count": 0,
            "arrivals": {"rate": min(max(rough(rate), 1e-9), 1e6)},
            "rating": round(mean(ladder.starting_ratings)),
            "games": round(mean(np.array([a.initial_games for a in ladder.record.agents]))),
            "skill": {
                "distribution": "normal",
                "mean": ladder.skill(mean(beliefs.entry)),
                "sd": ladder.skill_gap(spread),
            },
            "activity": _exponential(activity) if self._is_unequal else activity,
            **self._lifetime(newcomers.stay),
        }

    def _relative(self, activity: float) -> float:
        return rough(min(max(activity / self._usual_activity, ACTIVITIES[0]), ACTIVITIES[1]))

    def _lifetime(self, games: float | None) -> Data:
        return {"lifetime": _exponential(duration(games * self._game_time))} if games else {}


def _exponential(mean: float) -> Data:
    return {"distribution": "exponential", "mean": mean}
