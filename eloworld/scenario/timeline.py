"""A scenario's changes in order, with the rules that each leaves in force."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from eloworld.errors import InputError, suggest
from eloworld.scenario.fields import unused_later_keys
from eloworld.scenario.limits import MAX_CHANGES, TICKS_PER_UNIT, ticks
from eloworld.scenario.overrides import (
    Key,
    differences,
    dotted,
    matches,
    merge,
    refuse_mistyped_cohorts,
)
from eloworld.scenario.rules import Rules
from eloworld.scenario.sections import Change
from eloworld.scenario.toml_text import toml_value

CHANGEABLE = (
    *("rating", "grades.*.k", "grades.*.differential", "timing", "memory", "spite"),
    *("strategies", "world.sight", "world.movement", "game.draw_margin", "game.draw_rate"),
    *("game.advantage", "game.carry", "game.party_bonus"),
    *(f"cohorts.*.{key}" for key in ("strategy", "quitting", "breaks", "arrivals")),
)
BUILT_IN_REASONS = ("game", "rejection", "pickup", "wait", "reset", "floor", "lifetime", "quit")
Edit = tuple[Key, Any, Any]  # a key, with its old value and its new one


class Era(NamedTuple):
    """It begins with one occurrence of a change, or else before time 0."""

    tick: int
    name: str
    change: Change
    edits: list[Edit]
    rules: Rules
    seeding: tuple[int, int] | None  # the latest change's seed, and the tick of that change

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_UNIT

    @property
    def effect(self) -> tuple[object, ...]:
        """All that it does, but for a fresh seed."""
        change = self.change
        return self.edits, change.reset, change.call and (self.name, change.call, change.options)

    @property
    def has_effect(self) -> bool:
        return any(self.effect) or self.change.seed is not None

    def describe(self) -> str:
        parts = [
            f"{dotted(key)} joins" if _is_cohort(key) else f"{dotted(key)} = {toml_value(new)}"
            for key, _, new in self.edits
        ]
        if reset := self.change.reset:
            parts.append(reset.describe())
        if call := self.change.call:
            options = self.change.options
            parts.append(f"call {call}" + f" with {toml_value(options)}" * bool(options))
        return "; ".join(parts + [f"seed {self.change.seed}"] * (self.change.seed is not None))

    def alters(self, *key: str) -> bool:
        return any(path[: len(key)] == key for path, _, _ in self.edits)


class Timeline:
    """Making one checks every change, including those that wait beyond the run's end."""

    def __init__(self, scenario: Rules) -> None:
        self.start = scenario
        self._known: dict[tuple[int, str], tuple[Rules, list[Edit]]] = {}
        self._by_text: dict[str, Rules] = {}
        eras = [Era(-1, "", Change(at=0), [], scenario, None)]
        for tick, _, name in _occurrences(scenario):
            last, change = eras[-1], scenario.changes[name]
            rules, edits = self._after(last.rules, name, change)
            seeding = last.seeding if change.seed is None else (change.seed, tick)
            eras.append(Era(tick, name, change, edits, rules, seeding))
        # These three include what the run would get if it were extended.
        self.eras = eras
        self.rules = list({id(era.rules): era.rules for era in eras}.values())
        self.cohorts = eras[-1].rules.cohorts
        self._eras = [era for era in eras if era.tick < ticks(scenario.until)]
        for name, change in scenario.changes.items():
            self._check(name, change)

    def before(self, tick: int) -> Era:
        return self._eras[bisect_left(self._eras, tick, key=attrgetter("tick")) - 1]

    def rules_at(self, time: float) -> Rules:
        """Those that govern the events of this time."""
        return self.before(ticks(time) + 1).rules

    def changes(self, start: float = 0.0, end: float | None = None) -> list[Era]:
        """The occurrences that have any effect, with start <= time < end."""
        within = (era for era in self._eras if end is None or era.tick < ticks(end))
        return [era for era in within if era.tick >= ticks(start) and era.has_effect]

    def _check(self, name: str, change: Change) -> None:
        key, cohort = dotted(("changes", name)), change.reset and change.reset.cohort
        if cohort and cohort not in self.cohorts:
            hint = suggest(cohort, self.cohorts)
            raise InputError(f"{key}.reset.cohort: no cohort '{cohort}'; {hint}")
        if change.call and name in BUILT_IN_REASONS:
            raise InputError(
                f"{key}: the log uses the word '{name}' itself, and a change's acts are logged "
                "under its name; give it another"
            )

    def _after(self, rules: Rules, name: str, change: Change) -> tuple[Rules, list[Edit]]:
        """Remembered, since changes that repeat lead through the same few sets of rules."""
        if change.set and (id(rules), name) not in self._known:
            try:
                after, edits = _edited(rules, change)
            except InputError as error:
                raise InputError(f"{dotted(('changes', name))}: {error}") from None
            after = self._by_text.setdefault(after.to_json(), after) if edits else rules
            self._known[id(rules), name] = after, edits
        return self._known.get((id(rules), name), (rules, []))


