"""A run at a glance, from its totals and its agents: the log itself is not read."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from eloworld.model.grades import GradeScale
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, read_run
from eloworld.store.schema import agents

TOP = 5


@dataclass(frozen=True)
class Ledger:
    """entries + exits + games + floors = pool, the sum of the ratings of those present."""

    entries: float
    exits: float
    games: float
    floors: float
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
            sa.func.sum(2 * agents.c.wins + agents.c.draws),
        ).group_by(agents.c.cohort)
        sums = {row[0]: row[1:] for row in connection.execute(by_cohort)}
        top = first(TOP, agents.c.rating.desc())
        risers, fallers = first(1, change.desc(), change > 0), first(1, change, change < 0)
    cohorts = []
    for name in filter(sums.__contains__, run.settings.cohorts):
        count, pool, mean_change, games, half_points = sums[name]
        cohorts.append(
            CohortSummary(
                name, count, pool / count, mean_change, int(games), int(games), int(half_points) / 2
            )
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
            float(sum(row[1] for row in sums.values())),
        ),
    )
