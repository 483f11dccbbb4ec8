"""The application: the API under /api, and the browser app's files beside it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from eloworld.runs.plugins import load_installed_plugins
from eloworld.runs.shipping import Shipment
from eloworld.runs.workers import usable_cores
from eloworld.store.database import Database
from eloworld.version import __version__
from eloworld.web import responses
from eloworld.web.access import Access
from eloworld.web.context import Context
from eloworld.web.dispatcher import Dispatcher
from eloworld.web.guard import RequestGuard
from eloworld.web.limits import Limits
from eloworld.web.problems import explain_failures
from eloworld.web.routes import (
    about,
    answers,
    changes,
    history,
    imports,
    metrics,
    ratings,
    runs,
    sql,
    sweeps,
)
from eloworld.web.tasks.runner import TaskRunner
from eloworld.web.timed_workers import TimedWorkers

APP = Path(__file__).parent / "app"
REFUSAL: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": responses.Problem, "description": "Refused; `detail` names the cause."}
}


def create_app(
    database: Database,
    access: Access | None = None,
    *,
    workers: int | None = None,
    limits: Limits | None = None,
    plugins: Sequence[tuple[str, bytes]] = (),
) -> FastAPI:
    """Runs execute during the application's lifespan. `plugins` are for the workers to load."""
    access, limits = access or Access(), limits or Limits()
    load_installed_plugins()
    workers = max(usable_cores() - 1, 1) if workers is None else workers
    files = Shipment(dict(plugins))
    context = Context(
        database,
        access,
        limits,
        Dispatcher(database, workers, limits.queued_runs, files),
        TimedWorkers("queries", limits.sql_at_once, "eloworld.web.sql_box"),
        TaskRunner("analyses", limits.metrics_seconds, database, files),
        TaskRunner("new forks, sweeps and uploads", limits.prepare_seconds, database, files),
        TaskRunner("questions", limits.metrics_seconds, database, files),
        files.digests(),
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        context.dispatcher.start()
        try:
            yield
        finally:
            for part in (
                context.dispatcher,
                context.queries,
                context.analyses,
                context.preparations,
                context.questions,
            ):
                await run_in_threadpool(part.close)
            database.engine.dispose()  # or SIGTERM would leave SQLite's log beside its file

    app = FastAPI(
        title="Eloworld",
        version=__version__,
        description="Start, watch and query worlds of agents who play Elo-rated games.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two load their scripts from elsewhere; the app has its own page
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.context = context
    app.add_middleware(RequestGuard, access=access, limits=limits)
    explain_failures(app)
    # The guard checks the token. This only tells the OpenAPI document of it.
    declared = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    for part in (runs, history, metrics, changes, sweeps, answers, imports, ratings, sql, about):
        app.include_router(part.router, prefix="/api", responses=REFUSAL, dependencies=declared)
    _add_pages(app)
    return app


def _add_pages(app: FastAPI) -> None:
    app.mount("/app", StaticFiles(directory=APP))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(APP / "index.html")

    @app.get("/docs", include_in_schema=False)
    @app.get("/api", include_in_schema=False)
    async def reference() -> RedirectResponse:
        return RedirectResponse("/#/api")
