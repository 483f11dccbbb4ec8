"""Who won a row's game, from its result, its scores, or both."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import Any

from eloworld.errors import notices
from eloworld.files.cells import BLANKS
from eloworld.files.tables import BadRowError
from eloworld.files.titles import title_key
from eloworld.imports.columns.members import names_in
from eloworld.imports.columns.players import Sample
from eloworld.imports.columns.results import (
    DRAWN_STATUSES,
    UNPLAYED_STATUSES,
    ResultReader,
    parse_score,
    points_from_scores,
    scoreline,
    winners_points,
)
from eloworld.imports.columns.roles import RoleLayout, flag
from eloworld.imports.columns.seats import SEATS, name_pairs
from eloworld.imports.options import ReadingOptions

Scores = tuple[float, float] | tuple[None, None]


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
        *,
        has_teams: bool,
    ) -> None:
        self._path, self._titles, self._at = path, layout.titles, layout.positions
        self._delimiter, self._refusal = delimiter, refusal
        self._blank_is_draw, self._has_warned_of_scores = options.blank_is_draw, False
        at, chosen = self._at, options.columns
        self._has_deciding_scores = "first_score" in at and layout.do_scores_decide
        deciding = ["result", *["first_score", "second_score"] * self._has_deciding_scores]
        self.places = [at[role] for role in deciding if role in at]
        self._has_fixed_seats, self._separator = layout.has_fixed_seats, options.team_separator
        self._teams = _naming_columns(layout) if has_teams and not layout.has_placings else None
        self._results, self.names_winners = None, False
        if "result" in at and not layout.is_winner_first and not layout.has_placings:
            result, first, second = (layout.titles[at[role]] for role in ("result", *SEATS))
            is_winner = "result" not in chosen and ("winner" in chosen or "winn" in result.lower())
            self.names_winners = is_winner and not self._has_deciding_scores
            self._results = ResultReader(
                layout.seats, (first, second), is_winner=is_winner, has_venues="venue" in at
            )
            self._results.learn([(cells[at["result"]], *self._names(cells)) for cells in sample])
        self._scoreline_at = None if layout.has_placings else at.get("score", at.get("result"))
        if self._scoreline_at is not None:  # 1-0 is no score in a file that has no other
            lines = filter(None, (scoreline(cells[self._scoreline_at]) for cells in sample))
            if all(sum(line) <= 1 for line in lines):
                self._scoreline_at = None

    def key(self) -> Callable[[list[str]], Any]:
        """Gives the cells on which a duel's points and scores depend."""
        at = self._at
        roles = ("result", "first_score", "second_score", "score", "status")
        places = [at[role] for role in roles if role in at]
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

    def scores(self, cells: list[str], points: float | None) -> Scores:
        """A score such as 3-1 is often written from the winner's side, except at home and away."""
        at = self._at
        if "first_score" in at:
            with suppress(ValueError):
                first, second = cells[at["first_score"]], cells[at["second_score"]]
                return parse_score(first, self._delimiter), parse_score(second, self._delimiter)
        elif self._scoreline_at is not None and (found := scoreline(cells[self._scoreline_at])):
            if self._has_fixed_seats or points not in (0, 1):
                return found
            return (max(found), min(found)) if points else (min(found), max(found))
        return None, None

    def is_blank(self, cells: list[str]) -> bool:
        """Whether nothing says that the game was played, or that it was not."""
        is_empty = all(_is_blank(cells[at]) for at in self.places)
        return is_empty and self._status(cells) not in UNPLAYED_STATUSES

    def _names(self, cells: Sequence[str]) -> tuple[str, str]:
        """Of each side. A team's have a line each."""
        if self._teams is None:
            return cells[self._at["first"]], cells[self._at["second"]]
        first, second = (
            "".join(f"{name}\n" for at in team for name in names_in(cells[at], self._separator))
            for team in self._teams
        )
        return first, second

    def _status(self, cells: list[str]) -> str:
        return title_key(cells[self._at["status"]]) if "status" in self._at else ""

    def _written_points(self, line: int, cells: list[str]) -> float | None:
        """The result decides; scores stand in where it is blank."""
        at = self._at
        stated = self._stated_points(line, cells) if "result" in at else None
        if not self._has_deciding_scores:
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
            return self._results.points(cells[at["result"]], *self._names(cells))
        except ValueError as error:
            raise self._refusal(line, "result", error) from None


def _naming_columns(layout: RoleLayout) -> list[list[int]]:
    """Those by which a winner may be called: each team's members, and its own name."""
    teams, keys = list(map(layout.columns_of, SEATS)), list(map(title_key, layout.titles))
    for pair in name_pairs(layout.titles):
        if pair.seats == layout.seats:
            return [[*team, keys.index(key)] for team, key in zip(teams, pair.keys, strict=True)]
    return teams


def _is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANKS | {"nan"}
