"""One file of games: its columns, and what their cells mean."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from eloworld.errors import InputError, notices
from eloworld.files.cells import BLANKS, parse_rating, tidy
from eloworld.files.titles import describe_columns
from eloworld.imports.dates import DateReader, looks_like_date
from eloworld.imports.formats import open_sheet
from eloworld.imports.memo import Value
from eloworld.imports.pgn import TAG_BY_ROLE, PgnSheet
from eloworld.imports.results import ResultReader, points_from_scores, winners_points
from eloworld.imports.roles import RoleChoices, RoleLayout, flag, looks_like_data
from eloworld.scenario.limits import MAX_RATING

SAMPLE = 1_000  # rows from which a column's kind is learnt


class GameFile:
    def __init__(self, path: Path, chosen: RoleChoices, date_format: str | None) -> None:
        self.path = path
        self.sheet = open_sheet(path, chosen)
        self.is_pgn = isinstance(self.sheet, PgnSheet)
        if self.is_pgn:
            chosen = TAG_BY_ROLE | dict(chosen)
        try:
            self.layout = RoleLayout(self.sheet.titles, chosen)
            self.layout.settle(
                "date", list(filter(self._holds_dates, self.layout.doubtful_dates()))
            )
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        self.positions = self.layout.positions
        if any(looks_like_data(self.sheet.titles[at]) for at in self.positions.values()):
            notices.warning(f"{path}: its header looks like a game; if it is one, add a header")
        self.dates = DateReader(date_format, self._date_cells, is_strict=not self.is_pgn)
        self._results = self._learn_results(chosen)
        self._has_warned_of_scores = False

    def describe(self) -> str:
        """How the columns were read, and which were not."""
        columns = describe_columns(self.sheet.titles, self.layout.by_public_role())
        order = {
            True: "; dates have the day first",
            False: "; dates have the month first",
            None: "",
        }
        return f"{self.path}: {columns}{order[self.dates.is_day_first]}"

    def rows(self, *wanted: int) -> Iterator[tuple[int, list[str]]]:
        for line, cells in self.sheet.rows(wanted or self.positions.values()):
            if self.sheet.holds_data(line, cells):
                yield line, self.padded(cells)

    def padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (len(self.sheet.titles) - len(cells))

    def first_date(self) -> datetime | None:
        if "date" not in self.positions:
            return None
        dates = (
            self.read("date", self.dates.__getitem__, line, cells)
            for line, cells in self.rows()
            if self.points(line, cells) is not None
        )
        return next(filter(None, dates), None)

    def read(self, role: str, parse: Callable[[str], Value], line: int, cells: list[str]) -> Value:
        try:
            return parse(cells[self.positions[role]])
        except ValueError as error:
            raise self.refusal(line, role, error) from None

    def refusal(self, line: int, role: str, problem: object) -> InputError:
        title = self.sheet.titles[self.positions[role]]
        kind = "tag" if self.is_pgn else "column"
        if role == "result" and "first_score" in self.positions:
            problem = f"{problem}; to go by the scores, add {flag(role, '')}"
        elif role == "result" and not self.is_pgn:
            problem = f"{problem}; if another column says who won, add {flag(role, 'HEADER')}"
        elif role not in ("first", "second", "result"):
            problem = f"{problem} ({flag(role, '')} ignores the {kind})"
        return InputError(f"{self.path}, line {line}, {kind} '{title}': {problem}")

    def parse_rating(self, text: str) -> float | None:
        text = tidy(text)
        if text.lower() in BLANKS or not text.strip("?"):
            return None
        rating = parse_rating(text, self.sheet.delimiter)
        if not abs(rating) <= MAX_RATING:
            raise ValueError(f"must be between {-MAX_RATING:,} and {MAX_RATING:,}, not {text}")
        return rating or None  # chess programs give an unrated player 0

    def outcome_key(self) -> Callable[[list[str]], Any]:
        """Gives the cells on which a row's points depend."""
        at = self.positions
        roles = [role for role in ("result", "first_score", "second_score") if role in at]
        if self._results is None or not self._results.needs_names:
            return itemgetter(*(at[role] for role in roles)) if roles else len
        cells_of = itemgetter(*(at[role] for role in ("first", "second", *roles)))
        plain_words = self._results.plain_words

        def key(cells: list[str]) -> Any:
            # Pairs of names seldom repeat, so they are kept out of the key where that is safe.
            found = cells_of(cells)
            if found[2] in found[:2] and found[2].strip():
                return found[2] == found[0], found[3:]
            return found[2:] if found[2].lower() in plain_words else found

        return key

    def points(self, line: int, cells: list[str]) -> float | None:
        """The result decides; scores stand in where it is blank."""
        at = self.positions
        if "result" not in at and "first_score" not in at:
            return 1.0
        stated = self._stated_points(line, cells) if "result" in at else None
        if "first_score" not in at:
            return stated
        try:
            scored = points_from_scores(
                cells[at["first_score"]], cells[at["second_score"]], self.sheet.delimiter
            )
        except ValueError as error:
            if stated is not None:
                return stated  # such as a walkover
            ours, theirs = (self.sheet.titles[at[role]] for role in ("first_score", "second_score"))
            raise InputError(
                f"{self.path}, line {line}, columns '{ours}' and '{theirs}': {error}"
            ) from None
        if stated is None:
            return None if "result" in at and cells[at["result"]].strip() else scored
        if {stated, scored} == {0, 1} and not self._has_warned_of_scores:
            self._has_warned_of_scores = True
            notices.warning(
                f"{self.path}, line {line}: the result and the scores disagree; results are used "
                f"throughout, unless you add {flag('result', '')}"
            )
        return stated

    def _stated_points(self, line: int, cells: list[str]) -> float | None:
        at = self.positions
        if self._results is None:
            return winners_points(cells[at["result"]], self.sheet.titles[at["result"]])
        try:
            return self._results.points(
                cells[at["result"]], cells[at["first"]], cells[at["second"]]
            )
        except ValueError as error:
            raise self.refusal(line, "result", error) from None

    def _learn_results(self, chosen: RoleChoices) -> ResultReader | None:
        if "result" not in self.positions or self.layout.is_winner_first:
            return None
        cells_of = itemgetter(*(self.positions[role] for role in ("result", "first", "second")))
        result, first, second = cells_of(self.sheet.titles)
        is_winner = "result" not in chosen and ("winner" in chosen or "winn" in result.lower())
        reader = ResultReader(self.layout.seats, (first, second), is_winner=is_winner)
        reader.learn(cells_of(cells) for _, cells in islice(self.rows(), SAMPLE))
        return reader

    def _date_cells(self) -> Iterator[str]:
        return (cells[self.positions["date"]] for _, cells in self.rows())

    def _holds_dates(self, at: int) -> bool:
        cells = (cells[at] for _, cells in islice(self.rows(at), SAMPLE))
        return looks_like_date(next(filter(str.strip, cells), ""))
