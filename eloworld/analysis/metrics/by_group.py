"""Built-in metrics of groups that are fixed at one time. They are never stored."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from eloworld.analysis.metrics.built_in import rows_of
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.survey import Survey, sample_at, slice_values, survey_run
from eloworld.analysis.sampling.fixed_groups import FixedGroups
from eloworld.analysis.sampling.timespan import TimeSpan, show_time
from eloworld.errors import InputError
from eloworld.option_names import unless_on_page
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow
from eloworld.store.runs.catalog import Run, is_import


class GroupRow(NamedTuple):
    time: float
    cohort: str | None
    grade: str | None
    name: str
    value: float | None
    group: str | None


AnyRow = MetricRow | GroupRow


def read_groups(database: Database, run: Run, by: str | None, time: float) -> FixedGroups | None:
    """From everything before this time. Cohorts need none, since nobody leaves one."""
    if by in (None, "cohort"):
        return None
    if by == "skill" and is_import(run):
        raise InputError("by: nobody knows imported players' skills; group them by rating")
    sample, slicing = sample_at(database, run, time)
    agents = {
        "id": sample.column("id"),
        "rating": sample.ratings,
        "skill": sample.skills,
        "games": sample.column("games_ever"),
        "grade": slicing.levels(sample.ratings),
    }
    return FixedGroups.of(str(by), time, agents, slicing.grades)


def measure_groups(
    database: Database,
    run: Run,
    names: Collection[str],
    span: TimeSpan,
    groups: FixedGroups | None,
    times: Sequence[float] = (),
) -> list[AnyRow]:
    """The rows of everybody, the cohorts and the grades come too."""
    wanted = [name for name in METRICS.built_in if name in names]
    start, end = (span.start, span.end) if span.end else (None, None)
    survey = survey_run(database, run, wanted, start, end, groups, times)
    return [*rows_of(survey), *group_rows(survey)]


def group_rows(survey: Survey) -> Iterator[GroupRow]:
    """Of the groups that had a member within the span."""
    part = survey.slicing.parts["groups"]
    sizes = dict(zip(survey.slicing.groups, survey.last.careers["agents"][part], strict=True))
    for time, name, values in slice_values(survey):
        for group, value in zip(sizes, values[part], strict=False):
            if sizes[group] and (value is not None or time == survey.span.end):
                yield GroupRow(time, None, None, name, value, group)


def describe_groups(groups: FixedGroups, run: Run) -> Iterator[str]:
    """Caveats."""
    when = ("on " if run.epoch else "at time ") + show_time(run, groups.time)
    if not len(groups.ids):
        remedy = unless_on_page("; start later, with --from")
        yield f"Nobody had joined {when}, so all are newcomers{remedy}."
    elif groups.is_arbitrary:
        what = "number of games" if groups.by == "games" else groups.by
        yield f"Most players had the same {what} {when}, so their fifths are arbitrary."
