"""The view `seats`, and the columns for schedules and activity."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# For each seat of a duel: its side, its points and the points forecast for it.
DUEL_SEATS = {
    "challenger": (1, "g.result", "g.expected"),
    "opponent": (2, "1 - g.result", "1 - g.expected"),
}


def upgrade() -> None:
    op.add_column("agents", sa.Column("activity", sa.Double))
    op.add_column(
        "run_totals", sa.Column("skipped", sa.BigInteger, nullable=False, server_default="0")
    )
    op.execute(f"create view seats as {_seats()}")
    op.add_column("runs", sa.Column("plugins", sa.Text))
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


def _seats() -> str:
    return " union all ".join(
        f"""
        select g.run_id, g.seq, g.ended_at as time, g.{seat}_id as agent_id, {side} as side,
            cast(null as bigint) as party, case when {points} = 0 then 2 else 1 end as rank,
            cast({points} as double precision) as points,
            cast({expected} as double precision) as expected, g.{seat}_score as score,
            g.{seat}_before as rating_before, g.{seat}_after as rating_after
        from game_log g"""
        for seat, (side, points, expected) in DUEL_SEATS.items()
    )
