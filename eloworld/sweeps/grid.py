"""The grid of a sweep: every combination of the varied values, each checked, times the seeds."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product, zip_longest
from math import prod
from typing import Any

from eloworld.analysis.metrics.registry import METRICS, choose_metrics
from eloworld.errors import InputError, notices
from eloworld.option_names import option, unless_on_page
from eloworld.runs.lifecycle import Plan
from eloworld.scenario.fields import unused_later_keys
from eloworld.scenario.ignored import warn_of_clashes, warn_of_ignored_keys, why_ignored
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import (
    Key,
    dotted,
    leaves,
    matches,
    nest,
    overruled,
    parse_value,
    value_at,
)
from eloworld.scenario.settings import Scenario
from eloworld.scenario.toml_text import toml_value
from eloworld.sweeps.points import ListedPoint, Points, read_points
from eloworld.sweeps.values import MAX_SETTINGS, Vary, spell_varied
from eloworld.words import counted

MAX_RUNS = 100_000

Varied = Mapping[str, Sequence[str]]
Vet = Callable[[Scenario], None]  # may refuse a scenario, before any world is made of it


@dataclass(frozen=True)
class Setting:
    labels: dict[str, str]  # each varied key's value, as text
    scenario: Scenario


@dataclass(frozen=True)
class Grid:
    varied: dict[str, list[str]]
    settings: list[Setting]
    seeds: int
    # The built-in metrics that are stored for each run; None means all.
    metrics: list[str] | None = field(default=None, kw_only=True)
    # What the answer of a what-if needs besides the runs.
    question: dict[str, Any] | None = field(default=None, kw_only=True)
    is_listed: bool = field(default=False, kw_only=True)  # its settings are not every combination

    def __len__(self) -> int:
        return len(self.settings) * self.seeds

    def __iter__(self) -> Iterator[tuple[int, Setting]]:
        """Seed by seed, so that a sweep cut short still has whole pairs to compare."""
        return product(range(1, self.seeds + 1), self.settings)

    @property
    def scenarios(self) -> list[Scenario]:
        return [setting.scenario for setting in self.settings]

    def describe_size(self) -> str:
        counts = {"setting": len(self.settings), "seed": self.seeds, "run": len(self)}
        settings, seeds, runs = (counted(n, noun) for noun, n in counts.items())
        is_full = len(self) == len(self.settings) * self.seeds
        return f"{settings} × {seeds} = {runs}" if is_full else f"{runs} of {settings}"

    def plan(self, seed: int, setting: Setting) -> Plan:
        return Plan(setting.scenario, seed)

    def definition(self) -> dict[str, Any]:
        """The digest is the same for grids that differ at most in their number of seeds."""
        digest = sha256()
        for setting in self.settings:
            # Without keys that a stored sweep could not have had, so that it is still found.
            text = setting.scenario.model_dump_json(exclude=unused_later_keys(setting.scenario))
            digest.update(json.dumps([setting.labels, text]).encode())
        listed = [setting.labels for setting in self.settings] if self.is_listed else None
        optional = {"metrics": self.metrics, "question": self.question, "settings": listed}
        if self.question is not None:
            digest.update(json.dumps(self.question["real"]).encode())
        return {name: value for name, value in optional.items() if value is not None} | {
            "scenario": self.settings[0].scenario.name,
            "vary": self.varied,
            "digest": digest.hexdigest(),
            "until": [setting.scenario.until for setting in self.settings],
        }


def make_grid(
    source: str | os.PathLike[str] | Scenario,
    vary: Vary | None,
    seeds: int,
    fixed: Mapping[str, Any] | None = None,
    until: float | None = None,
    agents: int | None = None,
    points: Points | None = None,
    metrics: Sequence[str] = (),
    vet: Vet = lambda _: None,
) -> Grid:
    """Each setting is the scenario that `run` makes of the same options.

    Each of the `points` is tried with each combination in `vary`.
    """
    varied, fixed = spell_varied(vary), fixed or {}
    listed = [] if points is None else read_points(points)
    stored = [name for name in choose_metrics(metrics) if name in METRICS.built_in]

    def load(keys: Mapping[str, Any]) -> Scenario:
        vet(scenario := build_scenario(source, keys, until, agents))
        for path, count in leaves(nest({key: keys[key] for key in keys if key not in fixed})):
            is_scaled = agents is not None and matches(path, "cohorts.*.count")
            if is_scaled and scenario.cohorts[path[1]].count != count:
                raise _false_label(path, option("agents", None))
        warn_of_clashes(scenario, keys, until, agents)
        return scenario

    settings = make_settings(varied, seeds, fixed, until, load, listed)
    warn_of_idle_settings(settings, _values_in(listed) | varied, fixed)
    labels = _values_in([ListedPoint(each.labels) for each in settings])
    is_listed = any(
        mine is None or list(mine.labels.values()) != list(its or ())
        for mine, its in zip_longest(settings, product(*labels.values()))
    )
    return Grid(labels, settings, seeds, metrics=stored if metrics else None, is_listed=is_listed)


def _values_in(points: Sequence[ListedPoint]) -> dict[str, list[str]]:
    """Each key's distinct ones, in order."""
    keys = dict.fromkeys(key for point in points for key in point.texts)
    return {k: list(dict.fromkeys(p.texts[k] for p in points if k in p.texts)) for k in keys}


