"""Running totals of games, challenges and pickups, by slice."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from eloworld.analysis.sampling.agent_columns import AgentColumns
from eloworld.analysis.sampling.segments import Segment
from eloworld.analysis.sampling.slices import Members, ratio
from eloworld.events import Pickup, Rejection, Seat
from eloworld.history.log import Array, Columns
from eloworld.history.seats import Sides
from eloworld.model.curve import LEAST_CHANCE
from eloworld.model.dice import make_dice
from eloworld.scenario.rules import Rules
from eloworld.store.runs.catalog import has_map

FORECAST_BINS = 10
BINNED = ("binned_seats", "binned_expected", "binned_points")
LOPSIDED = 0.8  # the points that the truly better player expects
TRUE_GAPS = {"true_gap", "side_gap", "side_spread", "lopsided"}


class Entries(NamedTuple):
    """What some events add to totals, in order of time."""

    times: Array
    members: Members
    amounts: Columns


class EventTally:
    """An event counts for the cohort of the agent, and for the grade that it held then."""

    def __init__(self, agents: AgentColumns, wanted: Collection[str]) -> None:
        self._slicing, self._agents, self.wanted = agents.slicing, agents, wanted
        size = len(agents.slicing)
        self._totals = {name: np.zeros(size) for name in wanted}
        self._forecasts = np.zeros((3, size * FORECAST_BINS))  # by slice, then by forecast
        self._totals |= zip(BINNED, self._forecasts, strict=True)
        # By the slice of the one challenged, then by the challenger's of the same kind.
        self._accepted, self._refused = np.zeros((2, size, size))
        self._totals |= {"accepted": self._accepted.ravel(), "refused": self._refused.ravel()}
        self._coming: list[Entries] = []

    def expect(self, events: Segment, rules: Rules) -> None:
        """Work out what these events will add. At once, that is far quicker than step by step."""
        if self.wanted:
            self._coming = [*self._of_games(events[Seat], rules), *self._of_others(events)]

    def add(self, start: float, end: float) -> None:
        """The expected events between these times."""
        for times, members, amounts in self._coming:
            first, last = times.searchsorted((start, end))
            if first < last:
                part = members[first:last]
                for name in amounts.keys() & self._totals.keys():
                    part.add_to(self._totals[name], amounts[name][..., first:last])

    def sums(self) -> Columns:
        if not self.wanted:
            return {}
        refused, challenges = self._refused, self._refused + self._accepted
        binned = self._forecasts.reshape(3, -1, FORECAST_BINS)
        seats, expected, points = binned.sum(axis=2)
        shares, parts = ratio(refused, challenges), self._slicing.parts
        return self._totals | {
            "seats": seats,
            "points": points,
            "surplus": points - expected,
            "binned_error": abs(binned[2] - binned[1]).sum(axis=1),
            "rejections": refused.sum(axis=0),
            "refusals": refused.sum(axis=1),
            "sent": challenges.sum(axis=0),
            "received": challenges.sum(axis=1),
            **{f"refused_{kind}": shares[part, part] for kind, part in parts.items()},
        }

    def calibration(self) -> Columns:
        """Everybody's forecasts, bin by bin."""
        seats, expected, points = self._forecasts[:, :FORECAST_BINS]
        return {"seats": seats, "expected": ratio(expected, seats), "points": ratio(points, seats)}

    def _of_games(self, seats: Columns, rules: Rules) -> Iterator[Entries]:
        agents, times = self._agents, seats["time"]
        points, expected, ones = seats["points"], seats["expected"], np.ones(len(times))
        members, sides = agents.members(seats["row"], seats["before"]), Sides(seats)
        leads, is_first = sides.leads(sides.mean(seats["before"])), seats["side"] == 1
        is_first &= (sides.opponents.counts == 1)[sides.of_seat] & (seats["neutral"] != 1)
        amounts = {
            "games": members.firsts(seats["seq"].astype(np.int64)),
            "draws": (seats["rank"] == 1) & (points < 1),
            "gap": sides.for_seats(leads),
            "absolute_gap": sides.for_seats(abs(leads)),
            "first_seats": is_first,
            "first_seat_points": is_first * points,
            **_forecast_errors(seats, sides),
        }
        if TRUE_GAPS.intersection(self.wanted):
            amounts |= _true_gaps(seats, sides, agents, rules)
        yield Entries(times, members, amounts)
        bins = np.minimum(expected * FORECAST_BINS, FORECAST_BINS - 1).astype(np.intp)
        binned = dict(zip(BINNED, (ones, expected, points), strict=True))
        yield Entries(times, members.by(bins, FORECAST_BINS), binned)
        if has_map(agents.run):  # where every game is a duel
            pairs = members[1::2].by(members.slices[:, ::2], len(self._slicing))
            yield Entries(times[::2], pairs, {"accepted": ones[::2]})

    def _of_others(self, events: Segment) -> Iterator[Entries]:
        agents, rejections, pickups = self._agents, events[Rejection], events[Pickup]
        challengers, targets = (
            agents.members(agents.rows(rejections[f"{role}_id"]), rejections[f"{role}_rating"])
            for role in ("challenger", "target")
        )
        times, pairs = rejections["time"], targets.by(challengers.slices, len(self._slicing))
        yield Entries(times, pairs, {"refused": np.ones(len(times))})
        snubs = rejections["target_rating"] > rejections["challenger_rating"]
        yield Entries(times, targets, {"snubs": snubs})
        takers = agents.members(agents.rows(pickups["agent_id"]), pickups["rating"])
        taken = {"pickups": np.ones(len(pickups["time"])), "spiteful": pickups["spiteful"]}
        yield Entries(pickups["time"], takers, taken)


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
    ones, others = strengths[sides.opponents.ones], strengths[sides.opponents.others]
    # The same pairs meet again and again. A complex number holds one, so that it can be sorted.
    pairs = np.maximum(ones, others) + 1j * np.minimum(ones, others)
    pairs, pair_of = np.unique(pairs, return_inverse=True)
    expected = map(make_dice(rules).expected, pairs.real.tolist(), pairs.imag.tolist())
    chances = np.fromiter(expected, float)[pair_of]
    return {
        "true_gap": sides.for_seats(abs(sides.leads(means))),
        "side_gap": sides.for_seats(abs(sides.leads(agents.true_ratings(strengths)))),
        "side_spread": np.sqrt(sides.mean((true_ratings - means[sides.of_seat]) ** 2))[
            sides.of_seat
        ],
        "lopsided": sides.for_seats(chances >= LOPSIDED),
    }
