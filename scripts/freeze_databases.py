"""Store a small database of each kind as this release writes it, for later releases' tests to open.

usage: freeze_databases.py tests/store/released/COMMIT URL_OF_AN_EMPTY_POSTGRES_DATABASE

It uses only public names, so it can also be run with an earlier release's environment.
"""

import gzip
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import eloworld

EXAMPLES = Path(__file__).resolve().parents[1] / "docs" / "examples"
EVERY_FEATURE = {
    "rating": {"system": "glicko2", "floor": 480},
    "timing": {"seek": [0, 0.3], "challenge": [0, 0.3]},
    "cohorts.weak": {"count": 2, "skill": 0.1, "rating": 500, "strategy": "sandbagger"},
    "cohorts.weak.arrivals": {"rate": 0.05},
    "cohorts.weak.lifetime": [30, 90],
    "cohorts.weak.learning": {"rate": 0.02},
}
QUEUE = {
    "queue": {"window": 20, "widen": 2, "patience": 15},
    "cohorts.players": {"count": 8, "quitting": {"per_loss": 0.02}},
    "cohorts.players.breaks": {"after_games": 3, "length": [10, 40]},
    "changes.wider": {"at": 30, "set": {"queue": {"window": 30}}},
    "changes.to_come": {"at": 70, "every": 100, "reset": {"keep": 0.5}},
}
SEASONS = {
    "rating.advantage": 50,
    "changes.season": {"at": 300, "every": 365, "reset": {"keep": 0.8}},
}
# Repeating one of these commands goes on with its sweep.
SWEEPS = {
    "duels": "sweep duel --vary rating.k=8,32 --until 10",
    "futures": "fork finished --at 20 --set reset.keep=0.5",
    "unfinished": "sweep queue --agents 8 --vary queue.window=50,200 --until 40",
}


def fill(db: str) -> None:
    """A run and a sweep of each kind, finished and not."""
    load = eloworld.load_scenario
    finished = eloworld.run(load(agents=9), db=db, seed=1, until=40, name="finished")
    with interrupted():
        arena = load("arena", EVERY_FEATURE, agents=6, until=2_000)
        eloworld.run(arena, db=db, seed=2, name="interrupted", on_progress=press_ctrl_c)
    eloworld.fork(finished, at=20, settings={"rating.k": 16, "reset.keep": 0.5}, name="fork")
    eloworld.run(load("queue", QUEUE), db=db, seed=3, until=60, name="queue")
    require(db, "waits where left_at is null")
    changed = eloworld.run(load("seasons", agents=6), db=db, seed=4, until=270, name="changed")
    eloworld.resume(changed, settings={"rating.system": "weng-lin"}, until=300)
    with chdir(EXAMPLES):
        eloworld.import_games("club_games.csv", db=db, name="import", settings=SEASONS)

    for name in ("duels", "futures"):
        subprocess.run(sweep_command(name, 1, db), check=True)
    with subprocess.Popen(sweep_command("unfinished", 3, db)) as sweep:
        while not has(db, "runs where sweep_id = 3 and status = 'finished'"):
            time.sleep(0.02)
        sweep.send_signal(signal.SIGINT)
    require(db, "runs where sweep_id = 3 and status <> 'finished'")

    writer = multiprocessing.Process(target=run_until_killed, args=[db])
    writer.start()
    writer.join()
    require(db, "runs where name = 'killed' and status <> 'finished'")


def sweep_command(name: str, seeds: int, db: str) -> list[str]:
    options = "--name", name, "--seeds", str(seeds), "--jobs", "1", "--db", db
    return [sys.executable, "-m", "eloworld", *SWEEPS[name].split(), *options]


def press_ctrl_c(progress: eloworld.Progress) -> None:
    if progress.time > 900:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def interrupted() -> Iterator[None]:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        yield
    except KeyboardInterrupt:
        return
    sys.exit("error: the run ended before it was interrupted")


def run_until_killed(db: str) -> None:
    def die_after_a_commit(_: eloworld.Progress) -> None:
        time.sleep(3)  # so that the commit is of few rows
        if has(db, "runs where name = 'killed' and time > 0"):
            os.kill(os.getpid(), signal.SIGKILL)

    churn = eloworld.load_scenario("churn", agents=12, until=2_000)
    eloworld.run(churn, db=db, seed=5, name="killed", on_progress=die_after_a_commit)


def has(db: str, rows: str) -> bool:
    return bool(eloworld.query(f"select 1 from {rows} limit 1", db=db))


def require(db: str, rows: str) -> None:
    if not has(db, rows):
        sys.exit(f"error: there are no {rows}")


def main(folder: Path, postgres: str) -> None:
    if folder.exists():
        sys.exit(f"error: {folder} exists, and what was released does not change")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "frozen.db")
        fill(str(file))
        if Path(f"{file}-wal").exists():
            sys.exit("error: the SQLite file is still open")
        sqlite = file.read_bytes()
    fill(postgres)
    command = ["pg_dump", "--rows-per-insert=1000", "--no-owner", "--no-privileges", postgres]
    dump = subprocess.run(command, check=True, capture_output=True).stdout.splitlines(keepends=True)
    statements = b"".join(line for line in dump if not line.startswith((b"\\", b"--", b"SET ")))
    folder.mkdir(parents=True)
    (folder / "sqlite.db.gz").write_bytes(gzip.compress(sqlite))
    (folder / "postgres.sql.gz").write_bytes(gzip.compress(statements))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2]) if len(sys.argv) == 3 else sys.exit(__doc__)
