"""A meeting of two agents, from the challenge to the rated result."""

from eloworld.engine.clock import ticks
from eloworld.engine.foraging import Foraging
from eloworld.engine.records import USUAL_REASON
from eloworld.engine.world import World
from eloworld.model.agent import Agent
from eloworld.model.dice import forfeit
from eloworld.model.strategies import Strategy
from eloworld.scenario.limits import TICKS_PER_UNIT

THROWN_BY = {(True, False): "challenger", (False, True): "opponent", (True, True): "both"}


class Referee:
    def __init__(self, world: World, foraging: Foraging | None) -> None:
        scenario = world.scenario
        self._world = world
        self._foraging = foraging
        self._roll = world.streams["dice"]
        self._challenge_time = world.duration(scenario.timing.challenge)
        self._game_time = world.duration(scenario.timing.game)
        self._opponent_time = ticks(scenario.memory.opponent_time)
        self._rejection_time = ticks(scenario.memory.rejection_time)
        self._skill_changes = bool(foraging) or any(c.learning for c in scenario.cohorts.values())
        self._someone_may_throw = any(
            type(strategy).throws is not Strategy.throws for strategy in world.strategies.values()
        )

    def open_challenge(self, challenger: Agent, target_id: int, now: int) -> bool:
        """Say whether the answer takes time, during which both are busy."""
        challenger.partner = target_id
        duration = self._challenge_time()
        if duration:
            self._hold(challenger, self._world.agents[target_id], now + duration)
        return duration > 0

    def answer_challenge(self, challenger: Agent, now: int) -> bool:
        """Start the game, or log the rejection."""
        world = self._world
        target = world.agents[challenger.partner]
        world.field.tick = now
        accepts, reason = world.strategies[target.strategy].answer(target, challenger, world.field)
        if accepts:
            challenger.game_started = now
            challenger.accept_reason = "" if reason == USUAL_REASON else reason
            self._hold(challenger, target, now + self._game_time())
            return True
        totals = world.totals
        totals.events += 1
        totals.rejections += 1
        world.log.rejections.append((
            totals.events, now / TICKS_PER_UNIT, challenger.id, target.id, target.x, target.y,
            challenger.rating, target.rating, reason,
        ))  # fmt: skip
        if self._rejection_time:
            challenger.avoids[target.id] = now + self._rejection_time
        if target.partner:
            self._release(challenger, target, now)
        challenger.partner = 0
        return False

    def finish_game(self, challenger: Agent, now: int) -> None:
        world, totals, book = self._world, self._world.totals, self._world.book
        opponent = world.agents[challenger.partner]
        skill = other_skill = None
        if self._skill_changes:
            skill, other_skill = self._use_skill(challenger), self._use_skill(opponent)
            score, other_score, result = world.dice.play(skill, other_skill, self._roll)
        else:
            score, other_score, result = world.dice.play(
                world.traits[challenger.id].skill, world.traits[opponent.id].skill, self._roll
            )
        thrown_by = None
        if self._someone_may_throw:
            throws = self._throws(challenger, opponent), self._throws(opponent, challenger)
            if any(throws):
                thrown_by, result = THROWN_BY[throws], forfeit(*throws)
                score, other_score = 0.0 if throws[0] else score, 0.0 if throws[1] else other_score

        before, other_before = challenger.rating, opponent.rating
        expected, k, other_k = book.settle(challenger, opponent, result)
        if result == 1.0:
            challenger.wins += 1
            opponent.losses += 1
        elif result == 0.0:
            challenger.losses += 1
            opponent.wins += 1
        else:
            challenger.draws += 1
            opponent.draws += 1
            totals.draws += 1
        totals.events += 1
        totals.games += 1
        totals.game_points += (challenger.rating - before) + (opponent.rating - other_before)
        world.log.game_log.append((
            totals.events, challenger.game_started / TICKS_PER_UNIT, now / TICKS_PER_UNIT,
            challenger.id, opponent.id, challenger.x, challenger.y,
            challenger.accept_reason, score, other_score, result, expected,
            before, challenger.rating, k, challenger.games,
            other_before, opponent.rating, other_k, opponent.games,
            skill, other_skill, thrown_by,
        ))  # fmt: skip

        if book.floor is not None:
            world.apply_floor(challenger, now)
            world.apply_floor(opponent, now)
        challenger.avoids[opponent.id] = opponent.avoids[challenger.id] = now + self._opponent_time
        self._release(challenger, opponent, now)

    def _use_skill(self, agent: Agent) -> float:
        """The skill that the agent brings to this game, which also trains it and wears its kit."""
        traits = self._world.traits[agent.id]
        skill = self._foraging.use_kit(agent, traits.skill) if self._foraging else traits.skill
        traits.practise()
        return skill

    def _throws(self, agent: Agent, opponent: Agent) -> bool:
        return self._world.strategies[agent.strategy].throws(agent, opponent)

    def _hold(self, challenger: Agent, target: Agent, until: int) -> None:
        challenger.busy_until = target.busy_until = until
        if not target.partner:
            target.partner = challenger.id
            field = self._world.field
            field.remove(challenger)
            field.remove(target)

    def _release(self, challenger: Agent, target: Agent, now: int) -> None:
        challenger.partner = target.partner = 0
        field = self._world.field
        field.add(challenger)
        field.add(target)
        # Else a target that is challenged again the moment it is free could never retire.
        if now >= target.retires_at and challenger.avoids.get(target.id, 0) <= now:
            challenger.avoids[target.id] = now + 1
