"""This checkout against the releases, which are taken from git's history."""

import csv
import os
import shutil
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import ELOWORLD, ROOT, SIZES, Cost, Size, SkippedError, fresh, measure, report, row

FIRST_RELEASE, RELEASE = "aaee181", "d5362d7"
EXAMPLE = ROOT / "docs" / "examples" / "club_games.csv"
QUESTION = "whatif", EXAMPLE, "--set", "reset.keep=0.5"
Version = Callable[..., Cost]  # runs an Eloworld command


def release(options: Namespace, folder: Path) -> None:
    """`classic` on SQLite against the last release, with the same Python and packages."""

    def seconds(eloworld: Version, size: Size, seed: int) -> float:
        arguments = "--agents", size.agents, "--until", size.until, "--seed", seed
        return eloworld("run", *arguments, "--db", fresh(folder / "release.db")).seconds

    versions = _versions(folder)
    for size in SIZES:
        pairs = _in_turns(options, *(partial(seconds, each, size) for each in versions))
        report(f"{size}: speed / {RELEASE}'s", pairs)


def metrics(options: Namespace, folder: Path) -> None:
    """A sweep of 60 short runs on one job, against the last release, which stores every metric."""

    def seconds(eloworld: Version, more: list[str], _seed: int) -> float:
        grid = "classic", "--until", 200, "--seeds", 60, "--jobs", 1
        return eloworld("sweep", *grid, *more, "--db", fresh(folder / "release.db")).seconds

    released, ours = _versions(folder)
    for label, more in (("every metric", []), ("one metric", ["--metric", "mean_rating"])):
        pairs = _in_turns(options, partial(seconds, released, []), partial(seconds, ours, more))
        report(f"{label}: speed / {RELEASE}'s", pairs)


def whatif(options: Namespace, folder: Path) -> None:
    """From the example file to the page, against the last release's `calibrate` and `sweep`."""
    (released, ours), db, world = _versions(folder), folder / "release.db", folder / "world.toml"

    def whole(_seed: int) -> float:
        return ours(*QUESTION, "--out", folder / "answer.html", "--db", fresh(db)).seconds

    def by_steps(_seed: int) -> float:
        released("import", EXAMPLE, "--db", fresh(db))
        steps = ["calibrate", "--out", world], ["sweep", world, "--vary", "rating.k=20,40"]
        return sum(released(*step, "--db", db).seconds for step in steps)

    whole(0), by_steps(0)  # these compile much that `run` does not import
    report(f"time / {RELEASE}'s", _in_turns(options, whole, by_steps))
    row("until a terminal shows progress", f"{_silence(*QUESTION, '--db', fresh(db)):.2f} s")


def tune(options: Namespace, folder: Path) -> None:
    """`rate --tune` with every system, against the last release."""
    versions, printed = _versions(folder), {}

    def seconds(eloworld: Version, _seed: int) -> float:
        db = fresh(folder / "release.db")
        eloworld("import", options.games or EXAMPLE, "--db", db)
        cost = eloworld("rate", "--tune", "--format", "csv", "--db", db)
        printed[eloworld] = {
            each["system"]: each for each in csv.DictReader(cost.output.splitlines())
        }
        return cost.seconds

    report(f"speed / {RELEASE}'s", _in_turns(options, *(partial(seconds, v) for v in versions)))
    for system in printed[versions[0]]:
        losses = (f"{float(printed[each][system]['log_loss']):.4f}" for each in versions)
        row(f"{system}: log loss in {RELEASE}, and now", *losses)


def first_run(options: Namespace, folder: Path) -> None:
    """`scripts/eloworld run` in new copies of the last commit and the first release, uncached."""

    def seconds(commit: str) -> float:
        tree = _export(commit, folder / "first-run")
        command = "env", "PIP_NO_CACHE_DIR=1", "PYTHONPATH=", tree / "scripts" / "eloworld"
        return measure([*command, "run", "--seed", 1, "--db", tree / "eloworld.db"]).seconds

    # One pair unless more are asked for, since each downloads every package again.
    times = [(seconds(FIRST_RELEASE), seconds("HEAD")) for _ in range(options.pairs or 1)]
    report(f"the first run: time / {FIRST_RELEASE}'s", [(ours, theirs) for theirs, ours in times])


def _versions(folder: Path) -> list[Version]:
    """The last release, and this checkout."""

    def run_in(tree: Path, *arguments: object) -> Cost:
        command = "env", f"PYTHONPATH={tree}", sys.executable, "-P", "-m", "eloworld"
        return measure([*command, *arguments])

    versions = [partial(run_in, tree) for tree in (_export(RELEASE, folder / "released"), ROOT)]
    for eloworld in versions:  # compiles what it imports
        eloworld("sweep", "--until", 10, "--seeds", 1, "--db", fresh(folder / "release.db"))
    return [*versions]


def _in_turns(options: Namespace, *sides: Callable[[int], float]) -> list[tuple[float, float]]:
    """A pair for each seed. Each of the two sides goes first every other time."""
    pairs = []
    for seed in options.seeds:
        times = {side: side(seed) for side in (sides if seed % 2 else sides[::-1])}
        pairs.append((times[sides[0]], times[sides[1]]))
    return pairs


def _silence(*arguments: object) -> float:
    """The seconds until a command first writes to its terminal."""
    screen, terminal = os.openpty()
    began, command = time.perf_counter(), [*ELOWORLD, *map(str, arguments)]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.read(screen, 1)
        seconds = time.perf_counter() - began
        process.kill()
    os.close(screen)
    os.close(terminal)
    return seconds


def _export(commit: str, tree: Path) -> Path:
    archive = tree.with_suffix(".tar")
    try:
        command = ["git", "archive", f"--output={archive.resolve()}", commit]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        raise SkippedError(f"this needs git, and a clone that has the commit {commit}") from None
    shutil.rmtree(tree, ignore_errors=True)
    shutil.unpack_archive(archive, tree)
    return tree
