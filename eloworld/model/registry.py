"""Built-in things and plugins by name. Looking a name up never imports anything of a user's."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from eloworld.errors import InputError, suggest
from eloworld.model import strategies
from eloworld.model.agent import Agent
from eloworld.model.guards import GuardedRatingSystem, GuardedStrategy
from eloworld.model.pairings.base import Pairing, PairingContext
from eloworld.model.pairings.custom import CustomRounds
from eloworld.model.pairings.fixtures import Fixtures
from eloworld.model.pairings.random_rounds import RandomRounds
from eloworld.model.pairings.round_robin import RoundRobin
from eloworld.model.pairings.swiss import Swiss
from eloworld.model.ratings.base import RatingSystem
from eloworld.model.ratings.elo import Elo
from eloworld.model.ratings.glicko2 import Glicko2
from eloworld.model.ratings.weng_lin import WengLin
from eloworld.model.strategies import Strategy
from eloworld.option_names import unless_on_page
from eloworld.scenario.rules import Rules
from eloworld.scenario.settings import Scenario

T = TypeVar("T")
AnyStrategy = TypeVar("AnyStrategy", bound=type[Strategy])
AnySystem = TypeVar("AnySystem", bound=type[RatingSystem])
AnyFunction = TypeVar("AnyFunction", bound=Callable[..., Any])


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
                f"{key}: no {self.kind} '{name}'; {suggest(name, self.names)}"
                + unless_on_page(" (to use your own, pass --plugin FILE)")
            )
        return self.plugins[name]


def _changes_called(scenario: Scenario) -> list[str]:
    return [change.call for change in scenario.changes.values() if change.call]


def _strategies_used(scenario: Scenario) -> Iterable[str]:
    if _changes_called(scenario):  # which may give an agent any
        return STRATEGIES.names
    return (c.strategy for rules in scenario.timeline.rules for c in rules.cohorts.values())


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
    _strategies_used,
)
RATING_SYSTEMS: Registry[type[RatingSystem]] = Registry(
    "rating system",
    {"elo": Elo, "glicko2": Glicko2, "weng-lin": WengLin},
    RatingSystem,
    lambda scenario: (rules.rating.system for rules in scenario.timeline.rules),
)
PAIRINGS: Registry[Callable[..., Any]] = Registry(
    "pairing",
    {"random": RandomRounds, "round-robin": RoundRobin, "swiss": Swiss, "fixtures": Fixtures},
    names_in=lambda scenario: (r.schedule.pairing for r in scenario.timeline.rules if r.schedule),
)
CHANGES: Registry[Callable[..., Any]] = Registry("change", {}, names_in=_changes_called)
# By kind, those whose plugins a run needs: they are sent to workers, and fingerprinted.
# Metrics are taken by whoever reads it.
REGISTRIES: dict[str, Registry[Any]] = {
    each.kind: each for each in (STRATEGIES, RATING_SYSTEMS, PAIRINGS, CHANGES)
}


def register_strategy(name: str) -> Callable[[AnyStrategy], AnyStrategy]:
    """A class decorator that makes a strategy available as `cohorts.NAME.strategy`."""
    return partial(STRATEGIES.add, name)


def register_rating_system(name: str) -> Callable[[AnySystem], AnySystem]:
    """A class decorator that makes a rating system available as `rating.system`."""
    return partial(RATING_SYSTEMS.add, name)


def register_change(name: str) -> Callable[[AnyFunction], AnyFunction]:
    """A decorator that makes a function of the world available as `changes.NAME.call`."""
    return partial(CHANGES.add, name)


def register_pairing(name: str) -> Callable[[AnyFunction], AnyFunction]:
    """A decorator that makes a function of a round's players available as `schedule.pairing`."""
    return partial(PAIRINGS.add, name)


def make_strategies(scenario: Rules, agents: Mapping[int, Agent]) -> dict[str, Strategy]:
    """The cohorts' own, and any other that a change has given to one of the agents."""
    keys = {agent.strategy: "set_strategy" for agent in agents.values()}
    keys |= {each.strategy: f"cohorts.{name}.strategy" for name, each in scenario.cohorts.items()}
    return {
        name: STRATEGIES.built_in[name](scenario.strategies)
        if name in STRATEGIES.built_in
        else GuardedStrategy(name, STRATEGIES.plugin(name, key), scenario.strategies, agents)
        for name, key in keys.items()
    }


def pairing_named(name: str) -> Callable[[PairingContext], Pairing]:
    return PAIRINGS.built_in.get(name) or partial(
        CustomRounds, PAIRINGS.plugin(name, "schedule.pairing")
    )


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
    """Refuse now a change that names a plugin that cannot be made."""
    for name, change in scenario.changes.items():
        if change.call:
            CHANGES.plugin(change.call, f"changes.{name}.call")
    checked = {id(scenario)}
    for era in scenario.timeline.eras:
        if id(era.rules) not in checked:
            checked.add(id(era.rules))
            try:
                make_strategies(era.rules, {})
                make_rating_system(era.rules)
                if era.rules.schedule:
                    pairing_named(era.rules.schedule.pairing)
            except InputError as error:
                raise InputError(f"changes.{era.name}: {error}") from None
