"""Means over seeds, with 95% intervals from Student's t."""

from collections.abc import Iterable, Mapping
from math import floor, fsum, isclose, log10, sqrt
from typing import NamedTuple

from scipy.special import stdtr, stdtrit

MOST_DECIMALS = 12
NOISE, RELATIVE_NOISE = 1e-9, 1e-12  # values that are this close differ only by rounding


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

    @property
    def standard_error(self) -> float:
        if self.mean is None or self.high is None or self.high - self.mean < 2 * NOISE:
            return 0.0
        return (self.high - self.mean) / critical_t(self.n)

    @property
    def p_value(self) -> float:
        """Two-sided, for a true mean of 0."""
        if not self.mean or self.n < 2:
            return 1.0
        error = self.standard_error
        return 2 * float(stdtr(self.n - 1, -abs(self.mean) / error)) if error else 0.0

    def as_if_from(self, seeds: int) -> "Interval":
        """With the same standard error, but the t of at least so many seeds. Only for layout."""
        if self.mean is None or self.high is None or self.n >= seeds:
            return self
        margin = (self.high - self.mean) * critical_t(seeds) / critical_t(self.n)
        return self._replace(low=self.mean - margin, high=self.mean + margin)

    def show(self, signed: bool = False) -> str:
        """As "mean ± margin", with the margin to two digits."""
        if self.mean is None:
            return ""
        sign = "+" if signed and self.mean else ""
        if self.high is None:
            return show_number(self.mean, sign)
        if (margin := self.high - self.mean) < 2 * NOISE:
            return f"{show_number(self.mean, sign)} ± 0"
        decimals = _decimals(margin, 2)
        return f"{self.mean:{sign}z,.{decimals}f} ± {margin:,.{decimals}f}"


def show_number(value: float | None, sign: str = "", digits: int = 4) -> str:
    """To so many digits, or to the unit."""
    if value is None:
        return ""
    if abs(value - round(value)) < NOISE:
        value, sign = round(value), sign * bool(round(value))
    return f"{value:{sign}z,.{0 if value % 1 == 0 else _decimals(value, digits)}f}"


def _decimals(value: float, digits: int) -> int:
    return min(max(digits - 1 - floor(log10(abs(float(f"{value:.{digits}g}")))), 0), MOST_DECIMALS)


def critical_t(n: int, risk: float = 0.05) -> float:
    return float(stdtrit(n - 1, 1 - risk / 2))


def without_noise(values: Iterable[float]) -> dict[float, float]:
    """For each value, the one that stands for all that differ from it only by rounding."""
    standing: dict[float, float] = {}
    last = None
    for value in sorted(set(values)):
        if abs(value) < NOISE:
            last = 0.0
        elif last is None or not isclose(value, last, rel_tol=RELATIVE_NOISE, abs_tol=NOISE):
            last = value
        standing[value] = last
    return standing


def mean_interval(values: Iterable[float | None]) -> Interval:
    """The mean of those values that are not None."""
    known = [float(value) for value in values if value is not None]
    if len(known) < 2:
        return Interval(len(known), known[0] if known else None, None, None)
    n = len(known)
    centre = known[0] + fsum(value - known[0] for value in known) / n  # exact if all are equal
    variance = fsum((value - centre) ** 2 for value in known) / (n - 1)
    margin = critical_t(n) * sqrt(variance / n)
    return Interval(n, centre, centre - margin, centre + margin)


def paired_interval(
    values: Mapping[int, float | None], baseline: Mapping[int, float | None]
) -> Interval:
    """The mean of value − baseline, over the seeds for which both are known."""
    pairs = ((value, baseline.get(seed)) for seed, value in values.items())
    return mean_interval(a - b for a, b in pairs if a is not None and b is not None)
