"""What the service refuses at once, so that no one request can take the machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from eloworld.errors import InputError
from eloworld.option_names import unless_on_page
from eloworld.scenario.settings import Scenario
from eloworld.store.runs.catalog import Run
from eloworld.web.costs import count_arrivals, count_turns, most_agents, occurrences

PAGE_ROWS = 1_000


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 65_536
    upload_bytes: int = 20_000_000
    upload_games: int = 1_000_000
    queued_runs: int = 100  # a sweep counts as one
    sweep_runs: int = 1_000
    fork_events: int = 2_000_000  # in the past that is simulated again
    copied_events: int = 20_000_000  # in all the futures' copies of it
    agents: int = 10_000  # present at one time
    arrivals: int = 1_000_000
    turns: int = 100_000_000
    changes: int = 1_000  # counting each repeat
    key_changes: int = 200  # those of them that set keys
    items: int = 100
    resources: int = 10
    archetypes: int = 10
    horizon: int = 50
    map_agents: int = 50_000
    window_rows: int = 50_000
    metrics_seconds: float = 120
    prepare_seconds: float = 120
    sql_seconds: float = 10
    sql_rows: int = 10_000
    sql_bytes: int = 8_000_000
    sql_value_bytes: int = 1_000_000
    sql_memory_bytes: int = 1_000_000_000
    sql_at_once: int = 2

    def check(self, scenario: Scenario) -> None:
        """Refuse a scenario that would cost too much, naming the setting to change."""
        self.check_changes(scenario.model_dump(include={"changes"})["changes"], scenario.until)
        agents, every_rules = most_agents(scenario), scenario.timeline.rules
        arrivals, turns = count_arrivals(scenario), count_turns(scenario, agents)
        archetypes = max(len(rules.spite.archetypes) for rules in every_rules)
        horizon = max(rules.spite.horizon for rules in every_rules)
        items = sum(max(item.copies, 1) for item in scenario.items.values())
        _refuse_excess(
            ("agents", agents, "agents at once", self.agents),
            ("cohorts", arrivals, "arrivals", self.arrivals),
            ("until", turns, "turns (agents × until ÷ the time of a turn)", self.turns),
            ("items", items, "items", self.items),
            ("resources", len(scenario.resources), "resources", self.resources),
            ("spite.archetypes", archetypes, "archetypes", self.archetypes),
            ("spite.horizon", horizon, "games", self.horizon),
        )

    def check_changes(self, changes: Any, until: Any) -> None:
        """Takes raw data, because merely loading a scenario works through all its changes."""
        counted = list(occurrences(changes, until))
        setting_keys = sum(count for change, count in counted if change.set)
        _refuse_excess(
            ("changes", sum(count for _, count in counted), "changes", self.changes),
            ("changes", setting_keys, "changes that set keys", self.key_changes),
        )

    def check_sweep_size(self, runs: int) -> None:
        _refuse_excess(("seeds", runs, "runs in the sweep", self.sweep_runs))

    def check_sweep_cost(self, scenarios: Sequence[Scenario], seeds: int = 1) -> None:
        """A whole sweep may cost no more than one run may."""
        turns = seeds * sum(count_turns(each, most_agents(each)) for each in scenarios)
        _refuse_excess(("seeds", turns, "turns in all the sweep's runs", self.turns))

    def check_past(self, run: Run, at: float, copies: int = 1) -> None:
        events = (run.totals.events + run.totals.moves) * at / run.time if at else 0
        _refuse_excess(
            ("at", events, "events before the fork", self.fork_events),
            ("seeds", events * copies, "events in the copies of the past", self.copied_events),
        )

    def check_games(self, run: Run) -> None:
        """Before going through all of them."""
        _refuse_excess(("run", run.totals.games, "games", self.upload_games))

    def check_upload(self, games: int, players: int) -> None:
        _refuse_excess(
            ("file", games, "games", self.upload_games),
            ("file", players, "players", self.map_agents),
        )


def _refuse_excess(*demands: tuple[str, float, str, int]) -> None:
    for key, amount, unit, most in demands:
        if amount > most:
            raise InputError(
                f"{key}: {amount:,.0f} {unit}, and the service's limit is {most:,}"
                + unless_on_page("; the command line has higher limits")
            )
