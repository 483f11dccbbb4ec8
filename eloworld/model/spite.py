"""Which item an agent goes for, after BrainWorks: for its own gain, or to deny it to others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from eloworld.model.agent import Player, Traits
from eloworld.model.movement import distance
from eloworld.model.resources import ItemKind, Levels, Resources
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.rules import Rules


@dataclass(slots=True, eq=False)
class Item:
    id: int
    kind: ItemKind
    x: int
    y: int
    returns_at: int = 0  # it is there from this tick on


class Errand(NamedTuple):
    """The item that an agent set out for, and the terms of that decision."""

    item_id: int
    own_gain: float
    spite_value: float
    opponents: int
    spite_gain: float
    time_cost: float
    spiteful: bool


@dataclass(slots=True, eq=False)
class Kit:
    """What one agent carries and knows."""

    pickup: str
    levels: Levels
    errand: Errand | None = None
    timers: dict[int, int] = field(default_factory=dict)  # item id: the tick it should return


class Appraiser:
    def __init__(self, scenario: Rules, resources: Resources, items: Sequence[Item]) -> None:
        self._settings = scenario.spite
        self._resources = resources
        self._items = {item.id: item for item in items}
        self._turn = scenario.timing.seek.mean + scenario.timing.step.mean
        self._in_sight = lru_cache(maxsize=20_000)(self._look_around)
        self._best_place = lru_cache(maxsize=20_000)(self._find_best_place)
        # From nowhere in the world is it time to leave for an item due later than this.
        crossing = max(scenario.world.width, scenario.world.height) * self._turn
        self._longest_notice = round((crossing + scenario.spite.max_wait) * TICKS_PER_UNIT)

    def sees(self, me: Player, item: Item) -> bool:
        return distance(me.x, me.y, item.x, item.y) <= self._settings.sight

    def witness(self, kit: Kit, item: Item) -> None:
        """Start timing an item just seen taken, if it is among the most valuable."""
        if item.kind.spite_value <= 0:
            return
        kit.timers[item.id] = item.returns_at
        self.trim_timers(kit)

    def trim_timers(self, kit: Kit) -> None:
        timers = kit.timers
        while len(timers) > self._settings.timed_items:
            del timers[min(timers, key=lambda i: (self._items[i].kind.spite_value, -timers[i], i))]

    def choose(
        self, me: Player, traits: Traits, kit: Kit, target: Player | None, opponents: int, now: int
    ) -> Errand | None:
        """The item of highest positive worth; under `pickup = "all"`, the nearest."""
        best, best_rank = None, (0.0, 0)
        for item, steps, wait in self._prospects(me, kit, now):
            kind = item.kind
            time_cost = self._settings.time_price * (self._detour(me, item, steps, target) + wait)
            own_gain = self._resources.gain(traits.skill, kit.levels, kind.resource, kind.amount)
            spite_gain = traits.spite * kind.spite_value / opponents if opponents else 0.0
            if kit.pickup == "all":
                rank, spiteful = (1 / (1 + steps * self._turn + wait), -item.id), False
            else:
                rank, spiteful = (
                    (own_gain + spite_gain - time_cost, -item.id),
                    own_gain <= time_cost,
                )
            if rank > best_rank:
                best_rank = rank
                best = Errand(
                    item.id, own_gain, kind.spite_value, opponents, spite_gain, time_cost, spiteful
                )
        return best

    def haunt(self, me: Player, kit: Kit) -> Item | None:
        """The most valuable place that the agent knows of: others are likely to come there."""
        if not self._settings.haunt:
            return None
        return self._best_place(me.x, me.y, *kit.timers)

    def _find_best_place(self, x: int, y: int, *timed: int) -> Item | None:
        known = [*self._in_sight(x, y), *(self._items[item_id] for item_id in timed)]
        return min(
            (item for item in known if item.kind.spite_value > 0),
            key=lambda item: (-item.kind.spite_value, distance(x, y, item.x, item.y), item.id),
            default=None,
        )

    def _prospects(self, me: Player, kit: Kit, now: int) -> Iterator[tuple[Item, int, float]]:
        """Items in sight, and timed ones due by the time it gets there, with steps and wait."""
        in_sight = self._in_sight(me.x, me.y)
        for item, steps in in_sight.items():
            if item.returns_at <= now:
                yield item, steps, 0.0
        for item_id, due in tuple(kit.timers.items()):
            if due - now > self._longest_notice:
                continue
            item = self._items[item_id]
            if due <= now and item in in_sight:
                del kit.timers[item_id]  # what it can see now beats what it remembers
                continue
            steps = distance(me.x, me.y, item.x, item.y)
            # A step takes effect at once, so the first one costs no time before arriving.
            wait = (due - now) / TICKS_PER_UNIT - (steps - 1 if steps else 0) * self._turn
            if wait <= self._settings.max_wait:
                yield item, steps, wait if wait > 0 else 0.0

    def _detour(self, me: Player, item: Item, steps: int, target: Player | None) -> float:
        """The extra time of going by way of the item. Even one underfoot takes a turn."""
        turns = steps or 1
        if target is not None:
            turns += distance(item.x, item.y, target.x, target.y)
            turns -= distance(me.x, me.y, target.x, target.y) or 1
        return turns * self._turn

    def _look_around(self, x: int, y: int) -> dict[Item, int]:
        steps = {item: distance(x, y, item.x, item.y) for item in self._items.values()}
        return {item: count for item, count in steps.items() if count <= self._settings.sight}
