"""The sweeps in a database, and the settings that tell their runs apart."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, cast

import sqlalchemy as sa

from eloworld.errors import NotFoundError
from eloworld.markup import html_table
from eloworld.option_names import unless_on_page
from eloworld.store.database import Database
from eloworld.store.location import home_of
from eloworld.store.runs.catalog import add_named, matching, set_status
from eloworld.store.runs.status import Status
from eloworld.store.schema import metrics, run_settings, runs, sweeps

SWEEPS_LOCK = 0x737765657073  # "sweeps"
UNCHANGED = "unchanged"  # the value of each varied key in the first setting of futures or a what-if


@dataclass(frozen=True)
class Sweep:
    id: int
    name: str
    created_at: str
    definition: str = field(repr=False)
    _home: str = field(repr=False, compare=False)

    @cached_property
    def _parsed(self) -> dict[str, Any]:
        """It may list thousands of settings, and is asked about each run."""
        return dict(json.loads(self.definition))

    @property
    def varied(self) -> dict[str, list[str]]:
        """Each varied key with its values, in the order in which they were given."""
        return {key: list(values) for key, values in self._parsed.get("vary", {}).items()}

    @property
    def settings(self) -> list[dict[str, str]]:
        """The varied keys' values in each setting, in order."""
        if not self.is_grid:
            return list(map(dict, self._parsed["settings"]))
        varied = self.varied
        grid = [dict(zip(varied, each, strict=True)) for each in product(*varied.values())]
        return [dict.fromkeys(varied, UNCHANGED), *grid] if self.starts_unchanged else grid

    @property
    def is_grid(self) -> bool:
        """Whether it has every combination of the varied values, and not a list of points."""
        return self._parsed.get("settings") is None

    @property
    def starts_unchanged(self) -> bool:
        return self.forked_at is not None or self.question is not None

    @property
    def question(self) -> dict[str, Any] | None:
        """In a what-if, what its answer needs besides the runs."""
        return cast(dict[str, Any] | None, self._parsed.get("question"))

    @property
    def metrics(self) -> list[str]:
        """Those that it was asked to store, if it was not to store them all."""
        return list(self._parsed.get("metrics", ()))

    @property
    def horizons(self) -> list[float] | None:
        """The time at which each setting's runs were to end. Release 0.1.0 did not store it."""
        return cast(list[float] | None, self._parsed.get("until"))

    @property
    def forked_at(self) -> float | None:
        """In a sweep of futures, the time up to which all share one past."""
        return cast(float | None, self._parsed.get("fork", {}).get("at"))

    @property
    def parent_id(self) -> int | None:
        """In a sweep of futures, the run that they were forked from. It may have been deleted."""
        return cast(int | None, self._parsed.get("fork", {}).get("parent_id"))

    @property
    def scenario(self) -> str:
        return str(self._parsed.get("scenario"))

    def seed_of(self, seed: int, config: str) -> int:
        """The one by which a run with this seed and scenario is paired with other settings'."""
        if fork := self._parsed.get("fork"):
            seed = json.loads(config)["changes"][fork["change"]]["seed"]
        return seed

    def _repr_html_(self) -> str:
        rows = ([number, *each.values()] for number, each in enumerate(self.settings, 1))
        return html_table(f"Sweep {self.id} ({self.name})", ["setting", *self.varied], rows)


@dataclass(frozen=True)
class SweepRun:
    """A run's place in its sweep."""

    run_id: int
    seed: int
    settings: dict[str, str]
    is_done: bool  # finished, and its metrics stored


def find_sweep(database: Database, reference: int | str) -> Sweep:
    with database.read() as connection:
        for sweep in list_sweeps(connection, matching(sweeps, reference)):
            return sweep
    listing = unless_on_page('; list them with: eloworld sql "select id, name from sweeps"')
    raise NotFoundError(f"no sweep '{reference}'{listing}")


def settings_by_run(database: Database, which: sa.ColumnElement[bool]) -> dict[int, dict[str, str]]:
    """The varied keys and their values, by run id; none for a run that varies nothing."""
    query = sa.select(run_settings).join(runs, runs.c.id == run_settings.c.run_id).where(which)
    settings: defaultdict[int, dict[str, str]] = defaultdict(dict)
    with database.read() as connection:
        for run_id, key, value in sorted(map(tuple, connection.execute(query))):
            settings[run_id][key] = value
    return settings


def lock_sweeps(connection: sa.Connection) -> None:
    """Make commands that add sweeps, or their runs, take turns. SQLite's writers already do."""
    if connection.dialect.name != "sqlite":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(SWEEPS_LOCK)))


def list_sweeps(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Sweep]:
    rows = connection.execute(sa.select(sweeps).where(*conditions).order_by(sweeps.c.id))
    return [Sweep(**row._asdict(), _home=home_of(connection.engine.url)) for row in rows]


def add_sweep(connection: sa.Connection, definition: str, name: str | None, stem: str) -> Sweep:
    """Without a name it is called after the stem and its id."""
    new_id = add_named(connection, sweeps, {"definition": definition}, name, f"{stem[:150]}-sweep")
    return list_sweeps(connection, sweeps.c.id == new_id)[0]


def add_settings(connection: sa.Connection, run_id: int, settings: Mapping[str, str]) -> None:
    if settings:
        rows = [{"run_id": run_id, "key": key, "value": value} for key, value in settings.items()]
        connection.execute(run_settings.insert(), rows)


def read_members(connection: sa.Connection, sweep: Sweep, after_id: int = 0) -> list[SweepRun]:
    """The sweep's runs, oldest first."""
    is_measured = sa.exists().where(metrics.c.run_id == runs.c.id, metrics.c.time == runs.c.time)
    stores_none = sweep._parsed.get("metrics") == []
    is_done = sa.and_(runs.c.status == Status.FINISHED, sa.true() if stores_none else is_measured)
    config = sa.literal("") if sweep.forked_at is None else runs.c.config
    query = (
        sa.select(runs.c.id, runs.c.seed, config, is_done, run_settings.c.key, run_settings.c.value)
        .outerjoin(run_settings, run_settings.c.run_id == runs.c.id)
        .where(runs.c.sweep_id == sweep.id, runs.c.id > after_id)
        .order_by(runs.c.id)
    )
    members: dict[int, SweepRun] = {}
    for run_id, seed, text, done, key, value in connection.execute(query):
        member = members.setdefault(
            run_id, SweepRun(run_id, sweep.seed_of(seed, text), {}, bool(done))
        )
        if key is not None:
            member.settings[key] = value
    return list(members.values())


def stop_queued(connection: sa.Connection, sweep: Sweep) -> None:
    queued = runs.update().where(runs.c.sweep_id == sweep.id, runs.c.status == Status.QUEUED)
    connection.execute(queued, {"status": Status.STOPPED})


def hand_over(connection: sa.Connection, run_ids: Sequence[int], origin: str) -> None:
    """Let those of the runs that are neither finished nor running wait for this origin."""
    requeue_halted(connection, run_ids)
    waiting = runs.c.status.in_((Status.QUEUED, Status.INTERRUPTED))
    connection.execute(runs.update().where(runs.c.id.in_(run_ids), waiting), {"origin": origin})


def requeue_halted(connection: sa.Connection, run_ids: Sequence[int]) -> None:
    """Let those of the runs that were stopped, or that failed, wait for a worker again."""
    halted = runs.c.id.in_(run_ids), runs.c.status.in_((Status.STOPPED, Status.FAILED))
    for run_id in connection.scalars(sa.select(runs.c.id).where(*halted).with_for_update()).all():
        set_status(connection, run_id, Status.QUEUED)
