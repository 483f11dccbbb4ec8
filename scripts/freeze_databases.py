"""Store a small database of each kind under the newest schema, for later releases' tests to open.

usage: freeze_databases.py URL_OF_AN_EMPTY_POSTGRES_DATABASE
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import eloworld
from eloworld.runs.control import Control
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, start_run
from eloworld.store.runs.status import Status
from eloworld.store.schema import REVISIONS

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "tests" / "store" / "released" / REVISIONS[-1]
PUBLIC_NAMES = (
    "runs agents games rating_changes rejections moves pickups careers items run_totals"
    " sweeps run_settings metrics waits setting_changes"
)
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
}
SEASONS = {
    "rating.advantage": 50,
    "changes.season": {"at": 300, "every": 365, "reset": {"keep": 0.8}},
}


def fill(db: str) -> dict[str, int]:
    """A run of each kind and a sweep; give each public name's row count."""
    finished = eloworld.run(eloworld.load_scenario(agents=9), db=db, seed=1, until=40)
    plan = Plan(eloworld.load_scenario("arena", EVERY_FEATURE, agents=6, until=2_000), 2)
    control = Control()
    options = Options(lambda at: control.stop(Status.INTERRUPTED) if at.time > 900 else None)
    with eloworld.open_database(db) as database:
        start_run(database, plan, control, options)
    sweep = "sweep duel --vary rating.k=8,32 --seeds 1 --until 10 --jobs 1"
    subprocess.run([sys.executable, "-m", "eloworld", *sweep.split(), "--db", db], check=True)
    eloworld.fork(finished, at=20, settings={"rating.k": 16, "reset.keep": 0.5}, name="fork")
    eloworld.run(eloworld.load_scenario("queue", QUEUE), db=db, seed=3, until=60, name="queue")
    if not eloworld.query("select 1 from waits where left_at is null", db=db):
        sys.exit("error: nobody is left waiting in the queue; choose another seed")
    club = ROOT / "docs" / "examples" / "club_games.csv"
    eloworld.import_games(club, db=db, name="import", settings=SEASONS)
    return {
        name: eloworld.query(f"select count(*) as n from {name}", db=db)[0]["n"]
        for name in PUBLIC_NAMES.split()
    }


def main(postgres: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "frozen.db")
        counts = fill(str(file))
        sqlite = file.read_bytes()
    if fill(postgres) != counts:
        sys.exit("error: the Postgres database was not empty")
    command = ["pg_dump", "--rows-per-insert=1000", "--no-owner", "--no-privileges", postgres]
    dump = subprocess.run(command, check=True, capture_output=True).stdout.splitlines(keepends=True)
    statements = b"".join(line for line in dump if not line.startswith((b"\\", b"--", b"SET ")))
    FOLDER.mkdir(parents=True)
    (FOLDER / "sqlite.db.gz").write_bytes(gzip.compress(sqlite))
    (FOLDER / "postgres.sql.gz").write_bytes(gzip.compress(statements))
    (FOLDER / "counts.json").write_text(json.dumps(counts, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
