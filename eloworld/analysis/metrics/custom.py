"""Taking users' metrics. They are never stored, so an edited one leaves nothing stale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import partial
from inspect import signature
from math import isnan
from typing import Any

from eloworld.analysis.metrics.definitions import Metric
from eloworld.analysis.metrics.queries import Answers, Query, read_answers
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.errors import InputError, PluginError
from eloworld.model.guards import PluginGuard
from eloworld.option_names import unless_on_page
from eloworld.store.database import Database
from eloworld.store.metric_rows import MetricRow
from eloworld.store.runs.catalog import Run, whole
from eloworld.store.sql.user_sql import run_query

Values = dict[str | None, float | None]  # by cohort, with None for everybody; None if undefined


@dataclass(frozen=True, kw_only=True)
class OpenRun(Run):
    """The `Run` that a metric's function is given."""

    database: Database

    def query(self, sql: str) -> list[dict[str, Any]]:
        return run_query(self.database, sql).dicts()


class CustomMetrics:
    """Takes those of the metrics that are not built in, and notes why any gave no value."""

    def __init__(self, database: Database, metrics: Mapping[str, Metric[Any]]) -> None:
        self._database = database
        self._metrics = {name: metrics[name] for name in metrics if name not in METRICS.built_in}
        self._answers: dict[str, Answers] = {}  # one query can serve all of a sweep's runs
        self.problems: list[str] = []
        self.troubled: set[str] = set()  # the metrics that those are about

    def rows(self, run: Run, span: TimeSpan) -> Iterator[MetricRow]:
        for name in self._metrics:
            try:
                for cohort, value in self.take(name, run, span).items():
                    yield MetricRow(span.end, cohort, None, name, value)
            except (PluginError, InputError) as error:
                if name not in METRICS.plugins:  # it was typed with the command
                    raise InputError(str(error).replace("the plugin ", "the ", 1)) from None
                self._note(name, str(error))

    def take(self, name: str, run: Run, span: TimeSpan) -> Values:
        definition: Any = self._metrics[name].value
        guard = PluginGuard(f"metric '{name}' on run {whole(run).id}", lambda: definition)
        is_query = isinstance(definition, Query)
        takes = definition.parameters if is_query else guard.call(signature, definition).parameters
        whole_run = TimeSpan.of(run)._asdict()
        for bound, time in span._asdict().items():
            if time != whole_run[bound] and bound not in takes:
                self._note(name, _unable(name, bound, time, is_query))
                return {}
        if is_query:
            answer = self._ask(name, definition({"run_id": run.id, **span._asdict()}), run)
        else:
            facts = {each.name: getattr(run, each.name) for each in fields(Run)}
            bounds = {bound: time for bound, time in span._asdict().items() if bound in takes}
            answer = guard.call(
                partial(definition, **bounds), OpenRun(**facts, database=self._database)
            )
        values: Values = {}
        for cohort, value in answer.items() if isinstance(answer, Mapping) else [(None, answer)]:
            if cohort not in (None, *run.settings.timeline.cohorts):
                raise guard.error(f"there is no cohort {cohort!r:.60}")
            is_undefined = value is None or (isinstance(value, float) and isnan(value))
            values[cohort] = None if is_undefined else guard.number(value, "a value")
        return values

    def _ask(self, name: str, sql: str, run: Run) -> Any:
        if sql not in self._answers:
            self._answers[sql] = {}  # one that fails is not tried again
            try:
                self._answers[sql] = read_answers(self._database, sql)
            except InputError as error:
                raise InputError(f"metric '{name}': {error}") from None
        return self._answers[sql].get(run.id, {})

    def _note(self, name: str, problem: str) -> None:
        self.troubled.add(name)
        if problem not in self.problems:
            self.problems.append(problem)


def take_custom(database: Database, run: Run, name: str) -> Values:
    """A registered metric of the whole run."""
    return CustomMetrics(database, {name: METRICS[name]}).take(name, run, TimeSpan.of(run))


def _unable(name: str, bound: str, time: float, is_query: bool) -> str:
    remedy = f"use :{bound} in its query" if is_query else f"give it a parameter named {bound}"
    problem = f"Metric '{name}' cannot {bound} at time {time:,.15g}, so it has no value"
    if bound == "start":
        return f"{problem}: {remedy}{unless_on_page(', or pass --from 0')}."
    return f"{problem} in a run that goes on past then: {remedy}."
