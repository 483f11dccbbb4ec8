"""Running totals of events and careers, whose size does not depend on the length of the run."""

from collections import defaultdict
from functools import cache

import numpy as np

from eloworld.analysis.sampling.agent_columns import AgentColumns, is_simulated
from eloworld.analysis.sampling.slices import Members, ratio
from eloworld.history.log import Array, Columns
from eloworld.history.seats import Sides
from eloworld.model.curve import LEAST_CHANCE
from eloworld.model.dice import make_dice
from eloworld.scenario.rules import Rules
from eloworld.store.runs.catalog import has_map

FORECAST_BINS = 10
LOPSIDED = 0.8  # the points that the truly better player expects


class EventTally:
    """An event counts for the cohort of the agent, and for the grade that it held then."""

    def __init__(self, agents: AgentColumns) -> None:
        self._slicing, self._agents, size = agents.slicing, agents, len(agents.slicing)
        self._sums: defaultdict[str, Array] = defaultdict(lambda: np.zeros(size))
        self._forecasts = np.zeros((3, size * FORECAST_BINS))  # seats, expected points, points
        # By the slice of the one challenged, then by the challenger's of the same kind.
        self._accepted, self._refused = np.zeros((2, size, size))

    def add_games(self, seats: Columns, rules: Rules) -> None:
        agents, points, expected = self._agents, seats["points"], seats["expected"]
        np.add.at(agents["games"], seats["row"], 1.0)
        np.add.at(agents["points"], seats["row"], points)
        members, sides = agents.members(seats["row"], seats["before"]), Sides(seats)
        self._sums["games"] += members.distinct(seats["seq"].astype(np.int64))
        if has_map(agents.run):  # where every game is a duel
            np.add.at(self._accepted, (members.slices[:, 1::2], members.slices[:, ::2]), 1.0)
        leads, is_first = sides.leads(sides.mean(seats["before"])), seats["side"] == 1
        is_first &= (sides.opponents.counts == 1)[sides.of_seat] & (seats["neutral"] != 1)
        self._add(
            members,
            draws=(seats["rank"] == 1) & (points < 1),
            gap=sides.for_seats(leads),
            absolute_gap=sides.for_seats(abs(leads)),
            first_seats=is_first,
            first_seat_points=is_first * points,
            **_forecast_errors(seats, sides),
            **(_true_gaps(seats, sides, agents, rules) if is_simulated(agents.run) else {}),
        )
        bins = np.minimum(expected * FORECAST_BINS, FORECAST_BINS - 1).astype(np.intp)
        binned = Members(members.slices * FORECAST_BINS + bins, self._forecasts.shape[1])
        self._forecasts[0] += binned.count()
        binned.add_to(self._forecasts[1], expected)
        binned.add_to(self._forecasts[2], points)

    def add_rejections(self, rejections: Columns) -> None:
        challengers, targets = (
            self._agents.members(
                self._agents.rows(rejections[f"{role}_id"]), rejections[f"{role}_rating"]
            )
            for role in ("challenger", "target")
        )
        np.add.at(self._refused, (targets.slices, challengers.slices), 1.0)
        self._add(targets, snubs=rejections["target_rating"] > rejections["challenger_rating"])

    def add_pickups(self, pickups: Columns) -> None:
        rows = self._agents.rows(pickups["agent_id"])
        np.add.at(self._agents["pickups"], rows, 1.0)
        members = self._agents.members(rows, pickups["rating"])
        self._add(members, pickups=np.ones(len(rows)), spiteful=pickups["spiteful"])

    def sums(self) -> Columns:
        accepted, refused = self._accepted, self._refused
        binned = self._forecasts.reshape(3, -1, FORECAST_BINS)
        seats, expected, points = binned.sum(axis=2)
        return self._sums | {
            "seats": seats,
            "points": points,
            "surplus": points - expected,
            "binned_error": abs(binned[2] - binned[1]).sum(axis=1),
            "rejections": refused.sum(axis=0),
            "refusals": refused.sum(axis=1),
            "sent": (refused + accepted).sum(axis=0),  # challenges
            "received": (refused + accepted).sum(axis=1),
        }

    def refusals(self, kind: str) -> Array:
        """The share refused, by the cohort or grade challenged, then by the challenger's."""
        part = self._slicing.parts[kind]
        return ratio(self._refused, self._refused + self._accepted)[part, part]

    def calibration(self) -> Columns:
        """Everybody's forecasts, bin by bin."""
        seats, expected, points = self._forecasts[:, :FORECAST_BINS]
        return {"seats": seats, "expected": ratio(expected, seats), "points": ratio(points, seats)}

    def _add(self, members: Members, **columns: Array) -> None:
        for name, values in columns.items():
            members.add_to(self._sums[name], values)


