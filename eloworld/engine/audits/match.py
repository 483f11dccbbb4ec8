"""The rules of a match, however the two met."""

from math import inf

from eloworld.engine.audits.state import (
    AuditedAgent,
    AuditState,
    require,
    require_equal,
    role_of,
)
from eloworld.events import Game, Seat
from eloworld.model.dice import forfeit, judge, make_dice
from eloworld.scenario.limits import ticks

EXTREME_DRAWS = (-8.3, 8.3)  # no standard normal made from 53 bits lies beyond these


class MatchAudit:
    """A matchmaker's subclass adds its own rules: `check_move` audits a `Move`, and so on."""

    def __init__(self, state: AuditState) -> None:
        self.state, self._rules, self._dice = state, state.rules, make_dice(state.rules)
        self._longest_game = ticks(max(each.timing.game.high for each in state.timeline.rules))
        self._barred: dict[frozenset[int], int] = {}  # the tick from which two may meet again
        self._barred_limit = 0

    def check_match(self, game: Game, first: AuditedAgent, second: AuditedAgent) -> None:
        state, start, end = self.state, ticks(game.started_at), ticks(game.ended_at)
        timing = state.timeline.before(start + 1).rules.timing.game
        is_possible = ticks(timing.low) <= end - start <= ticks(timing.high)
        require(is_possible, "its duration is out of range")
        self._check_pairing(frozenset((first.row.id, second.row.id)), start, end)
        seats = game.seats()
        skills = [
            self._skill(*each, game.time) for each in zip(seats, (first, second), strict=True)
        ]
        if self._rules is not state.rules:
            self._rules, self._dice = state.rules, make_dice(state.rules)
        advantage = 0 if game.neutral else self._dice.advantage
        self._check_result(seats[0], seats[1], skills[0] + advantage, skills[1])
        for agent in (first, second):
            require(agent.free_from <= game.started_at, f"agent {agent.row.id} was in another game")
            agent.free_from, agent.levels = game.ended_at, state.resources.worn(agent.levels)

    def _check_pairing(self, pair: frozenset[int], start: int, end: int) -> None:
        require(start >= self._barred.get(pair, 0), "the two had played too recently")
        self._barred[pair] = end + ticks(self.state.rules.opponent_time)
        if len(self._barred) > self._barred_limit:
            earliest = end - self._longest_game  # no game still to be logged began before this
            self._barred = {two: free for two, free in self._barred.items() if free > earliest}
            self._barred_limit = 2 * len(self._barred) + 1000

    def _check_result(self, first: Seat, second: Seat, skill: float, other: float) -> None:
        scores = []
        for seat, skills in ((first, (skill, other)), (second, (other, skill))):
            low, high = (0, 0) if seat.threw else self._dice.score_range(*skills)
            scores.append(inf if seat.score is None else seat.score)
            is_possible = low - 1e-9 <= scores[-1] <= high + 1e-9
            require(is_possible, f"{role_of(seat)}_score cannot be rolled with that skill")
        due = judge(scores[0], scores[1], self._dice.margin(skill, other))
        is_thrown = first.threw or second.threw
        require_equal(
            "result", first.points, forfeit(first.threw, second.threw) if is_thrown else due
        )

    def _skill(self, seat: Seat, agent: AuditedAgent, time: float) -> float:
        """The stored skill, checked as far as the log can: practice lies between two known ends."""
        if self.state.rules.cohorts[agent.row.cohort].drift:
            return self._drifted_skill(seat, agent, time)
        ends = agent.row.initial_skill or 0.0, agent.row.skill or 0.0
        least, most = (self.state.resources.effective_skill(end, agent.levels) for end in ends)
        skill = ends[0] if seat.skill is None else seat.skill
        require_equal(f"{role_of(seat)}_skill", skill, min(max(skill, least), most))
        return skill

    def _drifted_skill(self, seat: Seat, agent: AuditedAgent, time: float) -> float:
        """It is one possible step from the last, unless practice or items hide the step."""
        rules, level = self.state.rules, agent.row.initial_skill or 0.0
        require(seat.skill is not None, f"{role_of(seat)}_skill is missing")
        assert seat.skill is not None
        if not (rules.cohorts[agent.row.cohort].learning or rules.resources):
            then, last = agent.drifted or (agent.row.joined_at, level)
            drift, elapsed = self.state.drifts[agent.row.cohort], ticks(time) - ticks(then)
            least, most = (drift.after(elapsed, last, level, z) for z in EXTREME_DRAWS)
            require(
                least <= seat.skill <= most, f"{role_of(seat)}_skill cannot have drifted so far"
            )
        agent.drifted = time, seat.skill
        return seat.skill
