"""Built-in things and plugins by name. Looking a name up never imports anything of a user's."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from eloworld.errors import InputError, suggest
from eloworld.model import strategies
from eloworld.model.agent import Agent
from eloworld.model.guards import GuardedRatingSystem, GuardedStrategy
from eloworld.model.ratings.base import RatingSystem
from eloworld.model.ratings.elo import Elo
from eloworld.model.ratings.glicko2 import Glicko2
from eloworld.model.ratings.weng_lin import WengLin
from eloworld.model.strategies import Strategy
from eloworld.scenario.rules import Rules
from eloworld.scenario.settings import Scenario

T = TypeVar("T")
AnyStrategy = TypeVar("AnyStrategy", bound=type[Strategy])
AnySystem = TypeVar("AnySystem", bound=type[RatingSystem])


class Registry(Generic[T]):
    def __init__(
        self,
        kind: str,
        built_in: dict[str, T],
        base: type | None = None,
        names_in: Callable[[Scenario], Iterable[str]] = lambda _: (),
    ) -> None:
        """`names_in` gives those that a scenario uses, at any time."""
        self.kind, self._base, self.names_in = kind, base, names_in
        self.built_in = built_in
        self.plugins: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        return self.built_in.get(name) or self.plugins[name]

    @property
    def names(self) -> list[str]:
        return [*self.built_in, *self.plugins]

    def add(self, name: str, plugin: Any) -> Any:
        if name in self.built_in:
            raise InputError(f"the {self.kind} '{name}' is built in; choose another name")
        if self._base and not (isinstance(plugin, type) and issubclass(plugin, self._base)):
            raise InputError(f"the {self.kind} '{name}' must subclass {self._base.__name__}")
        self.plugins[name] = plugin
        return plugin

    def plugin(self, name: str, key: str) -> T:
        if name not in self.plugins:
            raise InputError(
                f"{key}: no {self.kind} '{name}'; {suggest(name, self.names)} "
                "(to use your own, pass --plugin FILE)"
            )
        return self.plugins[name]


STRATEGIES: Registry[type[Strategy]] = Registry(
    "strategy",
    {
        "climber": Strategy,
        "farmer": strategies.Farmer,
        "peer": strategies.Peer,
        "random": strategies.Random,
        "protector": strategies.Protector,
        "sandbagger": strategies.Sandbagger,
    },
    Strategy,
    lambda scenario: (c.strategy for r in scenario.timeline.rules for c in r.cohorts.values()),
)
RATING_SYSTEMS: Registry[type[RatingSystem]] = Registry(
    "rating system",
    {"elo": Elo, "glicko2": Glicko2, "weng-lin": WengLin},
    RatingSystem,
    lambda scenario: (rules.rating.system for rules in scenario.timeline.rules),
)
# By kind, those whose plugins a run needs: they are sent to workers, and fingerprinted.
# Metrics are taken by whoever reads it.
REGISTRIES: dict[str, Registry[Any]] = {each.kind: each for each in (STRATEGIES, RATING_SYSTEMS)}


def register_strategy(name: str) -> Callable[[AnyStrategy], AnyStrategy]:
    """A class decorator that makes a strategy available as `cohorts.NAME.strategy`."""
    return partial(STRATEGIES.add, name)


def register_rating_system(name: str) -> Callable[[AnySystem], AnySystem]:
    """A class decorator that makes a rating system available as `rating.system`."""
    return partial(RATING_SYSTEMS.add, name)


def make_strategies(scenario: Rules, agents: Mapping[int, Agent]) -> dict[str, Strategy]:
    made: dict[str, Strategy] = {}
    for cohort_name, cohort in scenario.cohorts.items():
        name = cohort.strategy
        if name in STRATEGIES.built_in:
            made[name] = STRATEGIES.built_in[name](scenario.strategies)
        else:
            plugin = STRATEGIES.plugin(name, f"cohorts.{cohort_name}.strategy")
            made[name] = GuardedStrategy(name, plugin, scenario.strategies, agents)
    return made


def make_rating_system(rules: Rules) -> RatingSystem:
    settings, name = rules.rating, rules.rating.system
    if name in RATING_SYSTEMS.built_in:
        return RATING_SYSTEMS.built_in[name](settings)
    system = GuardedRatingSystem(name, RATING_SYSTEMS.plugin(name, "rating.system"), settings)
    if not rules.match.is_duel:
        system.require_rate()
    return system


def plugins_used(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """The kind and name of each, including those that a change brings in."""
    for kind, registry in REGISTRIES.items():
        for name in registry.names_in(scenario):
            if name in registry.plugins:
                yield kind, name


def check_plugins(scenario: Scenario) -> None:
    """Refuse now a change that names a strategy or a rating system that cannot be made."""
    checked = {id(scenario)}
    for era in scenario.timeline.eras:
        if id(era.rules) not in checked:
            checked.add(id(era.rules))
            try:
                make_strategies(era.rules, {})
                make_rating_system(era.rules)
            except InputError as error:
                raise InputError(f"changes.{era.name}: {error}") from None
