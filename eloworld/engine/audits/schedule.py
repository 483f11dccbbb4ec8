"""The rules of a schedule."""

from collections import Counter, defaultdict

from eloworld.engine.audits.match import MatchAudit
from eloworld.engine.audits.state import AuditedAgent, AuditState, require, require_equal
from eloworld.events import AnyGame
from eloworld.model.pairings.fixtures import FixtureList
from eloworld.scenario.limits import ticks

Meeting = tuple[str, str, bool]  # the first player, the second, and whether on neutral ground


class ScheduleAudit(MatchAudit):
    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        assert state.rules.schedule
        self._fixtures = FixtureList(state.rules.schedule)
        self._numbers: defaultdict[Meeting, list[int]] = defaultdict(list)
        for number, fixture in enumerate(self._fixtures.once):
            self._numbers[fixture.first, fixture.second, fixture.neutral].append(number)
        self._played = Counter[Meeting]()

    def check_match(self, game: AnyGame, agents: list[AuditedAgent]) -> None:
        schedule = self.state.timeline.rules_at(game.started_at).schedule
        assert schedule
        start = ticks(game.started_at)
        require_equal("accept_reason", game.accept_reason, schedule.name)
        if schedule.pairing == "fixtures":
            self._check_fixture((agents[0].row.name, agents[1].row.name, bool(game.neutral)), start)
        else:
            require(start % ticks(schedule.every) == 0, "it began between two rounds")
            require(not game.neutral, "only a fixture can be neutral")
        super().check_match(game, agents)

    def _check_fixture(self, meeting: Meeting, start: int) -> None:
        require(meeting in self._numbers, "there is no such fixture")
        repeats, place = divmod(self._played[meeting], len(self._numbers[meeting]))
        number = repeats * len(self._fixtures.once) + self._numbers[meeting][place]
        require(self._fixtures.due(number) <= start, "its fixture was not due")
        self._played[meeting] += 1
