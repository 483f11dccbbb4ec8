"""What an import costs. Run as a script, this is the floor that it is measured against."""

import csv
import random
import resource
import sqlite3
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from measuring import ELOWORLD, Cost, fresh, measure, report

GAMES, PLAYERS, GAMES_A_DAY = 1_000_000, 2_000, 300
ADDED = 20_000
FIRST_DAY = date(2010, 1, 1)
COLUMNS = (
    "run_id, seq, ended_at, challenger_id, opponent_id, result, expected, challenger_before,"
    " challenger_after, challenger_k, challenger_game, opponent_before, opponent_after,"
    " opponent_k, opponent_game, started_at"
)


def importing(options: Namespace, folder: Path) -> None:
    """A million games against csv, Elo and executemany; memory against a tenth of them."""
    from eloworld.store.opening import open_database

    large, small = (_history(folder / f"{games}.csv", games) for games in (GAMES, GAMES // 10))
    db = folder / "import.db"
    ours, tenth = [], []
    floors: dict[str, list[tuple[Cost, float]]] = {"indexed": [], "bare": []}
    for _ in options.seeds:
        ours.append(_with_cpu([*ELOWORLD, "import", large, "--db", fresh(db)]))
        tenth.append(measure([*ELOWORLD, "import", small, "--db", fresh(db)]))
        for table, costs in floors.items():
            open_database(fresh(db), create=True).close()
            costs.append(_with_cpu([sys.executable, __file__, large, db, table]))
    for table, costs in floors.items():
        pairs, label = list(zip(ours, costs, strict=True)), f"ours / floor, {table} table"
        report(f"{label}: time", [(a.seconds, b.seconds) for (a, _), (b, _) in pairs])
        report(f"{label}: CPU", [(a, b) for (_, a), (_, b) in pairs])
    peaks = [(a.megabytes, b.megabytes) for (a, _), b in zip(ours, tenth, strict=True)]
    report(f"{GAMES:,} games / {GAMES // 10:,}: memory", peaks, "MB")


def adding(options: Namespace, folder: Path) -> None:
    """Adding later games to a run that is ten times larger, against importing them alone."""
    header, *rows = _history(folder / "all.csv", 11 * ADDED).read_text().splitlines(keepends=True)
    (earlier := folder / "earlier.csv").write_text("".join([header, *rows[:-ADDED]]))
    (later := folder / "later.csv").write_text("".join([header, *rows[-ADDED:]]))
    db, pairs = folder / "import.db", []
    for _ in options.seeds:
        _, alone = _with_cpu([*ELOWORLD, "import", later, "--db", fresh(db)])
        measure([*ELOWORLD, "import", earlier, "--db", fresh(db)], quiet=True)
        _, added = _with_cpu([*ELOWORLD, "import", later, "--into", 1, "--db", db])
        pairs.append((added, alone))
    report(f"adding {ADDED:,} games / importing them alone: CPU", pairs)


def _with_cpu(command: Sequence[object]) -> tuple[Cost, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = measure(command, quiet=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return cost, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _history(path: Path, games: int) -> Path:
    draw = random.Random(1)
    with path.open("w") as file:
        file.write("date,home,away,result\n")
        for number in range(games):
            day = FIRST_DAY + timedelta(number // GAMES_A_DAY)
            first, second = draw.sample(range(PLAYERS), 2)
            file.write(f"{day},team {first},team {second},{draw.choice(('1', '0.5', '0'))}\n")
    return path


def _floor(history: str, db: str, table: str) -> None:
    """The rows that an import stores, into its own table or into one without any key or index."""
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.executescript("pragma synchronous = normal; pragma cache_size = -65536")
        connection.execute("create table bare as select * from game_log")
        target = "bare" if table == "bare" else "game_log"
        insert = f"insert into {target} ({COLUMNS}) values (?{', ?' * 15})"
        connection.executemany(insert, _rated(history))


def _rated(history: str) -> Iterator[tuple[float, ...]]:
    players: dict[str, list[float]] = {}  # id, rating, games
    with open(history, newline="") as file:
        rows = csv.reader(file)
        next(rows)
        for seq, (day, home, away, result) in enumerate(rows, 1):
            one = players.get(home) or players.setdefault(home, [len(players) + 1, 1000.0, 0])
            other = players.get(away) or players.setdefault(away, [len(players) + 1, 1000.0, 0])
            time, points = (date.fromisoformat(day) - FIRST_DAY).days, float(result)
            before, other_before = one[1], other[1]
            expected = 1 / (1 + 10 ** ((other_before - before) / 400))
            one[1] += 20 * (points - expected)
            other[1] -= 20 * (points - expected)
            one[2] += 1
            other[2] += 1
            yield (
                1, seq, time, one[0], other[0], points, expected, before, one[1], 20.0, one[2],
                other_before, other[1], 20.0, other[2], time,
            )  # fmt: skip


if __name__ == "__main__":
    _floor(*sys.argv[1:])
