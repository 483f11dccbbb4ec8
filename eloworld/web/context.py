"""What the routes share, and how they receive it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Request

from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_run
from eloworld.web.access import Access
from eloworld.web.dispatcher import Dispatcher
from eloworld.web.limits import Limits
from eloworld.web.timed_workers import TimedWorkers


@dataclass(frozen=True)
class Context:
    database: Database
    access: Access
    limits: Limits
    dispatcher: Dispatcher
    queries: TimedWorkers
    analyses: TimedWorkers


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Shared = Annotated[Context, Depends(_context)]


def _run(shared: Shared, run: Annotated[str, Path(description="A run's id or name.")]) -> Run:
    return current_run(shared.database, run)


NamedRun = Annotated[Run, Depends(_run)]
