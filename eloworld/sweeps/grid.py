"""The grid of a sweep: every combination of the varied values, each checked, times the seeds."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product
from math import prod
from typing import Any

from eloworld.analysis.metrics.registry import METRICS, choose_metrics
from eloworld.errors import InputError, notices
from eloworld.runs.lifecycle import Plan
from eloworld.scenario.fields import unused_later_keys
from eloworld.scenario.ignored import warn_of_clashes, warn_of_ignored_keys, why_ignored
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import Key, dotted, leaves, matches, nest, overruled, parse_value
from eloworld.scenario.settings import Scenario
from eloworld.sweeps.values import Vary, spell_varied
from eloworld.words import counted

MAX_SETTINGS = 10_000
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
        optional = {"metrics": self.metrics, "question": self.question}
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
    *,
    until: float | None = None,
    agents: int | None = None,
    metrics: Sequence[str] = (),
    vet: Vet = lambda _: None,
) -> Grid:
    """Each setting is the scenario that `run` makes of the same options."""
    varied, fixed = spell_varied(vary), fixed or {}
    stored = [name for name in choose_metrics(metrics) if name in METRICS.built_in]

    def load(keys: Mapping[str, Any]) -> Scenario:
        vet(scenario := build_scenario(source, keys, until, agents))
        for path, count in leaves(nest({key: keys[key] for key in varied})):
            is_scaled = agents is not None and matches(path, "cohorts.*.count")
            if is_scaled and scenario.cohorts[path[1]].count != count:
                raise _false_label(path, "--agents")
        warn_of_clashes(scenario, keys, until, agents)
        return scenario

    settings = make_settings(varied, seeds, fixed, until, load)
    warn_of_idle_settings(settings, varied, fixed)
    return Grid(label_values(varied), settings, seeds, metrics=stored if metrics else None)


def make_settings(
    varied: Varied,
    seeds: int,
    fixed: Mapping[str, Any],
    until: float | None,
    load: Callable[[Mapping[str, Any]], Scenario],
) -> list[Setting]:
    _check_size(varied, seeds)
    _check_keys(varied, {*fixed, *(() if until is None else ("until",))})
    settings: dict[str, Setting] = {}
    for texts in product(*varied.values()):
        labels = dict(zip(varied, map(_label, texts), strict=True))
        values = dict(zip(varied, map(parse_value, texts), strict=True))
        try:
            for path, _, _ in overruled(values):
                raise _false_label(path, "another varied key")
            scenario = load({**fixed, **values})
            Plan(scenario, seed=1)  # only the engine knows which strategies exist
        except InputError as error:
            where = f" (in the setting {describe(labels)})" if labels else ""
            raise InputError(f"{error}{where}") from None
        setting = Setting(labels, scenario)
        if (first := settings.setdefault(describe(labels), setting)) is not setting:
            raise InputError(f"the setting {describe(first.labels)} is listed twice")
    return list(settings.values())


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
        for text in texts:
            warn_of_ignored_keys(scenarios, {key: parse_value(text)})
        for path, _ in leaves(nest({key: parse_value(texts[-1])})):
            reasons = {why_ignored(scenario, path) for scenario in scenarios}
            for reason in reasons - {None} if None in reasons else ():
                notices.warning(f"{dotted(path)} has no effect where {reason}")


def _check_size(varied: Varied, seeds: int) -> None:
    if isinstance(seeds, bool) or not hasattr(seeds, "__index__"):
        raise InputError(f"seeds: must be a whole number, not {seeds!r:.60}")
    if seeds < 1:
        raise InputError(f"seeds: must be at least 1, not {seeds}")
    settings = prod(map(len, varied.values()))
    if settings > MAX_SETTINGS:
        raise InputError(f"the grid has {settings:,} settings; the limit is {MAX_SETTINGS:,}")
    if settings * seeds > MAX_RUNS:
        raise InputError(f"the grid has {settings * seeds:,} runs; the limit is {MAX_RUNS:,}")


def _check_keys(varied: Varied, fixed: set[str]) -> None:
    for key in varied:
        if key in fixed:
            raise InputError(f"{key}: cannot be both varied and fixed")
        if key in ("seed", "agents"):
            instead = "--seeds N" if key == "seed" else "--agents N, or vary cohorts.NAME.count"
            raise InputError(f"{key}: is not a scenario key; use {instead}")
