"""Checking a stranger's grid, and putting its runs in the database."""

from collections.abc import Collection
from math import prod

from eloworld.analysis.metrics.built_in import require_analysis
from eloworld.answer.question import WhatIf
from eloworld.errors import InputError
from eloworld.scenario.loading import PRESETS
from eloworld.scenario.overrides import parse_value
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import
from eloworld.store.runs.sweeps import Sweep
from eloworld.sweeps.completion import check_options
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.futures import make_futures
from eloworld.sweeps.grid import Grid, make_grid
from eloworld.sweeps.values import parse_varied, spell_varied
from eloworld.web.limits import Limits
from eloworld.web.requests import NewFutures, NewGrid, NewSweep, NewWhatIf
from eloworld.web.vetting import heeding_warnings, preset_named, vetted_keys

Keys = tuple[dict[str, list[str]], dict[str, object]]  # the varied ones, and the fixed
Planned = tuple[Grid | None, list[str], list[str]]  # with what does nothing, and the warnings


def enrol_sweep(
    database: Database, body: NewSweep, limits: Limits, plugins: Collection[str]
) -> tuple[Sweep, list[str]]:
    """The sweep, and the warnings. `plugins` are digests."""
    with heeding_warnings(body.strict) as warnings:
        varied, fixed = _keys(body, preset_named(body.scenario), limits)
        grid = make_grid(
            body.scenario, varied, body.seeds, fixed, until=body.until, agents=body.agents,
            vet=limits.check,
        )  # fmt: skip
    return _enrol(database, grid, body.name, limits, plugins), warnings


def enrol_futures(
    database: Database, run: Run, body: NewFutures, limits: Limits, plugins: Collection[str]
) -> tuple[Sweep, list[str]]:
    with heeding_warnings(body.strict) as warnings:
        varied, fixed = _keys(body, run.settings, limits)
        grid = make_futures(
            database, run, body.at, varied, body.seeds, fixed, body.until, vet=limits.check
        )
        limits.check_past(run, grid.at, len(grid))
    return _enrol(database, grid, body.name, limits, plugins), warnings


def enrol_whatif(
    database: Database,
    run: Run | None,
    body: NewWhatIf,
    limits: Limits,
    plugins: Collection[str],
    planned: Planned | None,
) -> tuple[Sweep | None, list[str], list[str]]:
    """The sweep, unless the change can do nothing; what does nothing, and why; and the warnings."""
    grid, idle, warnings = planned or plan_whatif(database, run, body, limits)
    sweep = None if grid is None else _enrol(database, grid, body.name, limits, plugins)
    return sweep, idle, warnings


def plan_whatif(database: Database, run: Run | None, body: NewWhatIf, limits: Limits) -> Planned:
    """Stores nothing."""
    require_analysis()
    from eloworld.answer.subjects import plan_for_run, plan_for_scenario

    with heeding_warnings(body.strict) as warnings:
        base = run.settings if run else preset_named(body.scenario)
        varied, fixed = _keys(body, base, limits)
        if not (varied or fixed):
            raise InputError("set: name a change, such as rating.k=32")
        now = vetted_keys(body.now, base, body.until, limits)
        vary = {key: list(map(parse_value, texts)) for key, texts in varied.items()}
        question = WhatIf(fixed, vary, now, body.at, body.until, seeds=body.seeds)
        if run is None:
            words = [body.scenario, *question.as_options()]
            plan = plan_for_scenario(body.scenario, question, words, limits.check)
        else:
            words = [str(run.id) if run.name in PRESETS else run.name, *question.as_options()]
            if is_import(run):
                limits.check_games(run)
            else:
                settings = 1 + prod(map(len, varied.values()))
                limits.check_past(run, body.at or run.time, settings * body.seeds)
            plan = plan_for_run(database, run, question, words, limits.check)
    return plan.grid, plan.idle, warnings


def _keys(body: NewGrid, base: Scenario, limits: Limits) -> Keys:
    varied = parse_varied(body.vary) if isinstance(body.vary, list) else spell_varied(body.vary)
    limits.check_sweep_size(body.seeds * prod(map(len, varied.values())))
    fixed = vetted_keys(body.set, base, body.until, limits)
    for key, texts in varied.items():
        for text in texts:
            vetted_keys(fixed | {key: parse_value(text)}, base, body.until, limits)
    return varied, fixed


def _enrol(
    database: Database, grid: Grid, name: str | None, limits: Limits, plugins: Collection[str]
) -> Sweep:
    check_options(database, name)
    limits.check_sweep_size(len(grid))
    limits.check_sweep_cost(grid.scenarios, grid.seeds)
    return enrol(database, grid, name, plugins).sweep
