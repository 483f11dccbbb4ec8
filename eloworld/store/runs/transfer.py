"""Copying runs into another database, of either kind, in one transaction."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from eloworld import progress
from eloworld.errors import InputError
from eloworld.option_names import option
from eloworld.store import schema
from eloworld.store.bulk import SLAB_ROWS, caching_for, insert_rows
from eloworld.store.runs.catalog import IMPORT, Run, add_named, check_run_name, read_entry
from eloworld.store.runs.status import HALF_DELETED, Status
from eloworld.store.runs.sweeps import Sweep, list_sweeps

KEYFRAMES_AT_ONCE = 8  # each holds a whole population


class Transfer:
    """The source's transaction sees one moment, so a run that is being written is whole too."""

    def __init__(self, source: sa.Connection, target: sa.Connection) -> None:
        self._source, self._target, self._rows = source, target, 0

    @progress.stage("copying")
    def run(self, run: Run, name: str | None) -> int:
        """Give its new id. It leaves any sweep behind."""
        if name is None and (twin := self._twin(run.id)):
            raise InputError(f"this run is there already, as run {twin}; {_second_copy()}")
        name = self._free_name(schema.runs, run, name)
        return self._copy(run, name, None)

    @progress.stage("copying")
    def sweep(self, sweep: Sweep, runs: Sequence[Run], name: str | None) -> int:
        """Its definition is kept, so that repeating its command there continues it."""
        definition = json.loads(sweep.definition)
        if fork := definition.get("fork"):
            fork["parent_id"] = parent = self._twin(fork["parent_id"])
            definition["digest"] = f"{definition['digest'].partition('@')[0]}@{parent}"
        for other in list_sweeps(self._target, schema.sweeps.c.created_at == sweep.created_at):
            if name is None and json.loads(other.definition) == definition:
                raise InputError(
                    f"this sweep is there already, as sweep {other.id}; {_second_copy()}"
                )
        row = {"definition": json.dumps(definition), "created_at": sweep.created_at}
        name = self._free_name(schema.sweeps, sweep, name)
        sweep_id = add_named(
            self._target, schema.sweeps, row, name, f"{sweep.scenario[:150]}-sweep"
        )
        for run in runs:
            self._copy(run, None if self._is_taken(schema.runs, run.name) else run.name, sweep_id)
        return sweep_id

    def _copy(self, run: Run, name: str | None, sweep_id: int | None) -> int:
        query = sa.select(schema.runs).where(schema.runs.c.id == run.id)
        row: dict[str, Any] = self._source.execute(query).one()._asdict()
        del row["id"]
        row |= {"sweep_id": sweep_id, "parent_id": self._twin(run.parent_id)}
        if run.origin != IMPORT:
            row["origin"] = "run" if sweep_id is None else "sweep"
        if run.status.is_pending:  # nothing there is writing it, or should start to unasked
            row["status"] = Status.STOPPED
        run_id = add_named(self._target, schema.runs, row, name, run.scenario[:150])
        left_behind = {schema.leases, *[schema.run_settings] * (sweep_id is None)}
        with caching_for(self._target, run.totals.joined):
            for table in schema.metadata.sorted_tables:
                if "run_id" in table.c and table not in left_behind:
                    self._copy_rows(table, run.id, run_id)
        return run_id

    def _copy_rows(self, table: sa.Table, old_id: int, new_id: int) -> None:
        columns = [each for each in table.c if each.name != "run_id"]
        query = sa.select(*columns).where(table.c.run_id == old_id).order_by(*table.primary_key)
        size = KEYFRAMES_AT_ONCE if table is schema.keyframes else SLAB_ROWS
        with self._source.execute(query.execution_options(yield_per=size)) as result:
            for rows in result.partitions():
                names = [each.name for each in columns]
                insert_rows(self._target, table, names, new_id, map(tuple, rows), lambda: None)
                self._rows += len(rows)
                progress.say(f"{self._rows:,} rows")

    def _twin(self, run_id: int | None) -> int | None:
        """The id there of an earlier copy of this run, if it has not moved on since."""
        runs, totals = schema.runs, schema.run_totals
        if not self._source.scalar(sa.select(runs.c.id).where(runs.c.id == run_id)):
            return None
        run = read_entry(self._source, run_id)
        facts = ("created_at", "seed", "config", "time")
        same = [runs.c[name] == getattr(run, name) for name in facts]
        same += [totals.c[name] == count for name, count in asdict(run.totals).items()]
        query = sa.select(sa.func.min(runs.c.id)).join(totals, totals.c.run_id == runs.c.id)
        is_whole = runs.c.error.is_distinct_from(HALF_DELETED)
        twin: int | None = self._target.scalar(query.where(*same, is_whole))
        return twin

    def _free_name(self, table: sa.Table, old: Run | Sweep, wanted: str | None) -> str | None:
        """None, for a new number, if it was only numbered and that name is taken."""
        check_run_name(name := old.name if wanted is None else wanted)
        if not self._is_taken(table, name):
            return name
        if wanted is None and re.fullmatch(rf"{re.escape(old.scenario)}(-sweep)?-\d+b*", name):
            return None
        raise InputError(
            f"there is already a {table.name.removesuffix('s')} named '{name}' there; "
            f"give the copy another name, with {option('name', 'NAME')}"
        )

    def _is_taken(self, table: sa.Table, name: str) -> bool:
        return bool(self._target.scalar(sa.select(table.c.id).where(table.c.name == name)))


def _second_copy() -> str:
    return f"for a second copy, add {option('name', 'NAME')}"
