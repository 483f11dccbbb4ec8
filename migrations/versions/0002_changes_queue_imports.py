"""Changes in mid-run and forks, the queue's waits, and room for games that were not simulated."""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

NULLABLE = {
    "runs": "seed",
    "agents": "strategy skill initial_skill whim spite initial_x initial_y x y",
    "game_log": "x y accept_reason challenger_score opponent_score",
}
NO_NUMBER, NO_ID, NO_TEXT, NO_CELL = (
    f"cast(null as {kind})" for kind in ("double precision", "bigint", "text", "integer")
)
ACCEPT_REASON = "case when g.accept_reason = '' then 'differential' else g.accept_reason end"
# For each seat in a game: the other seat, its role in a career, and its points.
SEATS = {
    "challenger": ("opponent", "challenger", "g.result"),
    "opponent": ("challenger", "target", "1 - g.result"),
}


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    _allow_nulls(is_sqlite)
    _add_columns()
    _create_tables()
    for name, query in (("games", _games()), ("careers", _careers()), ("waits", _waits())):
        if is_sqlite:
            op.execute(f"drop view if exists {name}")
        # Replacing keeps a Postgres view's grants, and users' own views of it.
        op.execute(f"create {'' if is_sqlite else 'or replace'} view {name} as {query}")
    if is_sqlite:  # as in 0001, so that the planner finds an agent's waits by the index
        op.execute(
            "insert into sqlite_stat1 values ('wait_log', 'wait_log', '4000000 1000000 1 1'),"
            " ('wait_log', 'wait_log_by_agent', '4000000 2000 500 1')"
        )
        op.execute("analyze sqlite_master")


def _allow_nulls(is_sqlite: bool) -> None:
    if not is_sqlite:
        for table, columns in NULLABLE.items():
            for column in columns.split():
                op.alter_column(table, column, nullable=True)
        return
    run = op.get_bind().exec_driver_sql
    for table, columns in NULLABLE.items():
        sql = run("select sql from sqlite_master where name = ?", (table,)).scalar_one()
        names = "|".join(columns.split())
        sql = re.sub(rf"(\s(?:{names}) \w+) NOT NULL", r"\1", sql)
        try:
            _edit_catalog(table, sql)
        except sa.exc.OperationalError as error:
            if "may not be modified" not in str(error):
                raise
            _rebuild(table, sql)


def _edit_catalog(table: str, sql: str) -> None:
    """SQLite allows this edit, which spares copying every game, unless in defensive mode."""
    run = op.get_bind().exec_driver_sql
    version = run("pragma schema_version").scalar_one()
    run("pragma writable_schema = on")
    try:
        run("update sqlite_master set sql = ? where name = ?", (sql, table))
        run(f"pragma schema_version = {version + 1}")
    finally:
        run("pragma writable_schema = reset")


def _rebuild(table: str, sql: str) -> None:
    """Under its own name, so that views are left alone. All that a drop takes is put back."""
    run = op.get_bind().exec_driver_sql
    attached = run(
        "select sql from sqlite_master where lower(tbl_name) = ? and type <> 'table' and sql <> ''",
        (table,),
    ).all()
    sources = {
        table: "true",
        "sqlite_sequence": f"name = '{table}'",
        "sqlite_stat1": f"tbl = '{table}'",
    }
    for name, rows in sources.items():
        run(f"create temporary table kept_{name} as select * from main.{name} where {rows}")
    run(f"drop table {table}")
    run(sql)
    for name in reversed(sources):  # the sequence first, or the rows would start another
        run(f"insert into main.{name} select * from kept_{name}")
        run(f"drop table kept_{name}")
    for (statement,) in attached:
        run(statement)


def _add_columns() -> None:
    added: dict[str, dict[str, Any]] = {
        "runs": {"parent_id": sa.BigInteger, "forked_at": sa.Double, "epoch": sa.Text},
        "agents": {"left_reason": sa.Text, "waiting_since": sa.Double},
        "game_log": {"neutral": sa.Boolean},
    }
    for table, columns in added.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    counts: dict[str, Any] = {"reset_points": sa.Double, "waits": sa.BigInteger}
    for name, kind in {**counts, "abandoned": sa.BigInteger}.items():
        op.add_column("run_totals", sa.Column(name, kind, nullable=False, server_default="0"))
    op.execute("update agents set left_reason = 'lifetime' where left_at is not null")


def _create_tables() -> None:
    def required(kind: Any, names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=False) for name in names.split()]

    op.create_table(
        "wait_log",
        *required(sa.BigInteger, "run_id agent_id"),
        *required(sa.Double, "entered_at left_at"),
        *required(sa.Text, "outcome"),
        *required(sa.Double, "rating"),
        sa.Column("opponent_id", sa.BigInteger),
        sa.PrimaryKeyConstraint("run_id", "left_at", "agent_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("wait_log_by_agent", "wait_log", ["agent_id", "run_id", "left_at"])
    op.create_table(
        "setting_changes",
        *required(sa.BigInteger, "run_id"),
        *required(sa.Double, "time"),
        *required(sa.Integer, "number"),
        *required(sa.Text, "name key"),
        sa.Column("old", sa.Text),
        sa.Column("new", sa.Text),
        sa.PrimaryKeyConstraint("run_id", "time", "number"),
        sqlite_with_rowid=False,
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
            {skills}, g.thrown_by, coalesce(g.neutral, false) as neutral
        from game_log g"""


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
        for seat, (other, role, points) in SEATS.items()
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
    resets = f"""
        select run_id, agent_id, seq, time, reason, {NO_TEXT}, {NO_ID}, {NO_NUMBER},
            rating_before, rating_after, {NO_CELL}, {NO_CELL}, {NO_NUMBER}, {NO_NUMBER}, {NO_TEXT}
        from adjustments where reason = 'reset'"""
    waits = f"""
        select run_id, agent_id, {NO_ID}, left_at, cast('wait' as text), {NO_TEXT}, opponent_id,
            {NO_NUMBER}, rating, rating, {NO_CELL}, {NO_CELL}, {NO_NUMBER}, {NO_NUMBER}, outcome
        from wait_log"""
    return " union all ".join([*games, *rejections, pickups, resets, waits])


def _waits() -> str:
    return f"""
        select run_id, agent_id, entered_at, left_at, outcome, rating, opponent_id from wait_log
        union all
        select run_id, id, waiting_since, {NO_NUMBER}, {NO_TEXT}, rating, {NO_ID}
        from agents where left_at is null and waiting_since is not null"""
