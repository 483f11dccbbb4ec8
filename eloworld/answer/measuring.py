"""A sweep's comparison, with only the metrics and groups that its answer needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eloworld.analysis.comparison import Comparison, Estimate, compare
from eloworld.analysis.intervals import Interval
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.selection import Measure, Scope
from eloworld.analysis.sampling.fixed_groups import NEWCOMERS
from eloworld.analysis.sweep_runs import SettingRuns, parting_time, read_settings
from eloworld.answer.changes import edits_between
from eloworld.answer.choosing import choose_groups, choose_metrics
from eloworld.answer.effects import REAL, SIMULATED, Effect, with_verdicts
from eloworld.scenario.limits import TICK, ticks
from eloworld.scenario.timeline import Edit
from eloworld.store.database import Database
from eloworld.store.runs.sweeps import Sweep


@dataclass(frozen=True)
class Evidence:
    comparison: Comparison
    time: float  # at which the settings part
    effects: list[Effect]  # in the order in which they are told
    measures: dict[tuple[str, str | None], Measure]  # by metric and group

    @property
    def facts(self) -> Mapping[str, Any]:
        return self.comparison.sweep.question or {}

    @property
    def subject(self) -> str:
        return str(self.facts.get("subject", f"the world '{self.comparison.sweep.scenario}'"))

    @property
    def time_unit(self) -> str:
        return "days" if self.facts.get("has_dates") else "time units"

    @property
    def pairs(self) -> dict[SettingRuns, SettingRuns]:
        """Each changed setting with its baseline, if both have runs."""
        return {a: b for a, b in self.comparison.baselines.items() if a.runs and b.runs}

    def course(self, setting: SettingRuns, effect: Effect) -> dict[float, Estimate]:
        """By the time since the change."""
        rows = self.comparison.courses.get(self.measures[effect.name, effect.group], {})
        place = self.comparison.settings.index(setting)
        return {time - self.time: row[place] for time, row in rows.items()}

    def edits(self, setting: SettingRuns) -> list[Edit]:
        before, after = (each.runs[0].settings for each in (self.pairs[setting], setting))
        return edits_between(before, after, self.time)


def gather(database: Database, sweep: Sweep, scope: Scope) -> Evidence:
    """From when the settings part. The scope's metrics replace those that suit the change."""
    settings = read_settings(database, sweep, scope.start, scope.end)
    time, runs = parting_time(sweep, settings), [each.runs[0] for each in settings if each.runs]
    named = [name for name in scope.metrics if not METRICS[name].across]
    overall, grouped = (named, named) if named else choose_metrics(runs, time)
    scope = scope._replace(
        metrics=list(dict.fromkeys([*overall, *grouped])),
        by=scope.by or choose_groups(database, runs, time),
        start=time if scope.start is None else scope.start,
    )
    comparison = compare(database, sweep, scope, over_time=scope.metrics, averaged=True)
    found = {(m.name, _group_of(m, comparison)): m for m in comparison.estimates}
    keys: list[tuple[str, str | None]] = [(name, None) for name in overall if (name, None) in found]
    keys += [key for name in grouped for key in found if key[0] == name and key[1]]
    measures = {key: found[key] for key in keys}
    effects = [*_real(comparison), *_simulated(comparison, measures)]
    return Evidence(comparison, time, with_verdicts(effects), measures)


def _group_of(measure: Measure, comparison: Comparison) -> str | None:
    """A cohort may have the name of a fixed group."""
    if measure.cohort and any(each.group == measure.cohort for each in comparison.estimates):
        return f"cohort {measure.cohort}"
    return measure.cohort or measure.group


def _real(comparison: Comparison) -> Iterator[Effect]:
    scores = (comparison.sweep.question or {}).get("real", {})
    for setting, baseline in comparison.baselines.items():
        if baseline.is_unchanged and (score := scores.get(setting.description)):
            yield Effect(
                *(REAL, setting.description, "log_loss", METRICS["log_loss"], None, ""),
                *(score["baseline_mean"], score["mean"], Interval(*score["difference"])),
            )


def _simulated(
    comparison: Comparison, measures: Mapping[tuple[str, str | None], Measure]
) -> Iterator[Effect]:
    for setting, baseline in comparison.baselines.items():
        is_testable = not (has_one_luck(setting) or has_one_luck(baseline))
        places = [comparison.settings.index(each) for each in (baseline, setting)]
        for (name, group), measure in measures.items():
            before, after = (comparison.estimates[measure][place] for place in places)
            if after.difference.n:
                who = _label(measure, comparison.groups.by)
                yield Effect(
                    *(SIMULATED, setting.description, name, METRICS[name], group, who),
                    *(before.value.mean, after.value.mean, after.difference, is_testable),
                )


def _label(measure: Measure, by: str | None) -> str:
    if measure.cohort:
        return f"cohort {measure.cohort}"
    return f"grade {measure.who}" if by == "grade" and measure.group != NEWCOMERS else measure.who


def has_one_luck(setting: SettingRuns) -> bool:
    """Whether a change's own seed makes its runs no independent trials."""
    last = ticks(max(setting.span.end, TICK))
    seedings = [run.settings.timeline.before(last).seeding for run in setting.runs[:2]]
    return len(seedings) == 2 and seedings[0] is not None and seedings[0] == seedings[1]
