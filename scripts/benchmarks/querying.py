"""What users' queries cost on both databases, against a scan of the run."""

import json
import re
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from measuring import ROOT, report, simulate, timed
from postgres_server import Server

from eloworld.store.database import Database
from eloworld.store.opening import open_database
from eloworld.store.sql.user_sql import run_query

# Each has several hundred thousand seats.
RUNS = {"classic": (75, 11_500), "squads": (1_000, 4_000)}
VIEWS = {"rating_changes": "reason = 'game'", "seats": "true", "careers": "event = 'game'"}
SCAN = """select count(*), sum(rating_after - rating_before), sum(points), max(time), max(agent_id)
    from {view} where run_id = 1"""
BY_NUMBER = """select count(*), avg(b.rating_after - a.rating_after)
    from rating_changes a join rating_changes b
        on b.run_id = a.run_id and b.agent_id = a.agent_id and b.game_number = a.game_number + 2
    where a.run_id = 1"""
OF_EACH_VIEW = {
    "two games later": """
        with numbered as (
            select agent_id, rating_after,
                row_number() over (partition by agent_id order by seq) as game_number
            from {view} where run_id = 1 and {is_game})
        select count(*), avg(b.rating_after - a.rating_after) from numbered a
        join numbered b on b.agent_id = a.agent_id and b.game_number = a.game_number + 2""",
    "longest streaks": """
        select agent_id, max(wins) as longest from (
            select agent_id, sum(points) as wins from (
                select agent_id, points, sum(case when points < 1 then 1 else 0 end)
                    over (partition by agent_id order by seq) as streak
                from {view} where run_id = 1 and {is_game}) games
            where points = 1 group by agent_id, streak) streaks
        group by agent_id order by longest desc limit 10""",
    "head to head, all": """
        select a.agent_id, b.agent_id, count(*) as games, sum(a.points) as points
        from {view} a join {view} b on b.run_id = a.run_id and b.seq = a.seq
        where a.run_id = 1 and a.agent_id < b.agent_id and a.points <> b.points
        group by 1, 2 order by games desc limit 10""",
    "head to head, two": """
        select count(*), sum(a.points)
        from {view} a join {view} b on b.run_id = a.run_id and b.seq = a.seq
        where a.run_id = 1 and a.agent_id = 3 and b.agent_id = 5""",
    "one agent": "select count(*), sum(points) from {view} where run_id = 1 and agent_id = 3",
    "one agent, by name": """
        select count(*), sum(v.points)
        from {view} v join agents a on a.run_id = v.run_id and a.id = v.agent_id
        where a.run_id = 1 and a.name = '{name}'""",
}


def sql(options: Namespace, folder: Path) -> None:
    """Queries against a scan, which sums five columns of the same view inside the database."""
    for preset, size in RUNS.items():
        with ExitStack() as stack:
            places: dict[str, Path | str] = {"SQLite": folder / "sql.db"}
            if Server.is_available():  # always its own, since the run must be the first
                places["Postgres"] = stack.enter_context(Server(settings="")).url
            for kind, place in places.items():
                simulate(place, *size, 1, preset)
                with open_database(place) as database:
                    _compare(database, f"{kind}, {preset}", len(options.seeds))


def _compare(database: Database, label: str, pairs: int) -> None:
    def seconds(query: str) -> float:
        return timed(lambda: deque(run_query(database, query, seconds=60), 0))

    def against_scan(query: str, view: str = "rating_changes") -> list[tuple[float, float]]:
        return [(seconds(query), seconds(SCAN.format(view=view))) for _ in range(pairs)]

    [(name,)] = run_query(database, "select name from agents where id = 3")
    report(f"{label}: the join by game_number", against_scan(BY_NUMBER))
    for view, is_game in VIEWS.items():
        for title, query in OF_EACH_VIEW.items():
            text = query.format(view=view, is_game=is_game, name=name)
            report(f"{label}, {view}: {title}", against_scan(text, view))
    examples = {query: against_scan(query) for query in _examples()}
    slowest = max(examples, key=lambda query: median(a / b for a, b in examples[query]))
    report(f"{label}: the slowest of {len(examples)} examples", examples[slowest])
    print(f"  {' '.join(slowest.split())}", flush=True)


def _examples() -> Iterator[str]:
    """Those of the manual and the app, all asked of run 1."""
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    in_app = json.loads((ROOT / "eloworld/web/app/sql/examples.json").read_text())
    for query in (
        *re.findall(r"```sql\n(.*?)```", pages, re.DOTALL),
        *re.findall(r'sql "(select [^"]*)"', pages),
        *(example["sql"] for example in in_app),
    ):
        if re.search("^select", query, re.MULTILINE):
            yield re.sub(r"run_id = (\d+|:run)", "run_id = 1", query)
