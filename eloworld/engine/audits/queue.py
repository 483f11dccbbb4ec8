"""The rules of a queue."""

from collections import defaultdict
from math import inf

from eloworld.engine.audits.match import MatchAudit
from eloworld.engine.audits.state import (
    AuditedAgent,
    require,
    require_equal,
)
from eloworld.events import AnyGame, Wait
from eloworld.model.matching.party_list import entry_rating
from eloworld.model.matching.waiting_list import wait_to_accept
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
        if traffic := self.state.timeline.rules_at(wait.entered_at).queue.traffic:  # type: ignore[union-attr]
            require(traffic.chances()(ticks(wait.entered_at)) > 0, "nobody enters at that time")
        has_opponent = wait.outcome == "matched" and self.state.rules.match.is_duel
        require(has_opponent == (wait.opponent_id is not None), "its opponent is wrong")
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

    def check_match(self, game: AnyGame, agents: list[AuditedAgent]) -> None:
        queue, now = self.state.timeline.rules_at(game.started_at).queue, ticks(game.started_at)
        assert queue
        parties = defaultdict(list)  # a solo player is a party of one
        for agent, seat in zip(agents, game.seats(), strict=True):
            wait, agent.matched = agent.matched, None
            require(wait is not None, "its players were not all taken from the queue")
            assert wait
            opponent = seat.opponents[0] if seat.is_in_duel else None
            is_theirs = (wait.left_at, wait.opponent_id) == (game.started_at, opponent)
            require(is_theirs, f"the wait of agent {wait.agent_id} did not end in this game")
            parties[seat.party or -seat.agent_id].append((wait, seat.side))
        entries = sorted((w.entered_at, w.agent_id, side) for (w, side), *_ in parties.values())
        require(entries[0][2] == 1, "the challenger had not waited the longer")
        ratings = [entry_rating([w.rating for w, _ in each], queue) for each in parties.values()]
        gap, deciding = max(ratings) - min(ratings), entries[-1 if queue.consent == "both" else 0]
        is_covered = now - ticks(deciding[0]) >= wait_to_accept(gap, queue)
        require(is_covered, f"a gap of {gap:.1f} was outside the window")
        require(not queue.wave or now % ticks(queue.wave) == 0, "it began between two waves")
        super().check_match(game, agents)
