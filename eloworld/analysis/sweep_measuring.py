"""Measuring a sweep's runs one by one, each over its setting's span."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from eloworld import progress
from eloworld.analysis.metrics.built_in import load_metrics
from eloworld.analysis.metrics.by_group import AnyRow, measure_groups
from eloworld.analysis.metrics.custom import CustomMetrics
from eloworld.analysis.metrics.notes import MissingValues
from eloworld.analysis.metrics.selection import Measure, Scope, Selection
from eloworld.analysis.metrics.survey import scattered_times
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.analysis.sweep_groups import SweepGroups
from eloworld.analysis.sweep_runs import SettingRuns, find_baselines, read_settings
from eloworld.errors import InputError
from eloworld.option_names import unless_on_page
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.sweeps import Sweep

MOST_NAMED_RUNS = 10


class MeasuredRun(NamedTuple):
    setting: SettingRuns
    run: Run
    finals: list[AnyRow]
    rows: list[AnyRow]  # at every time that was taken


class SweepMeasurer:
    """By default from the fork, or time 0, to the sweep's horizon."""

    def __init__(self, database: Database, sweep: Sweep, scope: Scope) -> None:
        self._database = database
        self.settings = read_settings(database, sweep, scope.start, scope.end)
        self.baselines = find_baselines(self.settings, scope.baseline)
        if not (examples := [setting.runs[0] for setting in self.settings if setting.runs]):
            finishing = unless_on_page("repeat its command to finish it", "let it finish")
            advice = finishing if scope.end is None else "give an earlier --to"
            problem = f"sweep {sweep.id} ({sweep.name}) has no finished run to compare; {advice}."
            raise InputError(" ".join([problem, *self.exclusions()]))
        self.selection = Selection(examples, scope)
        self.groups = SweepGroups(database, sweep, self.settings, scope.fixed_by)
        self._custom = CustomMetrics(database, self.selection.metrics)
        self._missing = MissingValues(self.selection)

    def measure(self, over_time: bool, averaged: bool) -> Iterator[MeasuredRun]:
        """With `averaged`, a metric that describes a moment ends as its mean over the span."""
        database, metrics = self._database, self.selection.metrics
        means = {name for name, each in metrics.items() if averaged and each.is_momentary}
        runs = [(setting, run) for setting in self.settings for run in setting.runs]
        for done, (setting, run) in enumerate(runs):
            progress.show_runs(done, len(runs))
            span = setting.span
            rows: list[AnyRow] = [*self._custom.rows(run, span)]
            if (fixed := self.groups.of(run)) or averaged:
                times = scattered_times(span) if averaged else ()
                rows += measure_groups(database, run, metrics, span, fixed, times)
            else:
                rows += load_metrics(database, run, not over_time, metrics, *span)
            rows = [row for row in rows if Measure.of(row) in self.selection]
            self._missing.add(run, finals := _finals(rows, span, means))
            yield MeasuredRun(setting, run, finals, rows)

    def exclusions(self) -> list[str]:
        by_reason: defaultdict[str, list[int]] = defaultdict(list)
        for run_id, reason in sorted(each for s in self.settings for each in s.left_out.items()):
            by_reason[reason].append(run_id)
        parts = [
            f"{len(ids):,} {reason} (run{'s' * (len(ids) > 1)} "
            f"{', '.join(map(str, ids[:MOST_NAMED_RUNS]))}{', ...' * (len(ids) > MOST_NAMED_RUNS)})"
            for reason, ids in by_reason.items()
        ]
        return [f"Runs excluded: {'; '.join(parts)}."] if parts else []

    def caveats(self, *doubts: str) -> list[str]:
        """Once the runs have been measured."""
        problems = *self._custom.problems, *self.groups.caveats
        return [*self.exclusions(), *doubts, *problems, *self.gaps()]

    def gaps(self) -> list[str]:
        """Why values are missing."""
        return list(self._missing.notes(self._custom.troubled))


def _finals(rows: Sequence[AnyRow], span: TimeSpan, averaged: Collection[str]) -> list[AnyRow]:
    """The last rows; those of the averaged metrics have the mean of the times within the span."""
    within: defaultdict[Measure, list[float]] = defaultdict(list)
    for row in rows:
        if row.name in averaged and span.start < row.time < span.end and row.value is not None:
            within[Measure.of(row)].append(row.value)
    return [
        row._replace(value=fmean(values)) if (values := within.get(Measure.of(row))) else row
        for row in rows
        if row.time == span.end
    ]
