"""The ways in which agents meet: each one's keys, and what the rest must know of it."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from math import inf
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from eloworld.scenario import fields as f
from eloworld.scenario.fields import OrNone, Section, SettingError, later, setting
from eloworld.scenario.limits import TICK, ticks
from eloworld.scenario.sections import Timing

UnusedKeys = Iterator[tuple[str, str]]  # patterns of keys between spaces, and why they are unused


class Matchmaking(Section):
    name: ClassVar[str]  # of its table in a scenario
    has_map: ClassVar[bool] = False  # whether agents have places, and can move, reject and pick up
    has_waits: ClassVar[bool] = False  # whether it logs a `Wait` before each game
    avoids_rematches: ClassVar[bool] = True  # whether it obeys `memory.opponent_time`
    fixed_keys: ClassVar[tuple[str, ...]] = ()  # the others may change in mid-run

    @property
    def plays_teams(self) -> bool:
        """Whether it can fill any `match`, and not only a duel."""
        return False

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


class Traffic(Section):
    period: f.PositiveTime = Field(description="the time after which the levels repeat")
    levels: list[Annotated[float, Field(ge=0)]] = Field(
        min_length=1, max_length=10_000, description="how busy each equal part of the period is"
    )

    @model_validator(mode="after")
    def _somebody_comes(self) -> Self:
        if not any(self.levels):
            raise SettingError("levels", "must have one above 0")
        return self

    def chances(self) -> Callable[[int], float]:
        """For any tick, the chance that one who is about to enter does so."""
        period, highest = ticks(self.period), max(self.levels)
        chances = [level / highest for level in self.levels]
        return lambda tick: chances[tick % period * len(chances) // period]


class QueueSettings(Matchmaking):
    name, has_waits = "queue", True

    window: f.Gap = setting(100, "the greatest rating gap accepted on entering")
    widen: f.Gap = setting(0, "points added to the window in each time unit of waiting")
    max_window: Annotated[f.Gap | None, OrNone] = setting(None, "where widening stops")
    consent: Literal["both", "either"] = setting("both", "whose window must cover the gap")
    wave: Annotated[f.PositiveTime | None, OrNone] = setting(None, "pair only this often")
    patience: Annotated[f.DrawnTime | None, OrNone] = setting(None, "time before abandoning a wait")
    rest: f.DrawnTime = setting(0, "time from the end of a game to entering again")
    balance: Literal["even", "random"] = later("even", "teams: even or random sides")
    party_handicap: f.Points = later(0, "points added to a party's rating, to match and balance")
    traffic: Annotated[Traffic | None, OrNone] = later(
        None, "quiet hours: { period = 24, levels = [1, 5, 10, 8] }"
    )

    @property
    def plays_teams(self) -> bool:
        return True

    @model_validator(mode="after")
    def _widens_outward(self) -> Self:
        if self.max_window is not None and self.max_window < self.window:
            raise SettingError("max_window", f"must be at least the window, {self.window:g}")
        return self

    @model_validator(mode="after")
    def _quiet_hours_pass(self) -> Self:
        if self.traffic and not self.rest.high:
            raise SettingError("rest", "must be above 0: queue.traffic makes agents rest again")
        return self

    def turn_time(self, timing: Timing) -> float:
        busy = min(timing.game.typical, self.patience.typical if self.patience else inf)
        return (0 if self.traffic else busy) + self.rest.typical + TICK

    def unused_keys(self) -> UnusedKeys:
        if not self.widen:
            yield "queue.max_window queue.consent", "queue.widen is 0"
        if not self.rest.high:
            yield "cohorts.*.activity", "queue.rest is 0"


class Fixture(Section):
    time: f.Time
    first: f.Name
    second: f.Name
    neutral: bool = False


def with_implied_pairing(schedule: dict[str, Any]) -> dict[str, Any]:
    """Fixtures are played, unless the same table names another pairing."""
    has_fixtures = isinstance(schedule.get("fixtures"), list | Path)
    return {"pairing": "fixtures"} | schedule if has_fixtures else schedule


class ScheduleSettings(Matchmaking):
    name, avoids_rematches, fixed_keys = "schedule", False, ("fixtures", "repeat")

    pairing: f.Label = setting("random", "random, round-robin, swiss, fixtures or a plugin's name")
    every: f.PositiveTime = setting(1, "time between rounds")
    rounds: int = setting(7, "swiss: the rounds of a tournament", ge=1, le=1000)
    fixtures: Annotated[Annotated[list[Fixture], Field(min_length=1)] | None, OrNone] = setting(
        None, "a CSV file with time, first, second and perhaps neutral"
    )
    repeat: Annotated[f.PositiveTime | None, OrNone] = setting(
        None, "the time after which the fixtures start again"
    )

    @model_validator(mode="before")
    @classmethod
    def _with_its_pairing(cls, data: Any) -> Any:
        return with_implied_pairing(data) if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _fixtures_fit(self) -> Self:
        if self.pairing == "fixtures" and not self.fixtures:
            raise SettingError("fixtures", "is required, since schedule.pairing is fixtures")
        if self.repeat is not None and self.repeat < (last := self._last_time()):
            raise SettingError("repeat", f"must be at least the last fixture's time, {last:.15g}")
        return self

    @property
    def plays_teams(self) -> bool:
        return self.pairing not in ("round-robin", "swiss", "fixtures")

    def turn_time(self, timing: Timing) -> float:
        if self.pairing != "fixtures":
            return self.every
        games = Counter(name for each in self.fixtures or () for name in (each.first, each.second))
        return (self.repeat or max(self._last_time(), 1)) / max(games.values())

    def unused_keys(self) -> UnusedKeys:
        why = f"schedule.pairing is {self.pairing}"
        yield (
            "schedule.every" if self.pairing == "fixtures" else "schedule.fixtures schedule.repeat",
            why,
        )
        if self.pairing != "swiss":
            yield "schedule.rounds", why

    def _last_time(self) -> float:
        return max((fixture.time for fixture in self.fixtures or ()), default=0)
