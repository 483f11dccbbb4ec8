"""Making a run from files of real games."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from eloworld.api.finding import AnyRun, Db, as_list, found_run, opened
from eloworld.errors import InputError
from eloworld.imports.games import read_games
from eloworld.imports.options import ReadingOptions
from eloworld.option_names import naming_arguments, option
from eloworld.runs.adding_games import add_games
from eloworld.runs.importing import checked_import
from eloworld.store.runs.catalog import Run


def import_games(
    files: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    db: Db = None,
    name: str | None = None,
    into: AnyRun = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    settings: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    team_separator: str | None = None,
    sheet: str | Sequence[str] = (),
    skip_bad_rows: bool = False,
    keep_repeats: bool = False,
    blank_is_draw: bool = False,
) -> Run:
    """Rate the games in one or more files, and store them as a run, or add them `into` one.

    `columns` is role to header.
    """
    paths = [files] if isinstance(files, str | os.PathLike) else files
    options = ReadingOptions(
        columns=columns or {},
        date_format=date_format,
        encoding=encoding,
        team_separator=team_separator,
        sheets=as_list(sheet),
        skip_bad_rows=skip_bad_rows,
        keep_repeats=keep_repeats,
        blank_is_draw=blank_is_draw,
    )
    with naming_arguments():
        if into is not None:
            _refuse_with_into(name, settings)
            with found_run(into, db) as (database, run):
                return add_games(database, run.id, paths, options)
        with (
            checked_import(read_games(paths, options), settings or {}, name) as checked,
            opened(db, create=True) as database,
        ):
            return checked.store(database)


def _refuse_with_into(name: str | None, settings: Mapping[str, Any] | None) -> None:
    if name is not None or settings:
        raise InputError(
            f"with {option('into', 'RUN')} a run keeps its name and its settings; to rate its "
            "games in another way, as a new run, use: eloworld rate RUN --set KEY=VALUE --save NAME"
        )
