"""Taking data out, deleting runs, and asking about the schema."""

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
from eloworld.store import export as files
from eloworld.store import schema
from eloworld.store.location import Location
from eloworld.store.opening import connect, revision
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.current import current_run, current_runs
from eloworld.store.runs.deletion import delete_run
from eloworld.store.runs.status import Status
from eloworld.store.runs.sweeps import Sweep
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


def delete(run: Run | int | str, *, db: Db = None) -> None:
    """Remove a run and everything that it recorded. Nothing asks for confirmation."""
    if run is None:
        raise InputError("name the run to delete")
    with opened(db, run) as database:
        delete_run(database, entry_in(database, run).id)


def database_status(db: Location = None) -> Records:
    """The database's schema revision and the latest one. Unlike opening, this upgrades nothing."""
    with connect(db) as database:
        found, latest = revision(database), schema.REVISIONS[-1]
    state = "empty" if found is None else "up to date" if found == latest else "needs upgrade"
    return Records(
        [{"database": database.label, "revision": found, "latest": latest, "state": state}]
    )
