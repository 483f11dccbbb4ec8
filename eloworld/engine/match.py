"""A match: its agents from pairing to rated result, however they met."""

from eloworld.engine.habits import Habits
from eloworld.engine.world import World
from eloworld.events import USUAL_REASON, HowPlayed, HowSeated
from eloworld.model.agent import PLAYING, Agent
from eloworld.model.dice import forfeit
from eloworld.model.drift import make_drifts
from eloworld.model.sides import places, roll_scores, side_skill
from eloworld.model.strategies import Strategy
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks

THROWN_BY = {(True, False): "challenger", (False, True): "opponent", (True, True): "both"}


class Referee:
    """Runs every match. A match's state is on its agents, so a snapshot has it."""

    def __init__(self, world: World, habits: Habits) -> None:
        scenario = world.scenario
        self._world, self._has_map = world, world.has_map
        self._habits = habits if habits.anyone_has_any else None
        self._roll = world.streams["dice"]
        self._game_time = world.duration(scenario.timing.game)
        self._opponent_time = ticks(scenario.opponent_time)
        self._drifts, self._drift_roll = make_drifts(scenario), world.streams["drift"]
        learns = any(cohort.learning for cohort in scenario.cohorts.values())
        self._skill_changes = bool(learns or world.foraging or self._drifts)
        self._someone_may_throw = any(
            type(strategy).throws is not Strategy.throws for strategy in world.strategies.values()
        )

    def start(
        self, challenger: Agent, opponent: Agent, reason: str, now: int, is_neutral: bool = False
    ) -> None:
        """Both are busy until `busy_until`, when the challenger's process must call `finish`."""
        challenger.phase, challenger.game_started = PLAYING, now
        challenger.accept_reason = "" if reason == USUAL_REASON else reason
        challenger.is_neutral = is_neutral
        challenger.partner, opponent.partner = opponent.id, challenger.id
        challenger.busy_until = opponent.busy_until = now + self._game_time()

    def finish(self, challenger: Agent, now: int) -> Agent:
        """Play, rate and log the game, and free both agents. Give the opponent."""
        world = self._world
        opponent = world.agents[challenger.partner]
        skill = other_skill = None  # which the log takes for the initial skills
        if self._skill_changes:
            first = skill = self._use_skill(challenger, now)
            second = other_skill = self._use_skill(opponent, now)
        else:
            first, second = world.traits[challenger.id].skill, world.traits[opponent.id].skill
        if not challenger.is_neutral:
            first += world.dice.advantage
        score, other_score, result = world.dice.play(first, second, self._roll)
        thrown_by = None
        if self._someone_may_throw:
            throws = self._throws(challenger, opponent), self._throws(opponent, challenger)
            if any(throws):
                thrown_by, result = THROWN_BY[throws], forfeit(*throws)
                score, other_score = 0.0 if throws[0] else score, 0.0 if throws[1] else other_score
        x, y = (challenger.x, challenger.y) if self._has_map else (None, None)
        how = (
            challenger.game_started / TICKS_PER_UNIT, x, y, challenger.accept_reason,
            score, other_score, skill, other_skill, thrown_by, challenger.is_neutral or None,
        )  # fmt: skip
        world.scorekeeper.record_duel(challenger, opponent, result, now / TICKS_PER_UNIT, how)
        if self._has_map or self._opponent_time:  # only the walk uses a memory of no length
            free_at = now + self._opponent_time
            challenger.avoids[opponent.id] = opponent.avoids[challenger.id] = free_at
        challenger.partner = opponent.partner = 0
        if self._habits:
            self._habits.after_game(challenger, result == 0.0, now)
            self._habits.after_game(opponent, result == 1.0, now)
        return opponent

    def start_sides(
        self, sides: list[list[Agent]], reason: str, now: int, is_neutral: bool = False
    ) -> Agent:
        """`start`, for a game of any shape. Give the agent that must call `finish_sides`."""
        leader = sides[0][0]
        self.start(leader, sides[1][0], reason, now, is_neutral)
        if not self._world.scenario.match.is_duel:
            leader.lineup = [[agent.id for agent in side] for side in sides]
            for agent in (each for side in sides for each in side if each is not leader):
                agent.partner, agent.busy_until = leader.id, leader.busy_until
        return leader

    def finish_sides(self, leader: Agent, now: int) -> list[Agent]:
        """`finish`, for a game of any shape. Give all its players."""
        if leader.lineup is None:
            return [leader, self.finish(leader, now)]
        teams = [[self._world.agents[each] for each in side] for side in leader.lineup]
        ranks, seated = self._play_sides(teams, now)
        how = HowPlayed(leader.game_started / TICKS_PER_UNIT, accept_reason=leader.accept_reason)
        self._world.scorekeeper.record_team_game(teams, ranks, now / TICKS_PER_UNIT, how, seated)
        leader.lineup = None
        for team, rank in zip(teams, ranks, strict=True):
            for agent in team:
                agent.partner = 0
                if self._habits:
                    self._habits.after_game(agent, rank > 1, now)
        return [agent for team in teams for agent in team]

    def _play_sides(self, teams: list[list[Agent]], now: int) -> tuple[list[int], list[HowSeated]]:
        """Each side's place, and what is logged of each player. One who throws sinks its side."""
        world, rules, dice = self._world, self._world.scenario, self._world.dice
        strengths, thrown, seats = [], [], []
        for number, team in enumerate(teams):
            ids, throws = [agent.party for agent in team], [False] * len(team)
            parties = [each if each and ids.count(each) > 1 else None for each in ids]
            if self._someone_may_throw:
                throws = [self._throws(agent, teams[not number][0]) for agent in team]
            if self._skill_changes:
                skills = [self._use_skill(agent, now) for agent in team]
            else:
                skills = [world.traits[agent.id].skill for agent in team]
            strengths.append(side_skill(skills, parties, rules))
            thrown.append(any(throws))
            seats.append(zip(parties, skills, throws, strict=True))
        if len(teams) == 2:
            strengths[0] += dice.advantage
        rolled = roll_scores(strengths, dice, rules, self._roll)
        scores = [0.0 if threw else score for score, threw in zip(rolled, thrown, strict=True)]
        return places(scores, thrown, strengths, dice), [
            HowSeated(party, score, skill if self._skill_changes else None, threw or None)
            for score, side in zip(scores, seats, strict=True)
            for party, skill, threw in side
        ]

    def _use_skill(self, agent: Agent, now: int) -> float:
        """The skill that the agent brings to this game, which also trains it and wears its kit."""
        traits, foraging = self._world.traits[agent.id], self._world.foraging
        if drift := self._drifts.get(agent.cohort):
            drift.update(traits, now, self._drift_roll())
        skill = foraging.use_kit(agent, traits.skill) if foraging else traits.skill
        traits.practise()
        return skill

    def _throws(self, agent: Agent, opponent: Agent) -> bool:
        return self._world.strategies[agent.strategy].throws(agent, opponent)
