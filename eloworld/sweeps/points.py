"""A sweep's settings listed one by one, as in a Latin hypercube: in a CSV file, or from Python."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple

from eloworld.errors import InputError, notices
from eloworld.files.cells import parse_rating, parse_share, unescaped
from eloworld.files.tables import SavedTable, find_table
from eloworld.files.text import read_text
from eloworld.scenario.overrides import plain
from eloworld.scenario.settings import Scenario
from eloworld.sweeps.values import MAX_SETTINGS, Spelled, spell_varied

Points = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
NUMBER = re.compile(r"[-+−]?(\d[\d.,' ]*|[.,]\d+)(e[-+]?\d+)? ?%?", re.IGNORECASE)
INDEX = re.compile(r"|Unnamed: 0")  # the title of the row numbers that pandas and R write


class ListedPoint(NamedTuple):
    texts: dict[str, str]  # each key's value, as TOML text; a blank cell's key is left out
    place: str = ""  # for messages


def read_points(points: Points) -> list[ListedPoint]:
    """From a path, from dicts, or from a data frame of pandas or Polars."""
    if isinstance(points, str | os.PathLike):
        rows, name = _rows_of_file(Path(points)), os.fspath(points)
    else:
        rows, name = _rows_of_dicts(points), "points"
    found = [_point(*each) for each in islice(rows, MAX_SETTINGS + 1)]
    if len(found) > MAX_SETTINGS:
        raise InputError(f"{name} has more rows than the limit of {MAX_SETTINGS:,}")
    if not any(each.texts for each in found):
        raise InputError(f"{name} lists no settings: give keys as titles, and a row for each")
    return found


def _point(place: str, row: Mapping[str, Any]) -> ListedPoint:
    """A data frame holds whole numbers as fractions, and a blank as NaN."""
    values = {}
    for key, value in plain(row).items():
        if not (isinstance(value, float) and isnan(value)):
            values[key] = [int(value) if isinstance(value, float) and value.is_integer() else value]
    try:
        return ListedPoint({key: text for key, (text,) in spell_varied(values).items()}, place)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _rows_of_dicts(points: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if hasattr(points, "columns"):
        rows = points.to_dicts() if hasattr(points, "to_dicts") else points.to_dict("records")
        points = [{key: v for key, v in row.items() if v is not None} for row in rows]
    for number, row in enumerate(points if isinstance(points, Iterable) else [points], 1):
        if not isinstance(row, Mapping) or not all(isinstance(key, str) for key in row):
            raise InputError("points: must be a CSV file, or rows such as [{'rating.k': 16}]")
        yield f"points, row {number}", row


def _rows_of_file(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    text = read_text(path)
    table = find_table(path, lambda: [text], _likeness)
    keys = _keys(table)
    for line, cells in table.rows():
        place, row = f"{path}, line {line}", {}
        for at, cell in ((at, cell) for at, cell in enumerate(cells) if cell):
            if at in keys:
                try:
                    row[keys[at]] = _value(unescaped(cell), table.delimiter)
                except ValueError as error:
                    raise InputError(f"{place}: {keys[at]}: {error}") from None
            elif at:
                raise InputError(f"{place}: column {at + 1} has a value, but no key as its title")
        yield place, row


def _likeness(titles: list[str]) -> float:
    named = [title for title in titles if not INDEX.fullmatch(title)]
    keys = [t for t in named if t.partition(".")[0] in Scenario.model_fields]
    return sum(not re.search(r"[,;|]| \w", key) for key in keys) / max(len(named), 1)


def _keys(table: SavedTable) -> dict[int, str]:
    keys = {at: title for at, title in enumerate(table.titles) if not INDEX.fullmatch(title)}
    for title in (each for each in keys.values() if table.titles.count(each) > 1):
        raise InputError(f"{table.path}: the column '{title}' appears twice")
    if 0 not in keys:
        notices.info(f"{table.path}: ignored the first column, which has no key as its title")
    return keys


def _value(cell: str, delimiter: str) -> Any:
    """Numbers and truth values as spreadsheets write them; the rest as after `--set`."""
    if cell.lower() in ("true", "false"):
        return cell.lower() == "true"
    if not NUMBER.fullmatch(cell):
        return Spelled(cell)
    if cell.isdecimal():
        return int(cell)
    if cell.endswith("%"):
        return parse_share(cell)
    # A sampler writes 1.234 for a fraction. Only beside decimal commas could it be thousands.
    is_plain = delimiter != ";" and re.fullmatch(r"[-+]?\d*\.\d+", cell)
    return float(cell) if is_plain else parse_rating(cell, delimiter)
