"""From a caller's `db`, `run` and `sweep` to an open database and what it holds now."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from eloworld.errors import InputError, NotFoundError
from eloworld.store.database import Database
from eloworld.store.location import Location, locate
from eloworld.store.opening import open_database
from eloworld.store.runs.catalog import Reference, Run, is_import, read_entry, whole
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import Sweep, find_sweep

Db = Database | Location
AnyRun = Run | Reference
AnySweep = Sweep | int | str
Names = str | Iterable[str] | None


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(() if names is None else names)


@contextmanager
def opened(db: Db, *found: object, create: bool = False) -> Iterator[Database]:
    """Without `db`, a `Run` or a `Sweep` is looked for where it came from."""
    if isinstance(db, Database):
        yield db
        return
    homes = (locate(each._home) for each in found if isinstance(each, Run | Sweep))
    with open_database(next(homes, None) if db is None else db, create=create) as database:
        yield database


def entry_in(database: Database, run: AnyRun) -> Run:
    """A `Run` is never mistaken for another with its id."""
    if isinstance(run, Sweep):
        raise InputError(f"this needs a run, and '{run.name}' is a sweep")
    with database.read() as connection:
        found = read_entry(connection, run.id if isinstance(run, Run) else run)
    if isinstance(run, Run) and not _is_same(run, found):
        raise NotFoundError(f"run {run.id} in {database.label} is not the run '{run.name}'")
    return found


def run_in(database: Database, run: AnyRun) -> Run:
    return whole(entry_in(database, run))


def sweep_in(database: Database, sweep: AnySweep) -> Sweep:
    if isinstance(sweep, Run):
        raise InputError(f"this needs a sweep, and '{sweep.name}' is a run")
    found = find_sweep(database, sweep.id if isinstance(sweep, Sweep) else sweep)
    if isinstance(sweep, Sweep) and found != sweep:
        raise NotFoundError(f"sweep {sweep.id} in {database.label} is not the sweep '{sweep.name}'")
    return found


def run_or_sweep(run: AnyRun | Sweep, sweep: AnySweep | None) -> tuple[AnyRun, AnySweep | None]:
    """A `Sweep` may stand in the place of the run."""
    if run is not None and sweep is not None:
        raise InputError("name a run or a --sweep, not both")
    return (None, run) if isinstance(run, Sweep) else (run, sweep)


@contextmanager
def found_run(run: AnyRun, db: Db) -> Iterator[tuple[Database, Run]]:
    with opened(db, run) as database:
        yield database, run_in(database, run)


def _is_same(held: Run, found: Run) -> bool:
    """By all that resuming leaves as it was. Two databases may get a run in the same second."""
    if is_import(held) and held.totals.games < found.totals.games:  # games have been added
        return (held.name, held.created_at, None) == (found.name, found.created_at, found.seed)
    has_one_end = held.status == found.status == Status.FINISHED and held.time == found.time

    def identity(run: Run) -> tuple[object, ...]:
        return run.name, run.seed, run.created_at, has_one_end and run.totals

    def past(run: Run) -> tuple[object, ...]:
        eras = run.settings.timeline.changes(0, min(held.time, found.time))
        changes = [(era.tick, era.effect, era.seeding) for era in eras]
        return run.settings.model_dump(exclude={"changes", "until"}), changes

    return identity(held) == identity(found) and (
        held.config == found.config or past(held) == past(found)
    )
