"""Tables as people save them: any usual delimiter, under a title, with blank rows between."""

import _csv
import csv
import heapq
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, tee
from operator import attrgetter
from pathlib import Path

from eloworld.errors import InputError, notices
from eloworld.files.cells import tidy

DELIMITERS = ",;\t|"
HEADER_WITHIN = 1_000  # lines
MAX_CELL = 10_000_000  # characters

# Gives a file's text from the start each time it is called, in pieces that end where lines do.
Blocks = Callable[[], Iterable[str]]
NumberedRow = tuple[int, list[str]]
OnBadRow = Callable[[InputError], None]


class BadRowError(InputError):
    """One row cannot be used, but those after it can still be read."""


@dataclass(frozen=True)
class SavedTable:
    path: Path
    blocks: Blocks
    delimiter: str
    header_line: int
    titles: list[str]

    def rows(self) -> Iterator[NumberedRow]:
        """The rows that hold data, tidied. Some may be shorter than the header."""
        for line, cells in self.raw_rows():
            if self.holds_data(line, cells):
                yield line, [tidy(cell) for cell in cells]

    def raw_rows(self) -> Iterator[NumberedRow]:
        """Every row below the header with the line that it starts on, for readers in a hurry."""
        return islice(self._rows_from(self.header_line), 1, None)

    def holds_data(self, line: int, cells: list[str]) -> bool:
        """False for a blank row or the header again. A row wider than the header is refused."""
        width = len(self.titles)
        if any(map(str.strip, cells[width:])):
            raise BadRowError(
                f"{self.path}, line {line}, column {width + 1}: more cells than the header has; "
                f"put a name or number that holds {self.delimiter!r} in double quotes"
            )
        # Files that were joined end to end keep their byte-order marks.
        return any(map(str.strip, cells)) and not all(
            tidy(cell).strip('\ufeff"').lower() == title.strip('"').lower()
            for cell, title in zip(chain(cells, [""] * width), self.titles, strict=False)
        )

    def _rows_from(self, line: int) -> Iterator[NumberedRow]:
        # With a line added at the end, a quote left open always makes a row of several lines.
        lines, copies = tee(chain(islice(lines_of(self.blocks), line - 1, None), ["\n"]))
        reader = _reader(lines, self.delimiter)
        first_line = line
        try:
            for cells, text in zip(reader, copies, strict=False):
                following = first_line + reader.line_num
                if following - line > 1:
                    self._check_quotes(line, [text, *islice(copies, following - line - 1)])
                yield line, cells
                line = following
        except csv.Error:
            raise InputError(
                f"{self.path}, line {line}: a double quote is not closed, "
                f"or a cell has more than {MAX_CELL:,} characters"
            ) from None

    def _check_quotes(self, line: int, lines: list[str]) -> None:
        """A cell may hold line breaks, but a stray quote would swallow the rows below it."""
        text, rest = "".join(lines), f"[^{self.delimiter}\n]"
        for cell in re.finditer(f' *"((?:[^"]++|"")*+)("?)({rest}*)|{rest}+', text):
            inside, closing, after = cell.groups("")
            if "\n" in inside and (not closing or after.strip()):
                line += text.count("\n", 0, cell.start())
                problem = f"{self.path}, line {line}: a double quote is not closed"
                if closing or self.delimiter in inside or "\n" in inside.rstrip():
                    raise InputError(f"{problem}; close it or remove it")
                notices.warning(problem)  # in the file's last cell, it hides nothing
                return
        if {each.count(self.delimiter) + 1 for each in lines} == {len(self.titles)}:
            notices.warning(
                f"{self.path}, line {line}: double quotes make one row of {len(lines)} lines; "
                "remove them if each line is a row"
            )


def find_table(path: Path, blocks: Blocks, likeness: Callable[[list[str]], float]) -> SavedTable:
    """Take the first row that is most like a header, and with it the delimiter.

    `likeness` runs from 0 to 1. If it is 0 for every row, the widest is taken, so that a message
    can list its titles.
    """
    best, table = (0.0, 0), None
    readings = (_first_rows(path, blocks, delimiter) for delimiter in DELIMITERS)
    for candidate in heapq.merge(*readings, key=attrgetter("header_line")):
        score = likeness(candidate.titles)
        rank = (score, 0 if score else sum(map(bool, candidate.titles)))
        if rank > best:
            best, table = rank, candidate
        if score == 1:
            break
    if table is None:
        raise InputError(f"{path} is empty")
    if not best[0]:  # an open quote may be hiding the header
        next(table._rows_from(table.header_line))
    return table


def _first_rows(path: Path, blocks: Blocks, delimiter: str) -> Iterator[SavedTable]:
    reader, line = _reader(islice(lines_of(blocks), HEADER_WITHIN), delimiter), 1
    with suppress(csv.Error):
        for cells in reader:
            yield SavedTable(path, blocks, delimiter, line, [tidy(cell) for cell in cells])
            line = reader.line_num + 1


def lines_of(blocks: Blocks) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, blocks()))


def _reader(lines: Iterable[str], delimiter: str) -> "_csv.Reader":
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
