"""The tables of a scenario. Defaults are the classic rules; descriptions become comments."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from eloworld.scenario import fields as f
from eloworld.scenario.fields import OrNone, Section, SettingError, later, setting
from eloworld.scenario.limits import (
    MAX_AGENTS,
    MAX_ITEMS,
    MAX_MARGIN,
    MAX_SEATS,
    MAX_SEED,
    MAX_SIDE,
    ticks,
)
from eloworld.scenario.overrides import nest, without_nulls

Cells = Annotated[int, Field(ge=0, le=MAX_SIDE)]
Cell = Annotated[list[Cells], Field(min_length=2, max_length=2)]
CLASSIC_PROVISIONAL_K = 64.0


class WorldSettings(Section):
    width: int = setting(50, "cells from left to right", ge=1, le=MAX_SIDE)
    height: int = setting(20, "cells from top to bottom", ge=1, le=MAX_SIDE)
    movement: Literal["pursue", "drift"] = setting(
        "pursue", "pursue: step toward the target; drift: step toward a random point"
    )
    sight: Annotated[Cells | None, OrNone] = setting(None, "seek only within this many cells")


class Timing(Section):
    seek: f.DrawnTime = setting(0, "time to choose a target")
    step: f.DrawnPositiveTime = setting(1, "time to move one cell")
    challenge: f.DrawnTime = setting(0, "time to answer a challenge")
    game: f.DrawnTime = setting([1, 2], "time to play a game")


class GameSettings(Section):
    dice: Literal["slides", "capped", "logistic"] = setting("slides", "slides, capped or logistic")
    draw_margin: float = setting(0.1, "slides, capped: the largest gap that draws", ge=0, le=2)
    draw_rate: f.Share = setting(0, "logistic: the draw probability between equal players")
    base_rating: f.Points = setting(200, "the true rating of skill 0 (logistic game, rosters)")
    skill_scale: f.Scale = setting(2400, "rating points from skill 0 to skill 1")
    advantage: f.Points = later(0, "logistic: the true rating points that the first seat is worth")
    carry: f.Share = later(0, "the weight of a side's best player; the rest is its mean's")
    party_bonus: f.Points = later(0, "true rating points that each member of a party gains")


class MatchSettings(Section):
    sides: int = setting(2, "the sides in a game", ge=2, le=MAX_SEATS)
    size: int = setting(1, "the players on each side", ge=1, le=MAX_SEATS // 2)

    def describe(self) -> str:
        return f"match.sides is {self.sides} and match.size is {self.size}"

    @property
    def seats(self) -> int:
        return self.sides * self.size

    @property
    def is_duel(self) -> bool:
        return self.seats == 2

    @model_validator(mode="after")
    def _is_not_too_large(self) -> Self:
        if self.seats > MAX_SEATS:
            raise ValueError(
                f"sides × size is {self.seats}, and a game has at most {MAX_SEATS} seats"
            )
        return self


class Rating(Section):
    system: f.Label = setting("elo", "elo, glicko2, weng-lin or a plugin's name")
    scale: f.Scale = setting(400, "the rating gap that means odds of 10 to 1")
    k: Annotated[f.Gap | None, OrNone] = setting(
        None, "elo: how far a game can move a rating; overrides grades"
    )
    provisional_k: Annotated[f.Gap | None, OrNone] = setting(
        None, "elo: a newcomer's K; defaults to k, or to 64 if k is unset"
    )
    provisional_games: f.GameCount = setting(30, "an agent is a newcomer for this many games")
    floor: Annotated[f.Points | None, OrNone] = setting(None, "the minimum rating")
    deviation: f.Scale = setting(350, "glicko2: a newcomer's rating deviation, also the maximum")
    settled_deviation: f.Scale = setting(80, "glicko2: a non-newcomer's starting deviation")
    volatility: float = setting(0.06, "glicko2: the starting volatility", ge=1e-6, le=1)
    max_volatility: float = setting(0.1, "glicko2: the maximum volatility", ge=1e-6, le=1)
    tau: float = setting(0.5, "glicko2: how fast volatility may change", ge=0.01, le=10)
    options: f.Options = setting({}, "custom options for a plugin rating system")
    period: Annotated[f.PositiveTime | None, OrNone] = later(
        None, "glicko2: deviation grows with time, by one rating period in this span"
    )
    advantage: f.Points = later(0, "points added to the challenger's rating when a game is rated")
    margin: float = later(
        0,
        "elo, on imports: K is multiplied by the winning margin to this power",
        ge=0,
        le=MAX_MARGIN,
    )

    @property
    def newcomer_k(self) -> float:
        if self.provisional_k is not None:
            return self.provisional_k
        return CLASSIC_PROVISIONAL_K if self.k is None else self.k


class Grade(Section):
    up_to: Annotated[f.Points | None, OrNone] = setting(None, "highest rating; unset for top grade")
    k: f.Gap = Field(description="Elo's K")
    differential: f.Gap = Field(description="agents seek and accept within this rating gap")


class Memory(Section):
    opponent_time: f.Time = setting(5, "time before two agents can play each other again")
    rejection_time: f.Time = setting(0, "how long a challenger avoids an agent that rejected it")


class RecordSettings(Section):
    moves: bool = setting(True, "log every move; replays and past positions need them")


class ProtectorSettings(Section):
    margin: f.Gap = setting(50, "rejects anyone rated more than this far below it")


class SandbaggerSettings(Section):
    throw_games: f.GameCount = setting(20, "games lost on purpose in each cycle")
    climb_games: f.GameCount = setting(40, "games then played to win", ge=1)


class Strategies(Section):
    protector: ProtectorSettings = setting({}, "")
    sandbagger: SandbaggerSettings = setting({}, "")
    options: f.Options = setting({}, "custom options for plugin strategies")


class Arrivals(Section):
    every: Annotated[f.PositiveTime | None, OrNone] = setting(None, "time between arrivals")
    rate: Annotated[Annotated[float, Field(ge=0, le=1e6)] | None, OrNone] = setting(
        None, "instead of every: arrivals per time unit, as a Poisson process"
    )
    count: int = setting(1, "agents in each arrival", ge=0, le=MAX_AGENTS)
    until: Annotated[f.Time | None, OrNone] = setting(None, "the time at which arrivals stop")

    @model_validator(mode="after")
    def _has_one_rhythm(self) -> Self:
        if (self.every is None) == (self.rate is None):
            raise ValueError("give either 'every' (a schedule) or 'rate' (a Poisson process)")
        if self.rate and self.rate < 1e-9:
            raise SettingError("rate", "must be 0, for no arrivals, or at least 0.000000001")
        return self


class Learning(Section):
    rate: f.DrawnShare = Field(description="fraction of the gap to the ceiling closed per game")
    ceiling: f.DrawnShare = setting(1, "the skill that learning approaches")


class Drift(Section):
    sd: f.Gap = Field(description="the long-run spread of the true rating, in points")
    half_life: f.PositiveTime = Field(description="the time in which it forgets half")
    toward: Annotated[f.Points | None, OrNone] = setting(None, "unset: the agent's own level")


class Breaks(Section):
    after_games: f.DrawnCount = Field(description="games between two breaks")
    length: f.DrawnTime = Field(description="time away")


class Quitting(Section):
    per_game: f.Share = setting(0, "the chance of quitting after any game")
    per_loss: f.Share = setting(0, "added after a loss")
    per_streak: f.Share = setting(0, "added after a loss, for each loss in a row before it")
    per_abandon: f.Share = setting(0, "the chance of quitting after abandoning the queue")


class RosterEntry(Section):
    """One row of a roster. What it leaves out comes from its cohort."""

    name: f.Name
    rating: f.Points | None = None
    skill: f.Share | None = None
    whim: f.Share | None = None
    games: f.GameCount | None = None
    skill_sd: f.Share | None = later(None, "each seed draws its own skill, with this spread")
    activity: f.Activity | None = later(None, "")
    level: f.Share | None = later(None, "the skill that its drift returns to, if not its first")


class Cohort(Section):
    count: int = setting(25, "agents at the start", ge=0, le=MAX_AGENTS)
    skill: f.DrawnShare = setting([0, 1], "true skill")
    whim: f.DrawnShare = setting([0, 1], "chance to accept a challenger outside the differential")
    rating: f.DrawnPoints = setting(1000, "starting rating")
    games: f.DrawnGames = setting(0, "games played before joining")
    strategy: f.Label = setting("climber", "climber, farmer, peer, random, protector, sandbagger")
    joins_at: f.Time = setting(0, "the time at which the cohort joins")
    arrivals: Annotated[Arrivals | None, OrNone] = setting(
        None, "agents that join later: { every = 100, count = 5 } or { rate = 0.5 }"
    )
    lifetime: Annotated[f.DrawnPositiveTime | None, OrNone] = setting(
        None, "time from joining to retiring"
    )
    learning: Annotated[Learning | None, OrNone] = setting(
        None, "skill that grows with games: { rate = 0.01, ceiling = 0.8 }"
    )
    roster: Annotated[list[RosterEntry] | None, OrNone] = setting(
        None, "a CSV file of named agents, used instead of count"
    )
    pickup: Literal["worth", "all", "none"] = setting("worth", "items to take: worth, all or none")
    spite: f.DrawnSpite = setting(0, "weight on denying items to others; 1 is the BrainWorks rule")
    breaks: Annotated[Breaks | None, OrNone] = later(
        None, "time away: { after_games = 5, length = 20 }"
    )
    quitting: Annotated[Quitting | None, OrNone] = later(
        None, "chances of retiring: { per_game = 0.01, per_loss = 0.02 }"
    )
    drift: Annotated[Drift | None, OrNone] = later(
        None, "true skill that wanders: { sd = 100, half_life = 100 }"
    )
    activity: f.DrawnActivity = later(1, "in a queue, divides an agent's rest")
    party: int = later(1, "its agents form parties of this size", ge=1, le=MAX_SEATS // 2)

    @property
    def starting_count(self) -> int:
        return self.count if self.roster is None else len(self.roster)


class Resource(Section):
    start: f.Share = setting(0, "an agent's level when it joins")
    wear: f.Share = setting(0, "the level lost in each game")
    weight: float = Field(description="skill added by a full level", ge=-1, le=1)


class ItemSettings(Section):
    resource: f.Label = Field(description="the resource that it raises")
    amount: f.Share = setting(1, "how much it raises the resource")
    respawn: f.PositiveTime = Field(description="time until a taken item reappears")
    count: Annotated[Annotated[int, Field(ge=0, le=MAX_ITEMS)] | None, OrNone] = setting(
        None, "copies, placed at random; defaults to one per entry in cells, or 1"
    )
    cells: Annotated[list[Cell] | None, OrNone] = setting(None, "fixed cells: [[x, y], ...]")

    @property
    def copies(self) -> int:
        if self.cells is not None:
            return len(self.cells)
        return 1 if self.count is None else self.count


class Spite(Section):
    time_price: float = setting(0.15, "detour cost, in points per time unit", ge=0, le=1e6)
    estimate: Literal["max", "mean"] = setting("max", "spite value over archetypes: max or mean")
    horizon: int = setting(10, "future games counted in an item's gain", ge=1, le=1000)
    typical_skill: f.Share = setting(0.5, "the skill of the archetypes and the typical opponent")
    sight: Cells = setting(6, "cells within which items are seen")
    timed_items: int = setting(3, "respawn times that an agent remembers", ge=0, le=MAX_ITEMS)
    max_wait: f.Time = setting(2, "the longest that an agent plans to wait for a respawn")
    haunt: bool = setting(True, "with no target, head for the most valuable known item")
    archetypes: dict[f.Label, dict[f.Label, f.Share]] = setting(
        {"fresh": {}}, "typical players, as changes to the starting resource levels", min_length=1
    )
    weights: dict[f.Label, f.Gap] = setting({}, "each archetype's weight in the mean; 1 if absent")

    @model_validator(mode="after")
    def _weights_fit_archetypes(self) -> Self:
        for name in self.weights:
            if name not in self.archetypes:
                raise SettingError(f"weights.{name}", "is not one of spite.archetypes")
        if not any(self.weights.get(name, 1) for name in self.archetypes):
            raise SettingError("weights", "cannot all be 0")
        return self


class Reset(Section):
    toward: Annotated[float | Literal["mean"], f.POINTS_OR_MEAN] = setting(
        "mean", 'a rating, or "mean" for that of the agents present'
    )
    keep: f.Share = setting(0, "the share of its distance from that which a rating keeps")
    above: Annotated[f.Points | None, OrNone] = later(None, "only those rated above this")
    below: Annotated[f.Points | None, OrNone] = later(None, "only those rated below this")
    idle_for: Annotated[f.Time | None, OrNone] = later(None, "only those with no game for so long")
    cohort: Annotated[f.Label | None, OrNone] = later(None, "only this cohort")

    @model_validator(mode="after")
    def _covers_somebody(self) -> Self:
        if self.above is not None and self.below is not None and self.below <= self.above:
            raise SettingError("below", f"no rating is below that and above {self.above:g}")
        return self

    def covers(self, rating: float, idle_for: float, cohort: str) -> bool:
        return (
            (self.above is None or rating > self.above)
            and (self.below is None or rating < self.below)
            and (self.idle_for is None or ticks(idle_for) >= ticks(self.idle_for))
            and self.cohort in (None, cohort)
        )

    def describe(self) -> str:
        toward = "the mean" if self.toward == "mean" else f"{self.toward:g}"
        limits = {"rated above": self.above, "rated below": self.below, "idle for": self.idle_for}
        who = [f"in {self.cohort}"] * bool(self.cohort)
        who += [f"{words} {limit:g}" for words, limit in limits.items() if limit is not None]
        only = f", for those {' and '.join(who)}" if who else ""
        return f"reset toward {toward}, keeping {self.keep:g}{only}"


class Change(Section):
    at: f.Time = Field(description="when it happens")
    every: Annotated[f.PositiveTime | None, OrNone] = setting(None, "time until it happens again")
    until: Annotated[f.Time | None, OrNone] = setting(None, "it does not happen from this time on")
    set: dict[str, Any] = setting({}, "keys, with their new values")
    reset: Annotated[Reset | None, OrNone] = setting(
        None, "pulls every rating in: { toward = 1000, keep = 0.5 }"
    )
    seed: Annotated[Annotated[int, Field(ge=0, le=MAX_SEED)] | None, OrNone] = setting(
        None, "starts the random streams afresh"
    )
    call: Annotated[f.Label | None, OrNone] = later(None, "the name of a plugin's change")
    options: f.Options = later({}, "custom options for that plugin")

    @field_validator("set")
    @classmethod
    def _in_one_form(cls, keys: dict[str, Any]) -> Any:
        return without_nulls(nest(keys))
