"""A run's metrics as rows. Those at the run's `time` are the final ones, for the whole run."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import isfinite
from typing import TYPE_CHECKING

from eloworld.analysis.definitions import MATRICES, METRICS
from eloworld.errors import StorageError, require_extra
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow, read_agent_names, read_metrics, replace_metrics
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.status import Status

if TYPE_CHECKING:
    from eloworld.analysis.survey import Survey

DECIMALS = 9  # else the rounding errors of a constant, such as a closed pool's mean, look like data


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
    if run.status not in (Status.QUEUED, Status.RUNNING):
        with suppress(StorageError):  # a read-only database still gives its answers
            replace_metrics(database, run.id, rows)
    return final_rows(rows) if final_only else rows


def final_rows(rows: Sequence[MetricRow]) -> list[MetricRow]:
    end = max(row.time for row in rows)
    return [row for row in rows if row.time == end]


def agent_metrics(database: Database, run: Run) -> Rows:
    """A row for each agent present at the end."""
    survey = survey_run(database, run)
    agents, slicing = survey.agents, survey.slicing
    with database.read() as connection:
        names = read_agent_names(connection, survey.run)

    def whole(column: str) -> list[int | None]:
        return [int(each) if isfinite(each) else None for each in agents[column].tolist()]

    ids = agents["id"].tolist()
    columns: dict[str, Iterable[object]] = {
        "agent_id": ids,
        "name": map(names.get, ids),
        "cohort": (slicing.cohorts[place] for place in agents["cohort"]),
        "grade": (slicing.grades[level] for level in slicing.levels(agents["rating"])),
        "rating": agents["rating"].tolist(),
        "true_rating": (
            each if isfinite(each) else None for each in agents["true_rating"].tolist()
        ),
        "group": whole("group"),
        "community": (number or None for number in whole("community")),
        "partners": whole("partners"),
        "social_capital": agents["social_capital"].tolist(),
        "games_to_settle": whole("games_to_settle"),
    }
    return Rows(list(columns), zip(*columns.values(), strict=True))


def rows_of(survey: "Survey") -> list[MetricRow]:
    """An undefined value is a null at the end, and has no row before it."""
    rows, labels = [], survey.slicing.labels
    for time, values in survey.samples.items():
        is_final = time == survey.run.time
        for name in filter(values.__contains__, METRICS):
            rounded = values[name].round(DECIMALS) + 0.0
            # A metric of the whole world has one value only.
            for (cohort, grade), value in zip(labels, rounded.tolist(), strict=False):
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
