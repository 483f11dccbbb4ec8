"""Rating games whose results are given, under a scenario's rules and its changes."""

from collections import deque

from eloworld.engine.records import Log
from eloworld.engine.scorekeeper import Scorekeeper
from eloworld.events import HowPlayed
from eloworld.model.rating_book import Scorecard
from eloworld.scenario.settings import Scenario


class Recount:
    """Call it in order of time, and enrol players in order of id."""

    def __init__(self, scenario: Scenario) -> None:
        self.log, self.players = Log(), dict[int, Scorecard]()
        self._keeper = Scorekeeper(scenario, self.log)
        self._changes = deque(scenario.timeline.changes())

    def reach(self, time: float) -> None:
        """Make the changes that are due by this time."""
        while self._changes and self._changes[0].time <= time:
            self._keeper.change(self._changes.popleft(), self.players.values())

    def enrol(self, player: Scorecard, time: float) -> None:
        self.reach(time)
        self.players[player.id] = player
        self._keeper.enrol(player, time)

    def retire(self, player_id: int, time: float) -> None:
        self.reach(time)
        del self.players[player_id]

    def play(
        self, first_id: int, second_id: int, points: float, time: float, is_neutral: bool
    ) -> float:
        """As `Scorekeeper.record_duel`."""
        if self._changes:
            self.reach(time)
        first, second = self.players[first_id], self.players[second_id]
        how = HowPlayed(time, neutral=is_neutral or None)
        return self._keeper.record_duel(first, second, points, time, how)
