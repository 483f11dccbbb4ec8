"""Checking a stranger's grid, and putting its runs in the database."""

from collections.abc import Collection
from math import prod

from eloworld.analysis.metrics import require_analysis
from eloworld.experiments.enrolment import enrol
from eloworld.experiments.futures import make_futures
from eloworld.experiments.grid import Grid, make_grid, parse_varied
from eloworld.experiments.values import spell_varied
from eloworld.runs.forking import fork_time
from eloworld.scenario.overrides import parse_value
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, check_run_name
from eloworld.store.runs.sweeps import Sweep
from eloworld.web.limits import Limits
from eloworld.web.vetting import heeding_warnings, preset_named, vetted_keys
from eloworld.web.wishes import NewFutures, NewGrid, NewSweep

Keys = tuple[dict[str, list[str]], dict[str, object]]  # the varied ones, and the fixed


def enrol_sweep(
    database: Database, wish: NewSweep, limits: Limits, plugins: Collection[str]
) -> tuple[Sweep, list[str]]:
    """The sweep, and the warnings. `plugins` are digests."""
    with heeding_warnings(wish.strict) as warnings:
        varied, fixed = _keys(wish, preset_named(wish.scenario), limits)
        grid = make_grid(
            wish.scenario, varied, wish.seeds, fixed, until=wish.until, agents=wish.agents,
            vet=limits.check,
        )  # fmt: skip
    return _enrol(database, grid, wish.name, limits, plugins), warnings


def enrol_futures(
    database: Database, run: Run, wish: NewFutures, limits: Limits, plugins: Collection[str]
) -> tuple[Sweep, list[str]]:
    at = fork_time(run, wish.at)
    with heeding_warnings(wish.strict) as warnings:
        varied, fixed = _keys(wish, run.settings, limits)
        grid = make_futures(
            database, run, at, varied, wish.seeds, fixed, wish.until, vet=limits.check
        )
        limits.check_past(run, at, len(grid))
    return _enrol(database, grid, wish.name, limits, plugins), warnings


def _keys(wish: NewGrid, base: Scenario, limits: Limits) -> Keys:
    varied = parse_varied(wish.vary) if isinstance(wish.vary, list) else spell_varied(wish.vary)
    limits.check_sweep_size(wish.seeds * prod(map(len, varied.values())))
    fixed = vetted_keys(wish.set, base, wish.until, limits)
    for key, texts in varied.items():
        for text in texts:
            vetted_keys(fixed | {key: parse_value(text)}, base, wish.until, limits)
    return varied, fixed


def _enrol(
    database: Database, grid: Grid, name: str | None, limits: Limits, plugins: Collection[str]
) -> Sweep:
    require_analysis()
    if name is not None:
        check_run_name(name)
    limits.check_sweep_size(len(grid))
    limits.check_sweep_cost(grid.scenarios, grid.seeds)
    return enrol(database, grid, name, plugins).sweep
