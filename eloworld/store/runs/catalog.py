"""The runs in a database: adding, finding and listing them."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, date, datetime, timedelta
from functools import cache, cached_property
from typing import Annotated, Any, overload

import sqlalchemy as sa

from eloworld.engine.records import ItemRow, Totals
from eloworld.errors import InputError, NotFoundError
from eloworld.markup import html_record
from eloworld.model.grades import GradeScale
from eloworld.option_names import unless_on_page
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.names import check_label, check_name, is_id
from eloworld.scenario.settings import Scenario
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.location import home_of
from eloworld.store.runs.status import HALF_DELETED, Status
from eloworld.version import RULES_VERSION, __version__

Reference = int | str | None
When = float | date  # a time, or a date in a run that has dates
MAX_ID = 2**63 - 1
IMPORT = "import"  # the origin of a run whose games were given
RUN_OUTLINE = ("id", "name", "status", "time", "until", "agents", "games", "seed")
RUN_COLUMNS = (
    *("id", "name", "scenario", "seed", "status", "time", "until", "version", "rules_version"),
    *("created_at", "sweep_id", "error", "agents", "retired", "games", "draws", "rejections"),
    *("moves", "pickups", "spiteful_pickups", "parent_id", "forked_at", "epoch", "waits"),
    *("abandoned", "date"),
)


@dataclass(frozen=True)
class Run:
    """A row of `runs`, with its totals, as they stood when it was read."""

    id: int
    name: str
    scenario: str
    seed: Annotated[int | None, "null for an import"]
    config: str = field(repr=False)
    status: Status
    time: Annotated[float, "the time that the log has reached"]
    until: float
    version: str
    rules_version: int
    created_at: str
    sweep_id: int | None
    origin: Annotated[str, "what started it, or last resumed it: run, sweep, serve or import"]
    error: str | None
    totals: Totals = field(repr=False)
    _home: str = field(repr=False, compare=False)
    parent_id: Annotated[int | None, "the run that it was forked from"] = None
    forked_at: float | None = None
    epoch: Annotated[str | None, "the date of time 0, as YYYY-MM-DD"] = None
    plugins: str | None = field(default=None, repr=False)

    @cached_property
    def settings(self) -> Scenario:
        """The whole scenario that the run follows."""
        return Scenario.from_json(self.config)

    def as_record(self) -> dict[str, Any]:
        """The row that `eloworld runs --format json` prints."""
        totals = self.totals
        known = asdict(totals) | vars(self)
        known |= {"agents": totals.joined - totals.retired, "date": date_of(self, self.time)}
        return {name: known[name] for name in RUN_COLUMNS}

    def _repr_html_(self) -> str:
        record = self.as_record()
        shown = (*RUN_OUTLINE[2:], "scenario", "date", "parent_id", "forked_at", "error")
        return html_record(f"Run {self.id} ({self.name})", {name: record[name] for name in shown})


def whole(run: Run) -> Run:
    """The run, unless part of its log has been deleted."""
    if run.error == HALF_DELETED:
        raise InputError(f"run {run.id} cannot be used: {HALF_DELETED}")
    return run


def is_import(run: Run) -> bool:
    return run.origin == IMPORT


def simulated(run: Run, deed: str) -> Run:
    """The run, unless it has no world to go on with."""
    if is_import(run):
        raise InputError(
            f"run {run.id} holds imported games, so it cannot be {deed}; to simulate a ladder "
            "like it, "
            + unless_on_page(
                f"start with: eloworld calibrate {run.id} --out mine.toml", "choose “What if?”"
            )
        )
    return run


def has_map(run: Run) -> bool:
    """Whether its agents have places."""
    return run.settings.matchmaking.has_map and not is_import(run)


def has_waits(run: Run) -> bool:
    return run.settings.matchmaking.has_waits


def has_grades(run: Run) -> bool:
    """Whether grades are worth showing: they give the Ks, or they are the user's own."""
    ratings = (rules.rating for rules in run.settings.timeline.rules)
    if any(rating.system == "elo" and rating.k is None for rating in ratings):
        return True
    return "".join(sorted(run.settings.grades)) != "ABCDEF"


def can_replay(run: Run) -> bool:
    return run.settings.record.moves or not has_map(run)


@overload
def time_of(run: Run, when: When) -> float: ...
@overload
def time_of(run: Run, when: None) -> None: ...
def time_of(run: Run, when: When | None) -> float | None:
    """A date stands for the start of its day. Whether the run covers it is not checked."""
    if not isinstance(when, date):
        return when
    if run.epoch is None:
        raise InputError(f"run {run.id} has no dates; give a time from 0 to {run.time:.15g}")
    return days_since(date.fromisoformat(run.epoch), when)


def span_of(run: Run, start: When | None, end: When | None) -> tuple[float | None, float | None]:
    """As `time_of`, but a date before the run began stands for its beginning."""
    first, last = (
        max(time_of(run, when), 0.0) if isinstance(when, date) else when for when in (start, end)
    )
    return first, last


def days_since(epoch: date, when: date) -> float:
    if not isinstance(when, datetime):
        return float((when - epoch).days)
    start = datetime(epoch.year, epoch.month, epoch.day, tzinfo=when.tzinfo and UTC)
    return (when - start) // (timedelta(days=1) / TICKS_PER_UNIT) / TICKS_PER_UNIT


def date_of(run: Run, time: float | None) -> str | None:
    """The day in which the time falls, as YYYY-MM-DD; None if the run has no dates."""
    if run.epoch is None or time is None:
        return None
    day = date.fromisoformat(run.epoch).toordinal() + time
    return date.fromordinal(int(min(max(day, 1), date.max.toordinal()))).isoformat()


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def check_run_name(name: str) -> None:
    try:
        check_name(name)
    except ValueError as error:
        raise InputError(str(error)) from None


