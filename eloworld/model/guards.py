"""Wrappers that turn a plugin's exceptions and impossible answers into errors that name it."""

import traceback
from collections.abc import Callable, Mapping
from math import isfinite
from numbers import Real
from types import NoneType
from typing import Any, TypeVar

from eloworld.errors import PluginError
from eloworld.model.agent import Agent, Player, Rated
from eloworld.model.field import Field, Index
from eloworld.model.ratings.base import RatingSystem
from eloworld.model.strategies import Strategy
from eloworld.scenario.names import check_label
from eloworld.scenario.sections import Rating, Strategies

T = TypeVar("T")


def describe_failure(error: BaseException) -> str:
    """The exception, and the innermost line outside this package that it passed through."""
    lines = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").split(".")[0] not in ("eloworld", "importlib")
    ]
    return f"{type(error).__name__}: {error}{lines[-1] if lines else ''}"


def _is_plain(value: Any) -> bool:
    """By exact type: a Counter would come back from a snapshot as a dict."""
    if type(value) is dict:
        return all(type(key) is str and _is_plain(each) for key, each in value.items())
    if type(value) is list:
        return all(map(_is_plain, value))
    return isfinite(value) if type(value) is float else type(value) in (int, bool, str, NoneType)


class PluginGuard:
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
        if not _is_plain(value):
            raise self.error(
                f"{what} may contain only finite numbers, strings, and plain lists and dicts "
                f"with string keys, not {value!r:.60}"
            )
        return value


class GuardedStrategy(Strategy):
    def __init__(
        self, name: str, plugin: type[Strategy], settings: Strategies, agents: Mapping[int, Agent]
    ) -> None:
        super().__init__(settings)
        self.guard = PluginGuard(f"strategy '{name}'")
        self._plugin = self.guard.call(plugin, settings)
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

    def _ask(self, decision: Callable[..., T], *arguments: Player | Field) -> T:
        """The engine files agents by rating and by cell, so a strategy must leave those be."""
        agents = [each for each in arguments if isinstance(each, Agent)]
        before = [(agent.rating, agent.x, agent.y) for agent in agents]
        answer = self.guard.call(decision, *arguments)
        if before != [(agent.rating, agent.x, agent.y) for agent in agents]:
            raise self.guard.error(
                "it changed a rating or a position; it may change only me.memory"
            )
        return answer


class GuardedRatingSystem(RatingSystem):
    def __init__(self, name: str, plugin: type[RatingSystem], settings: Rating) -> None:
        super().__init__(settings)
        self._guard = PluginGuard(f"rating system '{name}'")
        self._plugin = self._guard.call(plugin, settings)

    def initial_state(self, player: Rated) -> Any:
        return self._guard.plain(self._guard.call(self._plugin.initial_state, player), "a state")

    def expected(self, player: Rated, opponent: Rated) -> float:
        answer = self._guard.call(self._plugin.expected, player, opponent)
        expected = self._guard.number(answer, "expected points")
        if not 0 <= expected <= 1:
            raise self._guard.error(f"expected points must lie in [0, 1], not {expected}")
        return expected

    def update(
        self, player: Rated, opponent: Rated, points: float, expected: float
    ) -> tuple[float, Any]:
        answer = self._guard.call(self._plugin.update, player, opponent, points, expected)
        rating, state = self._guard.pair(answer, "update must return (rating, state)")
        return self._guard.number(rating, "a rating"), self._guard.plain(state, "a state")

    def k(self, player: Rated) -> float | None:
        k = self._guard.call(self._plugin.k, player)
        return None if k is None else self._guard.number(k, "K")
