"""Resource levels: what they add to skill, how they wear, and what an item would gain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from math import isclose
from operator import add

from eloworld.model.dice import make_dice
from eloworld.scenario.rules import Rules

Levels = tuple[float, ...]  # in the order of the scenario's resources


@dataclass(frozen=True, eq=False)
class ItemKind:
    name: str
    resource: int
    amount: float
    respawn: float
    gains: dict[str, float]  # by archetype
    spite_value: float


class Resources:
    def __init__(self, scenario: Rules, stored: Mapping[str, float] = {}) -> None:
        """`stored` has the spite values with which a run began, by item."""
        self._stored = stored
        self.names = list(scenario.resources)
        self.start: Levels = tuple(each.start for each in scenario.resources.values())
        self._wear = [each.wear for each in scenario.resources.values()]
        self._weights = [each.weight for each in scenario.resources.values()]
        self._spite = scenario.spite
        self._expected = make_dice(scenario).expected
        # Levels move in fixed steps, so agents keep asking the same questions.
        self.gain = lru_cache(maxsize=20_000)(self._gain)
        self.worn = lru_cache(maxsize=2_000)(self._worn)
        self.effective_skill = lru_cache(maxsize=2_000)(self._effective_skill)
        self._outlook = lru_cache(maxsize=2_000)(self._work_out_outlook)
        self.kinds = [
            self._kind(name, self.names.index(item.resource), item.amount, item.respawn)
            for name, item in scenario.items.items()
        ]

    def _effective_skill(self, skill: float, levels: Levels) -> float:
        return _held(self._boosted(skill, levels))

    def _worn(self, levels: Levels) -> Levels:
        worn = zip(levels, self._wear, strict=True)
        return tuple([level - wear if level > wear else 0.0 for level, wear in worn])

    def raised(self, levels: Levels, resource: int, amount: float) -> Levels:
        return (*levels[:resource], min(levels[resource] + amount, 1.0), *levels[resource + 1 :])

    def levels_of(self, named: Mapping[str, float]) -> Levels:
        pairs = zip(self.names, self.start, strict=True)
        return tuple(named.get(name, start) for name, start in pairs)

    def _boosted(self, skill: float, levels: Levels) -> float:
        for level, start, weight in zip(levels, self.start, self._weights, strict=True):
            skill += weight * (level - start)
        return skill

    def _work_out_outlook(self, skill: float, levels: Levels) -> list[tuple[float, float, Levels]]:
        """For each coming game with no new item: unbounded skill, expected points and levels."""
        outlook = []
        for _ in range(self._spite.horizon):
            boosted = self._boosted(skill, levels)
            points = self._expected(_held(boosted), self._spite.typical_skill)
            outlook.append((boosted, points, levels))
            levels = self.worn(levels)
        return outlook

    def _gain(self, skill: float, levels: Levels, resource: int, amount: float) -> float:
        """Expected points over the horizon with the item, less those without it."""
        level = min(levels[resource] + amount, 1.0)
        weight, wear, gain = self._weights[resource], self._wear[resource], 0.0
        for boosted, points, plain_levels in self._outlook(skill, levels):
            if level <= plain_levels[resource]:
                break
            with_item = _held(boosted + weight * (level - plain_levels[resource]))
            gain += self._expected(with_item, self._spite.typical_skill) - points
            level -= wear
        return gain

    def _kind(self, name: str, resource: int, amount: float, respawn: float) -> ItemKind:
        spite = self._spite
        gains = {
            archetype: self._gain(spite.typical_skill, self.levels_of(levels), resource, amount)
            for archetype, levels in spite.archetypes.items()
        }
        if spite.estimate == "max":
            value = max(gains.values())
        else:
            weights = {archetype: spite.weights.get(archetype, 1.0) for archetype in gains}
            # Left to right: sum() rounds otherwise from Python 3.12 on.
            total = reduce(add, (weights[each] * gains[each] for each in gains))
            value = total / reduce(add, weights.values())
        # A run begun by release 0.1.0 on such a Python keeps its own last digit.
        if isclose(value, self._stored.get(name, value), rel_tol=1e-13):
            value = self._stored.get(name, value)
        return ItemKind(name, resource, amount, respawn, gains, value)


def _held(skill: float) -> float:
    return 0.0 if skill < 0.0 else 1.0 if skill > 1.0 else skill


def worth_timing(kinds: Sequence[ItemKind], scenario: Rules) -> set[str]:
    """The kinds that an agent who had seen every item taken would be timing."""
    slots, timed = scenario.spite.timed_items, set()
    for kind in sorted(kinds, key=lambda each: -each.spite_value):
        copies = scenario.items[kind.name].copies
        if slots > 0 and copies and kind.spite_value > 0:
            timed.add(kind.name)
            slots -= copies
    return timed


def item_values(scenario: Rules) -> tuple[list[str], list[tuple[object, ...]]]:
    """The columns and rows of `eloworld items`: the most worth denying first."""
    kinds = sorted(Resources(scenario).kinds, key=lambda kind: -kind.spite_value)
    timed, gains = worth_timing(kinds, scenario), (f"gain_{a}" for a in scenario.spite.archetypes)
    rows = [(k.name, *k.gains.values(), k.spite_value, k.name in timed) for k in kinds]
    return ["item", *gains, "spite_value", "worth_timing"], rows
