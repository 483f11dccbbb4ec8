"""Eloworld's speed and memory: medians of paired whole-process runs, with their range."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

import writing
from queueing import queue
from reading import reading, streaming

PARTS = {
    part.__name__: part
    for part in (
        writing.speed,
        writing.postgres,
        writing.length,
        writing.crowd,
        writing.sweep,
        queue,
        reading,
        streaming,
    )
}


def main() -> None:
    parser = ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--peer", help="a command that takes OUT.db --agents N --until T --seed S")
    parser.add_argument("--floor", help="a command that takes RUN.db and prints JSON with seconds")
    parser.add_argument("--postgres", metavar="URL", help="a scratch database to add runs to")
    parser.add_argument("--pairs", type=int, default=3, help="pairs of runs for each figure")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to keep the long run for reuse"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part named {', '.join(sorted(unknown))}")
    options.seeds = range(1, options.pairs + 1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.parts or PARTS:
            print(f"{name}: {PARTS[name].__doc__}", flush=True)
            PARTS[name](options, folder)


if __name__ == "__main__":
    main()
