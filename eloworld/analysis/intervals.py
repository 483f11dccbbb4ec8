"""Means over seeds, with 95% intervals from Student's t."""

from collections.abc import Iterable, Mapping
from math import sqrt
from statistics import mean, stdev
from typing import NamedTuple

from scipy.special import stdtrit


class Interval(NamedTuple):
    """With no values there is no mean, and with one there are no bounds."""

    n: int
    mean: float | None
    low: float | None
    high: float | None

    def is_above(self, threshold: float) -> bool:
        return self.low is not None and self.low > threshold

    def is_below(self, threshold: float) -> bool:
        return self.high is not None and self.high < threshold


def mean_interval(values: Iterable[float | None]) -> Interval:
    """The mean of those values that are not None."""
    known = [float(value) for value in values if value is not None]
    if len(known) < 2:
        return Interval(len(known), known[0] if known else None, None, None)
    centre = mean(known)
    margin = float(stdtrit(len(known) - 1, 0.975)) * stdev(known) / sqrt(len(known))
    return Interval(len(known), centre, centre - margin, centre + margin)


def paired_interval(
    values: Mapping[int, float | None], baseline: Mapping[int, float | None]
) -> Interval:
    """The mean of value − baseline, over the seeds for which both are known."""
    pairs = ((value, baseline.get(seed)) for seed, value in values.items())
    return mean_interval(a - b for a, b in pairs if a is not None and b is not None)
