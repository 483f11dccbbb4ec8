"""Every table of a scenario, and the checks that span them."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from eloworld.errors import InputError, suggest
from eloworld.party_packing import pack
from eloworld.scenario import sections
from eloworld.scenario.calibration import Check
from eloworld.scenario.fields import (
    Label,
    OrNone,
    PositiveTime,
    Section,
    SettingError,
    UnknownKeyError,
    later,
    setting,
)
from eloworld.scenario.key_names import suggest_key, unknown_part
from eloworld.scenario.limits import MAX_ITEMS
from eloworld.scenario.matchmaking import Matchmaking, QueueSettings, ScheduleSettings, WalkSettings
from eloworld.scenario.overrides import leaves

WALK = WalkSettings.model_construct()


class Rules(Section):
    """The settings in force at one time."""

    name: Label = setting("custom", "the scenario's name, used to name its runs")
    description: str = setting("", "what the scenario is for", max_length=2000)
    until: PositiveTime = setting(1000, "the time at which the run ends")
    world: sections.WorldSettings = setting({}, "")
    timing: sections.Timing = setting({}, "")
    game: sections.GameSettings = setting({}, "")
    rating: sections.Rating = setting({}, "")
    memory: sections.Memory = setting({}, "")
    record: sections.RecordSettings = setting({}, "")
    grades: dict[Label, sections.Grade] = Field(min_length=1, max_length=100)
    cohorts: dict[Label, sections.Cohort] = Field(min_length=1, max_length=1000)
    strategies: sections.Strategies = setting({}, "")
    resources: dict[Label, sections.Resource] = setting({}, "", max_length=100)
    items: dict[Label, sections.ItemSettings] = setting({}, "", max_length=MAX_ITEMS)
    spite: sections.Spite = setting({}, "")
    match: sections.MatchSettings = later({}, "")
    queue: Annotated[QueueSettings | None, OrNone] = later(None, "")
    schedule: Annotated[ScheduleSettings | None, OrNone] = later(None, "")
    changes: dict[Label, sections.Change] = later({}, "", max_length=1000)
    calibration: Annotated[Check | None, OrNone] = later(None, "")

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(_explain(error)) from None

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls.from_data(json.loads(text))
        except json.JSONDecodeError as error:
            raise InputError(f"the stored scenario is corrupt: {error}") from None

    def to_json(self) -> str:
        return self.model_dump_json()

    @property
    def matchmaking(self) -> Matchmaking:
        """The settings of the way in which agents meet."""
        return next(iter(self._matchmaking_tables()), WALK)

    @property
    def opponent_time(self) -> float:
        """How long two agents must wait to meet again."""
        avoids_rematches = self.matchmaking.avoids_rematches and self.match.is_duel
        return self.memory.opponent_time if avoids_rematches else 0

    @property
    def starting_agents(self) -> int:
        return sum(each.starting_count for each in self.cohorts.values() if each.joins_at == 0)

    def can_seat(self, party: int) -> bool:
        """Whether a party of this size finds others who fill a game with it."""
        counts, size = Counter({party: -1}), self.match.size
        for cohort in self.cohorts.values():
            whole, rest = divmod(cohort.starting_count, cohort.party)
            counts[cohort.party] += self.match.seats if cohort.arrivals else whole
            counts[rest] += 1
        others = tuple(counts[each] for each in range(1, size + 1))
        rooms = (size - party, *[size] * (self.match.sides - 1))
        return min(others) >= 0 and pack(others, rooms) is not None

    @model_validator(mode="after")
    def _check_across_tables(self) -> Self:
        self._check_grades()
        self._check_population()
        self._check_roster_names()
        self._check_matchmaking()
        self._check_match()
        self._check_items()
        return self

    def _matchmaking_tables(self) -> list[Matchmaking]:
        return [table for table in vars(self).values() if isinstance(table, Matchmaking)]

    def _check_grades(self) -> None:
        named: dict[float | None, str] = {}
        for name, grade in self.grades.items():
            if grade.up_to in named:
                raise SettingError(
                    f"grades.{name}.up_to", f"must differ from that of grade {named[grade.up_to]}"
                )
            named[grade.up_to] = name
        if None not in named:
            raise SettingError("grades", "the top grade must have no up_to")

    def _check_population(self) -> None:
        if not any(cohort.starting_count or cohort.arrivals for cohort in self.cohorts.values()):
            raise SettingError("cohorts", "a world needs at least one agent")

    def _check_roster_names(self) -> None:
        seen: set[str] = set()
        for cohort_name, cohort in self.cohorts.items():
            for member in cohort.roster or ():
                key = f"cohorts.{cohort_name}.roster"
                if member.name in seen:
                    raise SettingError(key, f"the name '{member.name}' is used twice")
                seen.add(member.name)
                generated = re.fullmatch(r"(.+)-[1-9][0-9]*", member.name)
                owner = self.cohorts.get(generated[1]) if generated else None
                if owner and (owner.roster is None or owner.arrivals):
                    raise SettingError(key, f"names like '{member.name}' are reserved for a cohort")

    def _check_matchmaking(self) -> None:
        if len(names := [table.name for table in self._matchmaking_tables()]) > 1:
            raise SettingError(
                names[1],
                f"agents cannot also meet in a {names[0]}; set {names[0]}=false to drop it",
            )
        if self.schedule and self.schedule.fixtures:
            listed = {each.name for cohort in self.cohorts.values() for each in cohort.roster or ()}
            for fixture in self.schedule.fixtures:
                for name in sorted({fixture.first, fixture.second} - listed):
                    near = f"; {suggest(name, listed)}" if listed else ""
                    raise SettingError("schedule.fixtures", f"'{name}' is in no roster{near}")
                if fixture.first == fixture.second:
                    raise SettingError("schedule.fixtures", f"'{fixture.first}' cannot play itself")

    def _check_match(self) -> None:
        shape = self.match.describe()
        for name, cohort in self.cohorts.items():
            key, arriving = f"cohorts.{name}.party", cohort.arrivals and cohort.arrivals.count
            if cohort.party > self.match.size:
                raise SettingError(key, f"must fit on a side, and match.size is {self.match.size}")
            if arriving and arriving % cohort.party:
                arrivals = f"cohorts.{name}.arrivals.count"
                raise SettingError(key, f"parties arrive whole, but {arrivals} is {arriving}")
        if self.match.is_duel:
            return
        if self.game.dice != "logistic":
            raise SettingError("game.dice", f"must be logistic, since {shape}")
        if not self.matchmaking.plays_teams:
            raise SettingError("match", f"needs a [queue], or schedule.pairing=random, as {shape}")

    def _check_items(self) -> None:
        if self.items and not self.matchmaking.has_map:
            way = self.matchmaking.name
            raise SettingError(
                "items", f"a {way} has no map to put items on; remove them or [{way}]"
            )
        for name, item in self.items.items():
            self._check_resource(f"items.{name}.resource", item.resource)
            if item.cells is not None and item.count not in (None, len(item.cells)):
                raise SettingError(
                    f"items.{name}.count", f"is {item.count}, but cells lists {len(item.cells)}"
                )
            for x, y in item.cells or ():
                if x >= self.world.width or y >= self.world.height:
                    raise SettingError(f"items.{name}.cells", f"[{x}, {y}] is outside the world")
        if sum(item.copies for item in self.items.values()) > MAX_ITEMS:
            raise SettingError("items", f"a world can have at most {MAX_ITEMS:,} items")
        for archetype, levels in self.spite.archetypes.items():
            for resource in levels:
                self._check_resource(f"spite.archetypes.{archetype}.{resource}", resource)

    def _check_resource(self, key: str, name: str) -> None:
        if name not in self.resources:
            raise SettingError(key, f"no resource '{name}'; {suggest(name, self.resources)}")


def _explain(error: ValidationError) -> str:
    """The first problem, as 'dotted.key: what is wrong'."""
    problem = error.errors()[0]
    path = [str(part) for part in problem["loc"] if part != "[key]"]
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, SettingError):
        path.append(str(cause.key))
    if isinstance(cause, UnknownKeyError) and unknown_part(Rules, tuple(path)) is not None:
        below, _ = next(leaves(problem["input"][cause.key]), ((), None))
        key = (*path, *map(str, below))
        message = f"unknown key; {suggest_key(Rules, key, len(path) - 1)}"
    elif cause is not None:
        message = str(cause)
    elif problem["type"] == "missing":
        message = "is required"
    elif problem["type"] in ("model_type", "dict_type"):
        message = f"must be a table of keys, not {problem['input']!r:.60}"
    elif problem["type"] in ("too_short", "too_long"):
        message = problem["msg"].split(" ", 1)[1].replace(" after validation", "")
    else:
        wanted = problem["msg"].replace("Input should", "must").replace("a valid ", "a ")
        message = f"{wanted.replace('a integer', 'a whole number')}, not {problem['input']!r:.60}"
    return f"{'.'.join(path)}: {message}"