def refuse_taken_name(database: Database, name: str) -> None:
    if list_runs(database, schema.runs.c.name == name):
        raise InputError(f"there is already a run named '{name}'")


def add_run(
    connection: sa.Connection,
    scenario: Scenario,
    seed: int | None,
    items: Sequence[ItemRow],
    *,
    name: str | None,
    origin: str,
    sweep_id: int | None = None,
) -> int:
    """Insert a queued run; return its id. Without a name it is called after its scenario."""
    row = {
        "scenario": scenario.name,
        "seed": seed,
        "config": scenario.to_json(),
        "status": Status.QUEUED,
        "time": 0.0,
        "until": scenario.until,
        "version": __version__,
        "rules_version": RULES_VERSION,
        "sweep_id": sweep_id,
        "origin": origin,
    }
    try:
        run_id = add_named(connection, schema.runs, row, name, scenario.name[:150])
    except sa.exc.IntegrityError:
        raise InputError(f"there is already a run named '{name}'") from None
    connection.execute(schema.run_totals.insert(), {"run_id": run_id, **asdict(Totals())})
    scale = GradeScale(scenario.grades)
    bounds = [None, *scale.tops[:-1], None]
    grades = [
        {"run_id": run_id, "level": n, "name": grade, "above": bounds[n], "up_to": bounds[n + 1]}
        for n, grade in enumerate(scale.names)
    ]
    connection.execute(schema.grades.insert(), grades)
    if items:
        rows = [{"run_id": run_id, **item._asdict()} for item in items]
        connection.execute(schema.items.insert(), rows)
    return run_id


def add_named(
    connection: sa.Connection, table: sa.Table, row: dict[str, Any], name: str | None, stem: str
) -> int:
    """Insert a run or a sweep; return its id. Without a name it is called STEM-ID."""
    row = {"created_at": timestamp()} | row | {"name": name or uuid.uuid4().hex}
    new_id: int = connection.execute(table.insert().returning(table.c.id), row).scalar_one()
    if name is None:
        name = f"{stem}-{new_id}"
        while connection.scalar(sa.select(table.c.id).where(table.c.name == name)):
            name += "b"
        connection.execute(table.update().where(table.c.id == new_id), {"name": name})
    return new_id


def matching(table: sa.Table, reference: int | str) -> sa.ColumnElement[bool]:
    """The condition that picks a row by its id or by its name."""
    text = str(reference)
    if is_id(text):
        return table.c.id == int(text) if len(text) < 20 and int(text) <= MAX_ID else sa.false()
    return named(table, text)


def named(table: sa.Table, text: str) -> sa.ColumnElement[bool]:
    try:
        return table.c.name == check_label(text)
    except ValueError:
        return sa.false()


def read_run(connection: sa.Connection, reference: Reference = None) -> Run:
    """A run by id or name; the newest by default. One that is partly deleted is refused."""
    return whole(read_entry(connection, reference))


def read_entry(connection: sa.Connection, reference: Reference = None) -> Run:
    """A run as it is listed, whatever is left of its log. Only deleting needs this."""
    query = _with_totals().order_by(schema.runs.c.id.desc()).limit(1)
    if reference is not None:
        query = query.where(matching(schema.runs, reference))
    row = connection.execute(query).first()
    if row is None and reference is None:
        raise NotFoundError("the database has no runs; start one with: eloworld run")
    if row is None:
        listing = unless_on_page("; list them with: eloworld runs")
        raise NotFoundError(f"no run '{reference}'{listing}")
    return _as_run(connection, row)


def find_run(database: Database, reference: Reference = None) -> Run:
    with database.read() as connection:
        return read_run(connection, reference)


def list_runs(
    database: Database,
    *conditions: sa.ColumnElement[bool],
    newest_first: bool = False,
    limit: int | None = None,
    offset: int | None = None,
) -> list[Run]:
    order = schema.runs.c.id.desc() if newest_first else schema.runs.c.id
    query = _with_totals().where(*conditions).order_by(order).limit(limit).offset(offset)
    with database.read() as connection:
        return [_as_run(connection, row) for row in connection.execute(query)]


def update_run(connection: sa.Connection, run_id: int, **values: Any) -> None:
    connection.execute(schema.runs.update().where(schema.runs.c.id == run_id), values)


def set_status(
    connection: sa.Connection, run_id: int, status: Status, error: str | None = None
) -> None:
    """Take the step, unless the run's present status does not allow it."""
    runs = schema.runs
    allowed = runs.c.status.in_([each for each in Status if each.can_become(status)])
    is_whole = runs.c.error.is_distinct_from(HALF_DELETED)
    step = runs.update().where(runs.c.id == run_id, allowed, is_whole)
    connection.execute(step, {"status": status, "error": error and _storable(error)})


def _storable(text: str) -> str:
    """A plugin's error may hold a NUL, which Postgres refuses, or a lone surrogate."""
    return text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()


@cache
def _with_totals() -> sa.Select[*tuple[Any, ...]]:
    runs, totals = schema.runs, schema.run_totals
    counts = (totals.c[each.name] for each in fields(Totals))
    return sa.select(runs, *counts).join(totals, totals.c.run_id == runs.c.id)


def _as_run(connection: sa.Connection, row: sa.Row[*tuple[Any, ...]]) -> Run:
    values = row._asdict()
    totals = Totals(**{each.name: values.pop(each.name) for each in fields(Totals)})
    values["status"] = Status(values["status"])
    return Run(**values, totals=totals, _home=home_of(connection.engine.url))
