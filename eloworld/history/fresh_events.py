"""The latest events of a run that was simulated here, so that measuring need not read them back."""

from bisect import bisect_left
from collections.abc import Sequence
from math import inf
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eloworld.engine.records import Batch
from eloworld.events import KINDS, Move, Row, key_of

MOST_ROWS = 100_000


class FreshEvents:
    def __init__(self) -> None:
        self._start = self._end = inf
        self._rows: dict[type, list[Row]] = {}

    def keep(self, start: float, batch: Batch) -> None:
        """The batch must have all that was logged from `start` on."""
        if start != self._end or sum(map(len, self._rows.values())) > MOST_ROWS:
            self._start, self._rows = start, {kind: [] for kind in KINDS}
        self._end = batch.time
        for kind, rows in batch.log.rows.items():
            self._rows[kind] += rows

    def has(self, kind: type, start: float, end: float) -> bool:
        return kind in self._rows and self._start <= start and end <= self._end

    def columns(
        self, kind: Any, fields: Sequence[str], start: float, end: float
    ) -> dict[str, NDArray[np.float64]]:
        """In the order of the table; but the moves of one tick, which is quicker, as they came."""
        rows, place = self._rows[kind], kind._fields.index
        time = itemgetter(place(KINDS[kind].time))
        rows = rows[bisect_left(rows, start, key=time) : bisect_left(rows, end, key=time)]
        if kind is not Move:
            rows.sort(key=itemgetter(*map(place, key_of(kind))))
        return {
            name: np.fromiter(map(itemgetter(place(name)), rows), np.float64, len(rows))
            for name in fields
        }
