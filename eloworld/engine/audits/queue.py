"""The rules of a queue."""

from math import inf

from eloworld.engine.audits.match import MatchAudit
from eloworld.engine.audits.state import (
    AuditedAgent,
    require,
    require_equal,
)
from eloworld.events import Game, Wait
from eloworld.model.waiting_list import wait_to_accept
from eloworld.scenario.limits import ticks


class QueueAudit(MatchAudit):
    def check_wait(self, wait: Wait) -> None:
        agent, floor = self.state.agent(wait.agent_id), self.state.rules.rating.floor
        is_free = agent.matched is None and wait.entered_at > agent.free_from
        require(is_free and wait.entered_at >= agent.row.joined_at, "it was not free to enter")
        require(wait.entered_at <= wait.left_at, "it ends before it begins")
        # One who joins under the floor and is paired at once is lifted later in the log.
        require_equal(
            "rating", wait.rating, max(agent.card.rating, -inf if floor is None else floor)
        )
        require(
            (wait.outcome == "matched") == (wait.opponent_id is not None), "its opponent is wrong"
        )
        if wait.outcome == "matched":
            agent.matched = wait
            return
        agent.free_from = wait.left_at
        if wait.outcome == "retired":
            require_equal("left_at", wait.left_at, agent.row.left_at)
            return
        patience = self.state.timeline.rules_at(wait.entered_at).queue.patience  # type: ignore[union-attr]
        require(wait.outcome == "abandoned" and patience is not None, "nobody abandons this queue")
        length = ticks(wait.left_at) - ticks(wait.entered_at)
        is_possible = patience and ticks(patience.low) <= length <= ticks(patience.high)
        require(bool(is_possible), "nobody has that much or that little patience")

    def check_match(self, game: Game, first: AuditedAgent, second: AuditedAgent) -> None:
        queue, now = self.state.timeline.rules_at(game.started_at).queue, ticks(game.started_at)
        one, other = first.matched, second.matched
        require(bool(one and other), "the two were not both taken from the queue")
        assert one and other and queue
        for wait, partner in ((one, second), (other, first)):
            is_theirs = (wait.left_at, wait.opponent_id) == (game.started_at, partner.row.id)
            require(is_theirs, f"the wait of agent {wait.agent_id} did not end in this game")
        is_first = (one.entered_at, one.agent_id) < (other.entered_at, other.agent_id)
        require(is_first, "the challenger had not waited the longer")
        gap, deciding = abs(one.rating - other.rating), other if queue.consent == "both" else one
        is_covered = now - ticks(deciding.entered_at) >= wait_to_accept(gap, queue)
        require(is_covered, f"a gap of {gap:.1f} was outside the window")
        require(not queue.wave or now % ticks(queue.wave) == 0, "it began between two waves")
        first.matched = second.matched = None
        super().check_match(game, first, second)
