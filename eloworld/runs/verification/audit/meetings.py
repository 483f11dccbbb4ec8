"""The rules of a match, and of each way of meeting. `check_move` audits a `Move`, and so on."""

from math import inf

from eloworld.engine.records import ItemRow
from eloworld.events import USUAL_REASON, Game, Move, Pickup, Rejection, Seat, Wait
from eloworld.history.log import LogReader
from eloworld.model.dice import forfeit, judge, make_dice
from eloworld.model.movement import distance
from eloworld.model.registry import STRATEGIES
from eloworld.model.waiting_list import wait_to_accept
from eloworld.runs.verification.audit.state import (
    AuditedAgent,
    AuditState,
    require,
    require_equal,
    role_of,
)
from eloworld.scenario.limits import ticks


class MatchAudit:
    """How a simulated game is played, however the two met."""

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
        self._check_result(
            seats[0], seats[1], self._skill(seats[0], first), self._skill(seats[1], second)
        )
        for agent in (first, second):
            require(agent.free_from <= game.started_at, f"agent {agent.row.id} was in another game")
            agent.free_from, agent.levels = game.ended_at, state.resources.worn(agent.levels)

    def _check_pairing(self, pair: frozenset[int], start: int, end: int) -> None:
        require(start >= self._barred.get(pair, 0), "the two had played too recently")
        self._barred[pair] = end + ticks(self.state.rules.memory.opponent_time)
        if len(self._barred) > self._barred_limit:
            earliest = end - self._longest_game  # no game still to be logged began before this
            self._barred = {two: free for two, free in self._barred.items() if free > earliest}
            self._barred_limit = 2 * len(self._barred) + 1000

    def _check_result(self, first: Seat, second: Seat, skill: float, other: float) -> None:
        if self._rules is not self.state.rules:
            self._rules, self._dice = self.state.rules, make_dice(self.state.rules)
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

    def _skill(self, seat: Seat, agent: AuditedAgent) -> float:
        """The stored skill, checked as far as the log can: practice lies between two known ends."""
        ends = agent.row.initial_skill or 0.0, agent.row.skill or 0.0
        least, most = (self.state.resources.effective_skill(end, agent.levels) for end in ends)
        skill = ends[0] if seat.skill is None else seat.skill
        require_equal(f"{role_of(seat)}_skill", skill, min(max(skill, least), most))
        return skill


class WalkAudit(MatchAudit):
    def __init__(self, state: AuditState, log: LogReader) -> None:
        super().__init__(state)
        self._items = {item.id: item for item in log.read(ItemRow)}
        self._item_returns: dict[int, float] = {}

    def check_match(self, game: Game, first: AuditedAgent, second: AuditedAgent) -> None:
        for agent in (first, second):
            self._stood(agent.row.id, game, game.started_at)
        self._check_answer(first, second, game.started_at, game.accept_reason or USUAL_REASON, True)
        super().check_match(game, first, second)

    def check_move(self, move: Move) -> None:
        agent, world = self.state.agent(move.agent_id), self.state.rules.world
        x, y, since = agent.here
        require(0 <= move.x < world.width and 0 <= move.y < world.height, "it leaves the world")
        require(distance(x, y, move.x, move.y) == 1, f"it is not one step from ({x}, {y})")
        if since > -inf:
            step = ticks(self.state.timeline.rules_at(since).timing.step.low)
            is_rested = ticks(move.time) - ticks(since) >= step
            require(is_rested, f"it comes less than a step after the move at {since}")
        agent.before, agent.here = agent.here, (move.x, move.y, move.time)

    def check_rejection(self, rejection: Rejection) -> None:
        challenger = self._stood(rejection.challenger_id, rejection, rejection.time)
        target = self._stood(rejection.target_id, rejection, rejection.time)
        self.state.check_rating("challenger_rating", rejection.challenger_rating, challenger)
        self.state.check_rating("target_rating", rejection.target_rating, target)
        self._check_answer(challenger, target, rejection.time, rejection.reason, False)

    def check_pickup(self, pickup: Pickup) -> None:
        state, item_id = self.state, pickup.item_id
        agent = self._stood(pickup.agent_id, pickup, pickup.time)
        place = item_id, pickup.item, pickup.x, pickup.y
        require(self._items.get(item_id, ())[:4] == place, "there is no such item on that cell")
        require(self._item_returns.get(item_id, 0) <= pickup.time, "the item had not respawned yet")
        kind = next(kind for kind in state.resources.kinds if kind.name == pickup.item)
        returns_at = ticks(pickup.time) + ticks(kind.respawn)
        require_equal("returns_at", ticks(pickup.returns_at), returns_at)
        require_equal("spite_value", pickup.spite_value, kind.spite_value)
        share = (agent.row.spite or 0) / pickup.opponents if pickup.opponents else 0
        require_equal("spite_gain", pickup.spite_gain, share * kind.spite_value)
        policy = state.rules.cohorts[agent.row.cohort].pickup
        worth = pickup.own_gain + pickup.spite_gain - pickup.time_cost
        require(policy == "all" or (policy == "worth" and worth > 0), "it was not worth taking")
        is_spiteful = policy == "worth" and pickup.own_gain <= pickup.time_cost
        require_equal("spiteful", pickup.spiteful, is_spiteful)
        state.check_rating("rating", pickup.rating, agent)
        self._item_returns[item_id] = pickup.returns_at
        agent.levels = state.resources.raised(agent.levels, kind.resource, kind.amount)

    def _stood(self, agent_id: int, event: Game | Rejection | Pickup, start: float) -> AuditedAgent:
        """The agent, which must have been free at the start, and on the event's cell throughout."""
        agent = self.state.agent(agent_id)
        require(agent.free_from <= start, f"agent {agent_id} was in another game")
        cells = (agent.here, agent.before) if agent.here[2] == event.time else (agent.here,)
        was_there = any((x, y) == (event.x, event.y) and t <= start for x, y, t in cells)
        require(was_there or not self.state.rules.record.moves, f"agent {agent_id} was elsewhere")
        return agent

    def _check_answer(
        self,
        challenger: AuditedAgent,
        target: AuditedAgent,
        time: float,
        reason: str,
        accepted: bool,
    ) -> None:
        strategy = self.state.timeline.rules_at(time).cohorts[target.row.cohort].strategy
        if strategy in STRATEGIES.built_in and reason in (USUAL_REASON, "whim"):
            earlier_choices = target.choices_at(time)
            gap = abs(challenger.choices_at(time).rating - earlier_choices.rating)
            require(
                (gap < earlier_choices.differential) == (accepted and reason == USUAL_REASON),
                f"a gap of {gap:.1f} does not match the reason '{reason}'",
            )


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
