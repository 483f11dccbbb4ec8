"""A run's snapshot, as this release needs it."""

import sqlalchemy as sa

from eloworld.engine import snapshot
from eloworld.store import schema
from eloworld.store.writer import read_snapshot


def current_snapshot(connection: sa.Connection, run_id: int) -> bytes | None:
    def last_games() -> dict[int, float]:
        seats = schema.seats.c
        query = sa.select(seats.agent_id, sa.func.max(seats.time)).where(seats.run_id == run_id)
        return {row[0]: row[1] for row in connection.execute(query.group_by(seats.agent_id))}

    saved = read_snapshot(connection, run_id)
    return saved and snapshot.with_idle_times(saved, last_games)
