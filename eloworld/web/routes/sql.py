"""The read-only SQL box."""

from math import isfinite
from typing import Any

from fastapi import APIRouter, Response

from eloworld.errors import InputError
from eloworld.option_names import unless_on_page
from eloworld.store.formats import as_csv, as_json
from eloworld.store.sql.privileges import excess_power
from eloworld.web.context import Context, HasHungUp, Shared
from eloworld.web.downloads import OR_CSV, download
from eloworld.web.errors import ForbiddenError
from eloworld.web.requests import SqlRequest
from eloworld.web.sql_box import SqlResultWithCsv, answer

router = APIRouter(tags=["SQL"])
# The database's own timer speaks first; the worker is ended only if that went unheard.
SPARE_SECONDS = 1.0
LARGEST_EXACT = 2**53 - 1


def sql_refusal(shared: Context) -> str | None:
    if not shared.access.allows_sql:
        return "SQL is off on this service; " + unless_on_page(
            "to switch it on, start it with: eloworld serve --sql",
            "whoever runs the service can switch it on",
        )
    if power := excess_power(shared.database):
        return (
            f"SQL is refused because {power}, which a read-only transaction does not restrict; "
            "connect with an unprivileged role; see docs/service.md"
        )
    return None


@router.post("/sql", response_model=SqlResultWithCsv, responses=OR_CSV)
def run_sql(shared: Shared, body: SqlRequest, has_hung_up: HasHungUp) -> Response:
    """Run a read-only query. For CSV, the X-Truncated header says whether rows were omitted."""
    if refusal := sql_refusal(shared):
        raise ForbiddenError(refusal)
    limits = shared.limits
    most_rows = body.limit or limits.sql_rows
    if most_rows > limits.sql_rows:
        raise InputError(f"limit: the service gives at most {limits.sql_rows:,} rows")
    seconds, location = limits.sql_seconds + SPARE_SECONDS, shared.database.location
    result = shared.queries.call(
        seconds, answer, location, body.query, most_rows, limits, is_unwanted=has_hung_up
    )
    if body.format == "json":
        rows = [list(map(_exact, row)) for row in result.rows] if body.exact else result.rows
        text = {"csv": as_csv(result.columns, result.rows)} if body.with_csv else {}
        return Response(
            as_json(vars(result) | {"rows": rows} | text), media_type="application/json"
        )
    headers = {"X-Truncated": as_json(result.truncated)}
    return download("query.csv", as_csv(result.columns, result.rows), headers)


def _exact(value: Any) -> Any:
    is_rounded = isinstance(value, int) and abs(value) > LARGEST_EXACT
    return str(value) if is_rounded or (isinstance(value, float) and not isfinite(value)) else value
