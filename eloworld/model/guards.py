"""Wrappers that turn a plugin's exceptions and impossible answers into errors that name it."""

import json
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from math import isfinite
from numbers import Real
from operator import attrgetter
from pathlib import Path
from types import NoneType
from typing import Any, Generic, TypeVar

from eloworld.errors import InputError, PluginError, notices
from eloworld.model.agent import Agent, Player, Rated
from eloworld.model.field import Field, Index
from eloworld.model.ratings.base import RatingSystem, Side, Team, Updates
from eloworld.model.strategies import Strategy
from eloworld.scenario.names import check_label
from eloworld.scenario.sections import Rating, Strategies

T = TypeVar("T")
P = TypeVar("P")
# A strategy may change its own agent's. Nothing else depends on these.
TASTES = ("memory", "whim", "differential")
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
PLAIN = "may contain only finite numbers, strings, and plain lists and dicts with string keys"
WATCHED = [field.name for field in fields(Agent) if field.name != "memory"]


def describe_failure(error: BaseException) -> str:
    """The exception, and the innermost line of the plugin's own that it passed through.

    Of the installed packages, only the first that it entered can be the plugin's.
    """
    place, first = "", None
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").split(".")[0]
        file = frame.f_code.co_filename
        if package != "eloworld" and package not in sys.stdlib_module_names:
            first = package if first is None else first
            if package == first or LIBRARY_FOLDERS.isdisjoint(Path(file).parts):
                place = f" ({file}, line {line})"
    return f"{type(error).__name__}: {error}{place}"


def _unsavable_part(value: Any) -> str | None:
    """By exact type: a Counter would come back from a snapshot as a dict."""
    if type(value) is dict:
        for key in value:
            if type(key) is not str:
                return f"the key {key!r:.60}"
        value = [*value.values()]
    if type(value) is list:
        return next(filter(None, map(_unsavable_part, value)), None)
    if type(value) in (int, bool, str, NoneType) or (type(value) is float and isfinite(value)):
        return None
    return f"the {type(value).__name__} {value!r:.60}"


def _own_state(plugin: object) -> dict[str, bytes | None]:
    """The data on a plugin and on its classes, in a form that can be compared."""
    state: dict[str, bytes | None] = {}
    for holder in (*reversed(type(plugin).__mro__), plugin):
        for name, value in getattr(holder, "__dict__", {}).items():
            if not (name.startswith(("__", "_abc")) or name == "settings" or callable(value)):
                with suppress(Exception):  # what cannot be pickled, such as a file, is no state
                    state[name] = pickle.dumps(value)
    return state


class Guard:
    def __init__(self, label: str) -> None:
        self._label = label

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            raise self.error(describe_failure(error)) from error

    def error(self, problem: str) -> PluginError:
        return PluginError(f"the plugin {self._label} failed: {problem}")

    def pair(self, value: Any, wanted: str) -> tuple[Any, Any]:
        if not isinstance(value, tuple) or len(value) != 2:
            raise self.error(f"{wanted}, not {value!r:.60}")
        return value

    def number(self, value: Any, what: str) -> float:
        if not isinstance(value, Real) or not isfinite(value):
            raise self.error(f"{what} must be a finite number, not {value!r:.60}")
        return float(value)

    def plain(self, value: T, what: str) -> T:
        """A value that a snapshot would give back changed would make a resumed run differ."""
        if part := _unsavable_part(value):
            raise self.error(f"{what} {PLAIN}, not {part}")
        return value


class FunctionGuard(Guard):
    def __init__(self, label: str, function: Callable[..., Any]) -> None:
        super().__init__(label)
        self.function = function

    def wrong_answer(self, problem: str) -> PluginError:
        """It has returned, so the line to name is its first."""
        code = getattr(self.function, "__code__", None)
        return self.error(
            problem + (f" ({code.co_filename}, line {code.co_firstlineno})" if code else "")
        )

    def keep_memory(self, memory: Any, saved: dict[str, Any], name: str) -> None:
        """The function may have put another dict in the place of the one that is saved."""
        if part := _unsavable_part(memory) if type(memory) is dict else f"{memory!r:.60}":
            raise self.wrong_answer(f"{name} must be a dict, and {PLAIN}, not {part}")
        copy = json.loads(json.dumps(memory))  # as after a resume, no two entries share a list
        saved.clear()
        saved.update(copy)


class PluginGuard(Guard, Generic[P]):
    """Makes a plugin from its class, and watches over it."""

    def __init__(self, label: str, make: Callable[..., P], *arguments: object) -> None:
        super().__init__(label)
        self.plugin = self.call(make, *arguments)
        self._own_state = _own_state(self.plugin)

    def check_own_state(self, proper_place: str) -> None:
        """A snapshot holds nothing of the plugin itself. Each attribute is named once."""
        for name, value in _own_state(self.plugin).items():
            if self._own_state.get(name, b"") not in (value, None):
                self._own_state[name] = None
                notices.warning(
                    f"the plugin {self._label} keeps state in self.{name}, which is not saved. "
                    "If that affects its answers, a resumed run will differ and fail verify; "
                    f"keep it in {proper_place}"
                )


