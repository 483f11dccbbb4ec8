"""The sheets of a spreadsheet, as the CSV text that it would save."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time
from functools import partial
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path

from eloworld.errors import InputError, notices, require_extra, suggest
from eloworld.files.cells import tidy
from eloworld.files.tables import HEADER_WITHIN
from eloworld.files.titles import listed
from eloworld.imports.columns.roles import header_likeness
from eloworld.imports.formats.text import Opener, TextFile
from eloworld.imports.options import ReadingOptions
from eloworld.option_names import option

Rows = Sequence[Sequence[object]]


def sheets_of(path: Path, opener: Opener, options: ReadingOptions) -> list[TextFile]:
    """Those that are named; or else the only one that holds games."""
    require_extra("formats", "python_calamine")
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with opener() as data, CalamineWorkbook.from_filelike(data) as book:
            names = book.sheet_names
            wanted = _named(path, names, options)
            sheets = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in wanted or names
            }
    except CalamineError as error:
        raise InputError(f"cannot read the workbook {path}: {error}") from None
    wanted = wanted or [_sheet_of_games(path, sheets, options)]
    if others := listed(name for name in names if name not in wanted):
        notices.info(f"{path}: read the sheet {listed(wanted)}; ignored {others}")
    paths = [path] if len(wanted) == 1 else [Path(f"{path}[{name}]") for name in wanted]
    return [
        TextFile(own_path, partial(BytesIO, _as_csv(sheets[name])))
        for own_path, name in zip(paths, wanted, strict=True)
    ]


def _named(path: Path, names: list[str], options: ReadingOptions) -> list[str]:
    known = {name.strip().casefold(): name for name in names}
    for name in options.sheets:
        if name.strip().casefold() not in known:
            raise InputError(f"{path} has no sheet '{name}'; {suggest(name, names)}")
    keys = (name.strip().casefold() for name in options.sheets or options.earlier.sheets)
    return list(dict.fromkeys(known[key] for key in keys if key in known))


def _sheet_of_games(path: Path, sheets: Mapping[str, Rows], options: ReadingOptions) -> str:
    def likeness(rows: Rows) -> float:
        headers = ([tidy(_text(cell)) for cell in row] for row in islice(rows, HEADER_WITHIN))
        return max(
            map(partial(header_likeness, options.columns or options.earlier.columns), headers)
        )

    filled = [name for name, rows in sheets.items() if rows]
    if not filled:
        raise InputError(f"{path} is empty")
    if len(filled) > 1:
        likenesses = {name: likeness(sheets[name]) for name in filled}
        filled = [name for name in filled if likenesses[name] == max(likenesses.values())]
    if len(filled) > 1:
        raise InputError(
            f"{path}: any of the sheets {listed(filled)} may hold the games; name each that does, "
            f"as in {option('sheet', filled[0])}"
        )
    return filled[0]


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """A line for each row, so that a message's line is the sheet's row."""
    csv.writer(text := StringIO(), lineterminator="\n").writerows(map(_text, row) for row in rows)
    return text.getvalue().encode()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date | time) else " ".join(str(cell).splitlines())
