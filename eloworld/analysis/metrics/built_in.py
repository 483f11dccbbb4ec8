"""A run's built-in metrics as rows. Those at the last time are the final ones."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from math import isfinite

from eloworld.analysis.metrics.registry import MATRICES, METRICS
from eloworld.analysis.metrics.survey import Survey, slice_values, survey_run
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.errors import StorageError, require_extra
from eloworld.history.career import agent_names
from eloworld.history.fresh_events import FreshEvents
from eloworld.history.log import Array
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow, read_metrics, replace_metrics
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run, When
from eloworld.store.runs.status import Status


def require_analysis() -> None:
    require_extra("analysis", "scipy")


def compute_metrics(
    database: Database,
    run: Run,
    names: Collection[str] = (),
    start: When | None = None,
    end: When | None = None,
    fresh: FreshEvents | None = None,
) -> list[MetricRow]:
    """The rows for the log as it stands now. Nothing is written."""
    require_analysis()
    survey = survey_run(database, run, names or METRICS.built_in, start, end, fresh=fresh)
    return list(rows_of(survey))


def store_metrics(
    database: Database, run: Run, names: Collection[str] = (), fresh: FreshEvents | None = None
) -> None:
    """Compute the run's rows, and only then take the write lock to replace the stored ones."""
    replace_metrics(database, run.id, compute_metrics(database, run, names, fresh=fresh))


def stored_metrics(
    database: Database,
    run: Run,
    final_only: bool = False,
    names: Collection[str] = (),
    end: float | None = None,
) -> list[MetricRow]:
    """None, unless they have all these names: an earlier release stored fewer."""
    rows = read_metrics(database, run, final_only, end)
    missing = set(names or METRICS.built_in) - set(MATRICES) - {row.name for row in rows}
    return [] if missing else rows


def load_metrics(
    database: Database,
    run: Run,
    final_only: bool = False,
    names: Collection[str] = (),
    start: When | None = None,
    end: When | None = None,
) -> list[MetricRow]:
    """The rows of at least these names, in no order. What is not stored is computed.

    The table gets all of a whole run's rows or none, and never those of a span.
    """
    span = TimeSpan.of(run, start, end)
    if not (wanted := [name for name in METRICS.built_in if name in names or not names]):
        return []
    if not span.start and (rows := stored_metrics(database, run, final_only, wanted, span.end)):
        return rows
    is_stored = span == (0, run.time) and run.status not in (Status.QUEUED, Status.RUNNING)
    rows = compute_metrics(database, run, () if is_stored else wanted, start, end)
    if is_stored:
        with suppress(StorageError):  # a read-only database still gives its answers
            replace_metrics(database, run.id, rows)
    last = max((row.time for row in rows), default=0)
    return [row for row in rows if row.time == last or not final_only]


def agent_metrics(
    database: Database, run: Run, *, start: When | None = None, end: When | None = None
) -> Rows:
    """A row for each agent present at the end."""
    # Places are looked up only while the log is open, and only if a metric asks.
    survey = survey_run(database, run, ["groups"], start, end)
    last, slicing, ids = survey.last, survey.slicing, survey.last.column("id").tolist()

    def known(column: Array, kind: type = int) -> list[object]:
        return [kind(each) if isfinite(each) else None for each in column.tolist()]

    communities = [0] * len(ids) if last.communities is None else last.communities.tolist()
    columns: dict[str, Iterable[object]] = {
        "agent_id": ids,
        "name": map(agent_names(database, run, ids).get, ids),
        "cohort": (slicing.cohorts[place] for place in last.cohorts),
        "grade": (slicing.grades[level] for level in slicing.levels(last.ratings)),
        "rating": last.ratings.tolist(),
        "true_rating": known(last.true_ratings, float),
        "group": known(last.groups) if survey.has_places else [None] * len(ids),
        "community": (number or None for number in communities),
        "partners": known(last.network.partners),
        "social_capital": last.network.effective_sizes().tolist(),
        "games_to_settle": known(last.column("games_to_settle")),
    }
    return Rows(list(columns), zip(*columns.values(), strict=True))


def rows_of(survey: Survey) -> Iterator[MetricRow]:
    """An undefined value is a null at the end, and has no row before it or in a matrix."""
    end, labels = survey.span.end, survey.slicing.labels
    for time, name, values in slice_values(survey):
        for (cohort, grade), value in zip(labels, values, strict=False):
            if value is not None or time == end:
                yield MetricRow(time, cohort, grade, name, value)
    for name in filter(survey.samples[end].__contains__, MATRICES):
        parties = labels[survey.slicing.parts[MATRICES[name]]]
        for party, shares in zip(parties, survey.samples[end][name].tolist(), strict=True):
            for (cohort, grade), share in zip(parties, shares, strict=True):
                if isfinite(share):
                    yield MetricRow(end, *party, f"{name}:{cohort or grade}", share)
