"""Which metrics and slices of the population to show, and in what order."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from eloworld.analysis.metrics.by_group import AnyRow
from eloworld.analysis.metrics.definitions import Metric
from eloworld.analysis.metrics.queries import Query
from eloworld.analysis.metrics.registry import (
    CUSTOM,
    MATRICES,
    METRICS,
    NO_ANSWER,
    base_name,
    choose_metrics,
)
from eloworld.analysis.sampling.fixed_groups import FIFTHS, NEWCOMERS, TOP
from eloworld.errors import InputError, suggest
from eloworld.model.grades import GradeScale
from eloworld.store.runs.catalog import Run, When


class Measure(NamedTuple):
    """One metric of one slice."""

    name: str
    cohort: str | None
    grade: str | None
    group: str | None = None  # a fixed one

    @classmethod
    def of(cls, row: AnyRow) -> "Measure":
        return cls(row.name, row.cohort, row.grade, getattr(row, "group", None))

    @property
    def is_of_everybody(self) -> bool:
        return self.cohort is self.grade is self.group is None

    @property
    def who(self) -> str:
        """The brackets keep everybody apart from a cohort that is named "all"."""
        return (
            self.cohort or self.group or ("(all)" if self.grade is None else f"grade {self.grade}")
        )


class Scope(NamedTuple):
    """What was asked for: which metrics, of whom, when, and against which setting."""

    metrics: Sequence[str] = ()  # names or families; with none, those that suit the runs
    cohorts: Sequence[str] = ()
    by_grade: bool = False
    by: Sequence[str] = ()  # at most one grouping besides "cohort"
    start: When | None = None
    end: When | None = None
    baseline: Mapping[str, object] = {}
    sql: str | None = None  # a further metric, named "sql"

    @property
    def fixed_by(self) -> str | None:
        return next((each for each in self.by if each != "cohort"), None)


class Selection:
    def __init__(self, runs: Sequence[Run], scope: Scope) -> None:
        names = choose_metrics(scope.metrics) or (usual_metrics(runs) if scope.sql is None else [])
        self.metrics = {name: METRICS[name] for name in names}
        if scope.sql is not None:
            self.metrics["sql"] = Metric(
                "The query's value", Query(scope.sql), family=CUSTOM, undefined_if=NO_ANSWER
            )
        self._places, scenarios = _places(self.metrics), [run.settings for run in runs]
        # Fullest first, so that a cohort keeps its place when some settings leave it out.
        fullest = sorted(scenarios, key=lambda each: -len(each.timeline.cohorts))
        self.cohorts = _places(name for each in fullest for name in each.timeline.cohorts)
        self._grades = _places(name for each in scenarios for name in GradeScale(each.grades).names)
        self._groups = _places([*FIFTHS, TOP, *self._grades, NEWCOMERS])
        self._wanted_cohorts, self._by_grade, self.by = scope.cohorts, scope.by_grade, scope.by
        for name in scope.cohorts:
            if name not in self.cohorts:
                raise InputError(f"no cohort '{name}'; {suggest(name, self.cohorts)}")

    def __contains__(self, measure: Measure) -> bool:
        name = base_name(measure.name)
        if name not in self.metrics:
            return False
        if measure.grade is not None:
            return self._by_grade or name in MATRICES
        if self._wanted_cohorts:
            return measure.cohort in self._wanted_cohorts or measure.group is not None
        # Fixed groups take the place of the cohorts, in the metrics that have them.
        has_groups = self.by and name in METRICS.built_in and name not in MATRICES
        return measure.cohort is None or "cohort" in self.by or not has_groups

    def group_of(self, measure: Measure) -> str | None:
        """For the column `group`."""
        return measure.cohort if measure.cohort and "cohort" in self.by else measure.group

    def metric(self, name: str) -> Metric[Any]:
        return self.metrics[base_name(name)]

    def order(self, measure: Measure) -> tuple[int, ...]:
        name, _, other = measure.name.partition(":")
        others = self.cohorts if MATRICES.get(name) == "cohorts" else self._grades
        return (
            self._places[name],
            others.get(other, -1),
            self._grades.get(measure.grade or "", -1),
            self.cohorts.get(measure.cohort or "", -1),
            self._groups.get(measure.group or "", -1),
        )

    def pick(self, rows: Iterable[AnyRow]) -> list[AnyRow]:
        chosen = (row for row in rows if Measure.of(row) in self)
        return sorted(chosen, key=lambda row: (self.order(Measure.of(row)), row.time))

    def readable(self, values: Mapping[Measure, object]) -> list[Measure]:
        """In order, and without repeating for an only cohort what is said of everybody."""

        def is_repeat(measure: Measure) -> bool:
            overall = measure._replace(cohort=None)
            if overall == measure or overall not in values:
                return False
            # A user's metric may give anything for everybody.
            return measure.name in METRICS.built_in or values[overall] == values[measure]

        may_repeat = len(self.cohorts) == 1 and not self._wanted_cohorts
        return sorted((m for m in values if not (may_repeat and is_repeat(m))), key=self.order)


def usual_metrics(runs: Sequence[Run]) -> list[str]:
    return [
        name
        for name in METRICS.names
        if name not in MATRICES
        and any(METRICS[name].applies_to(run) and METRICS[name].is_shown(run) for run in runs)
    ]


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(dict.fromkeys(names))}
