"""Timing whole processes, and printing medians of paired ratios."""

import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[2]
ELOWORLD = [sys.executable, "-m", "eloworld"]


class SkippedError(Exception):
    """A part lacks something that it needs; the others go on."""


class Size(NamedTuple):
    agents: int
    until: float

    def __str__(self) -> str:
        return f"{self.agents:,} agents until {self.until:,}"


SIZES = (Size(75, 10_000), Size(1_000, 1_000), Size(10_000, 50))


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the process and its children together
    output: str


def measure(command: Sequence[object], quiet: bool = False, cores: set[int] | None = None) -> Cost:
    """Run a command to its end. A quiet one's output is thrown away."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began, peak, family = time.perf_counter(), 0, []
        process = psutil.Popen(
            [str(word) for word in command],
            stdout=subprocess.DEVNULL if quiet else output,
            stderr=errors,
            preexec_fn=(lambda: os.sched_setaffinity(0, cores)) if cores else None,
        )
        polls = 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                if polls % 100 == 0:
                    family = [process, *process.children(recursive=True)]
                if polls % 10 == 0:
                    peak = max(peak, sum(each.memory_info().rss for each in family))
            polls += 1
            time.sleep(0.005)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{shlex.join(map(str, command))} failed:\n{errors.read()}")
        return Cost(seconds, peak / 2**20, output.read())


def fresh(path: Path) -> Path:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    return path


def simulate(
    db: Path | str, agents: int, until: float, seed: int, scenario: str = "classic"
) -> Cost:
    """A file is made anew."""
    place = fresh(db) if isinstance(db, Path) else db
    size = ["--agents", agents, "--until", until]
    return measure([*ELOWORLD, "run", scenario, *size, "--seed", seed, "--db", place])


def total(db: Path, column: str) -> int:
    with closing(sqlite3.connect(db)) as connection:
        return int(connection.execute(f"select sum({column}) from run_totals").fetchone()[0])


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def ratio(pairs: Sequence[tuple[float, float]]) -> str:
    """The median of each pair's first over its second, and the range, as the manual gives them."""
    ratios = [first / second for first, second in pairs]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
    return f"{median(ratios):.2f}{spread}"


def report(label: str, pairs: Sequence[tuple[float, float]], unit: str = "s") -> None:
    """A row of a table: the ratio, and the median of each side."""
    first, second = (median(side) for side in zip(*pairs, strict=True))
    row(label, ratio(pairs), f"{first:,.5g} / {second:,.5g} {unit}")


def row(label: object, *cells: str) -> None:
    print(f"| {label!s:<56} |", *(f"{cell:<25} |" for cell in cells), flush=True)
