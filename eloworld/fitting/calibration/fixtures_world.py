"""A fitted ladder whose players play the real recent schedule again.

Everybody keeps its own games, but for those who came or went. A recent newcomer's games go to a
new player like it, and the newcomer itself takes those of somebody who has left.
"""

import numpy as np

from eloworld import progress
from eloworld.fitting.calibration.ladder import (
    NEWCOMERS,
    PLAYERS,
    FittedLadder,
    Rows,
    as_rows,
    duration,
)
from eloworld.fitting.calibration.names import roster_names
from eloworld.fitting.calibration.trials import Trial, first_draw_rate, try_world
from eloworld.history.log import Array
from eloworld.scenario.overrides import Data

GAME_SHARE = 0.001  # of the time from one game to the next: a day may hold many for one player


def fixtures_world(ladder: FittedLadder) -> Trial:
    world, draw_share = _FixturesWorld(ladder), ladder.measures.draw_share

    def attempt(draw_rate: float) -> Trial:
        progress.say(f"playing the fixtures, with a draw rate of {draw_rate:g}")
        return try_world(world.tables(draw_rate))

    return attempt(first_draw_rate(draw_share)).with_draws(draw_share, attempt)


class _FixturesWorld:
    """A part is one real player's recent games, and is known by that player's place."""

    def __init__(self, ladder: FittedLadder) -> None:
        self._ladder, turnover, recent = ladder, ladder.turnover, ladder.recent
        self._game_time = duration(GAME_SHARE * recent.span / recent.games)
        self._times = (ladder.seats.times - (ladder.record.end - recent.span)).round(6)
        # Newcomers join after the start, and the last games end before the repeat.
        self._times = self._times.clip(self._game_time, round(recent.span - 2 * self._game_time, 6))
        busiest = np.argsort(-ladder.recent_games, kind="stable")
        parts = busiest[ladder.recent_games[busiest] > 0]
        is_new, has_left = turnover.is_recent_newcomer[parts], turnover.has_left[parts]
        vacant, heirs = parts[has_left & ~is_new].tolist(), parts[is_new & ~has_left].tolist()
        inherited = dict(zip(heirs, vacant, strict=False))
        new_parts = np.array(sorted([*inherited, *parts[is_new & has_left].tolist()]), np.intp)
        own_parts = np.array([inherited.get(each, each) for each in ladder.present.tolist()])
        invented = [f"newcomer {n + 1}" for n in range(len(new_parts))]
        names = roster_names(ladder.names(ladder.present), invented)
        self._names = dict(zip([*own_parts.tolist(), *new_parts.tolist()], names, strict=True))
        self._cohorts = {
            PLAYERS: {"roster": ladder.roster(ladder.present, names[: len(own_parts)])}
        }
        if len(new_parts):
            self._cohorts[NEWCOMERS] = self._newcomers(new_parts)
        self._fixtures = self._list_fixtures()

    def tables(self, draw_rate: float) -> Data:
        ladder, recent = self._ladder, self._ladder.recent
        has_advantage = bool(ladder.seats.has_advantage.any())
        return ladder.tables(self._cohorts, draw_rate, has_advantage) | {
            "schedule": {
                "pairing": "fixtures",
                "fixtures": self._fixtures,
                "repeat": round(recent.span, 6),
                # So that a change to another pairing keeps the number of games.
                "every": duration(recent.span * len(self._names) / (2 * recent.games)),
            },
            "timing": {"game": self._game_time},
        }

    def _newcomers(self, parts: Array) -> Data:
        """Each is drawn from what is known of the real one as it came. They join with the first."""
        ladder, beliefs = self._ladder, self._ladder.strengths.beliefs
        ratings = ladder.starting_ratings[parts].round(2).tolist()
        is_rule = len(set(ratings)) == 1  # then it is the cohort's key, which can be changed
        roster = as_rows(
            name=[self._names[part] for part in parts.tolist()],
            **({} if is_rule else {"rating": ratings}),
            skill=ladder.skill(beliefs.entry[parts]),
            games=[ladder.record.agents[part].initial_games for part in parts],
            skill_sd=ladder.skill_gap(np.sqrt(beliefs.entry_variance[parts])),
        )
        cohort = {"roster": roster, "joins_at": float(self._times[ladder.seats.first[parts]].min())}
        return cohort | {"rating": ratings[0]} if is_rule else cohort

    def _list_fixtures(self) -> Rows:
        """Without the games of those who left and have no heir."""
        seats, chosen, names = self._ladder.seats, self._ladder.is_model_game, self._names
        return [
            {"time": time, "first": names[first], "second": names[second], "neutral": not seated}
            for time, (first, second), seated in zip(
                self._times[chosen].tolist(),
                seats.players[chosen[seats.games]].reshape(-1, 2).tolist(),
                seats.has_advantage[chosen].tolist(),
                strict=True,
            )
            if first in names and second in names
        ]
