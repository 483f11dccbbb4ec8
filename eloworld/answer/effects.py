"""The rows of an answer, with verdicts that allow for how many rows there are."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

from scipy.special import ndtri

from eloworld.analysis.intervals import Interval, critical_t
from eloworld.analysis.metrics.definitions import POINTS, Metric

SIMULATED, REAL, UNCLEAR = "simulated", "real", "unclear"
COLUMNS = (
    *("source", "setting", "metric", "group"),
    *("baseline_mean", "mean", "difference", "low", "high", "verdict"),
)
RISK = 0.05  # that an answer has any verdict by chance alone
POWER = 0.8  # of the seeds that are advised, to find a difference of the size that was seen
ADVISED_SEEDS = (5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)
FEWEST_ALIKE = 5  # seeds with one difference in a count, for that to be more than chance


class Effect(NamedTuple):
    source: str
    setting: str
    name: str
    metric: Metric[Any]
    group: str | None  # None for everybody
    who: str  # the group, for a reader
    baseline_mean: float | None
    mean: float | None
    difference: Interval
    is_testable: bool = True
    verdict: str = UNCLEAR

    @property
    def change(self) -> float:
        return self.difference.mean or 0.0

    @property
    def is_clear(self) -> bool:
        return self.verdict != UNCLEAR

    @property
    def is_same(self) -> bool:
        """In every seed."""
        return not any(self.difference[1:])

    @property
    def p_value(self) -> float:
        n = self.difference.n
        if not self.is_testable or n < 2 or not self.change:
            return 1.0
        if not self.difference.standard_error and n < FEWEST_ALIKE and self.metric.unit != POINTS:
            return 0.5 ** (n - 1)  # by the signs alone
        return self.difference.p_value

    def row(self) -> tuple[Any, ...]:
        facts = self.source, self.setting, self.name, self.group, self.baseline_mean, self.mean
        return *facts, *self.difference[1:], self.verdict

    def seeds_to_settle(self, rows: int) -> int | None:
        """If the true difference is the one that was seen. None means more than any advised."""
        spread = self.difference.standard_error * sqrt(self.difference.n)
        for seeds in (each for each in ADVISED_SEEDS if each > self.difference.n):
            needed = critical_t(seeds, RISK / rows) + float(ndtri(POWER))
            if abs(self.change) * sqrt(seeds) > needed * spread:
                return seeds
        return None


def with_verdicts(effects: Sequence[Effect]) -> list[Effect]:
    """By Holm's method: from the surest down, until one is not sure enough for those left."""
    judged = list(effects)
    for rank, place in enumerate(sorted(range(len(judged)), key=lambda n: judged[n].p_value)):
        effect = judged[place]
        if effect.p_value > RISK / (len(judged) - rank):
            break
        verdict = "higher" if effect.change > 0 else "lower"
        if effect.metric.better:
            verdict = "better" if verdict == effect.metric.better else "worse"
        judged[place] = effect._replace(verdict=verdict)
    return judged
