"""Which metrics and slices of the population to show, and in what order."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eloworld.analysis.definitions import MATRICES, base_name, usual_metrics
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
        self._metrics = _places(metrics or usual_metrics(scenarios))
        self._cohorts = _places(name for each in scenarios for name in each.cohorts)
        self._grades = _places(name for each in scenarios for name in GradeScale(each.grades).names)
        self.cohorts = list(self._cohorts)
        self._wanted_cohorts, self._by_grade = cohorts, by_grade
        for name in cohorts:
            if name not in self._cohorts:
                raise InputError(f"no cohort '{name}'; {suggest(name, self._cohorts)}")

    def __contains__(self, measure: Measure) -> bool:
        name = base_name(measure.name)
        if name not in self._metrics:
            return False
        if measure.grade is not None:
            return self._by_grade or name in MATRICES
        return not self._wanted_cohorts or measure.cohort in self._wanted_cohorts

    def order(self, measure: Measure) -> tuple[int, ...]:
        name, _, other = measure.name.partition(":")
        others = self._cohorts if name == "rejects_cohort" else self._grades
        return (
            self._metrics[name],
            others.get(other, -1),
            self._grades.get(measure.grade or "", -1),
            self._cohorts.get(measure.cohort or "", -1),
        )

    def pick(self, rows: Iterable[MetricRow]) -> list[MetricRow]:
        chosen = (row for row in rows if Measure.of(row) in self)
        return sorted(chosen, key=lambda row: (self.order(Measure.of(row)), row.time))

    def readable(self, measures: Iterable[Measure]) -> list[Measure]:
        """In order, and without repeating for an only cohort what is said of everybody."""
        repeats = len(self._cohorts) == 1 and not self._wanted_cohorts
        shown = (
            each
            for each in measures
            if not (repeats and each.cohort and base_name(each.name) not in MATRICES)
        )
        return sorted(shown, key=self.order)


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(dict.fromkeys(names))}
