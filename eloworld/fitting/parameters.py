"""The settings that tuning fits, and the range of each."""

from collections.abc import Iterator
from math import exp, floor, log, log10
from typing import Any, NamedTuple

from eloworld.fitting.candidates import MARGIN, Candidate
from eloworld.fitting.recorded import RecordedGames
from eloworld.scenario.limits import MAX_MARGIN, MAX_TIME, TICK
from eloworld.scenario.overrides import dotted

USUAL_K, USUAL_MARGIN = 20.0, 0.5
VOLATILITY_HEADROOM = 2


class Parameter(NamedTuple):
    """A search moves its position, on which a step of 1 is a large one for every parameter."""

    key: str
    start: float
    low: float
    high: float
    unit: float | None = None  # of the value, for each step; None for a logarithmic scale

    def position(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return value / self.unit if self.unit else log(value)

    def value(self, position: float) -> float:
        value = position * self.unit if self.unit else exp(position)
        return min(max(value, self.low), self.high)

    def rounded(self, position: float) -> float:
        value = self.value(position)
        if self.unit:
            value = round(value, 2 - floor(log10(self.unit)))
        return float(f"{value + 0.0:.3g}")


def list_parameters(
    candidate: Candidate, record: RecordedGames, has_dates: bool
) -> list[Parameter]:
    """Those that the system reads and the user has not fixed."""
    return [
        parameter
        for parameter in _every_parameter(candidate, record, has_dates)
        if not candidate.fixes(parameter.key)
        and not candidate.why_it_ignores(parameter.key, parameter.start)
    ]


def as_settings(candidate: Candidate, values: dict[str, float]) -> dict[str, Any]:
    """The fitted values, and the keys without which they would not mean the same."""
    rating = candidate.scenario.rating
    if "rating.period" in values:
        return values | {"rating.volatility": rating.volatility}
    cap = VOLATILITY_HEADROOM * values.get("rating.volatility", 0)
    if cap > rating.max_volatility and not candidate.fixes("rating.max_volatility"):
        return values | {"rating.max_volatility": cap}
    return values


def _every_parameter(
    candidate: Candidate, record: RecordedGames, has_dates: bool
) -> Iterator[Parameter]:
    scenario = candidate.scenario
    rating, scale = scenario.rating, scenario.rating.scale
    yield Parameter("rating.k", rating.k or USUAL_K * scale / 400, scale / 4000, scale)
    if candidate.fits_margin:
        yield Parameter(MARGIN, rating.margin or USUAL_MARGIN, 0, MAX_MARGIN, 0.5)
    if not record.games["neutral"].all():
        start = rating.advantage or _rough_advantage(record) * scale
        yield Parameter("rating.advantage", start, -2 * scale, 2 * scale, scale / 2)
    yield Parameter("rating.deviation", rating.deviation, scale / 100, 2.5 * scale)
    if any(agent.initial_games for agent in record.agents):
        yield Parameter(
            "rating.settled_deviation", rating.settled_deviation, scale / 100, 2.5 * scale
        )
    # Deviation grows by volatility² / period, so to fit both would be to fit one thing twice.
    if (has_dates or rating.period) and not candidate.fixes("rating.period"):
        span = record.end - float(record.games["ended_at"][0])
        between_games = span * len(record.agents) / len(record.seats)
        start = rating.period or min(between_games, 30)
        yield Parameter("rating.period", start or 1, max(span / 1e6, TICK), MAX_TIME)
    else:
        yield Parameter("rating.volatility", rating.volatility, 0.001, 1 / VOLATILITY_HEADROOM)
    for name, change in scenario.changes.items():
        if change.reset and change.at <= record.end:
            yield Parameter(
                dotted(("changes", name, "reset", "keep")), change.reset.keep, 0, 1, 0.5
            )


def _rough_advantage(record: RecordedGames) -> float:
    """As a share of the scale, from the points of the first seat. Unequal players hide some."""
    points = record.points[~record.games["neutral"][record.pairs.games]]
    return 1.2 * log10((points.sum() + 1) / (len(points) - points.sum() + 1))
