"""Running totals of events and careers, whose size does not depend on the length of the run."""

from collections import defaultdict

import numpy as np

from eloworld.analysis.cast import Cast, opposite
from eloworld.analysis.slices import Members, Slicing, ratio
from eloworld.history.log import Array, Columns

FORECAST_BINS = 10
LEAST_CHANCE = 1e-12  # keeps the log loss of a certain forecast finite


class EventTally:
    """An event counts for the cohort of the agent, and for the grade that it held then."""

    def __init__(self, slicing: Slicing, cast: Cast) -> None:
        self._slicing, self._cast, size = slicing, cast, len(slicing)
        self._sums: defaultdict[str, Array] = defaultdict(lambda: np.zeros(size))
        self._forecasts = np.zeros((3, size * FORECAST_BINS))  # seats, expected points, points
        # By the slice of the one challenged, then by the challenger's of the same kind.
        self._accepted, self._refused = np.zeros((2, size, size))

    def add_games(self, seats: Columns) -> None:
        points, expected = seats["points"], seats["expected"]
        members = self._members(seats["row"], seats["before"])
        challengers, targets = members.slices[:, ::2], members.slices[:, 1::2]
        np.add.at(self._accepted, (targets, challengers), 1.0)
        chance = expected.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        self._add(
            members,
            draws=points == 0.5,
            squared_error=(points - expected) ** 2,
            log_loss=-points * np.log(chance) - (1 - points) * np.log1p(-chance),
            opponent_gap=opposite(seats["before"]) - seats["before"],
        )
        bins = np.minimum(expected * FORECAST_BINS, FORECAST_BINS - 1).astype(np.intp)
        binned = Members(members.slices * FORECAST_BINS + bins, self._forecasts.shape[1])
        self._forecasts[0] += binned.count()
        binned.add_to(self._forecasts[1], expected)
        binned.add_to(self._forecasts[2], points)

    def add_rejections(self, rejections: Columns) -> None:
        challengers, targets = (
            self._members(self._cast.rows(rejections[f"{role}_id"]), rejections[f"{role}_rating"])
            for role in ("challenger", "target")
        )
        np.add.at(self._refused, (targets.slices, challengers.slices), 1.0)
        self._add(targets, snubs=rejections["target_rating"] > rejections["challenger_rating"])

    def add_pickups(self, pickups: Columns) -> None:
        rows = self._cast.rows(pickups["agent_id"])
        np.add.at(self._cast["pickups"], rows, 1.0)
        members = self._members(rows, pickups["rating"])
        self._add(members, pickups=np.ones(len(rows)), spiteful=pickups["spiteful"])

    def values(self) -> Columns:
        sums, accepted, refused = self._sums, self._accepted, self._refused
        binned = self._forecasts.reshape(3, -1, FORECAST_BINS)
        seats, expected, points = binned.sum(axis=2)
        rejections, refusals = refused.sum(axis=0), refused.sum(axis=1)
        return {
            "games": seats - accepted.diagonal(),
            "points_per_game": ratio(points, seats),
            "draw_share": ratio(sums["draws"], seats),
            "opponent_gap": ratio(sums["opponent_gap"], seats),
            "points_above_forecast": ratio(points - expected, seats),
            "brier_score": ratio(sums["squared_error"], seats),
            "log_loss": ratio(sums["log_loss"], seats),
            "calibration_error": ratio(abs(binned[2] - binned[1]).sum(axis=1), seats),
            "rejections": rejections,
            "rejected_share": ratio(rejections, rejections + accepted.sum(axis=0)),
            "refusal_share": ratio(refusals, refusals + accepted.sum(axis=1)),
            "downward_refusal_share": ratio(sums["snubs"], refusals),
            "pickups": sums["pickups"].copy(),
            "spiteful_share": ratio(sums["spiteful"], sums["pickups"]),
        }

    def refusal_shares(self) -> Array:
        return ratio(self._refused, self._refused + self._accepted)

    def calibration(self) -> Columns:
        """Everybody's forecasts, bin by bin."""
        seats, expected, points = self._forecasts[:, :FORECAST_BINS]
        return {"seats": seats, "expected": ratio(expected, seats), "points": ratio(points, seats)}

    def _members(self, rows: Array, ratings: Array) -> Members:
        return self._slicing.of(self._cast["cohort"][rows], ratings)

    def _add(self, members: Members, **columns: Array) -> None:
        for name, values in columns.items():
            members.add_to(self._sums[name], values)


class CareerTally:
    """Everyone who has joined counts, for its cohort and for the grade in which it joined."""

    def __init__(self, slicing: Slicing, cast: Cast) -> None:
        self._slicing, self._cast = slicing, cast
        self._closed: Array | float = 0.0

    def close(self, gone: Array) -> None:
        self._closed = self._closed + self._sums(gone)

    def values(self, time: float) -> Columns:
        sums = self._closed + self._sums(self._cast.joined_by(time))
        agents, games, points, pickups, moved, newcomers, settled, settling_games = sums
        each = ratio(points, agents)
        return {
            "games_per_agent": ratio(games, agents),
            "points_per_agent": each,
            "pickups_per_agent": ratio(pickups, agents),
            "relative_points": (each - each[0]) * ratio(agents[0], agents[0] - 1),
            "changed_grade_share": ratio(moved, agents),
            "settled_share": ratio(settled, newcomers),
            "games_to_settle": ratio(settling_games, settled),
        }

    def _sums(self, chosen: Array) -> Array:
        cast, levels = self._cast, self._slicing.levels
        members = self._slicing.of(cast["cohort"][chosen], cast["initial_rating"][chosen])
        columns = (
            *(cast["games"], cast["points"], cast["pickups"]),
            levels(cast["rating"]) != levels(cast["initial_rating"]),
            cast["is_newcomer"],
            ~np.isnan(cast["games_to_settle"]),
            np.nan_to_num(cast["games_to_settle"]),
        )
        return np.array([members.count(), *(members.sum(each[chosen]) for each in columns)])


class TransitionTally:
    """A step is one agent's passage from one sample to the next. It counts for its first grade."""

    def __init__(self, slicing: Slicing, cast: Cast) -> None:
        self._slicing, self._cast = slicing, cast
        self._steps = np.zeros((len(slicing.cohorts), len(slicing.grades), len(slicing.grades)))

    def add_sample(self, present: Array) -> None:
        cast = self._cast
        before, now = cast["sampled_level"][present], self._slicing.levels(cast["rating"][present])
        seen = before >= 0
        np.add.at(self._steps, (cast["cohort"][present][seen], before[seen], now[seen]), 1.0)
        cast["sampled_level"][present] = now

    def values(self) -> Columns:
        steps, stays = self._steps.sum(axis=2), self._steps.diagonal(axis1=1, axis2=2)
        return {"grade_mobility": ratio(_by_slice(steps - stays), _by_slice(steps))}

    def matrix(self) -> Array:
        steps = self._steps.sum(axis=0)
        return ratio(steps, steps.sum(axis=1, keepdims=True))


def _by_slice(by_cohort_and_grade: Array) -> Array:
    counts = by_cohort_and_grade
    return np.concatenate([[counts.sum()], counts.sum(axis=1), counts.sum(axis=0)])
