"""Running a user's own SQL, which must not be able to write."""

import re
import sqlite3
import time
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from decimal import Decimal
from typing import Any

from eloworld.errors import InputError, StorageError, notices
from eloworld.events import Row
from eloworld.store import schema
from eloworld.store.database import Database, driver_of, is_exhaustion
from eloworld.store.rows import FETCH_ROWS, Rows
from eloworld.store.runs.catalog import list_runs
from eloworld.store.runs.status import HALF_DELETED
from eloworld.store.sql.help import with_suggestion
from eloworld.store.sql.offsets import with_offsets_both_ways
from eloworld.store.sql.parameters import Bindings, Value, comment_end
from eloworld.store.sql.stddev import with_stddev

READ_ONLY = "only a single read-only query is allowed"
SQLITE_READS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
SQLITE_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info"}
POSTGRES_WRITES = re.compile(
    r"(insert|update|delete|merge|truncate|create|alter|drop|copy|grant|revoke|set|do|call"
    r"|vacuum|begin|commit)\b",
    re.IGNORECASE,
)
BLANKS = re.compile(r"(\s+|--[^\r\n]*)*+")
PLAIN_TYPES = {int, float, str, type(None)}
Stream = Generator[Sequence[Any], None, None]  # the column names, then the rows


def run_query(
    database: Database,
    sql: str,
    *,
    params: Mapping[str, Any] | None = None,
    seconds: float | None = None,
    max_cell: int | None = None,
) -> Rows:
    """Stream a read-only query, for at most `seconds` if given.

    Values read the same from both databases: truth as 1 or 0, and decimals as numbers.
    `params` gives each `:name` its value. `max_cell` bounds the bytes of any one value that
    SQLite builds.
    """
    if not sql.strip(" \t\r\n;") or "\0" in sql:
        raise InputError("the query is empty" if "\0" not in sql else "the query contains a NUL")
    stream = _stream(database, sql, None if params is None else Bindings(params), seconds, max_cell)
    columns = _distinct(next(stream))
    with suppress(StorageError):  # a role may be allowed only some of the tables
        for run in list_runs(database, schema.runs.c.error == HALF_DELETED):
            notices.warning(f"run {run.id} has only some of its rows: {HALF_DELETED}")
    return Rows(columns, stream)  # type: ignore[arg-type]


def _stream(
    database: Database,
    sql: str,
    params: Bindings | None,
    seconds: float | None,
    max_cell: int | None,
) -> Stream:
    failures: tuple[type[Exception], ...] = (*database.driver_errors, UnicodeError)
    with database.read() as connection:
        driver = driver_of(connection)
        if database.is_sqlite:
            source = _from_sqlite(driver, sql, params, seconds, max_cell)
        else:
            text, values = params.for_postgres(sql) if params else (sql, [])
            source = _from_postgres(driver, text, values, seconds)
        try:
            with closing(source):
                yield from source
        except failures as error:
            if is_exhaustion(error):
                raise
            complaint = with_suggestion(database.explain(error), sql)
            raise InputError(f"the query failed: {complaint}") from None
        finally:
            # Whatever the query did to its session ends with it.
            connection.invalidate()


def _from_sqlite(
    driver: sqlite3.Connection,
    sql: str,
    params: Bindings | None,
    seconds: float | None,
    max_cell: int | None,
) -> Stream:
    deadline = None if seconds is None else time.monotonic() + seconds
    refused = False

    def authorise(action: int, subject: str | None, *_: str | None) -> int:
        nonlocal refused
        is_lookup = action == sqlite3.SQLITE_PRAGMA and str(subject).lower() in SQLITE_PRAGMAS
        # Starting a table-valued function, such as json_each, is reported as this update.
        is_function = action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master"
        if action in SQLITE_READS or is_lookup or is_function:
            return sqlite3.SQLITE_OK
        refused = True
        return sqlite3.SQLITE_DENY

    def is_late() -> bool:
        return deadline is not None and time.monotonic() > deadline

    driver.execute("pragma query_only = on")
    driver.set_authorizer(authorise)
    driver.set_progress_handler(is_late, 10_000)  # also the moment at which Ctrl-C is heard
    if max_cell is not None:
        driver.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, max_cell)
    try:
        text = with_offsets_both_ways(with_stddev(driver, sql))
        with closing(driver.execute(text, params or ())) as cursor:
            if cursor.description is None:
                raise InputError(READ_ONLY)
            yield [column[0] for column in cursor.description]
            yield from map(_plain, cursor)
    except sqlite3.Error as error:
        if refused or "one statement" in str(error) or "cannot modify" in str(error):
            raise InputError(READ_ONLY) from None
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_INTERRUPT:
            raise
        raise (_too_slow(seconds) if is_late() else KeyboardInterrupt()) from None


