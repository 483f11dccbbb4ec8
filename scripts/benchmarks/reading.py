"""What reading costs in a run of five million games, against one a hundredth as long."""

import subprocess
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from measuring import ELOWORLD, measure, report, simulate, timed, total

AGENTS, LONG, SHORT = 1_000, 20_000, 200
# Moments spread over a run, as shares of its length.
MOMENTS = (0.23, 0.38, 0.51, 0.64, 0.77, 0.86, 0.97)


def reading(options: Namespace, folder: Path) -> None:
    """Commands and jumps in a long run."""
    runs = _long_and_short(folder)

    def compare(label: str, cost: Callable[[Path, float], float]) -> None:
        costs = [[cost(db, share * until) for db, until in runs.items()] for share in MOMENTS]
        report(f"{label}: long / short", [(long, short) for long, short in costs])

    def command(words: str) -> Callable[[Path, float], float]:
        def seconds(db: Path, time: float) -> float:
            arguments = words.format(time=time, soon=time + 1).split()
            return measure([*ELOWORLD, *arguments, "--db", db], quiet=True).seconds

        return seconds

    for words in ("runs", "show", "standings", "standings --at {time}"):
        compare(words.removesuffix(" {time}"), command(words))
    compare("replay --from", command("replay 1 --from {time} --to {soon}"))
    compare("career, 100 times the events", command("career 1 --format csv"))
    with served(*runs) as addresses:
        compare("a jump in the app", lambda db, time: _jump(addresses[db], time))


def streaming(options: Namespace, folder: Path) -> None:
    """Memory while a whole run is read."""
    runs = _long_and_short(folder)
    for words in (
        ["sql", "select * from games", "--format", "csv"],
        ["export", "--out", str(folder / "export"), "--force"],
    ):
        long, short = (measure([*ELOWORLD, *words, "--db", db], quiet=True) for db in runs)
        report(f"{words[0]}, memory: long / short", [(long.megabytes, short.megabytes)], "MB")


def _long_and_short(folder: Path) -> dict[Path, int]:
    runs = {folder / "long.db": LONG, folder / "short.db": SHORT}
    for db, until in runs.items():
        if not db.exists():
            simulate(db, AGENTS, until, 1)
        print(f"  {total(db, 'games'):,} games, {db.stat().st_size / 2**20:,.0f} MB", flush=True)
    return runs


def _jump(address: str, time: float) -> float:
    """The requests that the app makes while it follows an agent."""
    paths = (
        f"frames?from={time - 1}&to={time + 4}",
        f"agents/1/trail?from={max(time - 40, 0)}&to={time}&limit=1000",
        f"agents/1/career?to={time}&order=desc&limit=40",
        f"agents/1/career?from={time}&limit=40",
    )
    return timed(lambda: [urlopen(f"{address}/api/runs/1/{path}").read() for path in paths])


@contextmanager
def served(*files: Path) -> Iterator[dict[Path, str]]:
    servers, addresses = [], {}
    try:
        for db in files:
            command = [*ELOWORLD, "serve", "--port", "0", "--db", str(db)]
            servers.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
            words = (word for line in servers[-1].stderr or () for word in line.split())
            addresses[db] = next(word for word in words if word.startswith("http")).rstrip("/")
            _jump(addresses[db], 1)
        yield addresses
    finally:
        for server in servers:
            server.terminate()
            server.wait()
