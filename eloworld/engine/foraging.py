"""Items in the world: placing them, going for them and taking them."""

from collections.abc import Mapping

from eloworld.engine.records import Log, Origin
from eloworld.engine.streams import Stream
from eloworld.events import Pickup
from eloworld.model.agent import Agent, Player, Traits
from eloworld.model.resources import Resources
from eloworld.model.spite import Appraiser, Item, Kit
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.rules import Rules


def place_items(scenario: Rules, resources: Resources, seed: int) -> list[Item]:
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
    def __init__(
        self,
        scenario: Rules,
        origin: Origin,
        agents: Mapping[int, Agent],
        traits: Mapping[int, Traits],
        log: Log,
    ) -> None:
        self._scenario, self._agents, self._traits, self._log = scenario, agents, traits, log
        self._resources = Resources(scenario, origin.spite_values)
        self.items = place_items(scenario, self._resources, origin.seed)
        self.kits: dict[int, Kit] = {}
        self._appraiser = Appraiser(scenario, self._resources, self.items)

    def equip(self, agent: Agent) -> None:
        pickup = self._scenario.cohorts[agent.cohort].pickup
        self.kits[agent.id] = Kit(pickup, self._resources.start)

    def reconsider(self) -> None:
        """Under new rules, errands are weighed afresh, and fewer items may be timed."""
        for kit in self.kits.values():
            kit.errand = None
            self._appraiser.trim_timers(kit)

    def use_kit(self, agent: Agent, skill: float) -> float:
        """The effective skill for a game, after which the kit is a little more worn."""
        kit = self.kits[agent.id]
        skill = self._resources.effective_skill(skill, kit.levels)
        kit.levels = self._resources.worn(kit.levels)
        return skill

    def choose_goal(self, agent: Agent, target: Player | None, now: int) -> Item | None:
        """An item, or a haunt, if stepping toward it beats the usual move."""
        kit = self.kits[agent.id]
        if kit.pickup == "none":
            return None
        traits, opponents = self._traits[agent.id], len(self._agents) - 1
        errand = self._appraiser.choose(agent, traits, kit, target, opponents, now)
        if errand is None or kit.errand is None or errand.item_id != kit.errand.item_id:
            kit.errand = errand  # on the same errand, the terms stay those it set out with
        if errand is not None:
            return self.items[errand.item_id - 1]
        return self._appraiser.haunt(agent, kit) if target is None else None

    def take_if_there(self, agent: Agent, item: Item, now: int) -> None:
        kit, kind, log = self.kits[agent.id], item.kind, self._log
        if not (kit.errand and agent.x == item.x and agent.y == item.y and item.returns_at <= now):
            return
        kit.levels = self._resources.raised(kit.levels, kind.resource, kind.amount)
        item.returns_at = now + ticks(kind.respawn)
        log.totals.pickups += 1
        log.totals.spiteful_pickups += kit.errand.spiteful
        taken = log.next_seq(), now / TICKS_PER_UNIT, agent.id, kind.name, item.x, item.y
        terms, returns_at = kit.errand._asdict(), item.returns_at / TICKS_PER_UNIT
        log.add(Pickup(*taken, **terms, returns_at=returns_at, rating=agent.rating))
        for agent_id, other_kit in self.kits.items():
            if self._appraiser.sees(self._agents[agent_id], item):
                self._appraiser.witness(other_kit, item)
                if other_kit.errand and other_kit.errand.item_id == item.id:
                    other_kit.errand = None
