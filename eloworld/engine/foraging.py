"""Items in the world: placing them, going for them and taking them."""

from eloworld.engine.clock import ticks
from eloworld.engine.streams import Stream
from eloworld.engine.world import World
from eloworld.model.agent import Agent, Player
from eloworld.model.movement import Pursuit
from eloworld.model.resources import Resources
from eloworld.model.spite import Appraiser, Errand, Item, Kit
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.settings import Scenario


def place_items(scenario: Scenario, resources: Resources, seed: int) -> list[Item]:
    """Items without given cells go on random ones, each on its own while there is room."""
    width, height = scenario.world.width, scenario.world.height
    random = Stream(seed, "items").random
    used = {(x, y) for item in scenario.items.values() for x, y in item.cells or ()}
    items: list[Item] = []
    for kind in resources.kinds:
        settings = scenario.items[kind.name]
        cells = [(x, y) for x, y in settings.cells or ()]
        while len(cells) < settings.copies:
            cell = int(width * random()), int(height * random())
            if cell not in used or len(used) == width * height:
                used.add(cell)
                cells.append(cell)
        items += [Item(len(items) + n, kind, x, y) for n, (x, y) in enumerate(cells, 1)]
    return items


class Foraging:
    def __init__(self, world: World, seed: int) -> None:
        self._world = world
        self._pursuit = Pursuit(world.scenario.world, world.streams["movement"])
        self._resources = Resources(world.scenario)
        self.items = place_items(world.scenario, self._resources, seed)
        self.kits: dict[int, Kit] = {}
        self._appraiser = Appraiser(world.scenario, self._resources, self.items)

    def equip(self, agent: Agent) -> None:
        pickup = self._world.scenario.cohorts[agent.cohort].pickup
        self.kits[agent.id] = Kit(pickup, self._resources.start)

    def use_kit(self, agent: Agent, skill: float) -> float:
        """The effective skill for a game, after which the kit is a little more worn."""
        kit = self.kits[agent.id]
        skill = self._resources.effective_skill(skill, kit.levels)
        kit.levels = self._resources.worn(kit.levels)
        return skill

    def take_turn(self, agent: Agent, target: Player | None, now: int) -> bool:
        """Step toward an item, or a haunt, if that beats the usual move; say whether it did."""
        world, kit = self._world, self.kits[agent.id]
        if kit.pickup == "none":
            return False
        traits, opponents = world.traits[agent.id], len(world.agents) - 1
        errand = self._appraiser.choose(agent, traits, kit, target, opponents, now)
        if errand is None or kit.errand is None or errand.item_id != kit.errand.item_id:
            kit.errand = errand  # on the same errand, the terms stay those it set out with
        if errand is not None:
            goal = self.items[errand.item_id - 1]
        elif target is None and (haunt := self._appraiser.haunt(agent, kit)):
            goal = haunt
        else:
            return False
        world.move(agent, self._pursuit.step(agent, goal), target, now)
        if kit.errand and agent.x == goal.x and agent.y == goal.y and goal.returns_at <= now:
            self._take(agent, kit, goal, kit.errand, now)
        return True

    def _take(self, agent: Agent, kit: Kit, item: Item, errand: Errand, now: int) -> None:
        world, totals, kind = self._world, self._world.totals, item.kind
        kit.levels = self._resources.raised(kit.levels, kind.resource, kind.amount)
        item.returns_at = now + ticks(kind.respawn)
        totals.events += 1
        totals.pickups += 1
        totals.spiteful_pickups += errand.spiteful
        world.log.pickups.append((
            totals.events, now / TICKS_PER_UNIT, agent.id, kind.name, item.x, item.y,
            agent.rating, item.returns_at / TICKS_PER_UNIT, *errand,
        ))  # fmt: skip
        for agent_id, other_kit in self.kits.items():
            if self._appraiser.sees(world.agents[agent_id], item):
                self._appraiser.witness(other_kit, item)
                if other_kit.errand and other_kit.errand.item_id == item.id:
                    other_kit.errand = None
