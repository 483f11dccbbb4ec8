"""Who won a row's game, from its result, its scores, or both."""

from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

from eloworld.errors import notices
from eloworld.files.cells import BLANKS
from eloworld.files.tables import BadRowError
from eloworld.files.titles import title_key
from eloworld.imports.columns.results import (
    DRAWN_STATUSES,
    UNPLAYED_STATUSES,
    ResultReader,
    points_from_scores,
    winners_points,
)
from eloworld.imports.columns.roles import RoleLayout, Sample, flag
from eloworld.imports.options import ReadingOptions


class Outcomes:
    """One file's. `refusal` words a problem with the cell of a line and a role."""

    def __init__(
        self,
        path: Path,
        layout: RoleLayout,
        sample: Sample,
        delimiter: str,
        options: ReadingOptions,
        refusal: Callable[[int, str, ValueError], Exception],
    ) -> None:
        self._path, self._titles, self._at = path, layout.titles, layout.positions
        self._delimiter, self._refusal = delimiter, refusal
        self._blank_is_draw, self._has_warned_of_scores = options.blank_is_draw, False
        at, chosen = self._at, options.columns
        self.places = [at[role] for role in ("result", "first_score", "second_score") if role in at]
        self._results, self.names_winners = None, False
        if "result" in at and not layout.is_winner_first:
            cells_of = itemgetter(at["result"], at["first"], at["second"])
            result, first, second = cells_of(layout.titles)
            is_winner = "result" not in chosen and ("winner" in chosen or "winn" in result.lower())
            self.names_winners = is_winner and "first_score" not in at
            self._results = ResultReader(
                layout.seats, (first, second), is_winner=is_winner, has_venues="venue" in at
            )
            self._results.learn(list(map(cells_of, sample)))

    def key(self) -> Callable[[list[str]], Any]:
        """Gives the cells on which a row's points depend."""
        at = self._at
        places = self.places + ([at["status"]] if "status" in at else [])
        if self._results is None or not self._results.needs_names:
            return itemgetter(*places) if places else len
        cells_of = itemgetter(at["first"], at["second"], *places)
        plain_words = self._results.plain_words

        def key(cells: list[str]) -> Any:
            # Pairs of names seldom repeat, so they are kept out of the key where that is safe.
            found = cells_of(cells)
            if found[2] in found[:2] and found[2].strip():
                return found[2] == found[0], found[3:]
            return found[2:] if found[2].lower() in plain_words else found

        return key

    def points(self, line: int, cells: list[str]) -> float | None:
        """The first player's, or None if the game was not played."""
        points = self._written_points(line, cells) if self.places else 1.0
        if points is None and "result" in self._at and self.is_blank(cells):
            return 0.5 if self._blank_is_draw or self._status(cells) in DRAWN_STATUSES else None
        return points

    def is_blank(self, cells: list[str]) -> bool:
        """Whether nothing says that the game was played, or that it was not."""
        is_empty = all(_is_blank(cells[at]) for at in self.places)
        return is_empty and self._status(cells) not in UNPLAYED_STATUSES

    def _status(self, cells: list[str]) -> str:
        return title_key(cells[self._at["status"]]) if "status" in self._at else ""

    def _written_points(self, line: int, cells: list[str]) -> float | None:
        """The result decides; scores stand in where it is blank."""
        at = self._at
        stated = self._stated_points(line, cells) if "result" in at else None
        if "first_score" not in at:
            return stated
        try:
            scored = points_from_scores(
                cells[at["first_score"]], cells[at["second_score"]], self._delimiter
            )
        except ValueError as error:
            if stated is not None:
                return stated  # such as a walkover
            ours, theirs = (self._titles[at[role]] for role in ("first_score", "second_score"))
            raise BadRowError(
                f"{self._path}, line {line}, columns '{ours}' and '{theirs}': {error}"
            ) from None
        if stated is None:
            return scored if "result" not in at or _is_blank(cells[at["result"]]) else None
        if {stated, scored} == {0, 1} and not self._has_warned_of_scores:
            self._has_warned_of_scores = True
            notices.warning(
                f"{self._path}, line {line}: the result and the scores disagree; results are used "
                f"throughout, unless you add {flag('result', '')}"
            )
        return stated

    def _stated_points(self, line: int, cells: list[str]) -> float | None:
        at = self._at
        if self._results is None:
            return winners_points(cells[at["result"]], self._titles[at["result"]])
        try:
            return self._results.points(
                cells[at["result"]], cells[at["first"]], cells[at["second"]]
            )
        except ValueError as error:
            raise self._refusal(line, "result", error) from None


def _is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANKS | {"nan"}
