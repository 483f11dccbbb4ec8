"""The state that every part of the engine shares."""

from collections.abc import Callable, Mapping

from eloworld.engine.clock import Clock
from eloworld.engine.records import Log, Totals
from eloworld.engine.streams import Streams
from eloworld.model.agent import Agent, Player, Traits
from eloworld.model.dice import make_dice
from eloworld.model.field import Index
from eloworld.model.ladder import Ladder
from eloworld.model.movement import make_movement
from eloworld.model.neighbourhood import Neighbourhood
from eloworld.model.rating_book import RatingBook
from eloworld.model.registry import make_strategies
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.quantity import Quantity
from eloworld.scenario.settings import Scenario


class World:
    def __init__(
        self, scenario: Scenario, seed: int, clock: Clock, totals: Totals, drawn: Mapping[str, int]
    ) -> None:
        self.scenario = scenario
        self.clock = clock
        self.totals = totals
        self.streams = Streams(seed, drawn)
        self.log = Log()
        self.agents: dict[int, Agent] = {}
        self.traits: dict[int, Traits] = {}

        self.strategies = make_strategies(scenario, self.agents)
        self.book = RatingBook(scenario)
        self.dice = make_dice(scenario)
        self.movement = make_movement(scenario.world, self.streams["movement"])
        self.field = self._make_field()
        self.seek_time = self.duration(scenario.timing.seek)
        self.step_time = self.duration(scenario.timing.step)
        self._is_filed_by_place = isinstance(self.field, Neighbourhood)
        self._records_moves = scenario.record.moves

    def duration(self, quantity: Quantity) -> Callable[[], int]:
        return quantity.whole_sampler(self.streams["timing"], TICKS_PER_UNIT)

    def move(self, agent: Agent, cell: tuple[int, int], target: Player | None, now: int) -> None:
        x, y = cell
        if x != agent.x or y != agent.y:
            if self._is_filed_by_place:
                self.field.remove(agent)
            agent.x, agent.y = x, y
            if self._is_filed_by_place:
                self.field.add(agent)
            self.totals.moves += 1
            if self._records_moves:
                self.log.moves.append((now / TICKS_PER_UNIT, agent.id, x, y, target and target.id))

    def apply_floor(self, agent: Agent, now: int) -> None:
        before, totals = agent.rating, self.totals
        if self.book.lift(agent):
            totals.events += 1
            totals.floor_points += agent.rating - before
            self.log.adjustments.append(
                (totals.events, now / TICKS_PER_UNIT, agent.id, "floor", before, agent.rating)
            )

    def _make_field(self) -> Index:
        plane, random = self.scenario.world, self.streams["whim"]
        if plane.sight is None or plane.sight >= max(plane.width, plane.height) - 1:
            return Ladder(random)
        return Neighbourhood(random, plane.sight)
