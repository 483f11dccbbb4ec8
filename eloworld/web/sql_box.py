"""A stranger's query, run in a worker within limits on time, rows, bytes and memory."""

import sys
from contextlib import closing, suppress
from dataclasses import dataclass

import psutil
from pydantic_core import to_json

from eloworld.errors import InputError
from eloworld.events import Row
from eloworld.store.opening import open_database
from eloworld.store.sql.user_sql import run_query
from eloworld.web.limits import Limits


@dataclass(frozen=True)
class SqlResult:
    """`truncated` says whether rows were omitted because of a row or byte limit."""

    columns: list[str]
    rows: list[Row]
    truncated: bool


@dataclass(frozen=True)
class SqlResultWithCsv(SqlResult):
    csv: str | None = None


def answer(location: str, sql: str, most_rows: int, limits: Limits) -> SqlResult:
    """The first rows, as far as the limits on rows and bytes allow."""
    seconds, rows, size = limits.sql_seconds, list[Row](), 0
    with open_database(location) as database:
        _limit_memory(limits.sql_memory_bytes)
        try:
            result = run_query(database, sql, seconds=seconds, max_cell=limits.sql_value_bytes)
            with closing(result):
                for row in result:
                    size += len(to_json(row))
                    if size > limits.sql_bytes and not rows:
                        raise InputError(f"a row is over the limit of {limits.sql_bytes:,} bytes")
                    if size > limits.sql_bytes or len(rows) == most_rows:
                        return SqlResult(list(result.columns), rows, truncated=True)
                    rows.append(row)
        except MemoryError:
            most = limits.sql_memory_bytes
            raise InputError(f"the query exceeded the memory limit of {most:,} bytes") from None
        except (RecursionError, ValueError) as error:  # a value that JSON cannot carry
            raise InputError(f"the query's result cannot be sent: {error}") from None
    return SqlResult(list(result.columns), rows, truncated=False)


def _limit_memory(allowance: int) -> None:
    if sys.platform == "win32":  # it has no such limit; those on time, rows and bytes still hold
        return
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(ValueError, OSError):  # a lower limit is in force, or the system has none
        in_use = psutil.Process().memory_info().vms
        resource.setrlimit(resource.RLIMIT_AS, (in_use + allowance, hard))
