"""All that is fitted from a history of games, and the part of a scenario that needs no pairing."""

from functools import cached_property
from math import ceil, floor
from statistics import fmean
from typing import Any

import numpy as np

from eloworld import progress
from eloworld.errors import InputError
from eloworld.fitting.calibration.measures import Measures, RatedGames, WatchedRecount
from eloworld.fitting.calibration.recent import find_recent
from eloworld.fitting.calibration.seats import Seats
from eloworld.fitting.calibration.strengths import fit_strengths
from eloworld.fitting.calibration.turnover import Turnover
from eloworld.fitting.recorded import RecordedGames
from eloworld.history.log import Array
from eloworld.model.rating_book import RatingBook
from eloworld.scenario.limits import MAX_SEATS, MAX_TIME, ticks
from eloworld.scenario.overrides import Data
from eloworld.scenario.sections import MatchSettings
from eloworld.scenario.settings import Scenario

PLAYERS, NEWCOMERS = "players", "newcomers"  # the cohorts
ROOM = 5  # standard deviations between any strength and the ends of the scale of skill

Rows = list[dict[str, Any]]


class NoWorldError(InputError):
    """No world can be made of these games."""


class FittedLadder:
    """The games as `settings` rate them. A player is its place in `record.agents`."""

    def __init__(self, record: RecordedGames, settings: Scenario, has_dates: bool) -> None:
        self.record, self.settings, self.has_dates = record, settings, has_dates
        self.seats, self.rules = Seats(record), settings.timeline.before(ticks(record.end)).rules
        self.recent = find_recent(self.seats, settings.changes, has_dates)
        self.turnover = Turnover(self.seats, self.recent.start)
        self.recent_games = self.seats.games_from(self.recent.start)
        self.k_factor = self._mean_weight()
        self.match, self.is_model_game = self._choose_match()
        staying = np.count_nonzero(self.recent_games[~self.turnover.has_left])
        if not self.match.is_duel and staying < 2 * self.match.seats:
            self.turnover.close()  # or a few departures by chance would stop all play
        present = np.flatnonzero((self.recent_games > 0) & ~self.turnover.has_left)
        if len(present) < 2:
            raise NoWorldError("calibrating needs two players who played lately and have not left")
        self.strengths = fit_strengths(
            self.seats, self.turnover.is_newcomer, self.rules.rating.scale
        )
        now = self.strengths.beliefs.now
        self.present = present[np.argsort(-now[present], kind="stable")]  # the best first
        progress.say("rating the games")
        forecasts, self.cards = record.rerate(recount := WatchedRecount(settings))
        self.ratings = np.array([self.cards[agent.id].rating for agent in record.agents])
        self.starting_ratings = np.array([agent.initial_rating for agent in record.agents])
        # The true rating of strength 0, which makes those present rightly rated on average.
        self.zero = float((self.ratings - now)[present].mean())
        self.rated = RatedGames.of(record, recount, forecasts, self.is_model_game)
        self.measures = Measures.of(self.rated, float(self.ratings[present].std()))

    def _mean_weight(self) -> float:
        """What the margin lately multiplied K by. Simulated games have none, so they get this."""
        book, margins = RatingBook(self.rules), self.record.games["margin"][self.recent.start :]
        return fmean(book.weight_of((each, 0)) for each in margins.tolist())

    def _without_margin(self, keys: Data) -> Data:
        ks = (key for key in ("k", "provisional_k") if keys.get(key) and self.k_factor != 1)
        return keys | {key: rough(keys[key] * self.k_factor) for key in ks}

    def _choose_match(self) -> tuple[MatchSettings, Array]:
        """The world's shape of match, and whether each game is a recent one of that shape."""
        shape = self.seats.commonest_shape(self.recent.start)
        if shape is None or sum(shape) > MAX_SEATS:
            raise NoWorldError(
                f"calibrating needs recent games with equal sides, and at most {MAX_SEATS} players"
            )
        is_like = np.array([each == shape for each in self.seats.shapes])
        is_like[: self.recent.start] = False
        return MatchSettings(sides=len(shape), size=shape[0]), is_like

    @cached_property
    def skill_range(self) -> tuple[int, int]:
        """The true ratings of skill 0 and of skill 1."""
        beliefs, drift = self.strengths.beliefs, self.strengths.drift
        both = np.concatenate([beliefs.now, beliefs.entry, [0]]) + self.zero
        variance = max(beliefs.variance.max(), beliefs.entry_variance.max())
        moves = drift.move(self.record.end) if drift else 0
        room = ROOM * np.sqrt(variance + moves**2)
        return 100 * floor((both.min() - room) / 100), 100 * ceil((both.max() + room) / 100)

    def names(self, players: Array) -> list[str]:
        return [self.record.agents[player].name for player in players]

    def skill(self, strength: Array | float) -> Any:
        return self.skill_gap(strength + self.zero - self.skill_range[0])

    def skill_gap(self, points: Array | float) -> Any:
        low, high = self.skill_range
        return np.round(points / (high - low), 6).tolist()

    def roster(self, players: Array, names: list[str], **more: list[Any]) -> Rows:
        """Those players as they stand, with more columns."""
        beliefs, drift = self.strengths.beliefs, self.strengths.drift
        if drift and drift.has_own_levels:
            more["level"] = self.skill(beliefs.entry[players])
        return as_rows(
            name=names,
            rating=self.ratings[players].round(2).tolist(),
            skill=self.skill(beliefs.now[players]),
            games=[self.cards[self.record.agents[player].id].games for player in players],
            skill_sd=self.skill_gap(np.sqrt(beliefs.variance[players])),
            **more,
        )

    def tables(self, cohorts: dict[str, Data], draw_rate: float, has_advantage: bool) -> Data:
        (low, high), rating = self.skill_range, self.rules.rating
        unused = {"margin"} if has_advantage else {"margin", "advantage"}
        rating_keys = rating.model_dump(exclude_defaults=True, exclude=unused)
        if self.k_factor != 1 and rating.k is None:
            rating_keys["provisional_k"] = rating.newcomer_k
        grades = {n: g.model_dump(exclude_none=True) for n, g in self.rules.grades.items()}
        advantage = round(self.strengths.advantage) * has_advantage
        of_two_sides = {"draw_rate": draw_rate, "advantage": advantage}
        return {
            "until": self.recent.until,
            "game": {
                "dice": "logistic",
                "base_rating": low,
                "skill_scale": high - low,
                **(of_two_sides if self.match.sides == 2 else {}),
            },
            **(
                {"memory": {"opponent_time": 0}}
                if self.match.is_duel
                else {"match": self.match.model_dump()}
            ),
            "rating": {"system": rating.system, **self._without_margin(rating_keys)},
            "grades": {name: self._without_margin(keys) for name, keys in grades.items()},
            "cohorts": {name: cohort | self._drift() for name, cohort in cohorts.items()},
            "changes": {
                name: change.model_dump(exclude_none=True, exclude={"set"})
                for name, change in self.recent.resets.items()
            },
        }

    def _drift(self) -> Data:
        if not (drift := self.strengths.drift):
            return {}
        keys = {"sd": rough(drift.sd), "half_life": duration(drift.half_life)}
        return {"drift": keys if drift.has_own_levels else keys | {"toward": round(self.zero)}}


def parties_of(size: int) -> str:
    """The name of their cohort, unless no party is smaller."""
    return f"parties_of_{size}"


def as_rows(**columns: list[Any]) -> Rows:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def rough(value: float) -> float:
    return float(f"{value:.3g}")


def duration(time: float) -> float:
    """Roughly this, within what a scenario allows."""
    return min(max(rough(time), 1e-5), MAX_TIME)
