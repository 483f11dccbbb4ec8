"""The rules of a match, however its players met."""

from math import inf, nan

from eloworld.engine.audits.state import (
    AuditedAgent,
    AuditState,
    column_of,
    require,
    require_equal,
)
from eloworld.events import AnyGame, Seat, seats_by_side
from eloworld.model.dice import make_dice
from eloworld.model.ratings.base import points_against
from eloworld.model.sides import places, side_skill
from eloworld.scenario.limits import ticks

EXTREME_DRAWS = (-8.3, 8.3)  # no standard normal made from 53 bits lies beyond these


class MatchAudit:
    """A matchmaker's subclass adds its own rules: `check_move` audits a `Move`, and so on."""

    def __init__(self, state: AuditState) -> None:
        self.state, self._rules, self._dice = state, state.rules, make_dice(state.rules)
        self._longest_game = ticks(max(each.timing.game.high for each in state.timeline.rules))
        self._barred: dict[frozenset[int], int] = {}  # the tick from which two may meet again
        self._barred_limit = 0

    def check_match(self, game: AnyGame, agents: list[AuditedAgent]) -> None:
        state, start, end = self.state, ticks(game.started_at), ticks(game.ended_at)
        timing = state.timeline.before(start + 1).rules.timing.game
        is_possible = ticks(timing.low) <= end - start <= ticks(timing.high)
        require(is_possible, "its duration is out of range")
        if state.rules.match.is_duel:
            self._check_pairing(frozenset(agent.row.id for agent in agents), start, end)
        sides, match = seats_by_side(game), state.rules.match
        require(list(map(len, sides)) == [match.size] * match.sides, "its sides are the wrong size")
        parties = {
            (each.row.party, seat.side)
            for each, seat in zip(agents, game.seats(), strict=True)
            if each.row.party
        }
        require(len(parties) == len(dict(parties)), "a party was split")
        if self._rules is not state.rules:
            self._rules, self._dice = state.rules, make_dice(state.rules)
        skills = [self._side_skill(side, game.time) for side in sides]
        skills[0] += 0 if game.neutral or len(sides) > 2 else self._dice.advantage
        self._check_result(sides, skills)
        for agent in agents:
            require(agent.free_from <= game.started_at, f"agent {agent.row.id} was in another game")
            agent.free_from, agent.levels = game.ended_at, state.resources.worn(agent.levels)

    def _check_pairing(self, pair: frozenset[int], start: int, end: int) -> None:
        require(start >= self._barred.get(pair, 0), "the two had played too recently")
        self._barred[pair] = end + ticks(self.state.rules.opponent_time)
        if len(self._barred) > self._barred_limit:
            earliest = end - self._longest_game  # no game still to be logged began before this
            self._barred = {two: free for two, free in self._barred.items() if free > earliest}
            self._barred_limit = 2 * len(self._barred) + 1000

    def _check_result(self, sides: list[list[Seat]], skills: list[float]) -> None:
        thrown = [any(seat.threw for seat in side) for side in sides]
        scores = [nan if side[0].score is None else side[0].score for side in sides]
        for number, side in enumerate(sides):
            low, high = (0.0, 0.0) if thrown[number] else (-inf, inf)
            if len(sides) == 2 and not thrown[number]:
                low, high = self._dice.score_range(skills[number], skills[1 - number])
            for seat in side:
                is_possible = (
                    seat.score == scores[number] and low - 1e-9 <= seat.score <= high + 1e-9
                )
                require(is_possible, f"{column_of(seat, 'score')} cannot be rolled with that skill")
        ranks = places(scores, thrown, skills, self._dice)
        if (first := sides[0][0]).is_in_duel:
            require_equal("result", first.points, points_against(*ranks))
        for side, rank in zip(sides, ranks, strict=True):
            require_equal(column_of(side[0], "rank"), side[0].rank, rank)

    def _side_skill(self, side: list[Seat], time: float) -> float:
        agents = [self.state.agent(seat.agent_id) for seat in side]
        ids = [agent.row.party for agent in agents]
        for seat, party in zip(side, ids, strict=True):
            require_equal(
                column_of(seat, "party"), seat.party, party if ids.count(party) > 1 else None
            )
        skills = [self._skill(seat, agent, time) for seat, agent in zip(side, agents, strict=True)]
        return side_skill(skills, [seat.party for seat in side], self.state.rules)

    def _skill(self, seat: Seat, agent: AuditedAgent, time: float) -> float:
        """The stored skill, checked as far as the log can: practice lies between two known ends."""
        if self.state.rules.cohorts[agent.row.cohort].drift:
            return self._drifted_skill(seat, agent, time)
        ends = agent.row.initial_skill or 0.0, agent.row.skill or 0.0
        least, most = (self.state.resources.effective_skill(end, agent.levels) for end in ends)
        skill = ends[0] if seat.skill is None else seat.skill
        require_equal(column_of(seat, "skill"), skill, min(max(skill, least), most))
        return skill

    def _drifted_skill(self, seat: Seat, agent: AuditedAgent, time: float) -> float:
        """It is one possible step from the last, unless practice or items hide the step."""
        rules, level = self.state.rules, agent.row.initial_skill or 0.0
        require(seat.skill is not None, f"{column_of(seat, 'skill')} is missing")
        assert seat.skill is not None
        if not (rules.cohorts[agent.row.cohort].learning or rules.resources):
            then, last = agent.drifted or (agent.row.joined_at, level)
            drift, elapsed = self.state.drifts[agent.row.cohort], ticks(time) - ticks(then)
            least, most = (drift.after(elapsed, last, level, z) for z in EXTREME_DRAWS)
            require(
                least <= seat.skill <= most,
                f"{column_of(seat, 'skill')} cannot have drifted so far",
            )
        agent.drifted = time, seat.skill
        return seat.skill
