"""Taking registered metrics. They are never stored, so an edited function leaves none stale."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from math import isnan
from typing import Any

from eloworld.analysis.registry import METRICS
from eloworld.errors import PluginError
from eloworld.model.guards import PluginGuard
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow
from eloworld.store.runs.catalog import Run, whole
from eloworld.store.user_sql import run_query


@dataclass(frozen=True, kw_only=True)
class OpenRun(Run):
    """The `Run` that a metric's function is given."""

    database: Database

    def query(self, sql: str) -> list[dict[str, Any]]:
        return run_query(self.database, sql).dicts()


def take_custom(database: Database, run: Run, name: str) -> dict[str | None, float | None]:
    """By cohort, with None for everybody. An undefined value is None."""
    guard = PluginGuard(f"metric '{name}' on run {whole(run).id}", lambda: METRICS[name].value)
    facts = {each.name: getattr(run, each.name) for each in fields(Run)}
    answer = guard.call(guard.plugin, OpenRun(**facts, database=database))
    values = {}
    for cohort, value in answer.items() if isinstance(answer, Mapping) else [(None, answer)]:
        if cohort not in (None, *run.settings.timeline.cohorts):
            raise guard.error(f"there is no cohort {cohort!r:.60}")
        is_undefined = value is None or (isinstance(value, float) and isnan(value))
        values[cohort] = None if is_undefined else guard.number(value, "a value")
    return values


def custom_rows(database: Database, run: Run, names: Iterable[str]) -> Iterator[MetricRow]:
    """Of those names that are registered. One that fails gives a warning in place of its rows."""
    for name in filter(METRICS.plugins.__contains__, names):
        try:
            for cohort, value in take_custom(database, run, name).items():
                yield MetricRow(run.time, cohort, None, name, value)
        except PluginError as error:
            logging.getLogger("eloworld").warning("%s", error)
