"""A run or a sweep as files, one for each public SQL name, from one consistent read."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from eloworld.errors import InputError, require_extra
from eloworld.events import KINDS, Row, key_of
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.formats import json_objects, write_csv
from eloworld.store.outputs import naming_failures, replacing_together
from eloworld.store.rows import fetch
from eloworld.store.runs.catalog import read_run

# Every public name, with the order of its rows within a run.
PUBLIC: dict[sa.TableClause, str] = {
    schema.runs: "id",
    schema.agents: "id",
    schema.games: "seq",
    schema.seats: "seq side agent_id",
    schema.rating_changes: "seq agent_id",
    **{schema.events[e]: " ".join(key_of(e)) for e, kind in KINDS.items() if kind.is_public},
    schema.careers: "seq time agent_id",
    schema.waits: "entered_at agent_id",
    schema.items: "id",
    schema.run_totals: "run_id",
    schema.sweeps: "id",
    schema.run_settings: "key",
    schema.metrics: "name time cohort grade",
}
# Most of the views' columns carry no types; those not named here are doubles.
VIEW_TEXT = {"accept_reason", "thrown_by", "reason", "grade_before", "grade_after"}
VIEW_TEXT |= {"event", "role", "detail", "outcome"}
VIEW_INTEGERS = {"seq", "x", "y", "game_number", "side", "party", "rank", "sides", "players"}
ROW_GROUP = 50_000
CONVERTED_ROWS = 2_000


def export(
    database: Database, run_ids: Sequence[int], folder: Path, form: str, *, replace: bool = False
) -> dict[str, int]:
    """Write the files, all or none, and give each one's number of rows."""
    if form == "parquet":
        require_extra("parquet", "pyarrow")
    counts = {f"{table.name}.{form}": 0 for table in PUBLIC}

    def rows(
        connection: sa.Connection, table: sa.TableClause, name: str
    ) -> Generator[Row, None, None]:
        for query in _queries(table, run_ids, database.is_sqlite):
            for row in fetch(connection, query):
                counts[name] += 1
                yield row

    with database.read() as connection:
        for run_id in run_ids:
            read_run(connection, run_id)  # refuses one that is partly deleted
        with _drafts(folder, list(counts), replace) as drafts:
            for table, name, draft in zip(PUBLIC, counts, drafts, strict=True):
                with closing(rows(connection, table, name)) as source:
                    WRITERS[form](draft, table, source)
    return counts


def other_exports(folder: Path, form: str) -> list[str]:
    """The formats, beside this one, of which the folder holds an export."""
    return [other for other in WRITERS if other != form and (folder / f"runs.{other}").exists()]


def _queries(
    table: sa.TableClause, run_ids: Sequence[int], is_sqlite: bool
) -> Iterator[sa.Select[*tuple[Any, ...]]]:
    def key(column: sa.ColumnClause[Any]) -> sa.ColumnElement[Any]:
        """Text and nulls sort alike on both databases."""
        if not isinstance(column.type, sa.Text):
            return column
        return sa.func.coalesce(column, "").collate("binary" if is_sqlite else "C")

    query = sa.select(table).order_by(*(key(table.c[name]) for name in PUBLIC[table].split()))
    if table is schema.sweeps:
        # Runs are exported alone or with their sweep, so the first speaks for all.
        parent = sa.select(schema.runs.c.sweep_id).where(schema.runs.c.id.in_(run_ids[:1]))
        yield query.where(table.c.id.in_(parent))
    else:
        owner = table.c.id if table is schema.runs else table.c.run_id
        yield from (query.where(owner == run_id) for run_id in run_ids)


@contextmanager
def _drafts(folder: Path, names: Sequence[str], replace: bool) -> Iterator[list[Path]]:
    paths = [folder / name for name in names]
    with naming_failures(f"cannot write in {folder}"):
        for path in filter(Path.exists, paths):
            if not path.is_file():
                what = "a folder" if path.is_dir() else "not an ordinary file"
                raise InputError(f"{path} is {what}; choose another --out")
            if not replace:
                raise InputError(f"{path} exists; choose another --out, or replace it with --force")
        is_new = not folder.exists()
        if not is_new and not folder.is_dir():
            raise InputError(f"{folder} is a file; --out names a folder")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with replacing_together(paths) as drafts:
                yield drafts
        finally:
            if is_new:
                with suppress(OSError):
                    folder.rmdir()  # only if it was left empty


def _write_csv(path: Path, table: sa.TableClause, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, table.c.keys(), rows)


def _write_jsonl(path: Path, table: sa.TableClause, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in json_objects(table.c.keys(), rows))


def _write_parquet(path: Path, table: sa.TableClause, rows: Iterable[Row]) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}
    layout = pa.schema([(column.name, types[_type_of(column)]) for column in table.c])
    source = iter(rows)
    blocks = iter(lambda: list(islice(source, CONVERTED_ROWS)), [])
    batches = (pa.record_batch(list(zip(*block, strict=True)), schema=layout) for block in blocks)
    with path.open("wb") as file, ParquetWriter(file, layout) as writer:
        while group := list(islice(batches, ROW_GROUP // CONVERTED_ROWS)):
            writer.write_table(pa.Table.from_batches(group))


def _type_of(column: sa.ColumnClause[Any]) -> type:
    if not isinstance(column.type, sa.types.NullType):
        return column.type.python_type
    if column.name in VIEW_TEXT:
        return str
    return int if column.name in VIEW_INTEGERS or column.name.endswith("_id") else float


WRITERS: dict[str, Callable[[Path, sa.TableClause, Iterable[Row]], None]] = {
    "csv": _write_csv,
    "jsonl": _write_jsonl,
    "parquet": _write_parquet,
}
