"""Rating and logging a result, wherever the game came from."""

from eloworld.engine.records import Log
from eloworld.events import Adjustment, Game, Row
from eloworld.model.rating_book import Competitor, RatingBook
from eloworld.scenario.settings import Scenario


class Scorekeeper:
    def __init__(self, scenario: Scenario, log: Log) -> None:
        self.book, self._log, self._totals = RatingBook(scenario), log, log.totals

    def enrol(self, player: Competitor, time: float) -> None:
        self._totals.entry_points += player.rating
        self.book.enrol(player)
        self._apply_floor(player, time)

    def record(
        self, first: Competitor, second: Competitor, points: float, time: float, played: Row = ()
    ) -> float:
        """Give the first player's expected points. `played` is a `Game` from `started_at` on."""
        totals, before, other_before = self._totals, first.rating, second.rating
        expected, k, other_k = self.book.settle(first, second, points)
        totals.events += 1
        totals.games += 1
        if points == 0.5:
            totals.draws += 1
        totals.game_points += (first.rating - before) + (second.rating - other_before)
        rated = (
            totals.events, time, first.id, second.id, points, expected,
            before, first.rating, k, first.games,
            other_before, second.rating, other_k, second.games,
        )  # fmt: skip
        self._log.rows[Game].append(rated + played)
        if self.book.floor is not None:
            self._apply_floor(first, time)
            self._apply_floor(second, time)
        return expected

    def _apply_floor(self, player: Competitor, time: float) -> None:
        before, log = player.rating, self._log
        if self.book.lift(player):
            self._totals.floor_points += player.rating - before
            log.add(Adjustment(log.next_seq(), time, player.id, "floor", before, player.rating))
