"""A run at a glance, from its totals and its agents: the log itself is not read."""

from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

import sqlalchemy as sa

from eloworld.engine.records import AgentRow
from eloworld.history.log import LogReader
from eloworld.model.agent import NEVER
from eloworld.model.grades import GradeScale
from eloworld.model.matching.waiting_list import wait_to_accept
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Reference, Run, read_run
from eloworld.store.runs.current import current_run
from eloworld.store.runs.status import Status
from eloworld.store.schema import agents

TOP = 5
AGENT_FIELDS = ("id", "name", "cohort", "rating", "initial_rating", "grade", "games")


@dataclass(frozen=True)
class Ledger:
    """entries + exits + games + floors + resets = pool, the sum of the ratings of those present."""

    entries: float
    exits: float
    games: float
    floors: float
    resets: float
    pool: float


@dataclass(frozen=True)
class CohortSummary:
    name: str
    agents: int
    mean_rating: float
    mean_change: float
    appearances: int  # the sum of its agents' games, so a game within the cohort counts twice
    games: int  # the same, under the name that release 0.1.0 gave it
    points: float


@dataclass(frozen=True)
class Summary:
    run: Run
    present: int
    grades: dict[str, int]  # top grade first
    cohorts: list[CohortSummary]
    top: list[dict[str, Any]]  # rows of `agents`
    riser: dict[str, Any] | None
    faller: dict[str, Any] | None
    ledger: Ledger
    why_no_games: str | None  # in a queue

    def as_record(self) -> dict[str, Any]:
        def brief(agent: dict[str, Any] | None) -> dict[str, Any] | None:
            return agent and {name: agent[name] for name in AGENT_FIELDS}

        return {
            **self.run.as_record(),
            "ledger": asdict(self.ledger),
            "grades": self.grades,
            "cohorts": [asdict(cohort) for cohort in self.cohorts],
            "top": [brief(agent) for agent in self.top],
            "riser": brief(self.riser),
            "faller": brief(self.faller),
        }


def current_summary(database: Database, run: Reference) -> Summary:
    """A busy or read-only database may still say "running" of a run whose writer has died."""
    found = current_run(database, run)
    summary = summarise(database, found.id)
    if found.status == Status.INTERRUPTED:
        return replace(summary, run=replace(summary.run, status=found.status))
    return summary


def summarise(database: Database, run_id: int) -> Summary:
    """Grades, cohorts, the top and the movers are of the agents still present."""
    change = agents.c.rating - agents.c.initial_rating
    with database.read() as connection:
        run = read_run(connection, run_id)

        def present(*columns: Any) -> sa.Select[*tuple[Any, ...]]:
            return sa.select(*columns).where(agents.c.run_id == run.id, agents.c.left_at.is_(None))

        def first(count: int, order: Any, *where: Any) -> list[dict[str, Any]]:
            query = present(agents).where(*where).order_by(order, agents.c.id).limit(count)
            return [row._asdict() for row in connection.execute(query)]

        by_grade = present(agents.c.grade, sa.func.count()).group_by(agents.c.grade)
        counts = {row[0]: row[1] for row in connection.execute(by_grade)}
        by_cohort = present(
            agents.c.cohort,
            sa.func.count(),
            sa.func.sum(agents.c.rating),
            sa.func.avg(change),
            sa.func.sum(agents.c.wins + agents.c.draws + agents.c.losses),
            sa.func.sum(agents.c.points),
        ).group_by(agents.c.cohort)
        sums = {row[0]: row[1:] for row in connection.execute(by_cohort)}
        top = first(TOP, agents.c.rating.desc())
        risers, fallers = first(1, change.desc(), change > 0), first(1, change, change < 0)
        why_no_games = _why_no_games(LogReader(connection, run))
    cohorts = []
    for name in filter(sums.__contains__, run.settings.timeline.cohorts):
        count, pool, mean_change, games, points = sums[name]
        cohorts.append(
            CohortSummary(name, count, pool / count, mean_change, int(games), int(games), points)
        )
    totals = run.totals
    return Summary(
        run,
        sum(counts.values()),
        {name: counts.get(name, 0) for name in reversed(GradeScale(run.settings.grades).names)},
        cohorts,
        top,
        next(iter(risers), None),
        next(iter(fallers), None),
        Ledger(
            totals.entry_points,
            0.0 - totals.exit_points,
            totals.game_points,
            totals.floor_points,
            totals.reset_points,
            float(sum(row[1] for row in sums.values())),
        ),
        why_no_games,
    )


def _why_no_games(log: LogReader) -> str | None:
    run = log.run
    queue = run.settings.timeline.rules_at(run.time).queue
    if queue is None or run.totals.games or not run.time:
        return None
    if run.totals.waits > run.totals.abandoned + run.totals.retired:
        return "games have begun, but none has ended yet"
    if not (match := run.settings.match).is_duel:
        return f"no parties that fill {match.sides} sides of {match.size} waited within one window"
    ratings = sorted(rating for (rating,) in log.rows(AgentRow, ["rating"]))
    if len(ratings) < 2:
        return "fewer than two agents have joined"
    gap = min(higher - lower for lower, higher in pairwise(ratings))
    closest, wait = (
        f"the closest two ratings are {gap:.4g} points apart",
        wait_to_accept(gap, queue),
    )
    if wait == NEVER and queue.widen:
        return f"{closest}, and queue.max_window is {queue.max_window:g}"
    if wait == NEVER:
        return f"{closest}, queue.window is {queue.window:g} and queue.widen is 0"
    needs = f"{closest}, which a window covers after a wait of {wait / TICKS_PER_UNIT:.4g}"
    if queue.patience and queue.patience.high * TICKS_PER_UNIT < wait:
        return f"{needs}, but queue.patience is at most {queue.patience.high:g}"
    if wait >= run.time * TICKS_PER_UNIT:
        return f"{needs}, longer than the run"
    if queue.wave:
        return f"no allowed pair was waiting at any wave (queue.wave is {queue.wave:g})"
    return "no two agents within each other's window were waiting at the same time"
