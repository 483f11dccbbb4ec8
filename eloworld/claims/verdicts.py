"""From a measure and its control, seed by seed, to a verdict."""

from collections.abc import Sequence
from math import inf, isnan
from typing import NamedTuple

from eloworld.analysis.intervals import Interval, mean_interval

HOLDS, DOES_NOT_HOLD, UNCLEAR = "holds", "does not hold", "unclear"


class Prediction(NamedTuple):
    """Where a claim puts the measure less its control."""

    above: float = -inf
    below: float = inf

    def __str__(self) -> str:
        if self.below == inf:
            return f"above {self.above:g}"
        return f"below {self.below:g}" if self.above == -inf else f"within ±{self.below:g}"

    def verdict(self, interval: Interval) -> str:
        """The whole interval must lie inside the prediction, or outside it."""
        if interval.is_above(self.above) and interval.is_below(self.below):
            return HOLDS
        is_outside = interval.is_below(self.above) or interval.is_above(self.below)
        return DOES_NOT_HOLD if is_outside else UNCLEAR


class Result(NamedTuple):
    """Means over the seeds in which both the measure and its control had a value."""

    value: float | None
    control: float | None
    difference: Interval
    verdict: str


def judge(prediction: Prediction, values: Sequence[float], controls: Sequence[float]) -> Result:
    pairs = [pair for pair in zip(values, controls, strict=True) if not any(map(isnan, pair))]
    difference = mean_interval(value - control for value, control in pairs)
    return Result(
        mean_interval(value for value, _ in pairs).mean,
        mean_interval(control for _, control in pairs).mean,
        difference,
        prediction.verdict(difference),
    )
