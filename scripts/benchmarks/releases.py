"""This checkout against the releases, which are taken from git's history."""

import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from measuring import SIZES, Size, SkippedError, fresh, measure, report

ROOT = Path(__file__).resolve().parents[2]
FIRST_RELEASE, RELEASE = "aaee181", "d5362d7"


def release(options: Namespace, folder: Path) -> None:
    """`classic` on SQLite against the last release, with the same Python and packages."""
    released = _export(RELEASE, folder / "released")

    def seconds(tree: Path, size: Size, seed: int) -> float:
        command = "env", f"PYTHONPATH={tree}", sys.executable, "-P", "-m", "eloworld", "run"
        arguments = "--agents", size.agents, "--until", size.until, "--seed", seed
        return measure([*command, *arguments, "--db", fresh(folder / "release.db")]).seconds

    for tree in (released, ROOT):
        seconds(tree, Size(75, 10), 1)  # compiles what it imports
    for size in SIZES:
        pairs = []
        for seed in options.seeds:
            in_turn = (released, ROOT) if seed % 2 else (ROOT, released)
            times = {tree: seconds(tree, size, seed) for tree in in_turn}
            pairs.append((times[released], times[ROOT]))
        report(f"{size}: speed / {RELEASE}'s", pairs)


def first_run(options: Namespace, folder: Path) -> None:
    """`scripts/eloworld run` in new copies of the last commit and the first release, uncached."""

    def seconds(commit: str) -> float:
        tree = _export(commit, folder / "first-run")
        command = "env", "PIP_NO_CACHE_DIR=1", "PYTHONPATH=", tree / "scripts" / "eloworld"
        return measure([*command, "run", "--seed", 1, "--db", tree / "eloworld.db"]).seconds

    # One pair unless more are asked for, since each downloads every package again.
    times = [(seconds(FIRST_RELEASE), seconds("HEAD")) for _ in range(options.pairs or 1)]
    report(f"the first run: time / {FIRST_RELEASE}'s", [(ours, theirs) for theirs, ours in times])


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
