"""Where one step leads."""

from collections.abc import Callable

from eloworld.model.agent import Player
from eloworld.scenario.sections import World


def distance(x: int, y: int, other_x: int, other_y: int) -> int:
    """King's steps between two cells."""
    across, down = abs(other_x - x), abs(other_y - y)
    return across if across > down else down


def toward(x: int, y: int, goal_x: float, goal_y: float) -> tuple[int, int]:
    return (
        x + 1 if goal_x > x else x - 1 if goal_x < x else x,
        y + 1 if goal_y > y else y - 1 if goal_y < y else y,
    )


class Pursuit:
    """The slides: toward the target, or at random without one."""

    def __init__(self, world: World, random: Callable[[], float]) -> None:
        self._last_x, self._last_y = world.width - 1, world.height - 1
        self._random = random

    def step(self, me: Player, target: Player | None) -> tuple[int, int]:
        if target is not None:
            return toward(me.x, me.y, target.x, target.y)
        x, y = me.x + int(3 * self._random()) - 1, me.y + int(3 * self._random()) - 1
        return x if 0 <= x <= self._last_x else me.x, y if 0 <= y <= self._last_y else me.y


class Drift(Pursuit):
    """Peck's program: toward a fresh random point, and only while there is a target."""

    def step(self, me: Player, target: Player | None) -> tuple[int, int]:
        if target is None:
            return me.x, me.y
        # The program rounded x and not y, so y changes on every step.
        x, y = round(self._last_x * self._random()), self._last_y * self._random()
        return toward(me.x, me.y, x, y)


def make_movement(world: World, random: Callable[[], float]) -> Pursuit:
    return (Drift if world.movement == "drift" else Pursuit)(world, random)
