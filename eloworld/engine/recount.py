"""Rating games whose results are given, under a scenario's rules and its changes."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from eloworld.engine.records import Log, Totals
from eloworld.engine.scorekeeper import Scorekeeper
from eloworld.errors import InputError
from eloworld.events import HowPlayed, HowSeated
from eloworld.model.rating_book import Forecast, Scorecard, Scores
from eloworld.model.ratings.base import points_against
from eloworld.scenario.limits import ticks
from eloworld.scenario.settings import Scenario

NO_SCORES = None, None


class Recount:
    """Call it in order of time."""

    def __init__(self, scenario: Scenario) -> None:
        for name in (name for name, change in scenario.changes.items() if change.call):
            raise InputError(
                f"changes.{name}.call: a plugin's change acts on a simulated world, and these "
                f"games are given. A reset works on them; changes.{name}=false leaves it out"
            )
        self.log, self.players = Log(), dict[int, Scorecard]()
        self._keeper = Scorekeeper(scenario, self.log)
        self._timeline, self._changes = scenario.timeline, deque(scenario.timeline.changes())

    def go_on(self, time: float, players: Iterable[Scorecard], totals: Totals) -> None:
        """Begin where an earlier count ended, with the changes before that time already made."""
        self.log = Log(replace(totals))
        self._keeper = Scorekeeper(self._timeline.before(ticks(time)).rules, self.log)
        self._changes = deque(self._timeline.changes(time))
        for player in players:
            self.players[player.id] = player
            self._keeper.book.set_rating(player, player.rating)  # for its grade

    def by_id(self) -> list[Scorecard]:
        return [self.players[each] for each in sorted(self.players)]

    def reach(self, time: float) -> None:
        """Make the changes that are due by this time."""
        while self._changes and self._changes[0].time <= time:
            self._keeper.change(self._changes.popleft(), self.by_id())

    def enrol(self, player: Scorecard, time: float) -> None:
        self.reach(time)
        self.players[player.id] = player
        self._keeper.enrol(player, time)

    def retire(self, player_id: int, time: float) -> None:
        self.reach(time)
        del self.players[player_id]

    def deviation(self, player: Scorecard, time: float) -> float | None:
        return self._keeper.book.deviation(player, time)

    def play(
        self,
        first_id: int,
        second_id: int,
        points: float,
        time: float,
        is_neutral: bool,
        scores: Scores = NO_SCORES,
    ) -> float:
        """As `Scorekeeper.record_duel`."""
        if self._changes:
            self.reach(time)
        first, second = self.players[first_id], self.players[second_id]
        given = time, None, None, None, scores[0], scores[1], None, None, None, is_neutral or None
        how = tuple.__new__(HowPlayed, given)  # quicker than calling it
        weight = self._keeper.book.weight_of(scores)
        return self._keeper.record_duel(first, second, points, time, how, weight)

    def play_sides(
        self,
        sides: Sequence[Sequence[int]],
        ranks: Sequence[int],
        time: float,
        is_neutral: bool,
        scores: Scores = (),
    ) -> list[Forecast]:
        """A game of any shape, given its players' ids. Give a forecast for each pair of sides."""
        scores = scores or [None] * len(sides)
        if len(sides) == 2 and len(sides[0]) == len(sides[1]) == 1:
            points = points_against(*ranks)
            expected = self.play(sides[0][0], sides[1][0], points, time, is_neutral, scores)
            return [(points, expected)]
        self.reach(time)
        teams = [[self.players[each] for each in side] for side in sides]
        how = HowPlayed(time, neutral=is_neutral or None)
        seated = [
            HowSeated(score=score) for side, score in zip(sides, scores, strict=True) for _ in side
        ]
        weight = self._keeper.book.weight_of(scores)
        settled = self._keeper.record_team_game(teams, ranks, time, how, seated, weight)
        return [each for number, side in enumerate(settled) for each in side.forecasts[number:]]
