"""A sweep's settings: the span in which each is measured, and the runs that can be compared."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.errors import InputError, suggest
from eloworld.scenario.limits import MAX_TIME, TICKS_PER_UNIT
from eloworld.scenario.overrides import parse_value
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, When
from eloworld.store.runs.current import current_runs
from eloworld.store.runs.status import HALF_DELETED, Status
from eloworld.store.runs.sweeps import UNCHANGED, Sweep, settings_by_run

ADDED_CHANGE = re.compile(r"at_\d.*")  # as `resume --set` and `fork` name theirs
NO_RULES = {"changes", "until", "name", "description", "record", "calibration"}


@dataclass(eq=False)
class SettingRuns:
    values: dict[str, str]  # of the varied keys
    span: TimeSpan
    is_unchanged: bool  # the first of a sweep of futures, or of a what-if
    runs: list[Run] = field(default_factory=list)  # those that count
    left_out: dict[int, str] = field(default_factory=dict)  # why each of the others does not

    @property
    def label(self) -> str:
        return UNCHANGED if self.is_unchanged else ", ".join(self.values.values()) or "as given"

    @property
    def description(self) -> str:
        pairs = (f"{key}={value}" for key, value in self.values.items())
        return UNCHANGED if self.is_unchanged else " ".join(pairs)


def read_settings(
    database: Database, sweep: Sweep, start: When | None = None, end: When | None = None
) -> list[SettingRuns]:
    """From the definition, so that deleting or extending runs moves no baseline and no horizon."""
    if isinstance(start, date) or isinstance(end, date):
        raise InputError(f"sweep {sweep.id} has no dates; give times")
    runs = current_runs(database, is_member := schema.runs.c.sweep_id == sweep.id)
    values_of, keys = settings_by_run(database, is_member), sweep.varied
    grouped: dict[tuple[str, ...], list[Run]] = {tuple(s.values()): [] for s in sweep.settings}
    for run in runs:
        grouped[tuple(values_of[run.id][key] for key in keys)].append(run)
    shared_changes = set.intersection(*map(_change_names, runs)) if runs else set()
    start, settings = (sweep.forked_at or 0.0) if start is None else start, list[SettingRuns]()
    for (values, members), horizon in zip(grouped.items(), _horizons(sweep, runs), strict=True):
        span = TimeSpan(float(start), float(horizon if end is None else end))
        if not 0 <= span.start < span.end:
            raise InputError(
                f"there is nothing to measure from time {start:,.15g} to {span.end:,.15g}"
            )
        is_unchanged = sweep.starts_unchanged and not settings
        settings.append(SettingRuns(dict(zip(keys, values, strict=True)), span, is_unchanged))
        _sort_out(settings[-1], members, shared_changes)
    return settings


def parting_time(sweep: Sweep, settings: Sequence[SettingRuns]) -> float:
    """Up to which a seed gives the same past under every setting: the fork, a change, or 0."""
    if sweep.forked_at is not None:
        return sweep.forked_at
    scenarios = [each.runs[0].settings for each in settings if each.runs]
    if len({each.model_dump_json(exclude=NO_RULES) for each in scenarios}) != 1:
        return 0.0
    end = min(each.span.end for each in settings)
    futures = [
        {(e.tick, repr((e.effect, e.seeding))) for e in s.timeline.changes(0, end)}
        for s in scenarios
    ]
    tick, _ = min(set.union(*futures) - set.intersection(*futures), default=(0, ""))
    return tick / TICKS_PER_UNIT


def pairing_seed(sweep: Sweep, run: Run) -> int:
    assert run.seed is not None  # only imports have none
    return sweep.seed_of(run.seed, run.config)


def find_baselines(
    settings: Sequence[SettingRuns], baseline: Mapping[str, object]
) -> dict[SettingRuns, SettingRuns]:
    """What each is set against: the first, or the one with these values and its own other ones."""
    labels = {key: _label(settings, key, value) for key, value in baseline.items()}
    by_values = {tuple(each.values.values()): each for each in settings}
    uses_first = not labels or (settings[0].is_unchanged and UNCHANGED in labels.values())
    found = {
        each: settings[0] if uses_first else by_values.get(tuple((each.values | labels).values()))
        for each in settings
    }
    return {each: other for each, other in found.items() if other and other is not each}


def _label(settings: Sequence[SettingRuns], key: str, value: object) -> str:
    if key not in settings[0].values:
        raise InputError(
            f"baseline: the sweep does not vary '{key}'; {suggest(key, settings[0].values)}"
        )
    labels = list(dict.fromkeys(each.values[key] for each in settings))
    meant = parse_value(value) if isinstance(value, str) else value
    for label in sorted(labels, key=lambda each: each != value):
        if label == value or parse_value(label) == meant:
            return label
    raise InputError(f"baseline: {key} is never {value}; choose from {', '.join(labels)}")


def _horizons(sweep: Sweep, runs: Sequence[Run]) -> list[float]:
    least = min((run.until for run in runs), default=MAX_TIME)
    return sweep.horizons or [
        parse_value(each["until"]) if "until" in each else least for each in sweep.settings
    ]


def _sort_out(setting: SettingRuns, runs: Sequence[Run], shared_changes: set[str]) -> None:
    """A sweep does not store its scenarios, so a changed run is told by the others."""
    end = setting.span.end
    pasts = {run.id: _changes_before(run, end) for run in runs}
    usual = Counter(
        past
        for past in pasts.values()
        if not any(ADDED_CHANGE.fullmatch(name) and name not in shared_changes for name, _ in past)
    ).most_common(2)
    is_tied = len(usual) == 2 and usual[0][1] == usual[1][1]
    for run in runs:
        is_finished = run.status == Status.FINISHED
        if run.error == HALF_DELETED:
            setting.left_out[run.id] = "partly deleted"
        elif run.time < end or not (is_finished or run.until > end):
            setting.left_out[run.id] = (
                f"ended before time {end:,.15g}" if is_finished else run.status
            )
        elif is_tied:
            setting.left_out[run.id] = "with rules that differ within one setting"
        elif not usual or pasts[run.id] != usual[0][0]:
            setting.left_out[run.id] = f"with rules changed before time {end:,.15g}"
        else:
            setting.runs.append(run)


def _change_names(run: Run) -> set[str]:
    config: dict[str, Any] = json.loads(run.config)
    return set(config.get("changes", ()))


def _changes_before(run: Run, end: float) -> tuple[tuple[str, str], ...]:
    """Each one's name and effect. Seeds are left out, since futures differ in them."""
    eras = run.settings.timeline.eras if _change_names(run) else []
    return tuple(
        (era.name, repr((era.tick, era.effect)))
        for era in eras
        if era.has_effect and era.time < end
    )
