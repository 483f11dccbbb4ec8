"""A simulation's whole state as versioned JSON, and back."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any, TypeVar

from pydantic_core import to_json

from eloworld.engine.population import CohortEntry, Population
from eloworld.engine.world import World
from eloworld.errors import EloworldError, InputError
from eloworld.model.agent import Agent, Traits
from eloworld.model.guards import GuardedRatingSystem, GuardedStrategy
from eloworld.model.spite import Errand, Kit
from eloworld.scenario.limits import TICKS_PER_UNIT

VERSION = 1
PARTS = {"tick", "totals", "drawn", "gates", "agents", "traits", "kits", "item_returns"}
T = TypeVar("T")
State = dict[str, Any]


def capture(world: World, population: Population, **marks: int) -> bytes:
    _check_plugin_memory(world)
    foraging = world.foraging
    state = {
        "version": VERSION,
        **marks,
        "totals": asdict(world.log.totals),
        "drawn": world.streams.positions(),
        "matchmaker": world.matchmaker_state,
        "memory": world.memory,
        "gates": _table(CohortEntry, population.entries),
        "agents": _table(Agent, world.agents.values()),
        "traits": _table(Traits, world.traits.values()),
        "kits": _table(Kit, foraging.kits.values() if foraging else ()),
        "item_returns": [item.returns_at for item in foraging.items] if foraging else [],
    }
    return to_json(state)


def parse(snapshot: bytes) -> State:
    try:
        state: State = json.loads(snapshot)
        version = state["version"]
        if version <= VERSION and not state.keys() >= PARTS:
            raise KeyError
    except (ValueError, TypeError, KeyError):
        raise EloworldError("the run's snapshot is corrupt") from None
    if version > VERSION:
        raise InputError("the run's snapshot is from a newer Eloworld; upgrade the package")
    return state


def with_idle_times(snapshot: bytes, last_games: Callable[[], Mapping[int, float]]) -> bytes:
    """Releases before 0.3 did not save when each agent last played, but their logs have it."""
    state = parse(snapshot)
    names, rows = state["agents"]["fields"], state["agents"]["rows"]
    if "idle_since" in names:
        return snapshot
    times, id_at, joined_at = last_games(), names.index("id"), names.index("joined_at")
    names.append("idle_since")
    for row in rows:
        row.append(times.get(row[id_at], row[joined_at] / TICKS_PER_UNIT))
    return to_json(state)


def essence(snapshot: bytes) -> State:
    """What decides the future, without what depends on how the run was cut into batches."""
    state = parse(snapshot)
    del state["keyframe_rows"]
    sleepers = [
        dict(zip(table["fields"], row, strict=True))
        for table in (state.pop("agents"), state.pop("gates"))
        for row in table["rows"]
    ]
    state["sleepers"] = sorted(sleepers, key=lambda each: (each["wake"], each["order"]))
    for sleeper in sleepers:
        del sleeper["order"]
        avoids = sleeper.get("avoids", {})
        sleeper["avoids"] = {other: free for other, free in avoids.items() if free > state["tick"]}
    return state


def restore(state: State, world: World) -> list[Agent | CohortEntry]:
    """Fill the world. Give its sleepers in the order in which their processes must start."""
    world.matchmaker_state, world.memory = state.get("matchmaker", {}), state.get("memory", {})
    agents = list(world.clock.polling(_objects(Agent, state["agents"])))
    for agent, traits in zip(agents, _objects(Traits, state["traits"]), strict=True):
        agent.avoids = _by_id(agent.avoids)
        world.agents[agent.id], world.traits[agent.id] = agent, traits
    if foraging := world.foraging:
        for agent, kit in zip(agents, _objects(Kit, state["kits"]), strict=True):
            errand = kit.errand and Errand(*kit.errand)
            foraging.kits[agent.id] = Kit(kit.pickup, tuple(kit.levels), errand, _by_id(kit.timers))
        for item, returns_at in zip(foraging.items, state["item_returns"], strict=True):
            item.returns_at = returns_at
    sleepers: list[Agent | CohortEntry] = [*agents, *_objects(CohortEntry, state["gates"])]
    return sorted(sleepers, key=attrgetter("wake", "order"))


def _table(kind: Any, objects: Iterable[Any]) -> State:
    """Fields are named in the snapshot, so a later release can add ones that have defaults."""
    names = [field.name for field in fields(kind)]
    row = attrgetter(*names)
    return {"fields": names, "rows": (row(each) for each in objects)}


def _objects(kind: type[T], table: State) -> Iterator[T]:
    return (kind(**dict(zip(table["fields"], row, strict=True))) for row in table["rows"])


def _by_id(from_json: dict[Any, int]) -> dict[int, int]:
    return {int(key): value for key, value in from_json.items()}


def _check_plugin_memory(world: World) -> None:
    guards = {n: s.guard for n, s in world.strategies.items() if isinstance(s, GuardedStrategy)}
    for guard in guards.values():
        guard.check_own_state("me.memory")
    if isinstance(system := world.scorekeeper.book.system, GuardedRatingSystem):
        system.guard.check_own_state("the state that update returns")
    for agent in world.agents.values() if guards else ():
        if agent.strategy in guards:
            guards[agent.strategy].plain(agent.memory, "memory")
