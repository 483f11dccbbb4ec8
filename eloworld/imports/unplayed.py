"""Rows with no result. Most are games still to come, but one may be cut short, or a draw."""

import re
from collections import Counter
from collections.abc import Iterable

from eloworld.files.tables import BadRowError, NumberedRow
from eloworld.imports.game_file import GameFile
from eloworld.imports.tally import ImportTally, Places

NOBODY_IN_PGN = {"", "?", "-"}
ANYBODY_IN_PGN = {"nn", "n.n.", "anonymous"}


def why_no_game(file: GameFile, cells: Iterable[str]) -> str | None:
    """The reason to leave a row out for the players that it names."""
    names = {cell.strip().lower() for cell in cells}
    if "bye" in names:
        return "bye"
    is_anybody = len(names) == 1 and names <= ANYBODY_IN_PGN
    if "?" in names or (file.is_pgn and (is_anybody or names & NOBODY_IN_PGN)):
        return "unknown player"
    return None


class UnplayedRows:
    """Those of one reading of a file."""

    def __init__(self, file: GameFile, tally: ImportTally) -> None:
        self._file, self._tally, self._blank = file, tally, Places()
        self._short_rows, self._short_line, self._short_width = 0, 0, 0
        self._first_blank_line = 0

    def padded(self, line: int, cells: list[str]) -> list[str]:
        file, at = self._file, self._file.positions
        if len(cells) < len(file.sheet.titles):
            if 1 < len(cells) <= max(at["first"], at["second"]):
                raise BadRowError(
                    f"{file.path}, line {line}: the row is cut short, with {len(cells)} of "
                    f"{len(file.sheet.titles)} cells; complete it or remove it"
                )
            self._short_rows += 1
            self._short_line, self._short_width = line, len(cells)
        return file.padded(cells)

    def add(self, line: int, cells: list[str]) -> None:
        file, at = self._file, self._file.positions
        has_a_name = (cells[at["first"]] + cells[at["second"]]).strip()
        if not file.is_pgn and not (has_a_name and sum(map(bool, cells)) > 1):
            raise BadRowError(
                f"{file.path}, line {line}: this is not a game; remove it if it is a note"
            )
        self._tally.left_out["unplayed"] += 1
        if file.outcomes.is_blank(cells):
            self._first_blank_line = self._first_blank_line or line
            is_short = line == self._short_line and self._short_width <= min(file.outcomes.places)
            (self._tally.cut_short if is_short or file.is_pgn else self._blank).add(file.path, line)

    def finish(self, last_game: NumberedRow | None, *, has_draws: bool) -> None:
        file, tally = self._file, self._tally
        are_fixtures = last_game is not None and last_game[0] < self._first_blank_line
        may_be_drawn = file.outcomes.names_winners or not (
            are_fixtures or "first_score" in file.positions
        )
        blanks = tally.maybe_drawn if may_be_drawn and not has_draws else tally.blank
        blanks.count += self._blank.count
        blanks.first = blanks.first or self._blank.first
        if last_game and file.sample_size > 1 and self._seems_cut(*last_game):
            tally.warnings.append(
                f"{file.path}, line {last_game[0]}: the last game is shorter than the others, as "
                "if the file were cut off; check its result"
            )

    def _seems_cut(self, line: int, cells: list[str]) -> bool:
        if (self._short_rows, self._short_line) == (1, line):
            return True
        # What is left of 1-2 or 1/2-1/2 would pass for a win.
        at = self._file.positions.get("result")
        if at is None or not cells[at].strip().isdigit():
            return False
        others = self._file.column("result") - Counter([cells[at]])
        return any(others) and all(re.match(r"[\d/]+[-:]\d|$", result) for result in others)
