"""The audit of an import. With no seed to simulate again, it also covers what a seed would."""

from collections import deque
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from math import isnan
from operator import attrgetter

from eloworld.engine.audits.state import AuditedAgent, require, require_equal
from eloworld.engine.records import AgentRow, Totals
from eloworld.events import Adjustment, AnyGame, HowPlayed, HowSeated, Logged, TeamGame
from eloworld.history.log import LogReader, Mark
from eloworld.runs.verification.auditor import Auditor
from eloworld.runs.verification.discrepancy import Discrepancy, blaming
from eloworld.scenario.limits import TICK, ticks

GIVEN_OF_A_GAME = {"started_at", "neutral", "challenger_score", "opponent_score", "score"}
UNKNOWN_OF_A_GAME = [
    name for name in HowPlayed._fields + HowSeated._fields if name not in GIVEN_OF_A_GAME
]
UNKNOWN_OF_A_PLAYER = (
    *("strategy", "skill", "initial_skill", "true_rating", "whim", "spite"),
    *("initial_x", "initial_y", "left_at", "left_reason", "waiting_since", "activity"),
    "party",
)


class GivenGames:
    def check_match(self, game: AnyGame, agents: list[AuditedAgent]) -> None:
        require_equal("started_at", game.started_at, game.ended_at)
        rows = game.rows if isinstance(game, TeamGame) else [game]
        for row, name in product(rows, UNKNOWN_OF_A_GAME):
            require_equal(name, getattr(row, name, None), None)
        if not isinstance(game, TeamGame):
            has_both = (game.challenger_score is None) == (game.opponent_score is None)
            require(has_both, "it has only one score")
        for player in agents:
            is_on_time = player.card.games > 0 or player.row.joined_at == game.time
            require(is_on_time, f"agent {player.row.id} did not join at its first game")


class ImportAuditor(Auditor):
    def __init__(self, log: LogReader) -> None:
        super().__init__(log)
        self._marks = deque(log.marks())
        self._totals, self._last_game = Totals(), 0.0

    def _way_of_meeting(self) -> GivenGames:
        return GivenGames()

    def _in_order_of_joining(self) -> Iterator[AgentRow]:
        """A game that was added late may have brought a player with a high id."""
        return iter(sorted(self._log.read(AgentRow), key=attrgetter("joined_at")))

    def check(self, event: Logged) -> None:
        while self._marks and self._marks[0].time <= event.time:
            self._check_keyframe(self._marks.popleft())
        super().check(event)

    def check_game(self, game: AnyGame) -> None:
        super().check_game(game)
        self._totals.games += 1
        seats = game.seats()
        self._totals.draws += any(seat.outcome == 0.5 for seat in seats)
        self._totals.team_seats += len(seats) * isinstance(game, TeamGame)
        self._totals.game_points += sum(seat.after - seat.before for seat in seats)
        self._last_game = game.time

    def check_adjustment(self, change: Adjustment) -> None:
        super().check_adjustment(change)
        if change.reason == "reset":
            self._totals.reset_points += change.rating_after - change.rating_before
        else:
            self._totals.floor_points += change.rating_after - change.rating_before

    def finish(self) -> None:
        run, totals = self._run, self._totals
        for mark in self._marks:
            self._check_keyframe(mark)
        super().finish()
        for player in self._state.present.values():
            with blaming(run.time, f"agent {player.row.id}"):
                require(player.card.games > 0, "it played no game")
                require_equal("grade", player.row.grade, player.card.grade)
                for name in UNKNOWN_OF_A_PLAYER:
                    require_equal(name, getattr(player.row, name), None)
            totals.joined += 1
            totals.entry_points += player.row.initial_rating
        totals.events = self._seq
        with blaming(run.time, "run_totals"):
            for name, value in asdict(totals).items():
                require_equal(name, getattr(run.totals, name), value)
        if ticks(run.time) != ticks(self._last_game + 1):
            raise Discrepancy(run.time, "the run", "its time is not its last game's + 1")

    def _check_keyframe(self, mark: Mark) -> None:
        self._reach(mark.time - TICK / 2)
        frame, present = self._log.keyframe(mark), self._state.present
        with blaming(mark.time, f"the keyframe at time {mark.time}"):
            require_equal("seq", mark.seq, self._seq)
            require_equal("last_agent_id", mark.last_agent_id, len(present))
            require(frame.ids == sorted(present), "it does not list the players so far")
            require(all(map(isnan, frame.skills)), "it holds a skill, which nobody knows")
            for player, rating, games in zip(frame.ids, frame.ratings, frame.games, strict=True):
                require_equal(f"agent {player}'s rating", rating, present[player].card.rating)
                require_equal(f"agent {player}'s games", games, present[player].card.games)
