"""The rules of the walk on the plane."""

from math import inf

from eloworld.engine.audits.match import MatchAudit
from eloworld.engine.audits.state import (
    AuditedAgent,
    AuditState,
    require,
    require_equal,
)
from eloworld.events import USUAL_REASON, AnyGame, Game, Move, Pickup, Rejection
from eloworld.model.movement import distance
from eloworld.model.registry import STRATEGIES
from eloworld.scenario.limits import ticks


class WalkAudit(MatchAudit):
    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        self._item_returns: dict[int, float] = {}

    def check_match(self, game: AnyGame, agents: list[AuditedAgent]) -> None:
        require(isinstance(game, Game), "only duels are played on a map")
        assert isinstance(game, Game)
        first, second = agents
        for agent in agents:
            self._stood(agent.row.id, game, game.started_at)
        self._check_answer(first, second, game.started_at, game.accept_reason or USUAL_REASON, True)
        super().check_match(game, agents)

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
        require(state.items.get(item_id, ())[:4] == place, "there is no such item on that cell")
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
        is_known = strategy in STRATEGIES.built_in and not target.had_own_strategy
        if is_known and reason in (USUAL_REASON, "whim"):
            earlier_choices = target.choices_at(time)
            gap = abs(challenger.choices_at(time).rating - earlier_choices.rating)
            require(
                (gap < earlier_choices.differential) == (accepted and reason == USUAL_REASON),
                f"a gap of {gap:.1f} does not match the reason '{reason}'",
            )
