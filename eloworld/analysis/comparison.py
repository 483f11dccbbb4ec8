"""What `compare` gives: a sweep's metrics, setting by setting, with intervals over seeds."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from eloworld import progress
from eloworld.analysis.intervals import Interval, mean_interval, paired_interval, without_noise
from eloworld.analysis.metrics.notes import grades_of_a_sweep
from eloworld.analysis.metrics.selection import Measure, Scope, Selection
from eloworld.analysis.sweep_groups import SweepGroups
from eloworld.analysis.sweep_measuring import SweepMeasurer
from eloworld.analysis.sweep_runs import SettingRuns, pairing_seed
from eloworld.analysis.tables import Table, as_html, title_of
from eloworld.option_names import unless_on_page
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.plugin_uses import mixed_versions
from eloworld.store.runs.sweeps import Sweep
from eloworld.words import counted

COLUMNS = (
    *("setting", "cohort", "grade", "metric", "n", "mean", "low", "high"),
    *("pairs", "difference", "difference_low", "difference_high"),
)
BySeed = dict[int, float | None]


class Estimate(NamedTuple):
    setting: SettingRuns
    value: Interval
    difference: Interval  # from its baseline, seed by seed

    @property
    def differs(self) -> bool:
        return self.difference.is_above(0) or self.difference.is_below(0)

    @property
    def parts(self) -> tuple[Interval, Interval]:
        return self.value, self.difference

    def as_baseline(self) -> "Estimate":
        return self._replace(difference=Interval(self.value.n, 0, 0, 0)) if self.value.n else self

    def show_difference(self) -> str:
        return self.difference.show(signed=True) + (" *" if self.differs else "")

    def show_seeds(self) -> str:
        """With the number of pairs, if that is less."""
        n, pairs = self.value.n, self.difference.n
        return f"{n} ({pairs} paired)" if 0 < pairs < n else str(n)


@dataclass(frozen=True)
class Comparison:
    sweep: Sweep
    baseline: Mapping[str, object]  # as it was asked for
    settings: list[SettingRuns] = field(repr=False)
    baselines: dict[SettingRuns, SettingRuns] = field(repr=False)
    selection: Selection = field(repr=False)
    estimates: dict[Measure, list[Estimate]] = field(repr=False)  # one for every setting
    courses: dict[Measure, dict[float, list[Estimate]]] = field(repr=False)  # by time
    caveats: list[str]  # what a reader must know before trusting the numbers
    gaps: list[str]  # those of the caveats that say why a value is missing
    groups: SweepGroups = field(repr=False)

    @property
    def keys(self) -> list[str]:
        return list(self.settings[0].values)

    @property
    def runs(self) -> list[Run]:
        return [run for setting in self.settings for run in setting.runs]

    @property
    def heading(self) -> str:
        count, varying = len(self.runs), ", ".join(self.keys) or "only the seed"
        return (
            f"Sweep {self.sweep.id} ({self.sweep.name}): {counted(count, 'run')}, "
            f"varying {varying}, measured {self.span_text}{self.groups.describe()}"
        )

    @property
    def span_text(self) -> str:
        (start, end), *others = {each.span for each in self.settings}
        fork = " (the fork)" if start == self.sweep.forked_at else ""
        last = "each setting's end" if others else f"{end:,.15g}"
        return f"from time {start:,.15g}{fork} to {last}"

    @property
    def baseline_text(self) -> str:
        bases = set(self.baselines.values())
        if not self.baseline or bases == {self.settings[0]}:
            return "the unchanged future" if self.settings[0].is_unchanged else "the first setting"
        values = " ".join(f"{key}={value}" for key, value in self.baseline.items())
        return values + (", with the other keys held equal" if len(bases) > 1 else "")

    @property
    def explanation(self) -> str:
        return (
            "Each mean over seeds is given ± its 95% interval (Student's t). A difference is from "
            f"{self.baseline_text}, paired by seed; * marks one whose interval excludes 0, as 1 in "
            "20 will by chance alone."
        )

    def rows(self) -> Rows:
        """After COLUMNS: each varied key, the baseline's setting, the span, and any group."""
        bases = {each: other.description for each, other in self.baselines.items()}
        has_groups = bool(self.selection.by)
        rows = (
            (
                *(setting.description, of.cohort, of.grade, of.name, *value, *difference),
                *(*setting.values.values(), bases.get(setting), *setting.span),
                *[self.selection.group_of(of)] * has_groups,
            )
            for of, estimates in self.estimates.items()
            for setting, value, difference in estimates
        )
        return Rows(
            (*COLUMNS, *self.keys, "baseline", "start", "end", *["group"] * has_groups), rows
        )

    def by_metric(self) -> dict[str, dict[Measure, list[Estimate]]]:
        """For reading: without what is undefined in every run."""
        grouped: defaultdict[str, dict[Measure, list[Estimate]]] = defaultdict(dict)
        for measure in self.selection.readable(self.estimates):
            if any(each.value.n for each in self.estimates[measure]):
                grouped[measure.name][measure] = self.estimates[measure]
        return dict(grouped)

    def tables(self) -> dict[str, Table]:
        """One for each metric."""
        columns = ["who", "setting", "seeds", "mean", *["difference"] * bool(self.baselines)]
        tables = {}
        for name, measures in self.by_metric().items():
            lines = [
                [
                    *(measure.who, each.setting.label, each.show_seeds()),
                    *(each.value.show(), each.show_difference()),
                ][: len(columns)]
                for measure, estimates in measures.items()
                for each in estimates
            ]
            note = self.selection.metric(name).explanation
            if any(measure.grade for measure in measures):
                note += " A grade holds different players under each setting."
            tables[name] = Table(title_of(self.selection, name), columns, lines, 2, note.strip())
        return tables

    def html(self) -> str:
        return as_html(self.heading, self.tables().values(), [self.explanation, *self.caveats])


