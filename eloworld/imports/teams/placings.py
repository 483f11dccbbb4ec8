"""Who finished where, from the rows of one game that give each player a place or a score."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from eloworld.files.cells import tidy
from eloworld.files.titles import usual
from eloworld.imports.columns import entrants
from eloworld.imports.columns.members import is_absent
from eloworld.imports.columns.places import UNPLACED, parse_number, parse_won
from eloworld.imports.columns.roles import RoleLayout, flag
from eloworld.imports.memo import Memo
from eloworld.imports.teams.grouping import DayOf, Grouping, Rows, usual_grouping

DECIDING_ROLES = ("rank", "result", "score")  # the first that a file has decides


class Placing(NamedTuple):
    """A player, or a crew with one result, and the columns that tell of it."""

    line: int
    cells: list[str]
    players: list[int]
    at: dict[str, int]  # of its other roles
    number: int  # in its row

    def cell(self, role: str) -> str:
        return self.cells[self.at[role]].strip() if role in self.at else ""


class Placings:
    """Settles the roles that only a file's games can show. Raises ValueError if it cannot."""

    def __init__(self, layout: RoleLayout, sample: Rows, delimiter: str, day_of: DayOf) -> None:
        self._layout, players = layout, layout.columns_of("player")
        self._parsers: dict[str, Callable[[str], float | None]] = {
            "rank": Memo(partial(parse_number, delimiter=delimiter, is_place=True)).__getitem__,
            "score": Memo(partial(parse_number, delimiter=delimiter, is_place=False)).__getitem__,
            "result": Memo(parse_won).__getitem__,
        }
        self.grouping = None
        self.warnings: list[str] = []
        if not self._is_each_row_a_game():
            columns = layout.columns_of("game") or usual_grouping(layout, sample, day_of)
            if not columns:
                raise ValueError(
                    f"'{layout.titles[players[0]]}' suggests a row for each player, but no column "
                    f"tells which rows are one game; add {flag('game', 'HEADER')}"
                )
            layout.assign("game", columns)
            self.grouping = Grouping(layout, columns, day_of)
            if self.grouping.is_by_id and len(columns) == 1 and layout.is_open("id"):
                layout.assign("id", columns)
        games = (
            list(self.grouping.games(sample, sample)) if self.grouping else [[r] for r in sample]
        )
        is_side_open = self.grouping is not None and layout.is_open("side")
        if is_side_open:  # for now, since a result may name a side
            self._guess("side", entrants.SIDE_TITLES, lambda: True)
        self._find_outcome(games)
        self.decider = next((role for role in DECIDING_ROLES if role in layout.positions), None)
        if is_side_open:
            layout.positions.pop("side", None)
            self._find_sides(games)
        self._is_zero_unplaced = self._means_unplaced_by_zero(games)
        # Members either share their side's score, or each has a part of it.
        self.are_scores_shared = all(self._agree("score", side) for side in self._sides_of(games))

    def entries(self, rows: Rows) -> Iterator[Placing]:
        layout = self._layout
        players = layout.columns_of("player")
        columns = {role: layout.columns_of(role) for role in (*DECIDING_ROLES, "side", "rating")}
        for number, own in enumerate([players] if self.grouping else [[at] for at in players]):
            at = {role: found[number % len(found)] for role, found in columns.items() if found}
            for line, cells in rows:
                if self.grouping or not is_absent(cells[own[0]]):
                    yield Placing(line, cells, own, at, number)

    def sides(self, rows: Rows) -> list[list[Placing]]:
        """An entry that names no side is one by itself."""
        sides = defaultdict(list)
        for number, entry in enumerate(self.entries(rows)):
            label = entry.cell("side")
            sides[number if is_absent(label) else label.casefold()].append(entry)
        return list(sides.values())

    def value(self, role: str, entry: Placing, labels: set[str]) -> float | None:
        """`labels` are the game's players and sides, one of whom a result may name."""
        cell = entry.cell(role)
        if role == "result" and (named := tidy(cell).casefold()) in labels:
            return float(named in self.labels([entry]))
        value = self._parsers[role](cell)
        return None if role == "rank" and self._is_zero_unplaced and (value or 0) <= 0 else value

    def standing(self, value: float | None) -> float:
        """Lower is better."""
        if value is None:
            return 0 if self.decider == "result" else UNPLACED
        return value if self.decider == "rank" else -value

    def labels(self, entries: Sequence[Placing]) -> set[str]:
        cells = [entry.cells[at] for entry in entries for at in entry.players]
        # A side called 1 cannot be told from a 1 that stands for a win, unless all rows agree.
        if entries[0].at.get("side") != entries[0].at.get("result") and self._agree(
            "result", entries
        ):
            cells += [entry.cell("side") for entry in entries]
        return {tidy(cell).casefold() for cell in cells} - {""}

    def _is_each_row_a_game(self) -> bool:
        """Several players in a row are rivals, unless they have one place or score between them."""
        layout = self._layout
        if len(layout.columns_of("player")) == 1 or "game" in layout.positions:
            return False
        own = layout.columns_of("rank") or layout.columns_of("score") or layout.columns_of("result")
        is_shared = len(own or usual(layout.titles, entrants.PLACE_TITLES[:-1])) == 1
        return "result" in layout.positions or not is_shared

    def _find_outcome(self, games: list[Rows]) -> None:
        layout = self._layout
        is_chosen = bool(layout.positions.keys() & set(DECIDING_ROLES))
        if self.grouping is None:
            players = layout.columns_of("player")
            is_in_order = players == entrants.finishing_order(layout.titles)
            if not (is_chosen or is_in_order) and layout.is_open("rank"):
                raise ValueError(
                    f"cannot tell who won; add {flag('score', 'HEADER+HEADER')} with a column for "
                    f"each player, or {flag('rank', '')} if they are in finishing order"
                )
            for role in ("rank", "score", "rating"):
                if len(layout.columns_of(role)) not in (0, len(players)):
                    raise ValueError(
                        f"the {role} needs a column for each of {len(players)} players"
                    )
            return
        tiers = {"rank": entrants.PLACE_TITLES, "result": entrants.WON_TITLES}
        for role, titles in ({} if is_chosen else tiers).items():
            if not layout.positions.keys() & tiers.keys():
                self._guess(role, titles, partial(self._fits, role, games))
        if not is_chosen and not layout.positions.keys() & tiers.keys():
            self._guess("rank", ["result"], partial(self._fits, "rank", games))
        # Beside places, points are those of a championship and not the game's score.
        scores = entrants.SCORE_TITLES[: 2 if "rank" in layout.positions else None]
        self._guess("score", scores, partial(self._fits, "score", games))
        if not layout.positions.keys() & set(DECIDING_ROLES):
            raise ValueError(
                f"cannot tell which column says who won; add {flag('rank', 'HEADER')} if lower is "
                f"better, or {flag('score', 'HEADER')} if higher is"
            )

    def _guess(self, role: str, tiers: Sequence[str], fits: Callable[[], bool]) -> None:
        layout = self._layout
        for at in chain(*(usual(layout.titles, [t], layout.positions.values()) for t in tiers)):
            if layout.is_open(role):
                layout.assign(role, [at])
                if not fits():
                    del layout.positions[role]

    def _fits(self, role: str, games: list[Rows]) -> bool:
        """Whether most games can be read by it. A guessed column of places must have winners:
        a position may be a striker's, and a rank the one in the world."""
        verdicts = []
        for entries in (list(self.entries(rows)) for rows in games):
            labels = self.labels(entries) if role == "result" else set()
            cells = [each.cell(role) for each in entries]
            if len(cells) > 1 and any(cells):
                unnamed = [cell for cell in cells if tidy(cell).casefold() not in labels]
                try:
                    values = list(map(self._parsers[role], unnamed))
                    verdicts.append(role != "rank" or 1 in values)
                except ValueError:
                    verdicts.append(False)
        return any(verdicts) and 2 * sum(verdicts) >= len(verdicts)

    def _means_unplaced_by_zero(self, games: list[Rows]) -> bool:
        """In a column of places, unless they count from 0: then every game has its winners at 0,
        and they seldom outnumber those at 1."""
        titles = [self._layout.titles[at] for at in self._layout.columns_of("rank")]
        if not usual(titles, entrants.PLACE_TITLES):
            return False
        sides = [[side[0].cell("rank") for side in self.sides(rows)] for rows in games]
        played = [ranks for ranks in sides if any(ranks)]
        crowded = sum(ranks.count("0") > ranks.count("1") > 0 for ranks in played)
        if 2 * crowded > len(played) or not all("0" in ranks for ranks in played):
            return True
        if played and self.decider == "rank":
            self.warnings.append(
                f"every game has a place 0 in '{titles[0]}', so it is read as the winner's; if it "
                "means that a player did not finish, write DNF instead"
            )
        return False

    def _find_sides(self, games: list[Rows]) -> None:
        """A team is a side only if its members share a result, as a racing team's do not."""
        layout, role = self._layout, self.decider or ""

        def share_results() -> bool:
            teams = [side for side in self._sides_of(games) if len(side) > 1]
            if not teams:
                return all(len(self.sides(rows)) <= 2 for rows in games)
            if 2 * sum(self._agree(role, side) for side in teams) > len(teams):
                return True
            if role == "score":
                title = layout.titles[layout.positions["side"]]
                self.warnings.append(
                    f"'{title}' is ignored, as the members of a team have different scores; to add "
                    f"them up and rate the teams' games, add {flag('side', title)}"
                )
            return False

        self._guess("side", entrants.SIDE_TITLES, share_results)
        if role == "result" and layout.is_open("side"):  # as many winners as losers are two teams
            layout.assign("side", layout.columns_of("result"))
            sizes = [list(map(len, self.sides(rows))) for rows in games]
            if 2 * sum(len(each) == 2 and each[0] == each[1] > 1 for each in sizes) <= len(sizes):
                del layout.positions["side"]

    def _sides_of(self, games: list[Rows]) -> Iterator[list[Placing]]:
        return chain.from_iterable(map(self.sides, games))

    @staticmethod
    def _agree(role: str, entries: Sequence[Placing]) -> bool:
        return len({entry.cell(role).lower() for entry in entries} - {""}) <= 1
