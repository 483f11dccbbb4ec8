"""What simulating and recording cost."""

import sqlite3
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from measuring import SIZES, Cost, SkippedError, fresh, report, simulate, total
from postgres_server import Server

from eloworld.store.opening import open_database


def postgres(options: Namespace, folder: Path) -> None:
    """Against SQLite."""
    if not (options.postgres or Server.is_available()):
        raise SkippedError("Postgres is not installed; name a database with --postgres")
    with ExitStack() as stack:
        url = options.postgres or stack.enter_context(Server(settings="")).url
        for size in SIZES:
            pairs = [
                (simulate(url, *size, seed).seconds, simulate(folder / "a.db", *size, seed).seconds)
                for seed in options.seeds
            ]
            report(f"{size}: Postgres / SQLite", pairs)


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
