"""What the routes share, and how they receive it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Request

from eloworld.errors import EloworldError
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_run
from eloworld.web.access import Access
from eloworld.web.dispatcher import Dispatcher
from eloworld.web.limits import Limits
from eloworld.web.tasks.runner import TaskRunner
from eloworld.web.timed_workers import TimedWorkers


@dataclass(frozen=True)
class Context:
    database: Database
    access: Access
    limits: Limits
    dispatcher: Dispatcher
    queries: TimedWorkers
    analyses: TaskRunner
    preparations: TaskRunner  # of forks, sweeps and uploads
    questions: TaskRunner  # what-ifs, answers, tuning and leaderboards, which outlast a reload
    plugin_digests: list[str]


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Shared = Annotated[Context, Depends(_context)]


def _run(shared: Shared, run: Annotated[str, Path(description="A run's id or name.")]) -> Run:
    return current_run(shared.database, run)


NamedRun = Annotated[Run, Depends(_run)]


def _begun_run(run: NamedRun) -> Run:
    if not run.time:
        raise EloworldError(f"run {run.id} is {run.status}, and has recorded nothing yet")
    return run


BegunRun = Annotated[Run, Depends(_begun_run)]


async def _hanging_up(request: Request) -> AsyncIterator[Callable[[], bool]]:
    """Tells whether the client has gone. Once the body is read, no other message can come."""
    await request.body()
    message = asyncio.ensure_future(request.receive())
    try:
        yield message.done
    finally:
        message.cancel()


HasHungUp = Annotated[Callable[[], bool], Depends(_hanging_up)]
