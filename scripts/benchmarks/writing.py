"""What simulating and recording cost."""

import json
import os
import shlex
import sqlite3
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from measuring import ELOWORLD, Cost, fresh, measure, report, simulate, total

from eloworld.store.opening import open_database

SIZES = ((75, 10_000), (1_000, 1_000), (10_000, 50))


def speed(options: Namespace, folder: Path) -> None:
    """Against the peer and the floor."""
    db = folder / "ours.db"
    for agents, until in SIZES:
        against_peer, against_floor = [], []
        for seed in options.seeds:
            ours = simulate(db, agents, until, seed).seconds
            if options.floor:
                floor = json.loads(measure([*shlex.split(options.floor), db]).output)["seconds"]
                against_floor.append((ours, floor))
            if options.peer:
                size = ["--agents", agents, "--until", until, "--seed", seed]
                peer = measure([*shlex.split(options.peer), fresh(folder / "peer.db"), *size])
                against_peer.append((peer.seconds, ours))
        for label, pairs in (("peer / ours", against_peer), ("ours / floor", against_floor)):
            if pairs:
                report(f"{agents:,} agents until {until:,}: {label}", pairs)
        print(f"  {db.stat().st_size / total(db, 'games'):.0f} bytes a game", flush=True)


def postgres(options: Namespace, folder: Path) -> None:
    """Against SQLite."""
    for size in SIZES if options.postgres else ():
        pairs = [
            (
                simulate(options.postgres, *size, s).seconds,
                simulate(folder / "a.db", *size, s).seconds,
            )
            for s in options.seeds
        ]
        report(f"{size[0]:,} agents until {size[1]:,}: Postgres / SQLite", pairs)


def length(options: Namespace, folder: Path) -> None:
    """A run ten times longer, also under turnover and with a slow database."""
    db = folder / "length.db"
    cases: list[tuple[str, int, Callable[[int, int], Cost]]] = [
        ("75 agents", 2_000, lambda until, seed: simulate(db, 75, until, seed)),
        ("1,000 agents", 300, lambda until, seed: simulate(db, 1_000, until, seed)),
        ("turnover", 2_000, lambda until, seed: simulate(db, 75, until, seed, "inflation")),
        ("slow database", 2_000, lambda until, seed: _against_a_lock(db, until, seed)),
    ]
    for label, until, run in cases:
        costs = [(run(10 * until, seed), run(until, seed)) for seed in options.seeds]
        name = f"{label}, until {10 * until:,} / {until:,}"
        report(f"{name}: time", [(long.seconds, short.seconds) for long, short in costs])
        report(f"{name}: memory", [(a.megabytes, b.megabytes) for a, b in costs], "MB")


def _against_a_lock(db: Path, until: float, seed: int) -> Cost:
    """A run while another program holds the write lock most of the time."""
    open_database(fresh(db), create=True).close()
    is_over = threading.Event()

    def hog() -> None:
        with closing(sqlite3.connect(db, timeout=60, isolation_level=None)) as connection:
            while not is_over.is_set():
                connection.execute("begin immediate")
                is_over.wait(0.4)
                connection.execute("commit")
                time.sleep(0.02)

    thread = threading.Thread(target=hog)
    thread.start()
    try:
        return simulate(str(db), 75, until, seed)
    finally:
        is_over.set()
        thread.join()


def crowd(options: Namespace, folder: Path) -> None:
    """A turn among 100,000 agents, and a turn among items."""
    db, peaks = folder / "crowd.db", []

    def turn(agents: int, until: float, seed: int, scenario: str = "classic") -> float:
        cost = simulate(db, agents, until, seed, scenario)
        peaks.append(cost.megabytes)
        return 1e6 * cost.seconds / total(db, "turns")

    pairs = [(turn(100_000, 50, seed), turn(1_000, 1_000, seed)) for seed in options.seeds]
    report("a turn with 100,000 agents / with 1,000", pairs, "µs")
    print(f"  {max(peaks):.0f} MB at the most", flush=True)
    pairs = [(turn(100, 10_000, seed, "arena"), turn(100, 10_000, seed)) for seed in options.seeds]
    report("a turn of arena / of classic, 100 agents", pairs, "µs")


def sweep(options: Namespace, folder: Path) -> None:
    """Two jobs against one job on one core."""

    def seconds(jobs: int, cores: set[int] | None) -> float:
        grid = ["classic", "--seeds", 40, "--jobs", jobs, "--db", fresh(folder / "sweep.db")]
        return measure([*ELOWORLD, "sweep", *grid], cores=cores).seconds

    one_core = {min(os.sched_getaffinity(0))}
    report(
        "40 runs: one job / two", [(seconds(1, one_core), seconds(2, None)) for _ in options.seeds]
    )
