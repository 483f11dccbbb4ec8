"""What the service refuses at once, so that no one request can take the machine."""

from dataclasses import dataclass
from statistics import fmean

from eloworld.errors import InputError
from eloworld.scenario.quantity import Quantity
from eloworld.scenario.sections import Cohort
from eloworld.scenario.settings import Scenario

PAGE_ROWS = 1_000


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 65_536
    queued_runs: int = 100
    agents: int = 10_000  # present at one time
    arrivals: int = 1_000_000
    turns: int = 100_000_000
    items: int = 100
    resources: int = 10
    archetypes: int = 10
    horizon: int = 50
    map_agents: int = 50_000
    window_rows: int = 50_000
    metrics_seconds: float = 120
    sql_seconds: float = 10
    sql_rows: int = 10_000
    sql_bytes: int = 8_000_000
    sql_value_bytes: int = 1_000_000
    sql_memory_bytes: int = 1_000_000_000
    sql_at_once: int = 2

    def check(self, scenario: Scenario) -> None:
        """Refuse a scenario that would cost too much, naming the setting to change."""
        agents = sum(_present(cohort, scenario) for cohort in scenario.cohorts.values())
        arrivals = sum(_arrivals(cohort, scenario.until) for cohort in scenario.cohorts.values())
        turns = agents * scenario.until / turn_time(scenario)
        items = sum(max(item.copies, 1) for item in scenario.items.values())
        for key, amount, unit, most in (
            ("agents", agents, "agents at once", self.agents),
            ("cohorts", arrivals, "arrivals", self.arrivals),
            ("until", turns, "turns (agents × until ÷ the time of a turn)", self.turns),
            ("items", items, "items", self.items),
            ("resources", len(scenario.resources), "resources", self.resources),
            ("spite.archetypes", len(scenario.spite.archetypes), "archetypes", self.archetypes),
            ("spite.horizon", scenario.spite.horizon, "games", self.horizon),
        ):
            if amount > most:
                raise InputError(
                    f"{key}: {amount:,.0f} {unit}, and the service's limit is {most:,}; "
                    "the command line has higher limits"
                )


def turn_time(scenario: Scenario) -> float:
    """The usual time from one of an agent's steps to the next."""
    return _typical(scenario.timing.seek) + _typical(scenario.timing.step)


def _typical(quantity: Quantity) -> float:
    """The mean of the draws as held in bounds, which can be far from the distribution's own."""
    if quantity.distribution == "uniform":
        return quantity.mean
    return fmean(quantity.at((n + 0.5) / 20) for n in range(20))


def _arrivals(cohort: Cohort, until: float) -> float:
    """An arrival of nobody still takes its turn on the clock."""
    if cohort.arrivals is None:
        return 0
    return _waves(cohort, until) * max(cohort.arrivals.count, 1)


def _waves(cohort: Cohort, until: float, longest: float = float("inf")) -> float:
    arrivals = cohort.arrivals
    assert arrivals is not None
    end = until if arrivals.until is None else min(until, arrivals.until)
    span = min(max(end - cohort.joins_at, 0), longest)
    return max(span / arrivals.every if arrivals.every else span * (arrivals.rate or 0), 1)


def _present(cohort: Cohort, scenario: Scenario) -> float:
    """Unlike `peak_agents`, this counts the wait for the turn at which an agent can retire."""
    if cohort.arrivals is None:
        return cohort.starting_count
    stay = float("inf")
    if cohort.lifetime is not None:
        waits = cohort.lifetime, scenario.timing.challenge, scenario.timing.game
        stay = sum(map(_typical, waits)) + turn_time(scenario)
    return cohort.starting_count + _waves(cohort, scenario.until, stay) * cohort.arrivals.count
