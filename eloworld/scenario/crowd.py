"""How many agents a scenario will hold, worked out before it runs."""

from math import inf
from typing import TYPE_CHECKING

from eloworld.errors import InputError
from eloworld.scenario.limits import MAX_AGENTS
from eloworld.scenario.sections import Cohort

if TYPE_CHECKING:
    from eloworld.scenario.settings import Scenario


def check_crowd(scenario: "Scenario") -> None:
    if (peak := peak_agents(scenario)) > MAX_AGENTS:
        raise InputError(
            f"cohorts: {peak:,} agents would be present at once; the limit is {MAX_AGENTS:,}"
        )


def peak_agents(scenario: "Scenario") -> int:
    """About how many are present at once, at the most."""
    return sum(_peak(cohort, scenario) for cohort in scenario.cohorts.values())


def turn_time(scenario: "Scenario") -> float:
    """The usual time from one of an agent's steps to the next."""
    return scenario.timing.seek.typical + scenario.timing.step.typical


def waves(cohort: Cohort, until: float, longest: float = inf) -> float:
    """How often agents arrive in the cohort, within the longest time that one of them stays."""
    arrivals = cohort.arrivals
    if arrivals is None or arrivals.rate == 0:
        return 0
    end = until if arrivals.until is None else min(until, arrivals.until)
    span = min(max(end - cohort.joins_at, 0), longest)
    return max(span / arrivals.every if arrivals.every else span * (arrivals.rate or 0), 1)


def _peak(cohort: Cohort, scenario: "Scenario") -> int:
    stay, timing = inf, scenario.timing
    if cohort.lifetime is not None:  # an agent retires only at its next turn
        stay = cohort.lifetime.typical + turn_time(scenario)
        stay += timing.challenge.typical + timing.game.typical
    each_time = cohort.arrivals.count if cohort.arrivals else 0
    return cohort.starting_count + round(waves(cohort, scenario.until, stay) * each_time)
