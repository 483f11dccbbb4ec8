"""One run of the engine: advance it a slice at a time, and take what it has logged."""

from collections import deque
from collections.abc import Callable

from eloworld.engine import snapshot
from eloworld.engine.clock import Clock
from eloworld.engine.matchmakers.kinds import kind_of
from eloworld.engine.population import CohortEntry, Population
from eloworld.engine.records import Batch, ItemRow, Keyframe, Log, Origin, Totals
from eloworld.engine.streams import Streams
from eloworld.engine.world import World
from eloworld.engine.world_view import call_change
from eloworld.events import Row
from eloworld.model.agent import Agent
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.settings import Scenario
from eloworld.scenario.timeline import Era

SLICE_EVENTS = 2_500
AVOIDS_LEFT_UNSWEPT = 4
# A keyframe costs by the agent, so they are spaced by the agent: any moment is about as
# quick to rebuild in a long run as in a short one.
KEYFRAME_ROWS_PER_AGENT = 12
KEYFRAME_LEAST_ROWS = 4_000


class Simulation:
    def __init__(
        self,
        scenario: Scenario,
        origin: Origin | int,
        saved: bytes | None = None,
        poll: Callable[[], bool] = lambda: False,
    ) -> None:
        """Start from the seed, or go on from the snapshot of an earlier batch."""
        state = {} if saved is None else snapshot.parse(saved)
        self.tick: int = state.get("tick", 0)
        self._keyframe_rows: int = state.get("keyframe_rows", 0)
        self.scenario, self.poll = scenario, poll
        self._origin = origin if isinstance(origin, Origin) else Origin(origin)
        self.log = Log(Totals(**state.get("totals", {})))
        self._changes = deque(scenario.timeline.changes(self.time))
        sleepers = self._make_world(scenario.timeline.before(self.tick), state)
        self._make_population()
        self._start(sleepers)
        if not state:
            self._population.schedule_cohorts()

    @property
    def time(self) -> float:
        """Everything before this time has happened, and nothing else."""
        return self.tick / TICKS_PER_UNIT

    def has_reached(self, time: float) -> bool:
        return self.tick >= ticks(time)

    def advance(self, until: float) -> bool:
        """Simulate one short slice of the way to `until`; say whether there is more."""
        limit, totals = ticks(until), self.log.totals
        if self.tick < limit:
            while self._changes and self._changes[0].tick == self.tick:
                self._begin(self._changes.popleft())
            pause = min(limit, self._changes[0].tick) if self._changes else limit
            self.tick = self.world.clock.run_slice(pause, SLICE_EVENTS)
        rows = totals.events + totals.moves + totals.retired + totals.waits + totals.team_seats
        spacing = max(KEYFRAME_ROWS_PER_AGENT * len(self.world.agents), KEYFRAME_LEAST_ROWS)
        if rows - self._keyframe_rows >= spacing:
            self._keyframe_rows = rows
            self.log.keyframes.append(self.keyframe())
            self._sweep_avoidances()
        return self.tick < limit

    def save(self) -> bytes:
        marks = {"tick": self.tick, "keyframe_rows": self._keyframe_rows}
        return snapshot.capture(self.world, self._population, **marks)

    def take_batch(self) -> Batch:
        saved = self.save()
        return Batch(self.time, self.log.take(), self.present(), saved)

    def present(self) -> list[Row]:
        return [self.world.describe(agent, self.time) for agent in self.world.agents.values()]

    def items(self) -> list[ItemRow]:
        items = self.world.foraging.items if self.world.foraging else []
        return [ItemRow(i.id, i.kind.name, i.x, i.y, i.kind.spite_value) for i in items]

    def keyframe(self) -> Keyframe:
        world, agents = self.world, self.world.agents.values()
        items = self.world.foraging.items if self.world.foraging else []
        return Keyframe(
            self.time,
            self.log.totals.events,
            self.log.totals.joined,
            list(world.agents),
            [agent.x for agent in agents],
            [agent.y for agent in agents],
            [agent.rating for agent in agents],
            [agent.games for agent in agents],
            [traits.skill for traits in world.traits.values()],
            [item.returns_at / TICKS_PER_UNIT for item in items],
        )

    def _make_world(self, era: Era, state: snapshot.State) -> list[Agent | CohortEntry]:
        """Give those in it whose processes are to be started."""
        clock = Clock(self.tick, lambda: self.poll(), self.scenario.starting_agents)
        streams = Streams(self._origin.seed, state.get("drawn", {}), era.seeding)
        self.world = World(era.rules, self._origin, clock, self.log, streams)
        return snapshot.restore(state, self.world) if state else []

    def _make_population(self) -> None:
        rules = self.world.scenario
        self._population = Population(
            self.world, kind_of(rules).make(self.world, rules.matchmaking)
        )

    def _start(self, sleepers: list[Agent | CohortEntry]) -> None:
        for sleeper in self.world.clock.polling(sleepers):
            self._population.start(sleeper)

    def _begin(self, era: Era) -> None:
        """A change is a resume under other rules, so nothing can remember the old ones."""
        state, earlier = snapshot.parse(self.save()), self.world.scenario
        sleepers = self._make_world(era, state | ({} if era.change.seed is None else {"drawn": {}}))
        self.world.begin(era, earlier)
        call_change(self.world, era)
        self._make_population()
        if not (self._changes and self._changes[0].tick == era.tick):
            sleepers = self._population.without_the_retired(sleepers, era.tick)
        self._start(self._population.with_new_entries(sleepers, era))

    def _sweep_avoidances(self) -> None:
        """Lapsed ones are harmless, so they are dropped only now and then, off a turn's path."""
        now = self.tick
        for agent in self.world.agents.values():
            if len(agent.avoids) > AVOIDS_LEFT_UNSWEPT:
                agent.avoids = {other: free for other, free in agent.avoids.items() if free > now}
