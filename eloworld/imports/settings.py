"""The scenario of an import: the rules that rate it, and no world."""

from collections.abc import Mapping
from typing import Any

from eloworld.errors import InputError, notices
from eloworld.scenario.ignored import warn_of_clashes, warn_of_ignored_keys
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import Key, dotted, leaves, matches, nest
from eloworld.scenario.settings import Scenario

COHORT = "players"
STARTING_RATING = ("cohorts", COHORT, "rating")
DEFAULTS = {"rating.k": 20, "record.moves": False}


def check_keys(settings: Mapping[str, Any]) -> None:
    """Refuse the keys that only a simulation reads."""
    for key, value in leaves(nest(settings)):
        if key == STARTING_RATING and not isinstance(value, int | float):
            raise InputError(f"{dotted(key)}: must be one number in an import, not {value!r}")
        if key != STARTING_RATING and not _bears_on_ratings(key):
            raise InputError(
                f"{dotted(key)}: has no effect on an import, whose games are given; the keys "
                f"that apply are rating.*, grades.*, changes.* and {dotted(STARTING_RATING)}"
            )


def _bears_on_ratings(key: Key) -> bool:
    if matches(key, "changes.*.set") and key[3:]:
        return _bears_on_ratings(next(leaves(nest({".".join(key[3:]): 0})))[0])
    is_idle = matches(key, "grades.*.differential") or matches(key, "changes.*.seed")
    return key[0] in ("rating", "grades", "changes") and not is_idle


def import_scenario(
    settings: Mapping[str, Any],
    name: str,
    players: int,
    end: float,
    is_all_neutral: bool,
    has_scores: bool = False,
) -> Scenario:
    facts = {"name": name, "description": "Imported games.", f"cohorts.{COHORT}.count": players}
    scenario = build_scenario(build_scenario("flat", DEFAULTS | facts), settings, end)
    warn_of_clashes(scenario, settings, None, None)
    warn_of_ignored_keys([scenario], settings, has_scores)
    if is_all_neutral and any(rules.rating.advantage for rules in scenario.timeline.rules):
        notices.warning("rating.advantage has no effect: every game is neutral")
    for label, change in scenario.changes.items():
        if change.at >= end:
            notices.warning(f"changes.{label} has no effect: it comes after the last game")
    return scenario


def as_import(simulated: Scenario, players: int, end: float) -> Scenario:
    """All of a simulation's rules that bear on ratings."""
    data = import_scenario({}, simulated.name, players, end, False).model_dump()
    rules = simulated.model_dump(include={"rating", "grades", "changes"})
    for change in rules["changes"].values():
        kept = {
            dotted(key): value for key, value in leaves(change["set"]) if _bears_on_ratings(key)
        }
        change.update(set=nest(kept), seed=None)
    return Scenario.from_data(data | rules)
