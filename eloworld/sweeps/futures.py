"""A sweep of futures: forks of one run at one time, each setting with the same fresh seeds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from eloworld.errors import InputError
from eloworld.option_names import option
from eloworld.runs.forking import (
    Past,
    as_change,
    change_name,
    changed_scenario,
    fork_time,
    rebuild_past,
)
from eloworld.runs.lifecycle import Plan
from eloworld.scenario.ignored import warn_of_clashes, warn_of_later_changes
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.opening import open_database
from eloworld.store.runs.catalog import Run, When
from eloworld.store.runs.sweeps import UNCHANGED
from eloworld.sweeps import grid
from eloworld.sweeps.grid import Grid, Setting, Vet
from eloworld.sweeps.values import Vary, spell_varied


@dataclass(frozen=True)
class Futures(Grid):
    parent: Run
    at: float
    change: str  # the name of the one that holds each future's seed
    past: Callable[[], Past]  # simulated when first needed, and only once

    def plan(self, seed: int, setting: Setting) -> Plan:
        scenario = build_scenario(setting.scenario, {f"changes.{self.change}.seed": seed})
        return Plan(scenario, self.parent.seed, past=self.past())

    def definition(self) -> dict[str, Any]:
        definition = super().definition()
        fork = {"parent_id": self.parent.id, "at": self.at, "change": self.change}
        return definition | {"digest": f"{definition['digest']}@{self.parent.id}", "fork": fork}


def make_futures(
    database: Database,
    run: Run,
    at: When,
    vary: Vary | None,
    seeds: int,
    fixed: Mapping[str, Any],
    until: float | None = None,
    vet: Vet = lambda _: None,
    shared: Mapping[str, Any] = {},
) -> Futures:
    """The first setting, `unchanged`, has neither the fixed keys nor the varied ones.

    It does have the shared keys, which the others may overrule.
    """
    at, base, varied = fork_time(run, at), run.settings, spell_varied(vary)
    if "until" in (*varied, *fixed):
        raise InputError(
            f"until: all futures end at one time; give it with {option('until', None)}"
        )
    name = change_name(base, at)
    # A later fresh seed would give every future the same luck from then on.
    common: dict[str, Any] = {f"changes.{name}.at": at}
    for other, change in base.changes.items():
        if change.seed is not None and change.at >= at:
            common[f'changes."{other}".seed'] = None

    def load(keys: Mapping[str, Any]) -> Scenario:
        edits = as_change(base, at, {**shared, **keys})
        vet(scenario := changed_scenario(base, at, edits | common, until))
        warn_of_clashes(scenario, keys, None, None)
        warn_of_later_changes(scenario, at, keys)
        return scenario

    keys = list(varied) or ["future"]
    settings = [Setting(dict.fromkeys(keys, UNCHANGED), load({}))]
    if settings[0].scenario.until == at:
        remedy = f"give the futures a later {option('until', None)}"
        raise InputError(f"until: run {run.id} ends at {at:.15g}; {remedy}")
    changed = grid.make_settings(varied, seeds, fixed, until, load)
    grid.warn_of_idle_settings(changed, varied, fixed)
    labels = grid.label_values(varied) or {"future": ["changed"] * bool(fixed)}
    if varied or fixed:
        settings += [
            Setting(each.labels or {"future": "changed"}, each.scenario) for each in changed
        ]

    @cache
    def past() -> Past:
        with open_database(database.location) as own:  # the caller may have closed its own
            return rebuild_past(own, run, at)

    return Futures(labels, settings, seeds, run, at, name, past)
