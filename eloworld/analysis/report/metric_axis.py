"""The axis of a metric, in any plot: its label and its limits."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from eloworld.analysis.intervals import Interval
from eloworld.analysis.metrics.definitions import FAMILIES, Metric
from eloworld.analysis.report.drawing import GUIDE, axis_label
from eloworld.history.log import Array

FEWEST_SEEDS_SHOWN_WHOLE = 5
COUNTS = ("agents", "groups")
SIZES = (
    *("distance_from_centre", "grade_mobility", "pickups_per_agent", "relative_rating_error"),
    *("rating_error", "mean_wait", "wait_p95", "queue_length", "rating_gap", "true_rating_gap"),
)


class MetricAxis(NamedTuple):
    name: str
    metric: Metric[Any]
    is_difference: bool = False
    may_omit_zero: bool = False  # otherwise shares, counts, sizes and differences show it

    def draw(self, panel: Axes, axis: str, values: Array) -> tuple[float, float]:
        """Make room for the values, as far as they are possible, and give the limits."""
        metric, is_share = self.metric, bool(self.metric.across) or self.name.endswith("_share")
        if self.is_difference:
            metric = metric._replace(title="Difference from the baseline")
            (panel.axvline if axis == "x" else panel.axhline)(0, **GUIDE)
        panel.set(**{f"{axis}label": axis_label(metric.label)})
        if not (values := values[np.isfinite(values)]).size:
            panel.text(0.5, 0.5, "undefined in this world", ha="center", transform=panel.transAxes)
            panel.set(**{f"{axis}ticks": []})
            return -np.inf, np.inf
        if is_share and metric.family in FAMILIES:  # a user's own share may be a percentage
            values = values.clip(-1 if self.is_difference else 0, 1)
        has_zero = self.is_difference or is_share or self.name in (*COUNTS, *SIZES)
        if has_zero and not self.may_omit_zero:
            values = np.append(values, 0)
        low, high = values.min(), values.max()
        margin = 0.06 * (high - low) or 0.05 * abs(high) or 0.05
        panel.set(**{f"{axis}lim": (low - margin, high + margin)})
        if self.name in COUNTS:
            (panel.xaxis if axis == "x" else panel.yaxis).set_major_locator(
                MaxNLocator(integer=True, steps=[1, 2, 5])
            )
        return low - margin, high + margin

    def draw_around(self, panel: Axes, axis: str, intervals: Sequence[Interval]) -> bool:
        """Say whether one is cut: with two seeds t is 12.7, and room for it hides the means."""
        narrowed = as_arrays(each.as_if_from(FEWEST_SEEDS_SHOWN_WHOLE) for each in intervals)
        (low, high), whole = self.draw(panel, axis, narrowed), as_arrays(intervals)
        return bool(((whole < low) | (whole > high)).any())


def as_arrays(intervals: Iterable[Interval]) -> Array:
    """The means, the lows and the highs, with NaN for None."""
    return np.array(list(intervals), float).reshape(-1, 4).T[1:]
