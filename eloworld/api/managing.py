"""Taking data out, copying and deleting runs, and asking about the schema."""

import os
from pathlib import Path

from eloworld.api.finding import (
    AnyRun,
    AnySweep,
    Db,
    entry_in,
    opened,
    run_in,
    run_or_sweep,
    sweep_in,
)
from eloworld.api.results import Records
from eloworld.errors import InputError, notices, suggest
from eloworld.option_names import naming_arguments
from eloworld.store import export as files
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.location import Location
from eloworld.store.opening import connect, revision
from eloworld.store.runs.catalog import Run, read_run
from eloworld.store.runs.current import current_run, current_runs
from eloworld.store.runs.deletion import delete_run, delete_sweep
from eloworld.store.runs.statistics import count_runs_anew
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import Sweep, read_members
from eloworld.store.runs.transfer import Transfer
from eloworld.words import counted


def export(
    run: AnyRun | Sweep = None,
    *,
    out: str | os.PathLike[str],
    sweep: AnySweep | None = None,
    format: str = "csv",
    force: bool = False,
    db: Db = None,
) -> Records:
    """Write a run or a sweep into a folder, a file for each table, and list the files."""
    run, sweep = run_or_sweep(run, sweep)
    if format not in files.WRITERS:
        raise InputError(f"no format '{format}'; {suggest(format, files.WRITERS)}")
    with opened(db, run, sweep) as database:
        if sweep is None:
            runs = [current_run(database, run_in(database, run).id)]
            what = f"run {runs[0].id}"
        else:
            found = sweep_in(database, sweep)
            if not (runs := current_runs(database, schema.runs.c.sweep_id == found.id)):
                raise InputError(f"the sweep '{found.name}' has no runs")
            what = counted(len(runs), "run")
        counts = files.export(
            database, [each.id for each in runs], Path(out), format, replace=force
        )
    rows = counted(sum(counts.values()), "row")
    notices.info(f"Exported {what} to {out}: {rows} in {len(counts)} {format} files.")
    caveats = [
        f"The {other} files there are from an earlier export, and are unchanged."
        for other in files.other_exports(Path(out), format)
    ]
    if unfinished := sum(each.status != Status.FINISHED for each in runs):
        caveats += [
            f"{counted(unfinished, 'run')} had not finished; the files hold what was saved."
        ]
    return Records(({"file": name, "rows": count} for name, count in counts.items()), caveats)


def copy(
    run: AnyRun | Sweep = None,
    *,
    to: Database | str | os.PathLike[str],
    sweep: AnySweep | None = None,
    name: str | None = None,
    db: Db = None,
) -> Run | Sweep:
    """Copy a run, or a sweep with its runs, into another database: all of it, or nothing."""
    run, sweep = run_or_sweep(run, sweep)
    if not to:
        raise InputError("to: name the database to copy into")
    with opened(db, run, sweep) as database:
        found = run_in(database, run) if sweep is None else sweep_in(database, sweep)
        with opened(to, create=True) as target:
            with naming_arguments(), target.write() as writing, database.read() as reading:
                transfer = Transfer(reading, writing)
                if isinstance(found, Run):
                    runs = [read_run(reading, found.id)]
                    new_id = transfer.run(runs[0], name)
                else:
                    runs = [read_run(reading, each.run_id) for each in read_members(reading, found)]
                    new_id = transfer.sweep(found, runs, name)
            count_runs_anew(target)
            made = run_in(target, new_id) if sweep is None else sweep_in(target, new_id)
    kind, members = (
        ("run", "") if sweep is None else ("sweep", f", with {counted(len(runs), 'run')}")
    )
    notices.info(
        f"Copied {kind} {found.id} to {target.label}, as {kind} {made.id} ({made.name}){members}."
    )
    if unfinished := sum(each.status.is_pending for each in runs):
        notices.warning(
            f"{counted(unfinished, 'run')} had not finished; what was saved is copied, as stopped"
        )
    return made


def delete(run: Run | Sweep | int | str, *, db: Db = None) -> None:
    """Remove a run, or a `Sweep` with its runs. Nothing asks for confirmation."""
    if run is None:
        raise InputError("name the run to delete")
    with opened(db, run) as database:
        if isinstance(run, Sweep):
            delete_sweep(database, sweep_in(database, run).id)
        else:
            delete_run(database, entry_in(database, run).id)


def database_status(db: Location = None) -> Records:
    """The database's schema revision and the latest one. Unlike opening, this upgrades nothing."""
    with connect(db) as database:
        found, latest = revision(database), schema.REVISIONS[-1]
    state = "empty" if found is None else "up to date" if found == latest else "needs upgrade"
    return Records(
        [{"database": database.label, "revision": found, "latest": latest, "state": state}]
    )
