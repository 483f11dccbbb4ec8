"""Inserting many rows, each database's fastest way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from math import nan
from operator import iadd

import sqlalchemy as sa

from eloworld.events import Row
from eloworld.store.database import CACHE_KIB, driver_of

SQLITE_MAX_VALUES = 32_766
SLAB_ROWS, STATEMENT_ROWS = 8_192, 1_024
SHORT_STATEMENT_VALUES, SAMPLE_ROWS = 1_280, 4
CACHE_KIB_PER_AGENT, MOST_CACHE_KIB = 12, 256_000
POSTGRES_TYPES = {
    sa.BigInteger: "int8",
    sa.Integer: "int4",
    sa.Double: "float8",
    sa.Text: "text",
    sa.Boolean: "bool",
    sa.LargeBinary: "bytea",
}


@contextmanager
def caching_for(connection: sa.Connection, agents: int) -> Iterator[None]:
    """Each agent's games go on its own page of each index. SQLite crawls unless all of them fit."""
    if connection.dialect.name != "sqlite":
        yield
        return
    size = min(CACHE_KIB + CACHE_KIB_PER_AGENT * agents, MOST_CACHE_KIB)
    connection.exec_driver_sql(f"pragma cache_size = -{size}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"pragma cache_size = -{CACHE_KIB}")


def insert_rows(
    connection: sa.Connection,
    table: sa.Table,
    columns: Sequence[str],
    run_id: int,
    rows: Iterable[Row],
    pause: Callable[[], None],
) -> None:
    """Insert one run's rows. `pause` is called between slabs, and may raise to abandon them."""
    write = _insert if connection.dialect.name == "sqlite" else _copy
    left = iter(rows)
    while slab := list(islice(left, SLAB_ROWS)):
        pause()
        write(connection, table, list(columns), run_id, slab)


def _insert(
    connection: sa.Connection, table: sa.Table, columns: list[str], run_id: int, rows: Sequence[Row]
) -> None:
    """A thousand rows to a statement: SQLite then works for long spells without the GIL.

    With `executemany` it would take the GIL back for each row, and stall the simulation.
    """
    values: list[object] = reduce(iadd, rows, [])
    # The driver binds None six times slower than a number. So all-null columns are left out, and
    # those that have nulls early on get NaN, which SQLite stores as null.
    for position in reversed(range(len(columns))):
        width = len(columns)
        if None in values[position : SAMPLE_ROWS * width : width]:
            if (column := values[position::width]).count(None) == len(rows):
                del values[position::width], columns[position]
            else:
                values[position::width] = [nan if each is None else each for each in column]
    width = len(columns)
    # The caller rolls back on failure. A plain insert would copy each page to undo itself.
    start = f"insert or fail into {table.name} (run_id, {', '.join(columns)}) values "
    one_row = f"({run_id:d}{',?' * width})"
    # A few fixed sizes, since each is compiled once and then cached. The longest takes longer to
    # compile than to run, and so is kept for when there are many rows.
    longest = STATEMENT_ROWS if len(rows) == SLAB_ROWS else SHORT_STATEMENT_VALUES // width
    done, size = 0, min(longest, SQLITE_MAX_VALUES // width)
    while size:
        statement = start + ",".join([one_row] * size)
        while len(values) - done >= size * width:
            connection.exec_driver_sql(statement, tuple(values[done : done + size * width]))
            done += size * width
        size = size // 8 or int(size > 1)


def _copy(
    connection: sa.Connection, table: sa.Table, columns: list[str], run_id: int, rows: Sequence[Row]
) -> None:
    names = ["run_id", *columns]
    statement = f"copy {table.name} ({', '.join(names)}) from stdin (format binary)"
    prefix = (run_id,)
    with driver_of(connection).cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types([POSTGRES_TYPES[type(table.c[name].type)] for name in names])
        for row in rows:
            copy.write_row(prefix + row)
