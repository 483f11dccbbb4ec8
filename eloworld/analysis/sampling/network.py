"""The who-played-whom network of the agents present, from each one's recent games."""

from itertools import islice
from typing import Any

import numpy as np

from eloworld.analysis.sampling.agent_columns import find_rows
from eloworld.analysis.sampling.groups import number_by_size
from eloworld.analysis.sampling.louvain import find_communities
from eloworld.analysis.sampling.slices import Members, ratio
from eloworld.history.log import Array

MOST_DENSE = 500  # agents, up to which a full matrix is quicker than a sparse one
ROWS_AT_ONCE = 1_000  # of a product of matrices, which can be far denser than they are


class Network:
    """A tie's weight is the number of times each of the two is among the other's opponents."""

    def __init__(self, ids: Array, recent_opponents: Array) -> None:
        others, is_present = find_rows(ids, recent_opponents)
        ones, others = np.nonzero(is_present)[0], others[is_present]
        both_ways = np.concatenate([ones * len(ids) + others, others * len(ids) + ones])
        pairs, weights = np.unique(both_ways, return_counts=True)
        # Each tie from each end, in order.
        (self._near, self._far), self._weights = divmod(pairs, len(ids)), weights.astype(float)
        self._contacts = np.bincount(self._near, minlength=len(ids))
        self.has_ties: Array = self._contacts > 0
        # The different opponents in each agent's recent games, present or not.
        changes = np.diff(np.sort(recent_opponents, axis=1), axis=1, prepend=0)
        self.partners: Array = np.asarray(np.count_nonzero(changes, axis=1), float)
        self.variety = ratio(self.partners, np.count_nonzero(recent_opponents, axis=1))

    def effective_sizes(self) -> Array:
        """Burt's, unweighted: an agent's contacts, less their mean number of ties to each other."""
        contacts = self._contacts
        return np.asarray(contacts - self._ties_among_contacts() / np.maximum(contacts, 1))

    def assortativity(self, members: Members, values: Array) -> Array:
        """The correlation across ties, over those whose near end is in each slice."""
        return members[self._near].correlation(values[self._near], values[self._far], self._weights)

    def kind_assortativity(self, kinds: Array) -> float:
        """Newman's coefficient for categories."""
        within, by_chance = self._mixing(kinds)
        return (within - by_chance) / (1 - by_chance) if by_chance < 1 else np.nan

    def modularity(self, communities: Array | None) -> float:
        within, by_chance = (np.nan, np.nan) if communities is None else self._mixing(communities)
        return within - by_chance

    def communities(self) -> Array:
        """Numbered from 1 by size; 0 for an agent without ties."""
        labels = np.zeros(len(self.has_ties), np.int64)
        nodes = self.has_ties.cumsum() - 1
        ends = zip(nodes[self._far].tolist(), self._weights.tolist(), strict=True)
        ties = [dict(islice(ends, count)) for count in self._contacts[self.has_ties].tolist()]
        labels[self.has_ties] = number_by_size(np.array(find_communities(ties), np.int64))
        return labels

    def _ties_among_contacts(self) -> Array:
        """Counted from both ends."""
        count = len(self._contacts)
        if count <= MOST_DENSE:
            ties: Any = np.zeros((count, count), np.float32)
            ties[self._near, self._far] = 1
        else:
            from scipy import sparse  # an optional package

            starts = np.append(0, self._contacts.cumsum())
            ties = sparse.csr_array((np.ones(len(self._far)), self._far, starts), (count, count))
        shared = np.zeros(count)
        for start in range(0, count, ROWS_AT_ONCE):
            part = ties[start : start + ROWS_AT_ONCE]
            shared[start : start + ROWS_AT_ONCE] = ((part @ ties) * part).sum(axis=1)
        return shared

    def _mixing(self, kinds: Array) -> tuple[float, float]:
        """The share of weight that joins two of a kind, and what chance would make it."""
        weights, total = self._weights, self._weights.sum()
        if not total:
            return np.nan, np.nan
        shares = np.bincount(kinds[self._near], weights) / total
        within = weights[kinds[self._near] == kinds[self._far]].sum() / total
        return float(within), float((shares**2).sum())