@progress.stage("measuring")
def compare(
    database: Database,
    sweep: Sweep,
    scope: Scope,
    over_time: Collection[str] = (),
    averaged: bool = False,
) -> Comparison:
    """By default from the fork, or time 0, to the sweep's horizon, and against the first setting.

    Those named in `over_time` get `courses` too. With `averaged`, a metric that describes a
    moment is its mean over the span, and not its last value.
    """
    measurer = SweepMeasurer(database, sweep, scope)
    settings, selection, baselines = measurer.settings, measurer.selection, measurer.baselines

    # By measure and time, then by setting. The final values have no time, as horizons may differ.
    values: defaultdict[tuple[Measure, float | None], defaultdict[SettingRuns, BySeed]]
    values = defaultdict(lambda: defaultdict(dict))
    for setting, run, finals, rows in measurer.measure(bool(over_time), averaged):
        seed = pairing_seed(sweep, run)
        for row in finals:
            values[Measure.of(row), None][setting][seed] = row.value
        for row in (row for row in rows if row.name in over_time):
            values[Measure.of(row), row.time][setting][seed] = row.value

    estimates: dict[Measure, list[Estimate]] = {}
    courses: defaultdict[Measure, dict[float, list[Estimate]]] = defaultdict(dict)
    for measure, time in sorted(values, key=lambda key: (selection.order(key[0]), key[1] or 0)):
        found = _estimate(settings, baselines, values[measure, time])
        if time is None:
            estimates[measure] = found
        else:
            courses[measure][time] = found
    caveats = measurer.caveats(*_doubts(settings, baselines))
    if baselines and any(measure.grade for measure in estimates):
        caveats.append(grades_of_a_sweep())
    return Comparison(
        sweep,
        scope.baseline,
        settings,
        baselines,
        selection,
        estimates,
        dict(courses),
        caveats,
        measurer.gaps(),
        measurer.groups,
    )


def _estimate(
    settings: list[SettingRuns],
    baselines: Mapping[SettingRuns, SettingRuns],
    measured: defaultdict[SettingRuns, BySeed],
) -> list[Estimate]:
    plain = without_noise(v for each in measured.values() for v in each.values() if v is not None)
    values = {
        setting: {seed: plain[v] for seed, v in measured[setting].items() if v is not None}
        for setting in settings
    }
    return [
        Estimate(
            setting,
            mean_interval(values[setting].values()),
            paired_interval(
                values[setting], values[baselines[setting]] if setting in baselines else {}
            ),
        )
        for setting in settings
    ]


def _doubts(settings: list[SettingRuns], baselines: Mapping[SettingRuns, SettingRuns]) -> list[str]:
    doubts = [
        f"The baseline {each.description} has no finished run, so there are no differences from it."
        for each in dict.fromkeys(baselines.values())
        if not each.runs
    ]
    if any(len(each.runs) == 1 for each in settings):
        more = unless_on_page("a larger --seeds", "more seeds")
        doubts.append(f"Intervals need two or more seeds: repeat with {more}.")
    if len({run.rules_version for each in settings for run in each.runs}) > 1:
        doubts.append("The runs were made under different versions of the rules.")
    runs = [run for each in settings for run in each.runs]
    doubts += mixed_versions(runs, max(each.span.end for each in settings))
    if any(len({run.plugins is None for run in each.runs}) > 1 for each in settings):
        doubts.append("Some runs are from a release that did not record their plugins' versions.")
    return doubts
