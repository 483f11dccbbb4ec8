"""One run of the engine: advance it a slice at a time, and take what it has logged."""

from collections.abc import Callable
from dataclasses import replace

from eloworld.engine import snapshot
from eloworld.engine.clock import Clock, ticks
from eloworld.engine.foraging import Foraging
from eloworld.engine.population import Population
from eloworld.engine.records import Batch, Keyframe, Log, Row, Totals
from eloworld.engine.world import World
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.settings import Scenario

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
        seed: int,
        saved: bytes | None = None,
        poll: Callable[[], bool] = lambda: False,
    ) -> None:
        """Start from the seed, or go on from the snapshot of an earlier batch."""
        state = {} if saved is None else snapshot.parse(saved)
        self.tick: int = state.get("tick", 0)
        self._keyframe_rows: int = state.get("keyframe_rows", 0)
        clock, totals = Clock(self.tick, poll), Totals(**state.get("totals", {}))
        self.world = World(scenario, seed, clock, totals, state.get("drawn", {}))
        self._foraging = Foraging(self.world, seed) if scenario.resources else None
        self._population = Population(self.world, self._foraging)
        if state:
            snapshot.restore(state, self.world, self._population, self._foraging)
        else:
            self._population.schedule_cohorts()

    @property
    def time(self) -> float:
        """Everything before this time has happened, and nothing else."""
        return self.tick / TICKS_PER_UNIT

    def has_reached(self, time: float) -> bool:
        return self.tick >= ticks(time)

    def advance(self, until: float) -> bool:
        """Simulate one short slice of the way to `until`; say whether there is more."""
        limit, totals = ticks(until), self.world.totals
        if self.tick < limit:
            self.tick = self.world.clock.run_slice(limit, SLICE_EVENTS)
        rows = totals.events + totals.moves + totals.retired
        spacing = max(KEYFRAME_ROWS_PER_AGENT * len(self.world.agents), KEYFRAME_LEAST_ROWS)
        if rows - self._keyframe_rows >= spacing:
            self._keyframe_rows = rows
            self.world.log.keyframes.append(self.keyframe())
            self._sweep_avoidances()
        return self.tick < limit

    def take_log(self) -> Log:
        log, self.world.log = self.world.log, Log()
        return log

    def save(self) -> bytes:
        marks = {"tick": self.tick, "keyframe_rows": self._keyframe_rows}
        return snapshot.capture(self.world, self._population, self._foraging, **marks)

    def take_batch(self) -> Batch:
        saved = self.save()
        return Batch(self.time, self.take_log(), self.present(), replace(self.world.totals), saved)

    def present(self) -> list[Row]:
        return list(map(self._population.describe, self.world.agents.values()))

    def items(self) -> list[Row]:
        items = self._foraging.items if self._foraging else []
        return [(i.id, i.kind.name, i.x, i.y, i.kind.spite_value) for i in items]

    def keyframe(self) -> Keyframe:
        world, agents = self.world, self.world.agents.values()
        items = self._foraging.items if self._foraging else []
        return Keyframe(
            self.time,
            world.totals.events,
            world.totals.joined,
            list(world.agents),
            [agent.x for agent in agents],
            [agent.y for agent in agents],
            [agent.rating for agent in agents],
            [agent.games for agent in agents],
            [traits.skill for traits in world.traits.values()],
            [item.returns_at / TICKS_PER_UNIT for item in items],
        )

    def _sweep_avoidances(self) -> None:
        """Lapsed ones are harmless, so they are dropped only now and then, off a turn's path."""
        now = self.tick
        for agent in self.world.agents.values():
            if len(agent.avoids) > AVOIDS_LEFT_UNSWEPT:
                agent.avoids = {other: free for other, free in agent.avoids.items() if free > now}
