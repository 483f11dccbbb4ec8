"""Where one step leads."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from eloworld.model.agent import Player
from eloworld.scenario.sections import WorldSettings


class Place(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...


class Point(NamedTuple):
    x: float
    y: float


def distance(x: int, y: int, other_x: int, other_y: int) -> int:
    """King's steps between two cells."""
    across, down = abs(other_x - x), abs(other_y - y)
    return across if across > down else down


class Pursuit:
    """The slides: a king's step toward the goal, or at random without one."""

    def __init__(self, world: WorldSettings, random: Callable[[], float]) -> None:
        self._last_x, self._last_y = world.width - 1, world.height - 1
        self._random = random

    def step(self, me: Player, goal: Place | None) -> tuple[int, int]:
        x, y = me.x, me.y
        if goal is not None:
            return (
                x + 1 if goal.x > x else x - 1 if goal.x < x else x,
                y + 1 if goal.y > y else y - 1 if goal.y < y else y,
            )
        x, y = x + int(3 * self._random()) - 1, y + int(3 * self._random()) - 1
        return x if 0 <= x <= self._last_x else me.x, y if 0 <= y <= self._last_y else me.y


class Drifting(Pursuit):
    """Peck's program: toward a fresh random point, and only while there is a target."""

    def step(self, me: Player, goal: Place | None) -> tuple[int, int]:
        if goal is None:
            return me.x, me.y
        # The program rounded x and not y, so y changes on every step.
        point = Point(round(self._last_x * self._random()), self._last_y * self._random())
        return super().step(me, point)


def make_movement(world: WorldSettings, random: Callable[[], float]) -> Pursuit:
    return (Drifting if world.movement == "drift" else Pursuit)(world, random)
