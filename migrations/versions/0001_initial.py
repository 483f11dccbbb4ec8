"""The first schema: runs, their logs, and the views that users read them through."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TYPES: dict[str, Any] = {
    "int": sa.Integer,
    "big": sa.BigInteger,
    "real": sa.Double,
    "text": sa.Text,
    "bool": sa.Boolean,
    "bytes": sa.LargeBinary,
}
# Each of these tables starts with run_id. The rest of its key, then its columns; ? is nullable.
RUN_TABLES = {
    "run_totals": (
        "",
        "big: turns events games draws rejections moves pickups spiteful_pickups joined retired;"
        "real: entry_points exit_points game_points floor_points",
    ),
    "run_settings": ("key", "text: key value"),
    "rules_changes": ("rules_version", "int: rules_version; real: time"),
    "leases": (
        "",
        "text: token host; big: pid; real: process_started heartbeat; bool: stop_requested",
    ),
    "snapshots": ("", "bytes: state"),
    "keyframes": ("time", "real: time; big: seq last_agent_id; bytes: agents item_returns"),
    "grades": ("level", "int: level; text: name; real: above? up_to?"),
    "items": ("id", "int: id; text: name; int: x y; real: spite_value"),
    "agents": (
        "id",
        "big: id; text: name cohort strategy;"
        "real: skill initial_skill true_rating? whim spite initial_rating; big: initial_games;"
        "int: initial_x initial_y; real: joined_at left_at? rating; text: grade;"
        "big: games wins draws losses; int: x y",
    ),
    "game_log": (
        "seq",
        "big: seq; real: started_at ended_at; big: challenger_id opponent_id; int: x y;"
        "text: accept_reason; real: challenger_score opponent_score result expected"
        " challenger_before challenger_after opponent_before opponent_after;"
        "big: challenger_game opponent_game;"
        "real: challenger_k? opponent_k? challenger_skill? opponent_skill?; text: thrown_by?",
    ),
    "rejections": (
        "seq",
        "big: seq; real: time; big: challenger_id target_id; int: x y;"
        "real: challenger_rating target_rating; text: reason",
    ),
    "pickups": (
        "seq",
        "big: seq; real: time; big: agent_id; text: item; int: x y; real: own_gain spite_value;"
        "int: opponents; real: spite_gain time_cost; bool: spiteful; int: item_id;"
        "real: returns_at rating",
    ),
    "adjustments": (
        "seq",
        "big: seq; real: time; big: agent_id; text: reason; real: rating_before rating_after",
    ),
    "moves": ("time agent_id", "big: agent_id; real: time; int: x y; big: target_id?"),
}
AGENT_INDEXES = {
    "game_log": ("challenger", "opponent"),
    "rejections": ("challenger", "target"),
    "pickups": ("agent",),
    "adjustments": ("agent",),
}
NO_NUMBER, NO_ID, NO_TEXT = (f"cast(null as {t})" for t in ("double precision", "bigint", "text"))
ACCEPT_REASON = "coalesce(nullif(g.accept_reason, ''), 'differential')"
# For each seat in a game: the other seat, its role in a career, its points and expected points.
SEATS = {
    "challenger": ("opponent", "challenger", "g.result", "g.expected"),
    "opponent": ("challenger", "target", "1 - g.result", "1 - g.expected"),
}


def upgrade() -> None:
    _create_catalog()
    for name, (key, columns) in RUN_TABLES.items():
        op.create_table(
            name,
            *_columns(f"big: run_id; {columns}"),
            sa.PrimaryKeyConstraint("run_id", *key.split()),
            sqlite_with_rowid=name in ("snapshots", "keyframes"),
        )
    op.create_table(
        "metrics", *_columns("big: run_id; real: time; text: cohort? grade? name; real: value?")
    )
    op.create_index("metrics_by_run", "metrics", ["run_id", "name"])
    op.create_index("agents_by_leaving", "agents", ["run_id", "left_at"])
    for table, seats in AGENT_INDEXES.items():
        for seat in seats:
            op.create_index(f"{table}_by_{seat}", table, [f"{seat}_id", "run_id", "seq"])
    op.execute(f"create view games as {_games()}")
    op.execute(f"create view rating_changes as {_rating_changes()}")
    op.execute(f"create view careers as {_careers()}")
    if op.get_bind().dialect.name == "sqlite":
        _teach_the_planner()


def _columns(groups: str) -> list[sa.Column[Any]]:
    return [
        sa.Column(name.rstrip("?"), TYPES[kind.strip()], nullable=name.endswith("?"))
        for kind, names in (group.split(":") for group in groups.split(";"))
        for name in names.split()
    ]


def _create_catalog() -> None:
    def identity() -> list[sa.Column[Any]]:
        serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
        return [
            sa.Column("id", serial, primary_key=True),
            sa.Column("name", sa.Text, nullable=False, unique=True),
        ]

    op.create_table(
        "sweeps", *identity(), *_columns("text: created_at definition"), sqlite_autoincrement=True
    )
    op.create_table(
        "runs",
        *identity(),
        *_columns("text: scenario; big: seed; text: config status; real: time until"),
        *_columns("text: version; int: rules_version; text: created_at"),
        sa.Column("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
        *_columns("text: origin error?"),
        sqlite_autoincrement=True,
    )


def _games() -> str:
    skills = ", ".join(
        f"""coalesce(g.{seat}_skill, (
            select a.initial_skill from agents a where a.run_id = g.run_id and a.id = g.{seat}_id
        )) as {seat}_skill"""
        for seat in SEATS
    )
    return f"""
        select g.run_id, g.seq, g.started_at, g.ended_at, g.challenger_id, g.opponent_id, g.x, g.y,
            {ACCEPT_REASON} as accept_reason, g.challenger_score, g.opponent_score, g.result,
            {skills}, g.thrown_by
        from game_log g"""


def _grade(rating: str) -> str:
    return f"""(
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or {rating} <= b.up_to)
        order by b.level limit 1)"""


def _rating_changes() -> str:
    by_games = [
        f"""
        select g.run_id, g.seq, g.{seat}_id as agent_id, g.ended_at as time,
            cast('game' as text) as reason,
            g.{seat}_before as rating_before, g.{seat}_after as rating_after,
            {_grade(f"g.{seat}_before")} as grade_before,
            {_grade(f"g.{seat}_after")} as grade_after,
            g.{seat}_game as game_number, g.{other}_id as opponent_id,
            cast({points} as double precision) as points,
            cast({expected} as double precision) as expected, g.{seat}_k as k
        from game_log g"""
        for seat, (other, _, points, expected) in SEATS.items()
    ]
    others = f"""
        select g.run_id, g.seq, g.agent_id, g.time, g.reason, g.rating_before, g.rating_after,
            {_grade("g.rating_before")}, {_grade("g.rating_after")},
            {NO_ID}, {NO_ID}, {NO_NUMBER}, {NO_NUMBER}, {NO_NUMBER}
        from adjustments g"""
    return " union all ".join([*by_games, others])


def _careers() -> str:
    games = [
        f"""
        select g.run_id, g.{seat}_id as agent_id, g.seq, g.ended_at as time,
            cast('game' as text) as event, cast('{role}' as text) as role,
            g.{other}_id as other_id, cast({points} as double precision) as points,
            g.{seat}_before as rating_before, g.{seat}_after as rating_after, g.x, g.y,
            g.{seat}_score as score, g.{other}_score as other_score,
            cast({ACCEPT_REASON} as text) as detail
        from game_log g"""
        for seat, (other, role, points, _) in SEATS.items()
    ]
    rejections = [
        f"""
        select run_id, {role}_id, seq, time, cast('rejection' as text), cast('{role}' as text),
            {other}_id, {NO_NUMBER}, {role}_rating, {role}_rating, x, y,
            {NO_NUMBER}, {NO_NUMBER}, reason
        from rejections"""
        for role, other in (("challenger", "target"), ("target", "challenger"))
    ]
    pickups = f"""
        select run_id, agent_id, seq, time, cast('pickup' as text), {NO_TEXT}, {NO_ID}, {NO_NUMBER},
            rating, rating, x, y, {NO_NUMBER}, {NO_NUMBER}, item
        from pickups"""
    return " union all ".join([*games, *rejections, pickups])


def _teach_the_planner() -> None:
    """Give SQLite the statistics of a typical database; with none, it scans a run for an agent."""
    statistics = [
        ("moves", "moves", "4000000 1000000 1 1"),
        ("agents", "agents", "40000 10000 1"),
        ("agents", "agents_by_leaving", "40000 10000 100"),
    ]
    for table, seats in AGENT_INDEXES.items():
        statistics.append((table, table, "4000000 1000000 1"))
        statistics += [(table, f"{table}_by_{seat}", "4000000 2000 500 1") for seat in seats]
    op.execute("analyze sqlite_master")
    for row in statistics:
        op.get_bind().exec_driver_sql("insert into sqlite_stat1 values (?, ?, ?)", row)
    op.execute("analyze sqlite_master")  # reloads them
