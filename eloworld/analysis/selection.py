"""Which metrics and slices of the population to show, and in what order."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from eloworld.analysis.registry import MATRICES, METRICS, base_name
from eloworld.errors import InputError, suggest
from eloworld.model.grades import GradeScale
from eloworld.scenario.settings import Scenario
from eloworld.store.metric_rows import MetricRow


class Measure(NamedTuple):
    """One metric of one slice."""

    name: str
    cohort: str | None
    grade: str | None

    @classmethod
    def of(cls, row: MetricRow) -> "Measure":
        return cls(row.name, row.cohort, row.grade)

    @property
    def who(self) -> str:
        """The brackets keep everybody apart from a cohort that is named "all"."""
        return self.cohort or ("(all)" if self.grade is None else f"grade {self.grade}")


class Selection:
    def __init__(
        self,
        scenarios: Sequence[Scenario],
        metrics: Sequence[str] = (),
        cohorts: Sequence[str] = (),
        by_grade: bool = False,
    ) -> None:
        shown = (name for name in METRICS.names if any(map(METRICS[name].is_shown, scenarios)))
        self.metrics = _places(metrics or (name for name in shown if name not in MATRICES))
        self.cohorts = _places(name for each in scenarios for name in each.cohorts)
        self._grades = _places(name for each in scenarios for name in GradeScale(each.grades).names)
        self._wanted_cohorts, self._by_grade = cohorts, by_grade
        for name in cohorts:
            if name not in self.cohorts:
                raise InputError(f"no cohort '{name}'; {suggest(name, self.cohorts)}")

    def __contains__(self, measure: Measure) -> bool:
        name = base_name(measure.name)
        if name not in self.metrics:
            return False
        if measure.grade is not None:
            return self._by_grade or name in MATRICES
        return not self._wanted_cohorts or measure.cohort in self._wanted_cohorts

    def order(self, measure: Measure) -> tuple[int, ...]:
        name, _, other = measure.name.partition(":")
        others = self.cohorts if MATRICES.get(name) == "cohorts" else self._grades
        return (
            self.metrics[name],
            others.get(other, -1),
            self._grades.get(measure.grade or "", -1),
            self.cohorts.get(measure.cohort or "", -1),
        )

    def pick(self, rows: Iterable[MetricRow]) -> list[MetricRow]:
        chosen = (row for row in rows if Measure.of(row) in self)
        return sorted(chosen, key=lambda row: (self.order(Measure.of(row)), row.time))

    def readable(self, measures: Collection[Measure]) -> list[Measure]:
        """In order, and without repeating for an only cohort what is said of everybody."""
        repeats = len(self.cohorts) == 1 and not self._wanted_cohorts
        repeated = {each for each in measures if each._replace(cohort=None) in measures}
        shown = (each for each in measures if not (repeats and each.cohort and each in repeated))
        return sorted(shown, key=self.order)


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(dict.fromkeys(names))}
