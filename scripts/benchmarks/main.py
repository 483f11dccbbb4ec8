"""Eloworld's speed and memory: medians of paired whole-process runs, with their range."""

import os
import platform
import sqlite3
import tempfile
from argparse import ArgumentParser, Namespace
from inspect import getdoc
from pathlib import Path
from pkgutil import resolve_name

from measuring import SkippedError

# Each is a function of the options and a scratch folder. Its docstring heads its figures.
PARTS = {
    "speed": "comparing:speed",
    "release": "releases:release",
    "first-run": "releases:first_run",
    "postgres": "writing:postgres",
    "crowd": "writing:crowd",
    "sweep": "sweeping:sweep",
    "short-runs": "sweeping:short_runs",
    "metrics": "releases:metrics",
    "whatif": "releases:whatif",
    "tune": "releases:tune",
    "queue": "queueing:queue",
    "teams": "queueing:teams",
    "importing": "importing:importing",
    "adding": "importing:adding",
    "length": "writing:length",
    "reading": "reading:reading",
    "sql": "querying:sql",
    "drawing": "drawing:drawing",
    "streaming": "reading:streaming",
}


def read_options() -> Namespace:
    parser = ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    add("--pairs", type=int, help="pairs of runs for each figure; 3 by default, and 1 in first-run")
    add("--whole-peer", action="store_true", help="run the Mesa model in full, which is slow")
    add("--peer", help="another peer: a command that takes OUT.db --agents N --until T --seed S")
    add("--floor", help="another floor: a command that takes RUN.db and prints JSON with seconds")
    add("--postgres", metavar="URL", help="a scratch database; by default, a throwaway server")
    add("--games", type=Path, help="the file for tune; by default, the shipped example")
    add("--keep", type=Path, help="a folder in which to keep the long run for reuse")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part named {', '.join(sorted(unknown))}")
    if options.pairs is not None and options.pairs < 1:
        parser.error("--pairs must be at least 1")
    options.seeds = range(1, (options.pairs or 3) + 1)
    return options


def main() -> None:
    options = read_options()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or the peer would be timed compiling
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()},",
        f"SQLite {sqlite3.sqlite_version}. Each ratio is a median over pairs, with its range.",
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts or PARTS:
            part = resolve_name(PARTS[name])
            # Some parts reuse the runs that they find, so no two modules share a folder.
            folder = Path(options.keep or scratch, part.__module__)
            folder.mkdir(parents=True, exist_ok=True)
            print(f"\n{name}: {getdoc(part)}", flush=True)
            try:
                part(options, folder)
            except SkippedError as reason:
                print(f"  Skipped: {reason}.", flush=True)


if __name__ == "__main__":
    main()
