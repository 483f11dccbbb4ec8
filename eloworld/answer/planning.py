"""A question about a simulated world, as a grid whose first setting is unchanged."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from eloworld.answer.changes import why_idle
from eloworld.answer.margins import MARGIN
from eloworld.answer.question import WhatIf
from eloworld.errors import InputError
from eloworld.option_names import option, unless_on_page
from eloworld.runs.forking import as_change, change_name, changed_scenario, fork_time
from eloworld.scenario.ignored import warn_of_clashes, warn_of_later_changes
from eloworld.scenario.limits import TICK
from eloworld.scenario.loading import build_scenario, load_scenario
from eloworld.scenario.matchmaking import Matchmaking
from eloworld.scenario.overrides import nest
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.sweeps import UNCHANGED
from eloworld.sweeps.futures import make_futures
from eloworld.sweeps.grid import (
    Grid,
    Setting,
    Varied,
    Vet,
    label_values,
    make_settings,
    warn_of_idle_settings,
)

# These, or a whole table, say how agents are to meet. Any other key of that table only tunes it.
CHOOSING_KEYS = {"schedule.pairing", "schedule.fixtures"}


class SweepPlan(NamedTuple):
    grid: Grid | None  # None if the change can do nothing
    idle: list[str]  # a sentence for each part of the change that can do nothing


def plan_whole_runs(
    source: Scenario | str, question: WhatIf, vet: Vet, has_scores: bool = False
) -> SweepPlan:
    """They differ from time 0, or from the question's time.

    With real games that have scores, the margin does something even though no run shows it.
    """
    at, now = question.at or 0.0, dict(question.now)
    resets = _take_resets(now)
    base = load_scenario(source, now, until=question.until, agents=question.agents)
    base = build_scenario(base, as_change(base, TICK, resets))
    if not 0 <= at < base.until:
        raise InputError(f"at: must be from 0 to before the end, {base.until:,.15g}, not {at:g}")
    varied, idle = _without_absent_tables(base, question.varied)
    if not varied:
        return SweepPlan(None, idle)
    # At time 0 nobody has joined yet, so a reset waits a tick. All settings have the change,
    # or a comparison would take those that do for runs that were altered afterwards.
    when = at or TICK
    is_added = at or _take_resets(dict(varied))
    common = {f"changes.{change_name(base, when)}.at": when} if is_added else {}

    def load(keys: Mapping[str, Any]) -> Scenario:
        from_start = {} if at else dict(keys)
        later = keys if at else _take_resets(from_start)
        scenario = build_scenario(base, from_start)
        vet(scenario := changed_scenario(scenario, at, as_change(base, when, later) | common))
        warn_of_clashes(scenario, keys, None, None)
        warn_of_later_changes(scenario, at, keys)
        return scenario

    changed = make_settings(varied, question.seeds, {}, None, load)
    settings = [Setting(dict.fromkeys(varied, UNCHANGED), load({})), *changed]
    plan = _unless_idle(Grid(label_values(varied), settings, question.seeds), at, idle, has_scores)
    if plan.grid:
        simulated = {key: v for key, v in varied.items() if not (has_scores and key == MARGIN)}
        warn_of_idle_settings(changed, simulated, {})
    return plan


def plan_futures(database: Database, run: Run, question: WhatIf, vet: Vet) -> SweepPlan:
    """From the run's end, for as long again."""
    if question.agents is not None:
        raise InputError(f"agents: the futures of run {run.id} keep its agents")
    if not run.time:
        raise InputError(f"run {run.id} has not begun; resume it, or name its scenario")
    at = fork_time(run, run.time if question.at is None else question.at or TICK)
    until = max(2 * at, run.time) if question.until is None else question.until
    varied, idle = _without_absent_tables(run.settings, question.varied)
    if not varied:
        return SweepPlan(None, idle)
    grid = make_futures(database, run, at, varied, question.seeds, {}, until, vet, question.now)
    return _unless_idle(grid, at, idle)


def _take_resets(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: keys.pop(key) for key in list(keys) if "reset" in nest({key: 0})}


def _without_absent_tables(world: Scenario, varied: Varied) -> tuple[Varied, list[str]]:
    """Anywhere else a queue's key adds a queue, which would change far more than was asked."""
    absent = {way.name for way in Matchmaking.__subclasses__()} - {world.matchmaking.name}
    absent -= {key.partition(".")[0] for key in (CHOOSING_KEYS | absent) & varied.keys()}
    tables = {key: table for key in varied if (table := key.partition(".")[0]) in absent}
    idle = [
        f"{key} does nothing here: this world has no {table}. To give it one, "
        + unless_on_page(
            f"add {option('now', {key: '...'})}", f"set that key in {option('now', None)}"
        )
        for key, table in tables.items()
    ]
    return {key: texts for key, texts in varied.items() if key not in tables}, idle


def _unless_idle(grid: Grid, at: float, idle: list[str], has_scores: bool = False) -> SweepPlan:
    unchanged, *changed = grid.scenarios
    reasons = [why_idle(unchanged, each, at or TICK, has_scores) for each in changed]
    if all(reasons):
        return SweepPlan(
            None, [*idle, *(f"This does nothing: {r}." for r in dict.fromkeys(reasons))]
        )
    return SweepPlan(replace(grid, metrics=[]), idle)  # the answer measures what it needs
