"""What a sweep gains from a second core, and what it spends on each run."""

import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import ELOWORLD, fresh, measure, report, total

SHORT_RUNS, SHORT_UNTIL = 1_000, 200


def sweep(options: Namespace, folder: Path) -> None:
    """Two jobs against one job on one core, and against the most that two cores can give."""
    cores = sorted(os.sched_getaffinity(0))[:2]

    def half_on(core: int) -> float:
        return _seconds(folder / f"half-{core}.db", 20, {core})

    pairs, limits = [], []
    for _ in options.seeds:
        one = _seconds(folder / "sweep.db", 40, {cores[0]})
        pairs.append((one, _seconds(folder / "sweep.db", 40, set(cores))))
        with ThreadPoolExecutor() as threads:
            limits.append((one, max(threads.map(half_on, cores))))
    report("40 runs: one job / two", pairs)
    report("40 runs: one job / two sweeps of 20 that share nothing", limits)


def short_runs(options: Namespace, folder: Path) -> None:
    """The share of a sweep of short runs that goes on starting and measuring them, in one pair.

    That is the sweep's time, less what one long run takes to simulate and store as many turns.
    Both have one core.
    """
    db, core = folder / "short.db", {min(os.sched_getaffinity(0))}
    whole = _seconds(db, SHORT_RUNS, core, "--until", SHORT_UNTIL)
    turns = total(db, "turns")
    long_run = ["classic", "--until", SHORT_RUNS * SHORT_UNTIL, "--seed", 1, "--db", fresh(db)]
    seconds = measure([*ELOWORLD, "run", *long_run], cores=core).seconds
    overhead = whole - seconds * turns / total(db, "turns")
    report(f"{SHORT_RUNS:,} runs until {SHORT_UNTIL}: overhead / total", [(overhead, whole)])


def _seconds(db: Path, runs: int, cores: set[int], *arguments: object) -> float:
    """A sweep of `classic`, with a job for each of these cores."""
    grid = ["classic", "--seeds", runs, "--jobs", len(cores), "--db", fresh(db), *arguments]
    return measure([*ELOWORLD, "sweep", *grid], cores=cores).seconds
