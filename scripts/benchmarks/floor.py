"""What a run costs with the model taken out: the limit for SimPy plus SQLite on one core.

usage: floor.py RUN.db

It times one empty SimPy timeout for each row of the run's log, and a bare `executemany` of those
rows into indexed tables, and prints the seconds as JSON.
"""

import json
import random
import sqlite3
import sys
import tempfile
import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import simpy

BATCH_ROWS = 50_000


class Table(NamedTuple):
    rows: str
    key: str
    indexed: tuple[str, ...]


TABLES = {
    # The constants stand for a game's two rating changes.
    "games": Table(
        "select seq, challenger_id a, opponent_id b, started_at, ended_at, x, y, accept_reason,"
        " challenger_score, opponent_score, result, 1000.1 a0, 1000.2 a1, 16 ak,"
        " 1000.3 b0, 1000.4 b1, 16 bk from games order by ended_at",
        "seq",
        ("a", "b"),
    ),
    "rejections": Table(
        "select seq, challenger_id a, target_id b, time, x, y, challenger_rating, target_rating"
        " from rejections order by time",
        "seq",
        ("a", "b"),
    ),
    "moves": Table(
        "select agent_id a, time, x, y, target_id from moves order by time", "a, time", ()
    ),
}


def time_simpy(agents: int, events: int) -> float:
    clock = simpy.Environment()

    def idle() -> Generator[simpy.Event, None, None]:
        yield clock.timeout(random.random())
        while True:
            yield clock.timeout(1)

    for _ in range(agents):
        clock.process(idle())
    began = time.perf_counter()
    clock.run(events / agents)
    return time.perf_counter() - began


def time_inserts(source: sqlite3.Connection, sink: sqlite3.Connection) -> tuple[float, int]:
    """Copy the run's rows; give the seconds spent writing, and the number of rows."""
    sink.executescript(
        "pragma journal_mode = wal; pragma synchronous = normal; pragma cache_size = -65536"
    )
    seconds, copied = 0.0, 0
    for name, table in TABLES.items():
        cursor = source.execute(table.rows)
        columns = [column[0] for column in cursor.description]
        sink.execute(
            f"create table {name} ({', '.join(columns)}, primary key ({table.key})) without rowid"
        )
        for column in table.indexed:
            sink.execute(f"create index {name}_{column} on {name} ({column})")
        insert = f"insert into {name} values ({', '.join('?' * len(columns))})"
        while rows := cursor.fetchmany(BATCH_ROWS):
            began = time.perf_counter()
            sink.executemany(insert, rows)
            sink.commit()
            seconds += time.perf_counter() - began
            copied += len(rows)
    return seconds, copied


def main(run: Path) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(sqlite3.connect(f"{run.resolve().as_uri()}?mode=ro", uri=True)) as source,
        closing(sqlite3.connect(Path(folder, "floor.db"))) as sink,
    ):
        (agents,) = source.execute("select count(*) from agents").fetchone()
        inserts, events = time_inserts(source, sink)
    loop = time_simpy(agents, events)
    figures = {"events": events, "simpy": loop, "sqlite": inserts, "seconds": loop + inserts}
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
