"""Groups in space: agents linked by chains of near neighbours."""

import numpy as np

from eloworld.history.log import Array
from eloworld.history.moment import Moment

REACH = 2  # king's steps


def group_of(moment: Moment, reach: int = REACH) -> dict[int, int]:
    """Each agent's group, by id. Group 1 is the largest; a lone agent is a group of one."""
    ids = sorted(moment.agents)
    xs = np.array([moment.agents[each].x for each in ids], np.int64)
    ys = np.array([moment.agents[each].y for each in ids], np.int64)
    return dict(zip(ids, find_groups(xs, ys, reach).tolist(), strict=True))


def find_groups(xs: Array, ys: Array, reach: int = REACH) -> Array:
    # NumPy alone, because `standings` needs this without the optional SciPy.
    stride = ys.max(initial=0) + reach + 1
    cells, cell_of = np.unique(xs * stride + ys, return_inverse=True)
    steps = np.add.outer(np.arange(reach + 1) * stride, np.arange(-reach, reach + 1))
    nearby = np.add.outer(steps[steps > 0], cells)
    found = np.searchsorted(cells, nearby).clip(max=len(cells) - 1)
    linked = cells[found] == nearby
    return number_by_size(_roots(len(cells), np.nonzero(linked)[1], found[linked])[cell_of])


def number_by_size(labels: Array) -> Array:
    """Renumber from 1, the commonest label first; of two as common, the one that comes first."""
    _, first, label_of, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    numbers: Array = np.argsort(np.lexsort((first, -sizes))) + 1
    return numbers.take(label_of)


def _roots(count: int, ones: Array, others: Array) -> Array:
    """The least node of each node's connected part, by hooking and pointer jumping."""
    roots = np.arange(count)
    while (roots[ones] != roots[others]).any():
        ends = roots[ones], roots[others]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots
