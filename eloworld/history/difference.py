"""How two runs differ: their keys, when their logs part, and who gained and who lost."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from statistics import fmean
from typing import Any, NamedTuple

from eloworld.engine.records import AgentRow
from eloworld.events import KINDS, SettingChange
from eloworld.history.log import JOIN_FIELDS, LogReader, Span, open_log
from eloworld.history.moment import AgentAt
from eloworld.history.standings import by_rank, moment_at
from eloworld.scenario.overrides import differences, dotted
from eloworld.scenario.toml_text import toml_value
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, date_of, is_import, time_of
from eloworld.store.runs.plugin_uses import latest_fingerprints

OF_AN_IMPORT = {"rating", "grades", "changes"}  # its other tables describe no real world


class KeyDifference(NamedTuple):
    key: str
    first: str | None  # as TOML
    second: str | None


class CohortDifference(NamedTuple):
    cohort: str
    first_agents: int
    second_agents: int
    first_rating: float | None  # the mean
    second_rating: float | None
    difference: float | None


class AgentDifference(NamedTuple):
    name: str
    cohort: str
    first_id: int
    second_id: int
    first_rank: int
    second_rank: int
    first_rating: float
    second_rating: float
    difference: float


@dataclass(frozen=True)
class Difference:
    """The second run against the first, among the agents present at `time`."""

    first: Run
    second: Run
    time: float  # as far as both logs reach, by the first run's clock
    parted_at: float | None  # None if they are the same up to `time`
    settings: list[KeyDifference]
    cohorts: list[CohortDifference]
    agents: list[AgentDifference]  # those who are the same player in both; the best off first

    def as_record(self) -> dict[str, Any]:
        day = {"date": date_of(self.first, self.time)} if self.first.epoch else {}
        return {
            name: [row._asdict() for row in value] if isinstance(value, list) else value
            for name, value in vars(self).items()
        } | {"first": self.first.id, "second": self.second.id, **day}


def share_a_time(first: Run, second: Run) -> bool:
    """Imports may not: one season and the next, or games with dates and games without."""
    is_comparable = (first.epoch is None) == (second.epoch is None)
    return is_comparable and -second.time <= _lag(first, second) <= first.time


def _lag(first: Run, second: Run) -> float:
    """When the second run begins, by the first's clock."""
    return time_of(first, date.fromisoformat(second.epoch)) if first.epoch and second.epoch else 0


def compare_runs(
    database: Database, first: Run, second: Run, elsewhere: Database | None = None
) -> Difference:
    """Runs that share no time are each taken at their end. `elsewhere` is the second's database."""
    elsewhere = elsewhere or database
    time, other_time, lag = first.time, second.time, _lag(first, second)
    if share_a_time(first, second):
        time, other_time = min(time, other_time + lag), min(time - lag, other_time)
    ends = (database, first, time), (elsewhere, second, other_time)
    ladders = [by_rank(moment_at(*end).agents.values()) for end in ends]
    with open_log(database, first) as log, open_log(elsewhere, second) as other_log:
        parted_at = _parting(log, other_log, time) if first.epoch == second.epoch else 0.0
        ones, others = map(_by_identity, (log, other_log), ladders)
    agents = [
        AgentDifference(
            *(one.name, one.cohort, one.id, other.id, rank, other_rank),
            *(one.rating, other.rating, other.rating - one.rating),
        )
        for identity, (rank, one) in ones.items()
        if identity in others
        for other_rank, other in [others[identity]]
    ]
    agents.sort(key=lambda agent: (-agent.difference, agent.first_id))
    names = [*{**first.settings.timeline.cohorts, **second.settings.timeline.cohorts}]
    cohorts = list(_by_cohort(names, *ladders))
    return Difference(first, second, time, parted_at, _keys(first, second), cohorts, agents)


def _keys(*runs: Run) -> list[KeyDifference]:
    def brief(value: Any) -> str | None:
        is_roster = isinstance(value, list) and value and isinstance(value[0], dict)
        return f"{len(value):,} rows" if is_roster else None if value is None else toml_value(value)

    compared = OF_AN_IMPORT if any(map(is_import, runs)) else None
    dumps: list[Any] = [
        {"seed": run.seed}
        | run.settings.model_dump(include=compared, exclude={"name", "description"})
        for run in runs
    ]
    first, second = (latest_fingerprints(run) for run in runs)
    for dump, plugins in zip(dumps, (first, second), strict=True):
        dump["plugins"] = {" ".join(key): plugins[key] for key in sorted({*first} & {*second})}
        dump["changes"] = {
            n: {k: v for k, v in c.items() if v != {}} for n, c in dump["changes"].items()
        }
    return [
        KeyDifference(dotted(key), brief(a), brief(b))
        for key, a, b in differences(dumps[0], dumps[1])
    ]


def _parting(first: LogReader, second: LogReader, end: float) -> float | None:
    """The time of the first row that only one of the logs has."""
    start = first.span_at(_shared_past(first.run, second.run)).start
    sources: dict[type, Sequence[str]] = {AgentRow: JOIN_FIELDS}
    sources |= {k: (KINDS[k].time, *k._fields) for k in KINDS if k is not SettingChange}
    earliest = end
    for kind, fields in sources.items():
        streams = (log.rows(kind, fields, Span(start, log.whole.end)) for log in (first, second))
        for one, other in zip_longest(*streams):
            time = min(row[0] for row in (one, other) if row)
            if time >= earliest or one != other:
                earliest = min(time, earliest)
                break
    return earliest if earliest < end else None


def _shared_past(first: Run, second: Run) -> float:
    """A fork's past is a copy of its parent's, so it need not be read."""
    if first._home != second._home:  # their ids say nothing of each other
        return 0.0
    forks = [run for run in (first, second) if run.parent_id is not None]
    for root in {first.id, second.id, first.parent_id}:
        if all(root in (run.id, run.parent_id) for run in (first, second)) and root is not None:
            return min((run.forked_at or 0 for run in forks if run.id != root), default=0)
    return 0.0


def _by_identity(log: LogReader, ladder: list[AgentAt]) -> dict[Any, tuple[int, AgentAt]]:
    """Each agent with its rank. A name that a cohort gave out may be anybody's."""
    origins = log.agents((agent.id for agent in ladder), "joined_at", "initial_skill")
    identities = ((a.name, a.name == f"{a.cohort}-{a.id}" and origins[a.id]) for a in ladder)
    return dict(zip(identities, enumerate(ladder, 1), strict=True))


def _by_cohort(names: list[str], *ladders: list[AgentAt]) -> Iterator[CohortDifference]:
    ratings: defaultdict[tuple[int, str], list[float]] = defaultdict(list)
    for place, ladder in enumerate(ladders):
        for agent in ladder:
            ratings[place, agent.cohort].append(agent.rating)
    for name in names:
        ones, others = ratings[0, name], ratings[1, name]
        one, other = (fmean(each) if each else None for each in (ones, others))
        change = None if one is None or other is None else other - one
        if ones or others:
            yield CohortDifference(name, len(ones), len(others), one, other, change)
