"""The kinds of plot in a sweep's report: means over seeds, with their intervals."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from eloworld.analysis.comparison import Estimate
from eloworld.analysis.intervals import Interval, show_number
from eloworld.analysis.report.drawing import MOST_LABELLED_CELLS, Look, label_cells
from eloworld.history.log import Array

Limits = tuple[float, float]
UNBOUNDED = -np.inf, np.inf
FEWEST_SEEDS_SHOWN_WHOLE = 5


def columns(intervals: Sequence[Interval]) -> Array:
    """The means, the lows and the highs, with NaN for None."""
    return np.array(intervals, float).reshape(-1, 4).T[1:]


def fit(
    panel: Axes, axis: str, intervals: Iterable[Interval], possible: Limits, with_zero: bool = False
) -> bool:
    """Set an axis's limits, and say whether an interval runs past them.

    With two seeds, t is 12.7, and an axis that held the whole interval would flatten the means.
    So it leaves only the room that the same standard errors would need with a few more seeds.
    """
    known = [each for each in intervals if each.mean is not None]
    if not known:
        return False
    narrowed = columns([each.as_if_from(FEWEST_SEEDS_SHOWN_WHOLE) for each in known])
    shown = np.append(narrowed, [0] * with_zero).clip(*possible)
    low, high = np.nanmin(shown), np.nanmax(shown)
    margin = 0.06 * (high - low) or 0.05 * abs(high) or 0.05
    panel.set(**{f"{axis}lim": (low - margin, high + margin)})
    bounds = columns(known)
    return bool(((bounds < low - margin) | (bounds > high + margin)).any())


def bars(panel: Axes, rows: Array, intervals: Sequence[Interval], look: Look) -> None:
    means, lows, highs = columns(intervals)
    panel.hlines(rows, lows, highs, color=look["color"])
    panel.plot(means, rows, linestyle="none", **look)


def band(panel: Axes, xs: Array, intervals: Sequence[Interval], look: Look) -> None:
    means, lows, highs = columns(intervals)
    panel.fill_between(xs, lows, highs, color=look["color"], alpha=0.15, linewidth=0)
    panel.plot(xs, means, markersize=2.5, **look)


def crosses(panel: Axes, xs: Sequence[Interval], ys: Sequence[Interval], look: Look) -> None:
    (x, left, right), (y, bottom, top) = columns(xs), columns(ys)
    faint: dict[str, Any] = {"color": look["color"], "alpha": 0.4, "linewidth": 0.9}
    panel.hlines(y, left, right, **faint)
    panel.vlines(x, bottom, top, **faint)
    panel.plot(x, y, **look)


def grid(
    panel: Axes, cells: Sequence[Estimate], keys: Mapping[str, Sequence[str]], boxed: Sequence[bool]
) -> None:
    """The first key's values are the rows. Each panel has its own scale of colours."""
    (row_key, rows), (column_key, names) = keys.items()
    means = columns([each.value for each in cells])[0].reshape(len(rows), len(names))
    panel.set_facecolor("#dddddd")
    edges = (np.arange(size + 1) - 0.5 for size in reversed(means.shape))
    mesh = panel.pcolormesh(*edges, np.ma.masked_invalid(means), cmap=colormaps["viridis"])
    label_cells(panel, rows, names, row_key, column_key)
    has_room = len(rows) <= 2 * MOST_LABELLED_CELLS and len(names) <= MOST_LABELLED_CELLS
    if not has_room:
        panel.figure.colorbar(mesh)
    for (row, column), each, is_boxed in zip(np.ndindex(means.shape), cells, boxed, strict=True):
        if (mean := each.value.mean) is not None:
            least, most = mesh.get_clim()
            colour = "black" if mean > least + 0.55 * (most - least) else "white"
            text = (show_number(mean, digits=3) if has_room else "") + "*" * each.differs
            panel.text(column, row, text, ha="center", va="center", color=colour, fontsize=7)
            if is_boxed:
                corners = 0.44 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
                panel.plot(column + corners[0], row + corners[1], color=colour, linewidth=0.9)
