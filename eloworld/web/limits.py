"""What the service refuses at once, so that no one request can take the machine."""

from dataclasses import dataclass

from eloworld.errors import InputError
from eloworld.scenario.crowd import arrival_spans, turn_time, waves
from eloworld.scenario.settings import Scenario

PAGE_ROWS = 1_000
TURNS_IN_A_CHANGE = 5  # about what one costs for each agent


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
        agents = scenario.peak_agents
        every_rules = scenario.timeline.rules
        arrivals = sum(  # an arrival of nobody still takes its turn on the clock
            waves(cohort, start, end) * max(cohort.arrivals.count, 1)
            for name in scenario.timeline.cohorts
            for rules, start, end in arrival_spans(scenario, name)
            if (cohort := rules.cohorts[name]).arrivals
        )
        turns = agents * scenario.until / min(map(turn_time, every_rules))
        turns += agents * len(scenario.timeline.changes()) * TURNS_IN_A_CHANGE
        archetypes = max(len(rules.spite.archetypes) for rules in every_rules)
        horizon = max(rules.spite.horizon for rules in every_rules)
        items = sum(max(item.copies, 1) for item in scenario.items.values())
        for key, amount, unit, most in (
            ("agents", agents, "agents at once", self.agents),
            ("cohorts", arrivals, "arrivals", self.arrivals),
            ("until", turns, "turns (agents × until ÷ the time of a turn)", self.turns),
            ("items", items, "items", self.items),
            ("resources", len(scenario.resources), "resources", self.resources),
            ("spite.archetypes", archetypes, "archetypes", self.archetypes),
            ("spite.horizon", horizon, "games", self.horizon),
        ):
            if amount > most:
                raise InputError(
                    f"{key}: {amount:,.0f} {unit}, and the service's limit is {most:,}; "
                    "the command line has higher limits"
                )
