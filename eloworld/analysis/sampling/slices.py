"""Summing up for everybody, for each cohort, each grade and each fixed group, all at once."""

from collections.abc import Sequence

import numpy as np

from eloworld.history.log import Array
from eloworld.model.grades import GradeScale
from eloworld.scenario.rules import Rules

EQUAL = np.ones(1)


class Slicing:
    """Slice 0 is everybody; then come the cohorts, the grades from the lowest up, and any groups.

    With groups, a last slice takes those who are in none.
    """

    def __init__(self, scenario: Rules, groups: Sequence[str] = ()) -> None:
        scale = GradeScale(scenario.grades)
        self.cohorts, self.grades, self.groups = list(scenario.cohorts), scale.names, groups
        self._tops = np.array(scale.tops)
        self.labels: list[tuple[str | None, str | None]] = [
            (None, None),
            *((cohort, None) for cohort in self.cohorts),
            *((None, grade) for grade in self.grades),
        ]
        first_grade, first_group = 1 + len(self.cohorts), len(self.labels)
        self.parts = {
            "cohorts": slice(1, first_grade),
            "grades": slice(first_grade, first_group),
            "groups": slice(first_group, first_group + len(groups)),
        }

    def __len__(self) -> int:
        return len(self.labels) + len(self.groups) + bool(self.groups)

    def levels(self, ratings: Array) -> Array:
        return np.searchsorted(self._tops, ratings)

    def of(self, cohorts: Array, ratings: Array, groups: Array | None = None) -> "Members":
        slices = np.zeros((3, len(cohorts)), np.intp)
        slices[1] = 1 + cohorts
        slices[2] = 1 + len(self.cohorts) + self.levels(ratings)
        if groups is not None:
            places = np.where(groups >= 0, len(self.labels) + groups, len(self) - 1)
            slices = np.vstack([slices, places.T])
        return Members(slices, len(self))


class Members:
    """Agents or events, each in several slices. Results have a value a slice, NaN if undefined."""

    def __init__(self, slices: Array, size: int) -> None:
        self.slices = slices
        self._size = size
        self._flat = slices.ravel()

    def __getitem__(self, chosen: Array | slice) -> "Members":
        return Members(self.slices[:, chosen], self._size)

    def by(self, kinds: Array, count: int) -> "Members":
        """With each slice divided among so many kinds."""
        return Members(self.slices * count + kinds, self._size * count)

    def count(self) -> Array:
        return np.bincount(self._flat, minlength=self._size).astype(float)

    def sum(self, values: Array) -> Array:
        return self._sum(self._spread(values))

    def add_to(self, totals: Array, values: Array) -> None:
        """One by one, so that rounding does not depend on where the log is cut into parts."""
        np.add.at(totals, self._flat, self._spread(values))

    def mean(self, values: Array) -> Array:
        """Of the values that are not NaN."""
        if (unknown := np.isnan(values)).any():
            return ratio(self.sum(np.where(unknown, 0, values)), self.sum(~unknown))
        return ratio(self.sum(values), self.count())

    def rms(self, values: Array) -> Array:
        return np.asarray(np.sqrt(self.mean(values**2)))

    def sd(self, values: Array) -> Array:
        return self.rms(self._centred(values, EQUAL, self.count()).reshape(self.slices.shape))

    def firsts(self, labels: Array) -> Array:
        """For each member and slice, whether none before it in that slice has its label."""
        is_first = np.zeros(self.slices.shape, bool)
        is_first.put(np.unique(labels * self._size + self.slices, return_index=True)[1], True)
        return is_first

    def distinct(self, labels: Array) -> Array:
        return self.sum(self.firsts(labels))

    def correlation(self, ones: Array, others: Array, weights: Array = EQUAL) -> Array:
        """Pearson's."""
        weights = self._spread(weights)
        total = self._sum(weights)
        ones, others = (self._centred(each, weights, total) for each in (ones, others))
        spread = np.sqrt(self._sum(weights * ones**2) * self._sum(weights * others**2))
        return ratio(self._sum(weights * ones * others), spread).clip(-1, 1)

    def rank_correlation(self, ones: Array, others: Array) -> Array:
        """Spearman's, with ties sharing their mean rank."""
        if np.isnan(ones).any():
            return np.full(self._size, np.nan)
        return self.correlation(self._ranks(ones), self._ranks(others))

    def _spread(self, values: Array) -> Array:
        """Values come one to a member, or one to a member and slice."""
        spread = np.empty(self.slices.shape)
        spread[:] = values
        return spread.ravel()

    def _sum(self, spread: Array) -> Array:
        return np.asarray(np.bincount(self._flat, spread, self._size), float)

    def _centred(self, values: Array, weights: Array, total: Array) -> Array:
        """Spread, and less each slice's weighted mean."""
        # Measured from one of the slice's own values first, so that equal ones give exactly 0.
        any_value, values = np.zeros(self._size), self._spread(values)
        any_value[self._flat] = values
        values -= any_value[self._flat]
        values -= ratio(self._sum(weights * values), total)[self._flat]
        return values

    def _ranks(self, values: Array) -> Array:
        """Ranks within each slice, give or take a constant for the slice."""
        keys = self.slices * len(values) + _mean_ranks(values)
        return _mean_ranks(keys.ravel()).reshape(keys.shape)


def _mean_ranks(values: Array) -> Array:
    order, ranks = values.argsort(), np.empty(len(values))
    rising = values[order]
    ranks[order] = (rising.searchsorted(rising) + rising.searchsorted(rising, "right")) / 2
    return ranks


def ratio(above: Array, below: Array) -> Array:
    """NaN where there is nothing to divide by."""
    return np.asarray(above / np.where(below != 0, below, np.nan))
