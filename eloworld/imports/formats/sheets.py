"""Every kind of file, seen as titles and rows of text."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

from eloworld.errors import InputError
from eloworld.files.tables import NumberedRow, OnBadRow, find_table
from eloworld.imports.columns.roles import RoleChoices, header_likeness
from eloworld.imports.formats.json_arrays import is_document
from eloworld.imports.formats.json_games import JsonSheet
from eloworld.imports.formats.packing import unpacked_name
from eloworld.imports.formats.pgn import PgnSheet
from eloworld.imports.formats.text import TextFile
from eloworld.imports.limits import MAX_COLUMNS


class Sheet(Protocol):
    titles: list[str]
    delimiter: str
    has_pgn_tags: bool

    def rows(self, wanted: Collection[int] | None, on_bad: OnBadRow) -> Iterator[NumberedRow]:
        """From the start. Columns that are not wanted may be left blank. None samples them all."""

    def holds_data(self, line: int, cells: list[str]) -> bool: ...


class DelimitedSheet:
    has_pgn_tags = False

    def __init__(self, text: TextFile, choices: Sequence[RoleChoices]) -> None:
        def likeness(titles: list[str]) -> float:
            return max(header_likeness(chosen, titles) for chosen in choices)

        self._table = find_table(text.path, text.blocks, likeness)
        self.titles = self._table.titles
        self.delimiter, self.header_line = self._table.delimiter, self._table.header_line

    def rows(self, wanted: Collection[int] | None, on_bad: OnBadRow) -> Iterator[NumberedRow]:
        return self._table.raw_rows()

    def holds_data(self, line: int, cells: list[str]) -> bool:
        return self._table.holds_data(line, cells)


def open_sheet(text: TextFile, chosen: RoleChoices, earlier: RoleChoices) -> Sheet:
    sheet = _sheet_of_its_kind(text, [chosen, {**earlier, **chosen}] if earlier else [chosen])
    if len(sheet.titles) > MAX_COLUMNS:
        raise InputError(f"{text.path} has over {MAX_COLUMNS:,} columns, tags or keys")
    return sheet


def _sheet_of_its_kind(text: TextFile, choices: Sequence[RoleChoices]) -> Sheet:
    """The text decides the kind, since a download's name often says nothing."""
    start, is_named_pgn = text.start(), unpacked_name(text.path).suffix.lower() == ".pgn"
    if is_named_pgn or re.match(r'(\s|[;%].*\n)*+\[ *\w+ *"', start):
        return PgnSheet(text)
    if is_document(start) or re.match(r"\s*\{", start):
        return JsonSheet(text)
    return DelimitedSheet(text, choices)
