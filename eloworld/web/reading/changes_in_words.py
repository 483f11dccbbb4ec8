"""What was changed in mid-run, as in "K 32 → 16 at time 900"."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from eloworld.scenario.overrides import Key, dotted
from eloworld.scenario.settings import Scenario
from eloworld.scenario.timeline import Era
from eloworld.scenario.toml_text import toml_value

LONGEST_VALUE = 60
PLAIN_NAMES: dict[Key, str] = {("rating", "k"): "K", ("rating", "system"): "rating system"}


def describe_changes(scenario: Scenario, without: Collection[str] = ()) -> dict[str, list[str]]:
    """By each change's name, a phrase for each thing that it does, but for these keys."""
    phrases: dict[str, list[str]] = {}
    for era in scenario.timeline.eras[1:]:
        if era.name not in phrases:
            phrases[era.name] = [f"{deed} {_when(era)}" for deed in _deeds(era, without)]
    return phrases


@lru_cache(maxsize=64)  # a page asks again every second
def describe_difference(old_config: str, new_config: str, without: tuple[str, ...]) -> list[str]:
    """The phrases that only the new scenario has, and the changes that it has dropped."""
    old, new = (describe_changes(Scenario.from_json(t), without) for t in (old_config, new_config))
    added = [each for name in new for each in new[name] if each not in old.get(name, ())]
    return added + [f"no change '{name}'" for name in old if name not in new]


def _deeds(era: Era, without: Collection[str]) -> Iterator[str]:
    for key, old, new in era.edits:
        if any(f"{each}.".startswith(f"{dotted(key)}.") for each in without):
            continue
        if key[0] == "cohorts" and len(key) == 2:
            yield f"cohort {key[1]} of {new['count']:,} is added"
        else:
            yield f"{PLAIN_NAMES.get(key, dotted(key))} {_value(key, old)} → {_value(key, new)}"
    if era.change.reset and not any(each.startswith("reset.") for each in without):
        yield era.change.reset.describe()
    if era.change.call:
        yield f"call {era.change.call}"


def _when(era: Era) -> str:
    change = era.change
    every = f" and then every {change.every:,.15g}" if change.every else ""
    until = f" until {change.until:,.15g}" if every and change.until is not None else ""
    return f"at time {change.at:,.15g}{every}{until}"


def _value(key: Key, value: Any) -> str:
    if value is None:
        return "by grade" if key == ("rating", "k") else "none"
    text = value if isinstance(value, str) else toml_value(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"
