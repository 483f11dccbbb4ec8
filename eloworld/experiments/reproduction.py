"""Testing claims: each world runs once for each seed, and gives every reading asked of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass

from eloworld.errors import InputError, suggest
from eloworld.experiments.claims import CLAIMS, Claim, Reading
from eloworld.experiments.grid import Grid, Setting
from eloworld.experiments.history import simulate
from eloworld.experiments.verdicts import Result, judge
from eloworld.experiments.worlds import Testbed
from eloworld.runs.pools import WorkerPool
from eloworld.scenario.loading import load_scenario

MAX_SEEDS = 1_000


@dataclass(frozen=True)
class Trial:
    world: Testbed
    seed: int
    readings: list[Reading]


@dataclass(frozen=True)
class Finding:
    claim: Claim
    condition: str
    result: Result

    @property
    def label(self) -> str:
        return self.condition if self.claim.source == "slides" else f"price {self.condition}"


Measured = tuple[Trial, list[float]]


def choose_claims(names: Sequence[str]) -> list[Claim]:
    """The claims of these names, or else all."""
    for name in names:
        if name not in CLAIMS:
            raise InputError(f"no claim '{name}'; {suggest(name, CLAIMS)}")
    return [claim for name, claim in CLAIMS.items() if name in names or not names]


def plan_trials(claims: Iterable[Claim], seeds: int) -> list[Trial]:
    if not 2 <= seeds <= MAX_SEEDS:
        raise InputError(f"seeds: must be from 2, for an interval, to {MAX_SEEDS:,}, not {seeds}")
    readings: defaultdict[Testbed, list[Reading]] = defaultdict(list)
    for claim in claims:
        for condition in claim.conditions:
            for reading in (claim.value, claim.control_value):
                readings[Testbed(reading.variant, condition)].append(reading)
    return [Trial(w, seed, readings[w]) for seed in range(1, seeds + 1) for w in readings]


def run_trials(pool: WorkerPool, trials: Iterable[Trial]) -> Iterator[Measured]:
    futures = {pool.submit(_measure, trial): trial for trial in trials}
    for future in as_completed(futures):
        yield futures[future], future.result()


def conclude(claims: Iterable[Claim], measured: Iterable[Measured]) -> list[Finding]:
    by_seed: defaultdict[tuple[Reading, str], list[float]] = defaultdict(list)
    for trial, values in sorted(measured, key=lambda each: each[0].seed):
        for reading, value in zip(trial.readings, values, strict=True):
            by_seed[reading, trial.world.condition].append(value)
    return [
        Finding(
            claim,
            condition,
            judge(
                claim.prediction,
                by_seed[claim.value, condition],
                by_seed[claim.control_value, condition],
            ),
        )
        for claim in claims
        for condition in claim.conditions
    ]


def as_grid(trials: Sequence[Trial]) -> Grid:
    """The same runs as a sweep, for those who want to keep them."""
    worlds = dict.fromkeys(trial.world for trial in trials)
    settings = [Setting({"world": world.name}, world.scenario()) for world in worlds]
    return Grid({"world": [world.name for world in worlds]}, settings, trials[-1].seed)


def _measure(trial: Trial) -> list[float]:
    scenario = load_scenario(trial.world.scenario(), {"record.moves": False})
    history = simulate(scenario, trial.seed)
    return [reading.take(history) for reading in trial.readings]