def _forecast_errors(seats: Columns, sides: Sides) -> Columns:
    """Weighted so that each pair of sides counts alike, whatever the shape of its game."""
    points, expected = seats["points"], seats["expected"]
    chance = expected.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    of_two_sides = {
        "squared_error": (points - expected) ** 2,
        "log_loss": -points * np.log(chance) - (1 - points) * np.log1p(-chance),
    }
    weights = (sides.opponents.counts / sides.sizes)[sides.of_seat]
    return {"forecasts": weights} | {
        name: weights * np.where(np.isnan(seats[name]), values, seats[name])
        for name, values in of_two_sides.items()
    }


def _true_gaps(seats: Columns, sides: Sides, agents: AgentColumns, rules: Rules) -> Columns:
    true_ratings, game = agents.true_ratings(seats["strength"]), rules.game
    means = sides.mean(true_ratings)
    # As `side_skill` gives them.
    helped = seats["strength"] + ~np.isnan(seats["party"]) * game.party_bonus / game.skill_scale
    strengths = sides.mean(helped)
    strengths += game.carry * (sides.greatest(helped) - strengths)
    pairs = np.sort([strengths[sides.opponents.ones], strengths[sides.opponents.others]], axis=0)
    expected = cache(make_dice(rules).expected)  # the same pairs meet again and again
    chances = np.fromiter(map(expected, *reversed(pairs.tolist())), float)
    return {
        "true_gap": sides.for_seats(abs(sides.leads(means))),
        "side_gap": sides.for_seats(abs(sides.leads(agents.true_ratings(strengths)))),
        "side_spread": np.sqrt(sides.mean((true_ratings - means[sides.of_seat]) ** 2))[
            sides.of_seat
        ],
        "lopsided": sides.for_seats(chances >= LOPSIDED),
    }


class CareerTally:
    """Everyone who was there within the span counts, for its cohort and for its first grade."""

    def __init__(self, agents: AgentColumns) -> None:
        self._slicing, self._agents = agents.slicing, agents
        self._closed: Columns = {}

    def close(self, gone: Array, time: float) -> None:
        self._closed = self.sums(gone, time)

    def sums(self, chosen: Array, time: float) -> Columns:
        """Of the closed careers and these."""
        agents, levels = self._agents, self._slicing.levels
        chosen = chosen & (agents["left_at"] >= agents.span.start)
        members = agents.members(chosen, agents["starting_rating"][chosen])
        columns = {
            **{name: agents[name] for name in ("games", "points", "pickups")},
            "agents": np.ones(len(chosen)),
            "regraded": levels(agents["rating"]) != levels(agents["starting_rating"]),
            "quit": agents["quits"] & (agents["left_at"] < time),
            "newcomers": agents["is_newcomer"],
            "settled": ~np.isnan(agents["games_to_settle"]),
            "settling_games": np.nan_to_num(agents["games_to_settle"]),
        }
        return {n: self._closed.get(n, 0) + members.sum(of[chosen]) for n, of in columns.items()}


class TransitionTally:
    """A step is one agent's passage from one sample to the next. It counts for its first grade."""

    def __init__(self, agents: AgentColumns) -> None:
        self._slicing, self._agents = agents.slicing, agents
        self._steps, self._changes = np.zeros((2, len(agents.slicing)))
        self._by_grades = np.zeros((len(agents.slicing.grades),) * 2)

    def add_sample(self, present: Array) -> None:
        agents, levels = self._agents, self._slicing.levels
        rows = present[~np.isnan(agents["sampled_rating"][present])]
        before, now = levels(agents["sampled_rating"][rows]), levels(agents["rating"][rows])
        members = agents.members(rows, agents["sampled_rating"][rows])
        self._steps += members.count()
        self._changes += members.sum(before != now)
        np.add.at(self._by_grades, (before, now), 1.0)
        agents["sampled_rating"][present] = agents["rating"][present]

    def mobility(self) -> Array:
        return ratio(self._changes, self._steps)

    def matrix(self) -> Array:
        return ratio(self._by_grades, self._by_grades.sum(axis=1, keepdims=True))
