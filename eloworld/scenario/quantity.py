"""A setting that is a number or is drawn from a distribution."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from statistics import NormalDist, fmean
from typing import Any

from eloworld.errors import suggest

PARAMETERS = {"uniform": ("low", "high"), "normal": ("mean", "sd"), "exponential": ("mean",)}
_inverse_cdf = NormalDist().inv_cdf


def standard_normal(quantile: float) -> float:
    """The value that one uniform draw from [0, 1) stands for."""
    return _inverse_cdf(max(quantile, 2**-54))


@dataclass(frozen=True)
class Quantity:
    distribution: str
    parameters: tuple[float, ...]
    # Draws are held between these.
    low: float
    high: float

    @property
    def is_fixed(self) -> bool:
        return self.low == self.high

    @property
    def mean(self) -> float:
        """The mean before any draw is held in bounds."""
        if self.distribution == "uniform":
            return (self.low + self.high) / 2
        return self.parameters[0]

    @property
    def typical(self) -> float:
        """The mean of the draws as clamped, which can be far from the distribution's own."""
        if self.distribution == "uniform":
            return self.mean
        return fmean(self.at((n + 0.5) / 20) for n in range(20))

    def at(self, quantile: float) -> float:
        """The value that one uniform draw from [0, 1) stands for."""
        if self.distribution == "uniform":
            return self.low + (self.high - self.low) * quantile
        if self.distribution == "normal":
            mean, sd = self.parameters
            value = mean + sd * standard_normal(quantile)
        else:
            value = -self.parameters[0] * math.log1p(-quantile)
        return self.low if value < self.low else self.high if value > self.high else value

    def whole_sampler(self, random: Callable[[], float], units: int) -> Callable[[], int]:
        """A function that draws the quantity in whole `units`; a fixed one uses no randomness."""
        if self.is_fixed:
            return repeat(round(self.low * units)).__next__
        if self.distribution == "uniform":
            low, span = round(self.low * units), (self.high - self.low) * units
            return lambda: low + math.floor(span * random())
        if self.distribution == "normal":
            return lambda: round(self.at(random()) * units)
        mean, least, most = self.parameters[0], float(self.low), float(self.high)

        def draw() -> int:  # `at`, written out: a queue draws two rests for each game
            value = -mean * math.log1p(-random())
            return round((least if value < least else most if value > most else value) * units)

        return draw

    def plain(self) -> Any:
        """The form that a scenario file uses."""
        if self.distribution == "uniform":
            return self.low if self.is_fixed else [self.low, self.high]
        named = zip(PARAMETERS[self.distribution], self.parameters, strict=True)
        return {"distribution": self.distribution, **dict(named)}


def parse_quantity(value: Any, least: float, most: float) -> Quantity:
    """Read a number, a [low, high] range or a distribution's table, all within [least, most]."""
    if isinstance(value, Quantity):
        value = value.plain()
    if isinstance(value, dict):
        return _from_table(value, least, most)
    bounds = value if isinstance(value, list | tuple) else [value, value]
    if len(bounds) != 2:
        raise ValueError(f"a range is [low, high], not {len(bounds)} numbers")
    low, high = (_number(bound, least, most) for bound in bounds)
    if low > high:
        raise ValueError(f"a range is [low, high], but {low:g} is above {high:g}")
    return Quantity("uniform", (low, high), low, high)


def _from_table(table: dict[str, Any], least: float, most: float) -> Quantity:
    distribution = table.get("distribution")
    if not isinstance(distribution, str):
        raise ValueError(f"needs a key 'distribution': one of {', '.join(PARAMETERS)}")
    if distribution not in PARAMETERS:
        raise ValueError(
            f"unknown distribution '{distribution}'; {suggest(distribution, PARAMETERS)}"
        )
    names = PARAMETERS[distribution]
    for key in table:
        if key != "distribution" and key not in names:
            raise ValueError(f"unknown key '{key}'; {suggest(key, names)}")
    if any(name not in table for name in names):
        raise ValueError(f"the {distribution} distribution needs {' and '.join(names)}")
    if distribution == "uniform":
        return parse_quantity([table["low"], table["high"]], least, most)
    if distribution == "exponential":
        mean = _number(table["mean"], max(least, 0), most, "mean ")
        return Quantity(distribution, (mean,), max(least, 0), most)
    mean, sd = _number(table["mean"], least, most, "mean "), _number(table["sd"], 0, most, "sd ")
    return Quantity(distribution, (mean, sd), least, most)


def _number(value: Any, least: float, most: float, label: str = "") -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(
            f"{label}must be a number, not {value!r}"
            if label
            else f"must be a number, a [low, high] range or a distribution, not {value!r}"
        )
    if not least <= value <= most:
        lowest = f"{least:,f}".rstrip("0").rstrip(".")
        raise ValueError(f"{label}must be between {lowest} and {most:,}, not {value}")
    return float(value)
