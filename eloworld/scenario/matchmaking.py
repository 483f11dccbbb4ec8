"""The ways in which agents meet: each one's keys, and what the rest must know of it."""

from abc import abstractmethod
from collections.abc import Iterator
from math import inf
from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from eloworld.scenario import fields as f
from eloworld.scenario.fields import OrNone, Section, SettingError, setting
from eloworld.scenario.limits import TICK
from eloworld.scenario.sections import Timing

UnusedKeys = Iterator[tuple[str, str]]  # patterns of keys between spaces, and why they are unused


class Matchmaking(Section):
    name: ClassVar[str]  # of its table in a scenario
    has_map: ClassVar[bool] = False  # whether agents have places, and can move, reject and pick up
    has_waits: ClassVar[bool] = False  # whether it logs a `Wait` before each game
    fixed_keys: ClassVar[tuple[str, ...]] = ()  # the others may change in mid-run

    @abstractmethod
    def turn_time(self, timing: Timing) -> float:
        """The usual time from one of an agent's turns to the next."""

    def unused_keys(self) -> UnusedKeys:
        yield from ()


class WalkSettings(Matchmaking):
    """It has no table of its own: its keys are in `world` and `timing`."""

    name, has_map = "walk", True

    def turn_time(self, timing: Timing) -> float:
        return timing.seek.typical + timing.step.typical


class QueueSettings(Matchmaking):
    name, has_waits = "queue", True

    window: f.Gap = setting(100, "the greatest rating gap accepted on entering")
    widen: f.Gap = setting(0, "points added to the window in each time unit of waiting")
    max_window: Annotated[f.Gap | None, OrNone] = setting(None, "where widening stops")
    consent: Literal["both", "either"] = setting("both", "whose window must cover the gap")
    wave: Annotated[f.PositiveTime | None, OrNone] = setting(None, "pair only this often")
    patience: Annotated[f.DrawnTime | None, OrNone] = setting(None, "time before abandoning a wait")
    rest: f.DrawnTime = setting(0, "time from the end of a game to entering again")

    @model_validator(mode="after")
    def _widens_outward(self) -> Self:
        if self.max_window is not None and self.max_window < self.window:
            raise SettingError("max_window", f"must be at least the window, {self.window:g}")
        return self

    def turn_time(self, timing: Timing) -> float:
        busy = min(timing.game.typical, self.patience.typical if self.patience else inf)
        return busy + self.rest.typical + TICK

    def unused_keys(self) -> UnusedKeys:
        if not self.widen:
            yield "queue.max_window queue.consent", "queue.widen is 0"