class GuardedStrategy(Strategy):
    def __init__(
        self, name: str, plugin: type[Strategy], settings: Strategies, agents: Mapping[int, Agent]
    ) -> None:
        super().__init__(settings)
        self.guard = PluginGuard(f"strategy '{name}'", plugin, settings)
        self._plugin = self.guard.plugin
        self._agents = agents

    def seek(self, me: Player, field: Field) -> Player | None:
        assert isinstance(me, Agent) and isinstance(field, Index)
        target = self._ask(self._plugin.seek, me, field)
        if target is not None and not (
            isinstance(target, Agent)
            and self._agents.get(target.id) is target
            and not target.partner
            and field.offers(me, target)
        ):
            raise self.guard.error("seek must return None or an agent returned by field")
        return target

    def answer(self, me: Player, challenger: Player, field: Field) -> tuple[bool, str]:
        reply = self._ask(self._plugin.answer, me, challenger, field)
        accepts, reason = self.guard.pair(reply, "answer must return (accepts, reason)")
        return bool(accepts), self.guard.call(check_label, str(reason))

    def throws(self, me: Player, opponent: Player) -> bool:
        return bool(self._ask(self._plugin.throws, me, opponent))

    def quits(self, me: Player, field: Field) -> bool:
        return bool(self._ask(self._plugin.quits, me, field))

    def _ask(self, decision: Callable[..., T], me: Player, *others: Player | Field) -> T:
        """The log and the engine's indexes would be false if a strategy changed an agent."""
        seen = _Seen()
        shown = [_WatchedField(o, seen) if isinstance(o, Field) else seen.add(o) for o in others]
        answer = self.guard.call(decision, seen.add(me), *shown)
        for agent, name in seen.changes():
            if agent is not me or name not in TASTES:
                whose = "me." if agent is me else "another agent's "
                allowed = ", ".join(f"me.{each}" for each in TASTES)
                raise self.guard.error(f"it changed {whose}{name}; it may change only {allowed}")
            setattr(me, name, self.guard.number(getattr(me, name), f"me.{name}"))
        return answer


class _Seen:
    """The agents that a plugin was shown, as they were then."""

    read = attrgetter(*WATCHED)

    def __init__(self) -> None:
        self._before: dict[Any, tuple[Any, ...]] = {}

    def add(self, agent: T) -> T:
        if agent is not None and agent not in self._before:
            self._before[agent] = self.read(agent)
        return agent

    def changes(self) -> Iterator[tuple[Agent, str]]:
        for agent, before in self._before.items():
            if (after := self.read(agent)) != before:
                pairs = zip(WATCHED, before, after, strict=True)
                yield from ((agent, name) for name, old, new in pairs if old != new)


class _WatchedField(Field):
    def __init__(self, field: Field, seen: _Seen) -> None:
        super().__init__(field.random)
        self.tick, self._field, self._seen = field.tick, field, seen

    def highest(self, me: Player, low: float, high: float) -> Player | None:
        return self._seen.add(self._field.highest(me, low, high))

    def lowest(self, me: Player, low: float, high: float) -> Player | None:
        return self._seen.add(self._field.lowest(me, low, high))

    def anyone(self, me: Player, low: float, high: float) -> Player | None:
        return self._seen.add(self._field.anyone(me, low, high))


class GuardedRatingSystem(RatingSystem):
    def __init__(self, name: str, plugin: type[RatingSystem], settings: Rating) -> None:
        super().__init__(settings)
        self.guard = PluginGuard(f"rating system '{name}'", plugin, settings)
        self._plugin = self.guard.plugin

    def initial_state(self, player: Rated) -> Any:
        return self.guard.plain(self.guard.call(self._plugin.initial_state, player), "a state")

    def expected(self, player: Rated, opponent: Rated) -> float:
        return self._chance(self.guard.call(self._plugin.expected, player, opponent))

    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, Any]:
        answer = self.guard.call(self._plugin.update, player, opponent, points, expected)
        return self._update(answer, "update must return (rating, state)")

    def forecast(self, team: Team, other: Team) -> float:
        return self._chance(self.guard.call(self._plugin.forecast, team, other))

    def rate(self, sides: Sequence[Side]) -> Updates:
        self.require_rate()
        wanted = "rate must return a list for each side, with (rating, state) for each player"
        answer = self.guard.call(lambda: [list(side) for side in self._plugin.rate(sides)])
        if list(map(len, answer)) != [len(side.players) for side in sides]:
            raise self.guard.error(wanted)
        return [[self._update(each, wanted) for each in side] for side in answer]

    def require_rate(self) -> None:
        if type(self._plugin).rate is RatingSystem.rate:
            raise InputError(
                f"rating.system: '{self.settings.system}' has no method rate(sides), so it can "
                "rate only duels; docs/extending.md shows how to add one"
            )

    def _chance(self, answer: Any) -> float:
        expected = self.guard.number(answer, "expected points")
        if not 0 <= expected <= 1:
            raise self.guard.error(f"expected points must lie in [0, 1], not {expected}")
        return expected

    def _update(self, answer: Any, wanted: str) -> tuple[float, Any]:
        rating, state = self.guard.pair(answer, wanted)
        return self.guard.number(rating, "a rating"), self.guard.plain(state, "a state")

    def k(self, player: Rated) -> float | None:
        k = self.guard.call(self._plugin.k, player)
        return None if k is None else self.guard.number(k, "K")
