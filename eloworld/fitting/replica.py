"""A scenario that stands in for a real ladder: its players and rules, paired by a queue."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from eloworld.engine.records import AgentRow
from eloworld.history.log import Array
from eloworld.scenario.limits import MAX_TIME, ticks
from eloworld.scenario.overrides import Data
from eloworld.scenario.rules import Rules
from eloworld.store.runs.catalog import Run

COHORT = "players"
GAMES_IN_A_RUN = 12_000  # few enough for a sweep of 30 runs
GAMES_EACH = (10, 200)  # the fewest and the most for one player
GAME_SHARE = 0.1  # of the time from one of a player's games to the next


class Pairing(NamedTuple):
    window: float
    draw_rate: float


@dataclass(frozen=True)
class Replica:
    run: Run
    players: list[AgentRow]
    true_ratings: Array
    pace: float  # the time from one of a player's games to the next

    @property
    def skill_range(self) -> tuple[int, int]:
        """The true ratings of skill 0 and of skill 1, which lie beyond everybody's."""
        low, high = self.true_ratings.min() / 100, self.true_ratings.max() / 100
        return 100 * (floor(low) - 1), 100 * (ceil(high) + 1)

    def roster(self, names: list[str]) -> list[dict[str, Any]]:
        low, high = self.skill_range
        skills = ((self.true_ratings - low) / (high - low)).round(6).tolist()
        return [
            {"name": name, "rating": round(player.rating, 2), "skill": skill, "games": player.games}
            for name, player, skill in zip(names, self.players, skills, strict=True)
        ]

    def tables(self, pairing: Pairing, roster: str | list[dict[str, Any]]) -> Data:
        """The scenario, with its roster as rows or as the name of a file."""
        (low, high), rules, count = self.skill_range, last_rules(self.run), len(self.players)
        games_each = min(max(2 * GAMES_IN_A_RUN / count, GAMES_EACH[0]), GAMES_EACH[1])
        # Widening lets those at the ends of the ladder play, however narrow the window.
        spacing = max(np.ptp([player.rating for player in self.players]), high - low) / count
        return {
            "extends": "none",
            "until": min(rough(games_each * self.pace), MAX_TIME),
            "game": {
                "dice": "logistic",
                "draw_rate": pairing.draw_rate,
                "base_rating": low,
                "skill_scale": high - low,
            },
            "queue": {
                "window": pairing.window,
                "widen": rough(max(pairing.window, spacing) / self.pace),
                "consent": "either",
                "rest": {
                    "distribution": "exponential",
                    "mean": rough((1 - GAME_SHARE) * self.pace),
                },
            },
            "timing": {"game": rough(GAME_SHARE * self.pace)},
            "memory": {"opponent_time": 0},
            "rating": {
                "system": rules.rating.system,
                **rules.rating.model_dump(exclude_defaults=True, exclude={"advantage"}),
            },
            "grades": {name: g.model_dump(exclude_none=True) for name, g in rules.grades.items()},
            "cohorts": {COHORT: {"roster": roster}},
            "changes": self._recurring_resets(),
        }

    def _recurring_resets(self) -> Data:
        """Seasons go on, in step with the real ones."""
        now = self.run.time
        return {
            name: {
                "at": round((change.at - now) % change.every, 6),
                "every": change.every,
                "reset": change.reset.model_dump(),
            }
            for name, change in self.run.settings.changes.items()
            if change.reset and change.every and change.at < now < (change.until or MAX_TIME)
        }


def last_rules(run: Run) -> Rules:
    return run.settings.timeline.before(ticks(run.time)).rules


def rough(value: float) -> float:
    return float(f"{value:.3g}")
