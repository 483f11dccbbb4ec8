"""Gathering the rows of each game, in a file that has a row for each player."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from sys import intern

from eloworld.files.tables import NumberedRow
from eloworld.files.titles import title_key, usual
from eloworld.imports.columns.entrants import GAME_ID_TITLES, GAME_TITLES
from eloworld.imports.columns.guessing import EVENT_TITLES
from eloworld.imports.columns.roles import RoleLayout

Rows = list[NumberedRow]
DayOf = Callable[[str], Hashable]


class Grouping:
    """Rows are of one game if they agree in `columns` and, unless that is an id, in their day,
    season, event and round. A blank continues the row above, as under a merged cell."""

    def __init__(self, layout: RoleLayout, columns: list[int], day_of: DayOf) -> None:
        self._players, self._day_of = layout.columns_of("player"), day_of
        self.is_by_id = all(
            re.fullmatch(GAME_ID_TITLES, title_key(layout.titles[at])) for at in columns
        )
        scope = [at for role in ("date", "season", "round") for at in layout.columns_of(role)]
        scope += layout.columns_of("event") or usual(layout.titles, EVENT_TITLES)[:1]
        scope = [] if self.is_by_id else [at for at in scope if at not in columns]
        self.columns = columns + scope
        self._date_at = next((at for at in layout.columns_of("date") if at in scope), None)
        self.is_scattered = False

    def blocks(self, rows: Iterable[NumberedRow]) -> Iterator[tuple[Hashable, Rows]]:
        """The rows that follow one another under one key."""
        last: dict[int, Hashable] = dict.fromkeys(self.columns)

        def key(row: NumberedRow) -> Hashable:
            for at in last:
                if cell := row[1][at].strip():
                    last[at] = cell.casefold()
                    if at == self._date_at:
                        with suppress(ValueError):
                            last[at] = self._day_of(cell)
            return tuple(last.values())

        return ((found, list(block)) for found, block in groupby(rows, key))

    def games(
        self, look_ahead: Iterable[NumberedRow], rows: Iterable[NumberedRow]
    ) -> Iterator[Rows]:
        """In the order of their first rows. Reading twice spares holding the rows of all."""
        numbers = self._number_blocks(look_ahead)
        blocks_left, open_games, waiting = Counter(numbers), dict[int, Rows](), deque[int]()
        self.is_scattered = len(numbers) > 2 * len(blocks_left)
        for number, (_, block) in zip(numbers, self.blocks(rows), strict=True):
            if number not in open_games:
                waiting.append(number)
            open_games.setdefault(number, []).extend(block)
            blocks_left[number] -= 1
            while waiting and not blocks_left[waiting[0]]:
                yield open_games.pop(waiting.popleft())

    def names(self, rows: Rows) -> list[str]:
        names = (cells[at].strip() for _, cells in rows for at in self._players)
        return list(map(intern, filter(None, names)))

    def _number_blocks(self, rows: Iterable[NumberedRow]) -> list[int]:
        """Each block's game. A key that comes again with the same players is another game, as
        when a track is raced twice."""
        numbers, latest = list[int](), dict[int, tuple[int, list[str]]]()
        for key, block in self.blocks(rows):
            names, known = self.names(block), latest.get(hash(key))
            if known is None or (len(block) > 1 and not set(names).isdisjoint(known[1])):
                known = latest[hash(key)] = len(numbers), []
            known[1].extend(names)
            numbers.append(known[0])
        return numbers


def usual_grouping(layout: RoleLayout, sample: Rows, day_of: DayOf) -> list[int]:
    """The likeliest column under which players meet, and each only once. Failing that, the
    likeliest under which they meet, so that a message can name who is there twice."""
    titled = [[at] for tier in GAME_TITLES for at in usual(layout.titles, [tier])]
    moment = layout.columns_of("date") + layout.columns_of("time")
    meeting = []
    for columns in filter(None, [*titled, layout.columns_of("round"), moment]):
        grouping = Grouping(layout, columns, day_of)
        games = list(map(grouping.names, grouping.games(sample, sample)))
        if any(len(names) > 1 for names in games) or columns in titled[:1]:
            meeting.append(columns)
            if 2 * sum(len(set(names)) == len(names) > 1 for names in games) > len(games):
                return columns
    return meeting[0] if meeting else []
