"""A run's metrics as rows. Those at the run's `time` are the final ones, for the whole run."""

from collections.abc import Iterator
from contextlib import suppress
from math import isfinite
from typing import TYPE_CHECKING

from eloworld.analysis.definitions import MATRICES, METRICS
from eloworld.errors import StorageError, require_extra
from eloworld.store.catalog import Run
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow, read_metrics, replace_metrics

if TYPE_CHECKING:
    from eloworld.analysis.survey import Survey


def require_analysis() -> None:
    require_extra("analysis", "scipy", "networkx")


def survey_run(database: Database, run: Run) -> "Survey":
    require_analysis()
    from eloworld.analysis.survey import survey

    return survey(database, run.id)


def compute_metrics(database: Database, run: Run) -> list[MetricRow]:
    """The rows for the log as it stands now. Nothing is written."""
    return rows_of(survey_run(database, run))


def store_metrics(database: Database, run: Run) -> None:
    """Compute the run's rows, and only then take the write lock to replace the stored ones."""
    replace_metrics(database, run.id, compute_metrics(database, run))


def load_metrics(database: Database, run: Run, final_only: bool = False) -> list[MetricRow]:
    """The stored rows, in no order. If they are missing or out of date they are computed."""
    if rows := read_metrics(database, run, final_only):
        return rows
    rows = compute_metrics(database, run)
    if run.status not in ("queued", "running"):
        with suppress(StorageError):  # a read-only database still gives its answers
            replace_metrics(database, run.id, rows)
    return [row for row in rows if not final_only or row.time == rows[-1].time]


def rows_of(survey: "Survey") -> list[MetricRow]:
    """An undefined value is a null at the end, and has no row before it."""
    rows, labels = [], survey.slicing.labels
    for time, values in survey.samples.items():
        is_final = time == survey.run.time
        for name in filter(values.__contains__, METRICS):
            # A metric of the whole world has one value only.
            for (cohort, grade), value in zip(labels, values[name].tolist(), strict=False):
                if isfinite(value):
                    rows.append(MetricRow(time, cohort, grade, name, value))
                elif is_final:
                    rows.append(MetricRow(time, cohort, grade, name, None))
    return [*rows, *_matrix_rows(survey)]


def _matrix_rows(survey: "Survey") -> Iterator[MetricRow]:
    labels, first_grade = survey.slicing.labels, 1 + len(survey.slicing.cohorts)
    cohorts, grades = slice(1, first_grade), slice(first_grade, None)
    parts = (
        (survey.transitions, labels[grades]),
        (survey.refusals[cohorts, cohorts], labels[cohorts]),
        (survey.refusals[grades, grades], labels[grades]),
    )
    for name, (matrix, parties) in zip(MATRICES, parts, strict=True):
        for party, shares in zip(parties, matrix.tolist(), strict=True):
            for (cohort, grade), share in zip(parties, shares, strict=True):
                if isfinite(share):
                    yield MetricRow(survey.run.time, *party, f"{name}:{cohort or grade}", share)
