"""Every kind of file, seen as titles and rows of text."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Protocol

from eloworld.errors import InputError
from eloworld.files.tables import NumberedRow, find_table
from eloworld.imports.json_lines import JsonLinesSheet
from eloworld.imports.pgn import PgnSheet
from eloworld.imports.roles import RoleChoices, header_likeness
from eloworld.imports.text import blocks_of


class Sheet(Protocol):
    titles: list[str]
    delimiter: str

    def rows(self, wanted: Collection[int]) -> Iterator[NumberedRow]:
        """From the start. Columns that are not wanted may be left blank."""

    def holds_data(self, line: int, cells: list[str]) -> bool: ...


class DelimitedSheet:
    def __init__(self, path: Path, chosen: RoleChoices) -> None:
        self._table = find_table(path, partial(blocks_of, path), partial(header_likeness, chosen))
        self.titles = self._table.titles
        self.delimiter, self.header_line = self._table.delimiter, self._table.header_line

    def rows(self, wanted: Collection[int]) -> Iterator[NumberedRow]:
        return self._table.raw_rows()

    def holds_data(self, line: int, cells: list[str]) -> bool:
        return self._table.holds_data(line, cells)


def open_sheet(path: Path, chosen: RoleChoices) -> Sheet:
    """The text decides the kind, since a download's name often says nothing."""
    start = next(blocks_of(path), "")
    is_named_pgn = path.name.lower().endswith((".pgn", ".pgn.gz"))
    if is_named_pgn or re.match(r'(\s|[;%].*\n)*+\[ *\w+ *"', start):
        return PgnSheet(path)
    if re.match(r"\s*(\[\s*[{\[]|\{\s*\n)", start):
        raise InputError(
            f"{path} is JSON, not JSON Lines; write one game a line, as jq -c '.[]' does"
        )
    if re.match(r"\s*\{", start):
        return JsonLinesSheet(path)
    return DelimitedSheet(path, chosen)
