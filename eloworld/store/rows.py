"""Streams of rows with named columns: what every query gives, and every front takes."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from eloworld.events import Row
from eloworld.store.database import Database

FETCH_ROWS = 2_000
Query = sa.Select[*tuple[Any, ...]]


@dataclass(frozen=True)
class Rows:
    """Iterate once. A stream from the database holds a read transaction until it ends."""

    columns: Sequence[str]
    source: Iterable[Row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.source)

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self]

    def close(self) -> None:
        if isinstance(self.source, Generator):
            self.source.close()


def fetch(connection: sa.Connection, query: Query) -> Iterator[Row]:
    """The query's rows as tuples, in flat memory."""
    result = connection.execute(query, execution_options={"yield_per": FETCH_ROWS})
    # Closed with the transaction: a reader that stops early may outlive the database.
    sa.event.listen(connection, "rollback", lambda _: result.close())
    return (tuple(row) for partition in result.partitions(FETCH_ROWS) for row in partition)


def stream(database: Database, query: Query) -> Rows:
    def rows() -> Iterator[Row]:
        with database.read() as connection:
            yield from fetch(connection, query)

    return Rows(list(query.selected_columns.keys()), rows())
