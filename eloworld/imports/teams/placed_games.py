"""Games from a file that gives each player a place or a score."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import partial

from eloworld.files.tables import BadRowError, NumberedRow
from eloworld.files.titles import title_key
from eloworld.imports.columns.members import SIDE_WORDS
from eloworld.imports.columns.places import with_gaps_added
from eloworld.imports.columns.roles import flag
from eloworld.imports.columns.seats import SeatWords
from eloworld.imports.game_file import GameFile
from eloworld.imports.played_game import GivenSide
from eloworld.imports.tally import ImportTally
from eloworld.imports.teams.grouping import Rows
from eloworld.imports.teams.placings import Placing, Placings
from eloworld.imports.teams.sides import MemberReader, SeatedRow
from eloworld.imports.unplayed import why_no_game

SEAT_PAIRS = {seats for seats in SIDE_WORDS if not seats.are_outcomes}
FEW_GAMES = 3  # so many may all be tied by chance


def _has_several_winners(game: SeatedRow) -> bool:
    return 1 < sum(side.rank == 1 for side in game.sides) < len(game.sides)


class PlacedGames:
    """One reading of a file. A bad row takes its whole game with it."""

    def __init__(self, file: GameFile, placings: Placings, tally: ImportTally) -> None:
        self._file, self._placings, self._tally = file, placings, tally
        self._reader = MemberReader(file, tally)
        self._problems: dict[int, BadRowError] = {}  # by line, until its game is whole

    def __iter__(self) -> Iterator[SeatedRow]:
        file, tally, grouping = self._file, self._tally, self._placings.grouping
        games: Iterator[Rows] = ([row] for row in self._rows(is_counted=True))
        if grouping:
            games = grouping.games(self._rows(is_counted=False), self._rows(is_counted=True))
        by_sharing = Counter[bool]()
        for rows in games:
            try:
                if game := self._game(rows):
                    by_sharing[_has_several_winners(game)] += 1
                    yield game
            except BadRowError as error:
                tally.add_bad_row(error)
        if grouping and by_sharing[True] > max(by_sharing[False], FEW_GAMES):
            tally.warnings.append(
                f"{file.path}: in most games several players share first place, and they are rated "
                f"as rivals who tied; if they are a team, add {flag('side', 'HEADER')}, and if "
                f"they won separate games, {flag('game', 'HEADER+HEADER')}"
            )
        if grouping and grouping.is_scattered and not (file.first_date or file.has_rounds):
            tally.warnings.append(
                f"{file.path}: a game's rows are not together, and there are no dates, so games "
                f"are rated in the order of their first rows; if a column numbers them, add "
                f"{flag('round', 'HEADER')}"
            )

    def _rows(self, *, is_counted: bool) -> Iterator[NumberedRow]:
        file = self._file
        on_bad = self._tally.add_bad_row if is_counted else lambda _: None
        for line, cells in file.sheet.rows(file.wanted, on_bad):
            try:
                if not file.sheet.holds_data(line, cells):
                    continue
            except BadRowError as error:
                self._problems[line] = error
            yield line, file.padded(cells)

    def _game(self, rows: Rows) -> SeatedRow | None:
        file, tally, placings = self._file, self._tally, self._placings
        for line, _ in rows:
            if line in self._problems:
                raise self._problems[line]
        teams, (line, cells) = placings.sides(rows), rows[0]
        entries = [entry for team in teams for entry in team]
        if placings.decider and not any(entry.cell(placings.decider) for entry in entries):
            tally.left_out["unplayed"] += 1
            tally.blank.add(file.path, line)
            return None
        if reason := why_no_game(file, [each.cells[at] for each in entries for at in each.players]):
            tally.left_out[reason] += 1
            return None
        members = self._members(teams)
        if len(teams) < 2:
            tally.left_out["lone"] += 1
            tally.lone.add(file.path, line)
            return None
        labels = placings.labels(entries) if placings.decider == "result" else set()
        scores = [self._score(team) for team in teams]
        standings = [
            self._standing(team, score, labels) for team, score in zip(teams, scores, strict=True)
        ]
        if placings.decider == "rank":
            standings = with_gaps_added([team[0].cell("rank") for team in teams], standings)
        in_order = sorted(standings)
        ranks = [1 + bisect_left(in_order, standing) for standing in standings]
        sides = list(map(GivenSide, members, ranks, scores))
        words = [title_key(team[0].cell("side")) for team in teams]
        if len(words) == 2 and SeatWords(*words[::-1]) in SEAT_PAIRS:
            sides.reverse()
            words.reverse()
        return SeatedRow(line, cells, sides, len(words) == 2 and SeatWords(*words) in SEAT_PAIRS)

    def _members(self, teams: list[list[Placing]]) -> list[dict[str, float | None]]:
        file, lines, sides = self._file, dict[str, int](), []
        for team in teams:
            members: dict[str, float | None] = {}
            for line, cells, players, at, _ in team:
                own = self._reader.members(
                    line, cells, players, [at["rating"]] if "rating" in at else []
                )
                for name in own:
                    if name in lines:
                        raise BadRowError(self._twice(name, *sorted((lines[name], line))))
                    lines[name] = line
                members |= own
                file.identify(self._tally.players, line, cells)
            sides.append(members)
        return sides

    def _twice(self, name: str, first_line: int, line: int) -> str:
        problem = f"{self._file.path}, line {line}: '{name}' is in the game twice"
        if first_line == line:
            return problem
        return (
            f"{problem}, as also on line {first_line}; if those are two games, name the columns "
            f"that tell them apart, as in {flag('game', 'HEADER+HEADER')}"
        )

    def _value(self, role: str, entry: Placing, labels: set[str]) -> float | None:
        def parse(_: str) -> float | None:
            return self._placings.value(role, entry, labels)

        return self._file.read_cell(entry.at[role], parse, entry.line, "")

    def _score(self, team: list[Placing]) -> float | None:
        if "score" not in team[0].at:
            return None
        try:
            given = [each for e in team if (each := self._value("score", e, set())) is not None]
        except BadRowError:
            if self._placings.decider == "score":
                raise
            return None
        if self._placings.are_scores_shared and self._placings.decider == "score":
            self._check_agreement("score", team, given)
        return (given[0] if self._placings.are_scores_shared else sum(given)) if given else None

    def _standing(self, team: list[Placing], score: float | None, labels: set[str]) -> float:
        """Lower is better."""
        placings, role, value = self._placings, self._placings.decider, score
        if role is None:
            return team[0].number
        if role != "score":
            values = list(map(partial(self._value, role, labels=labels), team))
            given = [each for each in values if each is not None]
            if team[0].cell(role).casefold() not in labels:
                self._check_agreement(role, team, given)
            value = max(given, default=None)
        if value is None and role != "result":
            self._tally.unplaced[team[0].cell(role)] += 1
        return placings.standing(value)

    def _check_agreement(self, role: str, team: list[Placing], values: list[float]) -> None:
        if len(set(values)) > 1:
            raise BadRowError(
                f"{self._file.path}, line {team[0].line}: the members of the side "
                f"'{team[0].cell('side'):.40}' differ in their {role}; if each plays alone, add "
                f"{flag('side', '')}"
            )
