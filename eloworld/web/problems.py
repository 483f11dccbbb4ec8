"""Every failure as a status code and one sentence: {"detail": "..."}."""

import json
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from eloworld.errors import EloworldError, InputError, NotFoundError, StorageError
from eloworld.web.errors import BusyError, ForbiddenError, WarnedError

# The first match counts. What remains is a run in no state for the request: held, or damaged.
STATUS_OF = {
    NotFoundError: 404,
    InputError: 422,
    ForbiddenError: 403,
    BusyError: 429,
    StorageError: 503,
    EloworldError: 409,
}


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object
) -> Response:
    # As ASCII, because the sentence may quote input that no encoding can carry.
    return Response(json.dumps({"detail": detail, **more}), status, headers, "application/json")


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(EloworldError)
    async def ours(_: Request, error: EloworldError) -> Response:
        status = next(code for kind, code in STATUS_OF.items() if isinstance(error, kind))
        return problem(status, str(error), {"Retry-After": "5"} if status in (429, 503) else None)

    @app.exception_handler(WarnedError)
    async def warned(_: Request, error: WarnedError) -> Response:
        return problem(409, str(error), warnings=error.args)

    @app.exception_handler(HTTPException)
    async def routing(request: Request, error: HTTPException) -> Response:
        detail = {
            400: "the body is not valid JSON",
            404: f"there is nothing at {request.url.path}; /api/openapi.json lists the operations",
            405: f"{request.url.path} does not take {request.method}",
        }.get(error.status_code, error.detail)
        return problem(error.status_code, detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return problem(400, f"the body is not valid JSON: {first['ctx']['error']}")
        place, *keys = first["loc"]
        if not keys:
            return problem(422, f"the {place} must be a JSON object, sent as application/json")
        cause = {"missing": "is required", "extra_forbidden": "unknown key"}.get(first["type"])
        return problem(422, f"{keys[0]}: {cause or first['msg'].replace('Input should', 'must')}")
