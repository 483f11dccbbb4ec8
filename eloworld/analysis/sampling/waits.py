"""Running totals of the waits in a queue, in memory that does not grow with their number."""

from typing import NamedTuple

import numpy as np

from eloworld.analysis.sampling.agent_columns import AgentColumns
from eloworld.history.log import Array, Columns
from eloworld.scenario.limits import MAX_TIME, TICKS_PER_UNIT

DIGITS = 4  # to which lengths are rounded for percentiles, so that there are few different ones
STRIDE = MAX_TIME * TICKS_PER_UNIT + 1


class WaitTally(NamedTuple):
    """A wait counts for its part within the span, and for the grade in which it ended."""

    agents: AgentColumns
    waits: Array
    abandoned: Array
    time_waited: Array
    lengths: Array  # sorted; each is a slice times STRIDE, plus a rounded length in ticks
    counts: Array  # of those

    @classmethod
    def empty(cls, agents: AgentColumns) -> "WaitTally":
        waits, abandoned, time_waited = np.zeros((3, len(agents.slicing)))
        return cls(agents, waits, abandoned, time_waited, np.zeros(0, np.int64), np.zeros(0))

    def plus(self, waits: Columns) -> "WaitTally":
        if not len(waits["agent_id"]):
            return self
        agents, time_waited = self.agents, self.time_waited.copy()
        members = agents.members(agents.rows(waits["agent_id"]), waits["rating"])
        lengths = waits["left_at"] - np.maximum(waits["entered_at"], agents.span.start)
        members.add_to(time_waited, lengths)
        added = (members.slices * STRIDE + _rounded_ticks(lengths)).ravel()
        distinct, places = np.unique(np.concatenate([self.lengths, added]), return_inverse=True)
        return self._replace(
            waits=self.waits + members.count(),
            abandoned=self.abandoned + members.sum(waits["abandoned"]),
            time_waited=time_waited,
            lengths=distinct,
            counts=np.bincount(places, np.concatenate([self.counts, np.ones(len(added))])),
        )

    def percentile(self, percent: int) -> Array:
        """The least length that this many in a hundred do not exceed."""
        values, is_known = np.full(len(self.waits), np.nan), self.waits > 0
        ranks = np.cumsum(self.waits) - self.waits + np.ceil(self.waits * percent / 100)
        found = self.lengths[np.searchsorted(np.cumsum(self.counts), ranks[is_known])]
        values[is_known] = found % STRIDE / TICKS_PER_UNIT
        return values


def _rounded_ticks(lengths: Array) -> Array:
    ticks = np.rint(lengths * TICKS_PER_UNIT)
    unit = 10 ** np.maximum(np.floor(np.log10(np.maximum(ticks, 1))) + 1 - DIGITS, 0)
    return np.asarray(np.rint(ticks / unit) * unit, np.int64)
