"""A run's stored rows, streamed in the form and the order in which the engine made them."""

import heapq
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from eloworld.engine.records import AGENT_COLUMNS, COLUMNS, Row
from eloworld.store import schema
from eloworld.store.rows import fetch

NUMBERED_TABLES = tuple(name for name, columns in COLUMNS.items() if columns[0] == "seq")


class Entry(NamedTuple):
    """A row of one of the tables in COLUMNS."""

    table: str
    row: Row

    def values(self) -> dict[str, Any]:
        return dict(zip(COLUMNS[self.table], self.row, strict=True))

    @property
    def key(self) -> Row:
        """Its place among the moves, or among the numbered events."""
        return self.row[:2] if self.table == "moves" else self.row[:1]

    @property
    def time(self) -> float:
        time: float = self.row[{"moves": 0, "game_log": 2}.get(self.table, 1)]
        return time


def read_rows(
    connection: sa.Connection, run_id: int, name: str, columns: Sequence[str]
) -> Iterator[Row]:
    """In the order of the table's key."""
    table = schema.metadata.tables[name]
    query = sa.select(*(table.c[column] for column in columns)).where(table.c.run_id == run_id)
    return fetch(connection, query.order_by(*table.primary_key))


def read_entries(connection: sa.Connection, run_id: int, name: str) -> Iterator[Entry]:
    return (Entry(name, row) for row in read_rows(connection, run_id, name, COLUMNS[name]))


def read_numbered(connection: sa.Connection, run_id: int) -> Iterator[Entry]:
    tables = (read_entries(connection, run_id, name) for name in NUMBERED_TABLES)
    return heapq.merge(*tables, key=lambda entry: entry.row[0])


def read_agents(connection: sa.Connection, run_id: int) -> Iterator[dict[str, Any]]:
    """In the order of joining."""
    rows = read_rows(connection, run_id, "agents", AGENT_COLUMNS)
    return (dict(zip(AGENT_COLUMNS, row, strict=True)) for row in rows)
