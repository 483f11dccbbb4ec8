"""Testing claims: each world runs once for each seed, and gives every reading asked of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import nan
from operator import attrgetter
from pathlib import Path
from shutil import copy
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import eloworld.claims.measures  # noqa: F401 (it registers the claims' metrics)
from eloworld import progress
from eloworld.analysis.metrics.custom import take_custom
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.survey import survey_run
from eloworld.claims.claims import CLAIMS, Claim, Reading
from eloworld.claims.verdicts import Result, judge
from eloworld.claims.worlds import Testbed
from eloworld.errors import InputError, notices, suggest
from eloworld.runs import pools
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, start_run
from eloworld.runs.shipping import pack_plugins
from eloworld.scenario.loading import load_scenario
from eloworld.store.database import Database
from eloworld.store.opening import open_database
from eloworld.store.runs.catalog import Run
from eloworld.sweeps.completion import complete_grid, describe_finished
from eloworld.sweeps.grid import Grid, Setting
from eloworld.words import counted

MAX_SEEDS = 1_000
IN_ONE_BATCH = Options(batch_rows=10**6, spare_core=False, owns_process=True)


class Playout(NamedTuple):
    world: Testbed
    seed: int
    readings: set[Reading]


class Finding(NamedTuple):
    claim: Claim
    condition: str
    seeds: int
    result: Result

    @property
    def label(self) -> str:
        return self.condition if self.claim.source == "slides" else f"price {self.condition}"

    def as_record(self) -> dict[str, Any]:
        claim, result = self.claim, self.result
        seeds, difference, low, high = result.difference
        return {
            "source": claim.source, "claim": claim.name, "statement": claim.statement,
            "condition": self.label, "measure": claim.measure, "control": claim.control,
            "prediction": str(claim.prediction), "seeds": seeds, "value": result.value,
            "control_value": result.control, "difference": difference, "low": low, "high": high,
            "verdict": result.verdict,
        }  # fmt: skip


@dataclass(frozen=True)
class TrialGrid(Grid):
    """Its settings need not all have every seed."""

    cells: list[tuple[int, Setting]]

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[tuple[int, Setting]]:
        return iter(self.cells)


Measured = tuple[Playout, dict[Reading, float]]


def reproduce_claims(
    names: Sequence[str],
    seeds: int | None,
    jobs: int | None,
    keep_in: AbstractContextManager[Database | None],
    on_findings: Callable[[list[Finding]], object],
) -> None:
    """Given a database, it then stores the runs there as a sweep, which takes as long again."""
    claims = choose_claims(names)
    trials = plan_trials(claims, seeds)
    with pools.open_pool(pools.count_jobs(jobs, len(trials))) as pool, keep_in as database:
        notices.info(f"{counted(len(claims), 'claim')}, {len(trials):,} runs, on {pool.describe()}")
        on_findings(conclude(claims, run_trials(pool, trials), seeds))
        if database is not None:
            grid = as_grid(trials)
            sweep = complete_grid(pool, database, grid, None, pack_plugins(grid.scenarios, {}))
            notices.info(describe_finished(sweep, grid))


def choose_claims(names: Sequence[str]) -> list[Claim]:
    """The claims of these names, or else all."""
    for name in names:
        if name not in CLAIMS:
            raise InputError(f"no claim '{name}'; {suggest(name, CLAIMS)}")
    return [claim for name, claim in CLAIMS.items() if name in names or not names]


def plan_trials(claims: Iterable[Claim], seeds: int | None = None) -> list[Playout]:
    """Seed by seed. Without a number of seeds, each claim has its own."""
    if seeds is not None and not 2 <= seeds <= MAX_SEEDS:
        raise InputError(f"seeds: must be from 2 to {MAX_SEEDS:,}, not {seeds}")
    readings: defaultdict[tuple[Testbed, int], set[Reading]] = defaultdict(set)
    for claim in claims:
        its_seeds = range(1, (seeds or claim.seeds) + 1)
        for condition, reading, seed in product(claim.conditions, claim.readings, its_seeds):
            readings[Testbed(reading.variant, condition), seed].add(reading)
    return sorted((Playout(*key, each) for key, each in readings.items()), key=attrgetter("seed"))


def run_trials(pool: pools.WorkerPool, trials: Sequence[Playout]) -> list[Measured]:
    # Made here, because a worker that is killed cannot remove its own files.
    with TemporaryDirectory(prefix="eloworld-", ignore_cleanup_errors=True) as scratch:
        empty = Path(scratch, "empty.db")  # copying it is quicker than making a schema
        open_database(empty, create=True).close()
        futures = {pool.submit(partial(_measure, empty), trial): trial for trial in trials}
        with progress.stage(at_once=True):
            progress.show_runs(0, len(trials))
            for done, future in enumerate(as_completed(futures), 1):
                future.result()  # a failure need not wait for the others
                progress.show_runs(done, len(trials))
    return [(trial, future.result()) for future, trial in futures.items()]


def conclude(
    claims: Iterable[Claim], measured: Iterable[Measured], seeds: int | None = None
) -> list[Finding]:
    by_seed: defaultdict[tuple[Reading, str], list[float]] = defaultdict(list)
    for trial, values in sorted(measured, key=lambda each: each[0].seed):
        for reading, value in values.items():
            by_seed[reading, trial.world.condition].append(value)

    def find(claim: Claim, condition: str) -> Finding:
        # Only its own seeds, so that a verdict does not depend on which other claims are tested.
        count = seeds or claim.seeds
        values, controls = (by_seed[reading, condition][:count] for reading in claim.readings)
        return Finding(claim, condition, count, judge(claim.prediction, values, controls))

    return [find(claim, condition) for claim in claims for condition in claim.conditions]


def as_grid(trials: Sequence[Playout]) -> Grid:
    """The same runs as a sweep, for those who want to keep them."""
    worlds = dict.fromkeys(trial.world for trial in trials)
    settings = {world: Setting({"world": world.name}, world.scenario()) for world in worlds}
    cells = [(trial.seed, settings[trial.world]) for trial in trials]
    names = [world.name for world in worlds]
    return TrialGrid({"world": names}, list(settings.values()), trials[-1].seed, cells)


def _measure(empty: Path, trial: Playout) -> dict[Reading, float]:
    plan = Plan(load_scenario(trial.world.scenario(), {"record.moves": False}), trial.seed)
    with TemporaryDirectory(dir=empty.parent) as own, open_database(copy(empty, own)) as db:
        return take_readings(db, start_run(db, plan, options=IN_ONE_BATCH), trial.readings)


def take_readings(database: Database, run: Run, readings: set[Reading]) -> dict[Reading, float]:
    """NaN where there was nothing to measure."""
    built_in = {reading.metric for reading in readings} & set(METRICS.built_in)
    survey = survey_run(database, run, built_in) if built_in else None

    def take(reading: Reading) -> float:
        if survey and reading.metric in built_in:
            values = survey.samples[0 if reading.at_start else run.time][reading.metric].tolist()
            by_cohort = dict(zip([None, *survey.slicing.cohorts], values, strict=False))
        else:
            by_cohort = take_custom(database, run, reading.metric)
        parts = map(by_cohort.get, reading.cohorts)
        value = fmean(nan if part is None else part for part in parts)
        if reading.relative:
            return 100 * value / (by_cohort[None] or nan)
        return 100 * value if "share" in reading.metric else value

    return {reading: take(reading) for reading in readings}