def _occurrences(scenario: Rules) -> Iterator[tuple[int, int, str]]:
    """Each one's tick, its place in the file and its name. Past the end, only first ones."""

    def of(place: int, name: str, change: Change) -> Iterator[tuple[int, int, str]]:
        for repeat in count() if change.every else [0]:
            tick = ticks(change.at + repeat * (change.every or 0))
            is_over = change.until is not None and tick >= ticks(change.until)
            if is_over or (repeat and tick >= ticks(scenario.until)):
                return
            yield tick, place, name

    each = (of(place, *named) for place, named in enumerate(scenario.changes.items()))
    for number, (tick, place, name) in enumerate(heapq.merge(*each)):
        if number == MAX_CHANGES:
            key = dotted(("changes", name, "every"))
            raise InputError(f"{key}: changes may happen at most {MAX_CHANGES:,} times in a run")
        yield tick, place, name


def _is_cohort(key: Key) -> bool:
    return len(key) == 2 and key[0] == "cohorts"


def _edited(rules: Rules, change: Change) -> tuple[Rules, list[Edit]]:
    old = rules.model_dump(exclude={"changes"})
    refuse_mistyped_cohorts(old, change.set)
    data = merge(old, change.set)
    for path, _, new in differences(old, data):
        if new is False and path[0] in ("grades", "cohorts", "resources", "items") and not path[2:]:
            raise InputError(f"{dotted(path)}: cannot be removed in mid-run")
    for name in data["cohorts"].keys() - old["cohorts"] if type(data["cohorts"]) is dict else ():
        data["cohorts"][name] = {"joins_at": change.at, **data["cohorts"][name]}
    after = rules.from_data(data)
    # A new cohort is logged whole, and must be logged as the release that stored it did.
    unused = {n: unused_later_keys(c) for n, c in after.cohorts.items() if n not in rules.cohorts}
    edits = list(differences(old, after.model_dump(exclude={"changes": True, "cohorts": unused})))
    way = rules.matchmaking
    changeable = [*CHANGEABLE, *(f"{way.name}.{k}" for k in dict(way) if k not in way.fixed_keys)]
    for path, _, new in edits:
        if _is_cohort(path):
            if new["joins_at"] < change.at:
                raise InputError(f"{dotted(path)}.joins_at: is before the change, at {change.at:g}")
        elif after.matchmaking.name != way.name:
            ways = f"the {way.name} to the {after.matchmaking.name}"
            raise InputError(f"{dotted(path)}: a run cannot change from {ways}")
        elif not any(matches(path, pattern) for pattern in changeable):
            raise InputError(
                f"{dotted(path)}: cannot change in mid-run; docs/changes.md lists the keys that can"
            )
    return after, edits
