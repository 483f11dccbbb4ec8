"""A fitted ladder whose players meet in a queue, which pairs them as closely as they really met.

A window holds the gaps in points, so under it the K that spreads ratings least seems to forecast
best. That is right only where the real pairs were chosen by rating. Elsewhere the queue pairs in
waves: the closest of a few are as close, for the ladder's spread, whatever K is. Real pairs
as wide as random ones stay random, so that every K gets the same games and a sweep has less noise.
"""

from functools import cache
from itertools import compress

import numpy as np
from scipy.optimize import brentq

from eloworld import progress
from eloworld.fitting.calibration.ladder import (
    NEWCOMERS,
    PLAYERS,
    FittedLadder,
    duration,
    parties_of,
    rough,
)
from eloworld.fitting.calibration.matching import find_matching, find_parties
from eloworld.fitting.calibration.measures import Measures, rating_ranges
from eloworld.fitting.calibration.names import roster_names
from eloworld.fitting.calibration.trials import Trial, first_draw_rate, try_world
from eloworld.fitting.calibration.turnover import Newcomers
from eloworld.history.log import Array
from eloworld.scenario.overrides import Data, merge

MOST_PLAYERS = 5_000
GAME_SHARE = 0.01  # of the time from one of a player's games to the next
LONGEST_WAVE = 1.5  # in those times
ACTIVITIES = (0.01, 100)
UNEQUAL_ACTIVITY = 0.5  # as a share of the mean: a wider spread is nearer exponential than none
GAP_AIM = 0.02  # as a share of the real gap
RANDOM_ENOUGH = 0.04  # so small an excess comes of ratings that are still spreading
OPENNESSES = (0.65, 0.4, 0.01)  # tried in turn, until one is too narrow


def _listed(ladder: FittedLadder) -> list[list[int]]:
    """The parties present, thinned evenly from top to bottom if there are too many players."""
    parties = find_parties(ladder)
    count = min(len(parties), len(parties) * MOST_PLAYERS // len(ladder.present))
    return [parties[place] for place in np.linspace(0, len(parties) - 1, count).round().astype(int)]


def queue_world(ladder: FittedLadder) -> Trial:
    """The closest that was simulated. Each queue tried corrects the draw rate for the next."""
    world, real, tried = _QueueWorld(ladder), ladder.measures, dict[float, Trial]()

    def attempt(openness: float, draw_rate: float) -> Trial:
        progress.say(f"trying queue {len(tried) + 1}")
        return try_world(world.tables(openness, draw_rate))

    @cache
    def excess(openness: float) -> float:
        last = next(reversed(tried.values()), None)
        draw_rate = (last.draw_rate_for if last else first_draw_rate)(real.draw_share)
        tried[openness] = attempt(openness, draw_rate)
        miss = tried[openness].measures.rating_range / world.gap - 1
        return miss if abs(miss) > GAP_AIM else 0.0

    wide = 1.0
    is_too_wide = excess(wide) > RANDOM_ENOUGH and world.matching != "at random"
    for narrow in OPENNESSES if is_too_wide else ():
        if excess(narrow) <= 0:
            brentq(excess, narrow, wide, xtol=0.002, maxiter=10, disp=False)
            break
        wide = narrow
    best = min(tried, key=lambda each: abs(tried[each].measures.rating_range - real.rating_range))
    trial = tried[best].with_draws(real.draw_share, lambda rate: attempt(best, rate))
    if ladder.match.size > 1 and _unevenness(trial.measures) < _unevenness(real):
        progress.say("trying random sides")
        other = try_world(merge(trial.tables, {"queue": {"balance": "random"}}))
        aim = _unevenness(real)
        return min(trial, other, key=lambda each: abs(_unevenness(each.measures) - aim))
    return trial


def _unevenness(measures: Measures) -> float:
    """As a share of a game's range, since a young ladder's ratings have yet to spread."""
    return measures.rating_gap / max(measures.rating_range, 1)


class _QueueWorld:
    def __init__(self, ladder: FittedLadder) -> None:
        self._ladder, parties, turnover = ladder, _listed(ladder), ladder.turnover
        self._players = players = np.concatenate(parties)
        self._party_sizes = np.zeros(len(ladder.record.agents), int)
        self._party_sizes[players] = [len(party) for party in parties for _ in party]
        self._game_time = ladder.recent.span / ladder.recent.games  # turnover counts time in games
        activity = turnover.activity()[players]
        self._usual_activity = float(activity.mean())
        self._is_unequal = activity.std() > UNEQUAL_ACTIVITY * self._usual_activity
        self._pace = self._game_time / self._usual_activity  # from a player's game to its next
        true_ratings = ladder.strengths.beliefs.now[players]
        self.gap, self.matching = max(ladder.measures.rating_range, 1), find_matching(ladder)
        self._breadth = float(max(np.ptp(ladder.ratings[players]), np.ptp(true_ratings), 200))
        self._widest = 3 * max(self._breadth, self.gap)
        if self.matching == "by schedule":  # a wave's last may be further apart than any real pair
            self._widest = max(float(rating_ranges(ladder.rated.ratings).max()), self.gap)
        roster = ladder.roster(
            players,
            roster_names(ladder.names(players)),
            activity=[self._relative(each) for each in activity.tolist()],
        )
        self._cohorts, sizes = dict[str, Data](), self._party_sizes[players]
        for size in np.unique(sizes).tolist():
            self._cohorts[parties_of(size) if self._cohorts else PLAYERS] = {
                "roster": [*compress(roster, sizes == size)],
                **({"party": size} if size > 1 else {}),
                **self._lifetime(turnover.stay()),
            }
        if newcomers := turnover.newcomers():
            self._cohorts[NEWCOMERS] = self._arriving(newcomers)

    def tables(self, openness: float, draw_rate: float) -> Data:
        """The mean gap is nearly a straight line in the openness, and at 1 pairs are random."""
        ladder, pace, count = self._ladder, self._pace, len(self._players)
        window, wave, closeness, seats = self._widest, 0.0, 1 / openness - 1, ladder.match.seats
        if closeness and self.matching == "by rating":
            window = min(self.gap / closeness, window)
        elif closeness:
            wave = min(seats * closeness / count, LONGEST_WAVE) * pace
        # Each waits for the rest of its game, and that is long if it takes most of the players.
        resting = seats / count / sum(1 / (count - waiting) for waiting in range(seats))
        rest = max(resting - GAME_SHARE - wave / pace / 2, GAME_SHARE) * pace
        # A queue has no neutral ground, so it is like most of the games.
        has_advantage = bool(ladder.seats.has_advantage[ladder.is_model_game].mean() >= 0.5)
        return ladder.tables(self._cohorts, draw_rate, has_advantage) | {
            "queue": {
                "window": rough(window),
                # Widening lets those at the ends of the ladder play, however narrow the window.
                "widen": rough(max(min(window, 2 * self.gap), self._breadth / count) / pace),
                "consent": "either",
                "rest": _exponential(duration(rest)),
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
        party = 1 + int(np.bincount(self._party_sizes[players], weights, 2)[1:].argmax())
        arrivals = {"rate": min(max(rough(rate / party), 1e-9), 1e6)}
        return {
            "count": 0,
            "arrivals": arrivals,
            **({"arrivals": arrivals | {"count": party}, "party": party} if party > 1 else {}),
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
