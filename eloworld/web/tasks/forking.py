"""Making a fork, and telling who gained and who paid."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from eloworld.history import difference as d
from eloworld.runs.forking import added_keys
from eloworld.runs.lifecycle import plan_fork
from eloworld.store.database import Database
from eloworld.store.formats import as_csv
from eloworld.store.runs.catalog import Run
from eloworld.web.dispatcher import ORIGIN
from eloworld.web.requests import NewFork
from eloworld.web.responses import model_of

KeyChange: Any = model_of(d.KeyDifference)
CohortChange: Any = model_of(d.CohortDifference)
AgentChange: Any = model_of(d.AgentDifference)


class RunDifference(BaseModel):
    first: int = Field(description="The run that it is set against.")
    second: int
    time: float = Field(description="As far as both logs reach, by the first run's clock.")
    share_a_time: bool = Field(description="If not, each run is taken at its end.")
    parted_at: float | None = Field(description="Null if the logs are the same up to `time`.")
    settings: list[KeyChange]
    fork_keys: list[str] | None = Field(description="The `set` that forked it from the first.")
    cohorts: list[CohortChange]
    compared: int = Field(description="The agents who are in both runs.")
    gained: int
    lost: int
    gainers: list[AgentChange] = Field(description="The greatest first, up to `limit`.")
    losers: list[AgentChange]


def store_fork(database: Database, run: Run, body: NewFork, settings: Mapping[str, Any]) -> int:
    plan = plan_fork(database, run, body.at, settings, body.until, body.name)
    with database.write() as connection:
        return plan.enqueue(connection, ORIGIN)


def tell_apart(
    database: Database, first: Run, second: Run, limit: int, as_text: bool
) -> dict[str, Any] | str:
    """A `RunDifference`, or as text the CSV of every agent."""
    found = d.compare_runs(database, first, second)
    if as_text:
        return as_csv(d.AgentDifference._fields, found.agents)
    record = found.as_record()
    agents = record.pop("agents")
    gainers = [agent for agent in agents if agent["difference"] > 0]
    losers = [agent for agent in reversed(agents) if agent["difference"] < 0]
    return record | {
        "share_a_time": d.share_a_time(first, second),
        "fork_keys": added_keys(first, second) if second.parent_id == first.id else None,
        "compared": len(agents),
        "gained": len(gainers),
        "lost": len(losers),
        "gainers": gainers[:limit],
        "losers": losers[:limit],
    }
