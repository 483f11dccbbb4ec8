"""The worlds in which claims are tested: presets, each with one thing changed."""

from typing import Any, NamedTuple

from eloworld.scenario.loading import load_scenario
from eloworld.scenario.settings import Scenario

RULES = ("classic", "peck2012")
TIME_PRICES = ("0.07", "0.15", "0.3")
DUEL_TIME = 5000  # a duel has few games, so it needs longer to show a difference

ITEMS = ("health", "armor", "weapon", "ammo", "powerup")


def _only(kept: str) -> dict[str, Any]:
    """Twins wait on the same item, so with even steps the first to act would always get it."""
    return {f"items.{item}": False for item in ITEMS if item != kept} | {"timing.step": [0.5, 1.5]}


# name: the preset, and what is changed
ITEM_WORLDS: dict[str, tuple[str, dict[str, Any]]] = {
    "duel": ("duel", {}),
    "duel-armor": ("duel", _only("armor")),
    "duel-ammo": ("duel", _only("ammo")),
    "duel-mean": ("duel", {"spite.estimate": "mean"}),
    "duel-greedy": ("duel", {"cohorts.plain.pickup": "all"}),
    "arena": ("arena", {}),
    "arena-greedy": ("arena", {"cohorts.plain.pickup": "all"}),
    "arena-no-haunts": ("arena", {"spite.haunt": False}),
}
# name: what is changed in classic or peck2012
LADDER_WORLDS: dict[str, dict[str, Any]] = {
    "plain": {},
    "forgetful": {"memory.opponent_time": 0},
    "frozen": {"rating.k": 0},
}


class Testbed(NamedTuple):
    variant: str
    condition: str  # one of RULES, or of TIME_PRICES

    @property
    def name(self) -> str:
        if self.condition in RULES:
            return f"{self.condition}-{self.variant}"
        return f"{self.variant}-{self.condition}"

    def scenario(self) -> Scenario:
        if self.variant == "mixed":
            preset, changes = self.condition, _half_random(load_scenario(self.condition))
        elif self.variant in LADDER_WORLDS:
            preset, changes = self.condition, LADDER_WORLDS[self.variant]
        else:
            preset, changes = ITEM_WORLDS[self.variant]
            changes = {**changes, "spite.time_price": float(self.condition)}
        until = DUEL_TIME if preset == "duel" else None
        return load_scenario(preset, {**changes, "name": self.name}, until=until)


def _half_random(scenario: Scenario) -> dict[str, Any]:
    """Half of each cohort seeks anyone and accepts everyone."""
    changes: dict[str, Any] = {}
    for name, cohort in scenario.cohorts.items():
        half = cohort.count // 2
        changes[f"cohorts.{name}.count"] = cohort.count - half
        twins = {
            **cohort.model_dump(exclude={"pickup", "spite"}),
            "count": half,
            "strategy": "random",
        }
        changes[f"cohorts.random-{name}"] = twins
    return changes
