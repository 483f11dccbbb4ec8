"""Games of more than two, the view `seats`, schedules, and a guard against older writers."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

NO_NUMBER, NO_ID, NO_TEXT, NO_CELL = (
    f"cast(null as {kind})" for kind in ("double precision", "bigint", "text", "integer")
)
ACCEPT_REASON = "case when g.accept_reason = '' then 'differential' else g.accept_reason end"
OWN_FIELDS = ("before", "after", "k", "game", "score")


def _duel_seat(side: int, seat: str, other: str, role: str, flip: str) -> dict[str, str]:
    return {name: f"g.{seat}_{name}" for name in OWN_FIELDS} | {
        "table": "game_log",
        "id": f"g.{seat}_id",
        "side": f"cast({side} as integer)",
        "party": NO_ID,
        "rank": f"cast(case when {flip}g.result = 0 then 2 else 1 end as integer)",
        "points": f"cast({flip}g.result as double precision)",
        "expected": f"cast({flip}g.expected as double precision)",
        "role": f"cast('{role}' as text)",
        "other_id": f"g.{other}_id",
        "other_score": f"g.{other}_score",
        "cell": "g.x, g.y",
    }


# Where a seat can be logged, and what the views read of it there.
SEATS = [
    _duel_seat(1, "challenger", "opponent", "challenger", ""),
    _duel_seat(2, "opponent", "challenger", "target", "1 - "),
    {name: f"g.{name}" for name in (*OWN_FIELDS, "side", "party", "rank", "points", "expected")}
    | {"table": "seat_log", "id": "g.agent_id", "role": NO_TEXT, "other_id": NO_ID}
    | {"other_score": NO_NUMBER, "cell": f"{NO_CELL}, {NO_CELL}"},
]


def upgrade() -> None:
    _add_columns()
    _create_seat_log()
    _create_views()
    op.add_column("runs", sa.Column("plugins", sa.Text))
    op.create_table(
        "sweep_heartbeats",
        sa.Column("sweep_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("heartbeat", sa.Double, nullable=False),
    )
    _shut_out_older_writers()
    # The first release knew no other reason, and gave none if 0002 came while it was writing.
    op.execute(
        "update agents set left_reason = 'lifetime'"
        " where left_at is not null and left_reason is null and skill is not null"
    )


def _shut_out_older_writers() -> None:
    """One that has the database open can take no lease, and one that wakes has lost its own."""
    run = op.get_bind().execute
    held = run(sa.text("select * from leases")).mappings().all()
    op.execute("delete from leases")
    op.execute(
        'alter table leases add column revision text constraint "upgraded by a newer Eloworld"'
        " check (revision is not null)"
    )
    for lease in held:
        row = {**lease, "token": f"{lease['token']}-", "revision": "older"}
        run(sa.table("leases", *map(sa.column, row)).insert(), row)


def _add_columns() -> None:
    op.add_column("adjustments", sa.Column("act", sa.Text))
    op.add_column("agents", sa.Column("activity", sa.Double))
    op.add_column("agents", sa.Column("party", sa.BigInteger))
    op.add_column("agents", sa.Column("points", sa.Double, nullable=False, server_default="0"))
    op.add_column("agents", sa.Column("deviation", sa.Double))
    op.execute("update agents set points = wins + draws / 2.0")
    for name in ("skipped", "team_seats"):
        count = sa.Column(name, sa.BigInteger, nullable=False, server_default="0")
        op.add_column("run_totals", count)


def _create_seat_log() -> None:
    def columns(kind: Any, names: str, nullable: bool = False) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=nullable) for name in names.split()]

    op.create_table(
        "seat_log",
        *columns(sa.BigInteger, "run_id seq"),
        *columns(sa.Double, "ended_at started_at"),
        *columns(sa.Text, "accept_reason", nullable=True),
        *columns(sa.Boolean, "neutral", nullable=True),
        *columns(sa.Integer, "sides players number side rank"),
        *columns(sa.Double, "points expected"),
        *columns(sa.Double, "log_loss squared_error", nullable=True),
        *columns(sa.BigInteger, "agent_id"),
        *columns(sa.Double, "before after"),
        *columns(sa.Double, "k", nullable=True),
        *columns(sa.BigInteger, "game"),
        *columns(sa.BigInteger, "party", nullable=True),
        *columns(sa.Double, "score skill", nullable=True),
        *columns(sa.Boolean, "threw", nullable=True),
        sa.PrimaryKeyConstraint("run_id", "seq", "number"),
        sqlite_with_rowid=False,
    )
    op.create_index("seat_log_by_agent", "seat_log", ["agent_id", "run_id", "seq"])
    if op.get_bind().dialect.name == "sqlite":  # as in 0001, so that the planner uses the index
        op.execute(
            "insert into sqlite_stat1 values ('seat_log', 'seat_log', '4000000 1000000 10 1'),"
            " ('seat_log', 'seat_log_by_agent', '4000000 2000 500 1')"
        )


def _create_views() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for name, parts in (
        ("games", _games()),
        ("seats", _seats()),
        ("rating_changes", _rating_changes(_grade) if is_sqlite else _graded_by_a_join()),
        ("careers", _careers()),
    ):
        if is_sqlite:
            op.execute(f"drop view if exists {name}")
        # Replacing keeps a Postgres view's grants, and users' own views of it.
        query = " union all ".join(parts)
        op.execute(f"create {'' if is_sqlite else 'or replace'} view {name} as {query}")


def _for_each_seat(query: str) -> list[str]:
    return [query.format_map(seat) for seat in SEATS]


def _games() -> list[str]:
    skills = ", ".join(
        f"""coalesce(g.{seat}_skill, (
            select a.initial_skill from agents a where a.run_id = g.run_id and a.id = g.{seat}_id
        )) as {seat}_skill"""
        for seat in ("challenger", "opponent")
    )
    duels = f"""
        select g.run_id, g.seq, g.started_at, g.ended_at, g.challenger_id, g.opponent_id, g.x, g.y,
            cast({ACCEPT_REASON} as text) as accept_reason, g.challenger_score, g.opponent_score,
            g.result, {skills}, g.thrown_by, coalesce(g.neutral, false) as neutral,
            cast(2 as integer) as sides, cast(2 as integer) as players
        from game_log g"""
    others = f"""
        select run_id, seq, started_at, ended_at, {NO_ID}, {NO_ID}, {NO_CELL}, {NO_CELL},
            accept_reason, {NO_NUMBER}, {NO_NUMBER}, {NO_NUMBER}, coalesce({NO_NUMBER}, null),
            coalesce({NO_NUMBER}, null), {NO_TEXT}, coalesce(neutral, false), sides, players
        from seat_log where number = 1"""
    return [duels, others]


def _seats() -> list[str]:
    return _for_each_seat("""
        select g.run_id, g.seq, g.ended_at as time, {id} as agent_id, {side} as side,
            {party} as party, {rank} as rank, {points} as points, {expected} as expected,
            {score} as score, {before} as rating_before, {after} as rating_after
        from {table} g""")


def _grade(rating: str) -> str:
    return f"""(
        select b.name from grades b
        where b.run_id = g.run_id and (b.up_to is null or {rating} <= b.up_to)
            and (b.above is null or {rating} > b.above) limit 1)"""


def _rating_changes(grade: Callable[[str], str]) -> list[str]:
    by_games = _for_each_seat(f"""
        select g.run_id, g.seq, {{id}} as agent_id, g.ended_at as time,
            cast('game' as text) as reason, {{before}} as rating_before, {{after}} as rating_after,
            {grade("{before}")} as grade_before, {grade("{after}")} as grade_after,
            {{game}} as game_number, {{other_id}} as opponent_id, {{points}} as points,
            {{expected}} as expected, {{k}} as k
        from {{table}} g""")
    others = f"""
        select g.run_id, g.seq, g.agent_id, g.time, g.reason, g.rating_before, g.rating_after,
            {grade("g.rating_before")}, {grade("g.rating_after")},
            {NO_ID}, {NO_ID}, {NO_NUMBER}, {NO_NUMBER}, {NO_NUMBER}
        from adjustments g where g.act is null"""
    return [*by_games, others]


def _graded_by_a_join() -> list[str]:
    """Postgres takes twenty times as long over a subquery, and drops this join if it is unused.

    The tops are negated, since a bucket holds its lower bound and a grade its upper one.
    """
    grades = (
        f"b.names[width_bucket(-c.rating_{when}, b.tops) + 1] as grade_{when}"
        for when in ("before", "after")
    )
    query = f"""
        select c.run_id, c.seq, c.agent_id, c.time, c.reason, c.rating_before, c.rating_after,
            {", ".join(grades)}, c.game_number, c.opponent_id, c.points, c.expected, c.k
        from ({" union all ".join(_rating_changes(lambda _: NO_TEXT))}) c
        left join (
            select run_id, array_agg(name order by level desc) as names,
                array_remove(array_agg(-up_to order by level desc), null) as tops
            from grades group by run_id
        ) b on b.run_id = c.run_id"""
    return [query]


def _careers() -> list[str]:
    games = _for_each_seat(f"""
        select g.run_id, {{id}} as agent_id, g.seq, g.ended_at as time,
            cast('game' as text) as event, {{role}} as role, {{other_id}} as other_id,
            {{points}} as points, {{before}} as rating_before, {{after}} as rating_after, {{cell}},
            {{score}} as score, {{other_score}} as other_score,
            cast({ACCEPT_REASON} as text) as detail
        from {{table}} g""")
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
            rating_before, rating_after, {NO_CELL}, {NO_CELL}, {NO_NUMBER}, {NO_NUMBER}, act
        from adjustments where reason <> 'floor'"""
    waits = f"""
        select run_id, agent_id, {NO_ID}, left_at, cast('wait' as text), {NO_TEXT}, opponent_id,
            {NO_NUMBER}, rating, rating, {NO_CELL}, {NO_CELL}, {NO_NUMBER}, {NO_NUMBER}, outcome
        from wait_log"""
    return [*games, *rejections, pickups, resets, waits]
