"""The grid of a sweep: every combination of the varied values, each checked, times the seeds."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from math import prod
from typing import Any

from eloworld.errors import InputError, notices
from eloworld.runs.lifecycle import Plan
from eloworld.scenario.ignored import warn_of_clashes, warn_of_ignored_keys, why_ignored
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import dotted, leaves, nest, parse_value, value_at
from eloworld.scenario.settings import Scenario

MAX_SETTINGS = 10_000
MAX_RUNS = 100_000
# A quote opens a string only where a TOML value can begin, so that a bare O'Brien stays a word.
TOKEN = re.compile(r"""(?<![^\s,=\[{])(?:"(?:\\.|[^"\\])*"|'[^']*')|.""", re.DOTALL)

Varied = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Setting:
    labels: dict[str, str]  # each varied key's value, as text
    scenario: Scenario


@dataclass(frozen=True)
class Grid:
    varied: dict[str, list[str]]
    settings: list[Setting]
    seeds: int

    def __len__(self) -> int:
        return len(self.settings) * self.seeds

    def __iter__(self) -> Iterator[tuple[int, Setting]]:
        """Seed by seed, so that a sweep cut short still has whole pairs to compare."""
        return product(range(1, self.seeds + 1), self.settings)

    @property
    def digest(self) -> str:
        """The same for grids that differ at most in their number of seeds."""
        digest = sha256()
        for setting in self.settings:
            digest.update(json.dumps([setting.labels, setting.scenario.to_json()]).encode())
        return digest.hexdigest()


def parse_varied(options: Iterable[str]) -> dict[str, list[str]]:
    """Turn KEY=A,B,C texts into each key's values, still as TOML text."""
    varied: dict[str, list[str]] = {}
    for option in options:
        key, equals, listed = (part.strip() for part in option.partition("="))
        values = _split(listed)
        if not (key and equals and all(values)):
            raise InputError(f"'{option}' is not KEY=A,B,C, such as rating.k=16,32")
        if key in varied:
            raise InputError(f"{key}: is varied twice; list all its values in one --vary")
        varied[key] = values
    return varied


def make_grid(
    source: str | Scenario,
    varied: Varied,
    seeds: int,
    fixed: Mapping[str, Any] | None = None,
    *,
    until: float | None = None,
    agents: int | None = None,
) -> Grid:
    """Each setting is the scenario that `run` makes of the same options."""
    fixed = fixed or {}
    _check_size(varied, seeds)
    _check_keys(varied, {*fixed, *(() if until is None else ("until",))})
    settings: dict[str, Setting] = {}

    def load(keys: Mapping[str, Any], agents: int | None) -> Scenario:
        return build_scenario(source, keys, until, agents)

    for texts in product(*varied.values()):
        labels = dict(zip(varied, map(_label, texts), strict=True))
        values = dict(zip(varied, map(parse_value, texts), strict=True))
        try:
            scenario = load({**fixed, **values}, agents)
            Plan(scenario, seed=1)  # only the engine knows which strategies exist
            for key in values if agents is not None or len(values) > 1 else ():
                others = {name: value for name, value in values.items() if name != key}
                meant = load({**fixed, **others, key: values[key]}, None)
                _check_label(key, values[key], scenario, meant)
        except InputError as error:
            where = f" (in the setting {describe(labels)})" if labels else ""
            raise InputError(f"{error}{where}") from None
        warn_of_clashes(scenario, {**fixed, **values}, until, agents)
        setting = Setting(labels, scenario)
        if (first := settings.setdefault(describe(labels), setting)) is not setting:
            raise InputError(f"the setting {describe(first.labels)} is listed twice")
    labelled = {key: list(map(_label, texts)) for key, texts in varied.items()}
    grid = Grid(labelled, list(settings.values()), seeds)
    _warn_of_idle_settings(grid, varied, fixed)
    return grid


def describe(labels: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in labels.items())


def _split(listed: str) -> list[str]:
    """Cut at the commas that lie outside brackets, braces and quotes."""
    values, depth = [""], 0
    for token in TOKEN.findall(listed):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += token
    return [value.strip() for value in values]


def _label(text: str) -> str:
    value = parse_value(text)
    return value if isinstance(value, str) else text


def _check_label(key: str, value: Any, used: Scenario, meant: Scenario) -> None:
    """`meant` is the scenario in which this key has the last word."""
    dumps = used.model_dump(), meant.model_dump()
    for path, given in leaves(nest({key: value})):
        actual, wanted = (value_at(dump, path) for dump in dumps)
        if (actual is None) != (wanted is None) if given is True else actual != wanted:
            raise InputError(
                f"{dotted(path)}: the runs would not use the value that labels them, because "
                "--agents or another varied key replaces it"
            )


def _warn_of_idle_settings(grid: Grid, varied: Varied, fixed: Mapping[str, Any]) -> None:
    scenarios, seen = [each.scenario for each in grid.settings], dict[str, Setting]()
    warn_of_ignored_keys(scenarios, fixed)
    for setting in grid.settings:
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
