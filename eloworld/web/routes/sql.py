"""The read-only SQL box."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from math import isfinite
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from eloworld.errors import InputError
from eloworld.store.formats import as_json, write_csv
from eloworld.store.privileges import excess_power
from eloworld.web import shapes
from eloworld.web.context import Context, Shared
from eloworld.web.errors import ForbiddenError
from eloworld.web.sql_box import answer

router = APIRouter(tags=["SQL"])
# The database's own timer speaks first; the worker is ended only if that went unheard.
SPARE_SECONDS = 1.0
LARGEST_EXACT = 2**53 - 1


def sql_refusal(shared: Context) -> str | None:
    if not shared.access.allows_sql:
        return "SQL is off on this service; to switch it on, start it with: eloworld serve --sql"
    if power := excess_power(shared.database):
        return (
            f"SQL is refused because {power}, which a read-only transaction does not restrict; "
            "connect with an unprivileged role; see docs/service.md"
        )
    return None


async def _hanging_up(request: Request) -> AsyncIterator[Callable[[], bool]]:
    """Tells whether the client has gone. Once the body is read, no other message can come."""
    message = asyncio.ensure_future(request.receive())
    try:
        yield message.done
    finally:
        message.cancel()


HasHungUp = Annotated[Callable[[], bool], Depends(_hanging_up)]


@router.post(
    "/sql", response_model=shapes.SqlResult, responses={200: {"content": {"text/csv": {}}}}
)
def run_sql(shared: Shared, wish: shapes.SqlRequest, has_hung_up: HasHungUp) -> Response:
    """Run a read-only query. For CSV, the X-Truncated header says whether rows were omitted."""
    if refusal := sql_refusal(shared):
        raise ForbiddenError(refusal)
    limits = shared.limits
    most_rows = wish.limit or limits.sql_rows
    if most_rows > limits.sql_rows:
        raise InputError(f"limit: the service gives at most {limits.sql_rows:,} rows")
    seconds, location = limits.sql_seconds + SPARE_SECONDS, shared.database.location
    result = shared.queries.call(
        seconds, answer, location, wish.query, most_rows, limits, is_unwanted=has_hung_up
    )
    if wish.format == "json":
        rows = [list(map(_exact, row)) for row in result.rows] if wish.exact else result.rows
        return Response(as_json(vars(result) | {"rows": rows}), media_type="application/json")
    file = io.StringIO()
    write_csv(file, result.columns, result.rows)
    headers = {
        "Content-Disposition": 'attachment; filename="query.csv"',
        "X-Truncated": as_json(result.truncated),
    }
    return Response(file.getvalue(), headers=headers, media_type="text/csv")


def _exact(value: Any) -> Any:
    is_rounded = isinstance(value, int) and abs(value) > LARGEST_EXACT
    return str(value) if is_rounded or (isinstance(value, float) and not isfinite(value)) else value