def _from_postgres(driver: Any, sql: str, values: list[Value], seconds: float | None) -> Stream:
    """A cursor takes only one SELECT, and the read-only transaction forbids it to write."""
    from psycopg import RawCursor, RawServerCursor, errors

    statement = _after_comments(sql)
    if POSTGRES_WRITES.match(statement):  # for the message's sake; the cursor would refuse it too
        raise InputError(READ_ONLY)
    deadline = None if seconds is None else time.monotonic() + seconds

    def limit_time() -> None:
        if deadline is not None:
            left = max(round(1000 * (deadline - time.monotonic())), 1)
            driver.execute(f"set local statement_timeout = {left}")

    try:
        limit_time()
        if re.match(r"explain\b", statement, re.IGNORECASE):
            # No cursor can hold a plan; `stream` too sends just one statement.
            plan = list(RawCursor(driver).stream(sql, values or None))
            yield ["QUERY PLAN"]
            yield from map(_plain, plan)
            return
        with RawServerCursor(driver, "user_query") as cursor:
            cursor.execute(sql, values or None)
            yield [column.name for column in cursor.description or ()]
            while rows := cursor.fetchmany(FETCH_ROWS):
                yield from map(_plain, rows)
                limit_time()
    except errors.QueryCanceled:
        if seconds is None:
            raise
        raise _too_slow(seconds) from None
    except errors.ReadOnlySqlTransaction:
        raise InputError(READ_ONLY) from None
    except errors.FeatureNotSupported as error:
        if error.diag.source_function == "transformDeclareCursorStmt":
            raise InputError(READ_ONLY) from None  # a write inside WITH
        raise
    except errors.SyntaxError:
        driver.rollback()
        limit_time()
        if _is_well_formed(driver, sql):  # so it is only in a cursor that it has no place
            raise InputError(READ_ONLY) from None
        raise


def _is_well_formed(driver: Any, sql: str) -> bool:
    """Have Postgres parse the text, as one statement or several, without running it."""
    from psycopg.pq import DiagnosticField

    field = driver.pgconn.prepare(b"", sql.encode()).error_field
    is_several = field(DiagnosticField.SOURCE_FUNCTION) == b"exec_parse_message"
    return bool(is_several or field(DiagnosticField.SQLSTATE) != b"42601")  # syntax_error


def _after_comments(sql: str) -> str:
    """The text from its first word on."""
    position = 0
    while blanks := BLANKS.match(sql, position):
        position = blanks.end()
        if not sql.startswith("/*", position):
            break
        position = comment_end(sql, position)
    return sql[position:]


def _too_slow(seconds: float | None) -> InputError:
    return InputError(f"the query ran past the time limit of {seconds:g} seconds")


def _plain(row: Row) -> Row:
    return row if PLAIN_TYPES.issuperset(map(type, row)) else tuple(map(_plain_value, row))


def _plain_value(value: Any) -> Any:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, bytes):
        return value.hex()
    return value if type(value) in PLAIN_TYPES or isinstance(value, list | dict) else str(value)


def _distinct(names: Iterable[str]) -> list[str]:
    """A second column of the same name would overwrite the first in a dict or in JSON."""
    taken: list[str] = []
    for name in names:
        candidate, copy = name, 1
        while candidate in taken:
            copy += 1
            candidate = f"{name}_{copy}"
        taken.append(candidate)
    return taken