def make_settings(
    varied: Varied,
    seeds: int,
    fixed: Mapping[str, Any],
    until: float | None,
    load: Callable[[Mapping[str, Any]], Scenario],
    points: Sequence[ListedPoint] = (),
) -> list[Setting]:
    listed = _values_in(points)
    for key in listed.keys() & varied.keys():
        raise InputError(f"{key}: cannot be both varied and among the points")
    _check_size(max(len(points), 1) * prod(map(len, varied.values())), seeds)
    _check_keys(keys := {**listed, **varied}, {*fixed, *(() if until is None else ("until",))})
    settings: dict[str, Setting] = {}
    for point, combination in product(points or [ListedPoint({})], product(*varied.values())):
        texts = point.texts | dict(zip(varied, combination, strict=True))
        labels = {key: _label(text) for key, text in texts.items()}
        values = {key: parse_value(text) for key, text in texts.items()}
        try:
            for path, _, _ in overruled(values):
                raise _false_label(path, "another varied key")
            scenario = load({**fixed, **values})
            Plan(scenario, seed=1)  # only the engine knows which strategies exist
        except InputError as error:
            if point.place:
                raise InputError(f"{point.place}: {error}") from None
            where = f" (in the setting {describe(labels)})" if labels else ""
            raise InputError(f"{error}{where}") from None
        labels = {key: labels[key] if key in labels else _used(scenario, key) for key in keys}
        setting = Setting(labels, scenario)
        if (first := settings.setdefault(describe(labels), setting)) is setting:
            continue
        if not point.place:
            raise InputError(f"the setting {describe(first.labels)} is listed twice")
        notices.info(f"{point.place} repeats an earlier row, so it is run only once")
    return list(settings.values())


def _used(scenario: Scenario, key: str) -> str:
    """The label of a key that a point leaves as the scenario has it."""
    [(path, _)] = leaves(nest({key: 0}))
    return _label(toml_value(value_at(scenario.model_dump(include={path[0]}), path)))


def label_values(varied: Varied) -> dict[str, list[str]]:
    return {key: list(map(_label, texts)) for key, texts in varied.items()}


def describe(labels: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in labels.items())


def _label(text: str) -> str:
    value = parse_value(text)
    return value if isinstance(value, str) else str(text)


def _false_label(key: Key, cause: str) -> InputError:
    return InputError(
        f"{dotted(key)}: the runs would not use the value that labels them, as {cause} replaces it"
    )


def warn_of_idle_settings(
    settings: list[Setting], varied: Varied, fixed: Mapping[str, Any]
) -> None:
    scenarios, seen = [each.scenario for each in settings], dict[str, Setting]()
    warn_of_ignored_keys(scenarios, fixed)
    for setting in settings:
        if (twin := seen.setdefault(setting.scenario.to_json(), setting)) is not setting:
            both = f"{describe(twin.labels)} and {describe(setting.labels)}"
            notices.warning(f"the settings {both} are the same")
    for key, texts in varied.items():
        # Every number but 0 gets the same warnings, and a sample may have thousands.
        values = [parse_value(text) for text in texts]
        kinds = {"" if type(v) in (int, float) and v else repr(v): v for v in values}
        for value in kinds.values():
            warn_of_ignored_keys(scenarios, {key: value})
        for path, _ in leaves(nest({key: parse_value(texts[-1])})):
            reasons = {why_ignored(scenario, path) for scenario in scenarios}
            for reason in reasons - {None} if None in reasons else ():
                notices.warning(f"{dotted(path)} has no effect where {reason}")


def _check_size(settings: int, seeds: int) -> None:
    if isinstance(seeds, bool) or not hasattr(seeds, "__index__"):
        raise InputError(f"seeds: must be a whole number, not {seeds!r:.60}")
    if seeds < 1:
        raise InputError(f"seeds: must be at least 1, not {seeds}")
    if settings > MAX_SETTINGS:
        raise InputError(f"the grid has {settings:,} settings; the limit is {MAX_SETTINGS:,}")
    if settings * seeds > MAX_RUNS:
        raise InputError(f"the grid has {settings * seeds:,} runs; the limit is {MAX_RUNS:,}")


def _check_keys(varied: Varied, fixed: set[str]) -> None:
    for key in varied:
        if key in fixed:
            raise InputError(f"{key}: cannot be both varied and fixed")
        if key in ("seed", "agents"):
            name = "seeds" if key == "seed" else key
            instead = unless_on_page(option(name, "N"), option(name, None))
            instead += ", or vary cohorts.NAME.count" * (key == "agents")
            raise InputError(f"{key}: is not a scenario key; use {instead}")
