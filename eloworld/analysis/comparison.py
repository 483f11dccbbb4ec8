"""A sweep's final metrics, setting by setting, with intervals over seeds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from eloworld.analysis.custom import custom_rows
from eloworld.analysis.intervals import Interval, mean_interval, paired_interval
from eloworld.analysis.metrics import load_metrics
from eloworld.analysis.selection import Measure, Selection
from eloworld.errors import InputError
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_runs
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import Sweep, settings_by_run

NO_PAIRS = Interval(0, None, None, None)
COLUMNS = (
    *("setting", "cohort", "grade", "metric", "n", "mean", "low", "high"),
    *("pairs", "difference", "difference_low", "difference_high"),
)


class SettingRuns(NamedTuple):
    values: dict[str, str]  # of the varied keys
    runs: list[Run]  # those that count
    left_out: list[str]  # why each of the others does not

    @property
    def label(self) -> str:
        return ", ".join(self.values.values()) or "as given"

    @property
    def description(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.values.items())


class Estimate(NamedTuple):
    setting: SettingRuns
    value: Interval
    difference: Interval  # from the first setting, seed by seed

    def show_difference(self) -> str:
        differs = self.difference.is_above(0) or self.difference.is_below(0)
        return self.difference.show(signed=True) + (" *" if differs else "")

    def show_seeds(self) -> str:
        """With the number of pairs, if that is less."""
        n, pairs = self.value.n, self.difference.n
        return f"{n} ({pairs} paired)" if 0 < pairs < n else str(n)


class Comparison(NamedTuple):
    sweep: Sweep
    settings: list[SettingRuns]
    selection: Selection
    estimates: dict[Measure, list[Estimate]]  # each has one for every setting

    @property
    def keys(self) -> list[str]:
        return list(self.settings[0].values)

    def rows(self) -> Rows:
        """After COLUMNS, a column for each varied key."""
        rows = (
            (setting.description, cohort, grade, name, *value, *change, *setting.values.values())
            for (name, cohort, grade), estimates in self.estimates.items()
            for setting, value, change in estimates
        )
        return Rows((*COLUMNS, *self.keys), rows)

    def by_metric(self) -> dict[str, dict[Measure, list[Estimate]]]:
        """For reading: without what is undefined in every run."""
        grouped: defaultdict[str, dict[Measure, list[Estimate]]] = defaultdict(dict)
        for measure in self.selection.readable(self.estimates):
            if any(each.value.n for each in self.estimates[measure]):
                grouped[measure.name][measure] = self.estimates[measure]
        return dict(grouped)

    def caveats(self) -> list[str]:
        """What a reader must know before trusting the numbers."""
        caveats = []
        if left_out := Counter(why for each in self.settings for why in each.left_out):
            counts = ", ".join(f"{count} {why}" for why, count in sorted(left_out.items()))
            caveats.append(f"Runs excluded: {counts}.")
        if not self.settings[0].runs:
            caveats.append("The first setting has no finished run, so there are no differences.")
        if any(len(each.runs) == 1 for each in self.settings):
            caveats.append("Intervals need two or more seeds: repeat with a larger --seeds.")
        if len({run.rules_version for each in self.settings for run in each.runs}) > 1:
            caveats.append("The runs were made under different versions of the rules.")
        return caveats


def compare(
    database: Database,
    sweep: Sweep,
    metrics: Sequence[str] = (),
    cohorts: Sequence[str] = (),
    by_grade: bool = False,
    on_run: Callable[[int, int], None] = lambda done, total: None,
) -> Comparison:
    """Metrics that are missing or out of date are computed, and stored."""
    settings = read_settings(database, sweep)
    runs = [(place, run) for place, setting in enumerate(settings) for run in setting.runs]
    if not runs:
        raise InputError(
            f"sweep {sweep.id} ({sweep.name}) has no finished run; repeat its command to finish it"
        )
    scenarios = [setting.runs[0].settings for setting in settings if setting.runs]
    selection = Selection(scenarios, metrics, cohorts, by_grade)
    values: defaultdict[Measure, list[dict[int, float | None]]]
    values = defaultdict(lambda: [{} for _ in settings])
    for done, (place, run) in enumerate(runs):
        on_run(done, len(runs))
        custom = custom_rows(database, run, selection.metrics)
        for row in (*load_metrics(database, run, final_only=True), *custom):
            if (measure := Measure.of(row)) in selection:
                values[measure][place][run.seed] = row.value
    measures = sorted(values, key=selection.order)
    estimates = {measure: _estimate(settings, values[measure]) for measure in measures}
    return Comparison(sweep, settings, selection, estimates)


def read_settings(database: Database, sweep: Sweep) -> list[SettingRuns]:
    """In the order in which their values were given."""
    runs = current_runs(database, schema.runs.c.sweep_id == sweep.id)
    values_of, varied = settings_by_run(database, sweep), sweep.varied
    # From the definition, so that deleting the first setting's runs does not move the baseline.
    grouped: dict[tuple[str, ...], list[Run]] = {each: [] for each in product(*varied.values())}
    for run in runs:
        grouped[tuple(values_of[run.id][key] for key in varied)].append(run)
    return [_setting(dict(zip(varied, each, strict=True)), grouped[each]) for each in grouped]


def _setting(values: dict[str, str], runs: list[Run]) -> SettingRuns:
    setting, until = SettingRuns(values, [], []), min((run.until for run in runs), default=0)
    for run in runs:
        if run.status != Status.FINISHED:
            setting.left_out.append(run.status)
        elif run.until > until:
            setting.left_out.append("extended beyond the other runs")
        else:
            setting.runs.append(run)
    return setting


def _estimate(settings: list[SettingRuns], values: list[dict[int, float | None]]) -> list[Estimate]:
    return [
        Estimate(
            setting,
            mean_interval(by_seed.values()),
            NO_PAIRS if setting is settings[0] else paired_interval(by_seed, values[0]),
        )
        for setting, by_seed in zip(settings, values, strict=True)
    ]
