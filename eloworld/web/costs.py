"""What a scenario may cost at its worst, worked out before it runs."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil, inf
from typing import Any

from pydantic import ValidationError

from eloworld.scenario.crowd import arrival_spans, peak_agents, turn_time, waves
from eloworld.scenario.limits import MAX_TIME, TICK
from eloworld.scenario.rules import Rules
from eloworld.scenario.sections import Change, Cohort
from eloworld.scenario.settings import Scenario

TURNS_IN_A_CHANGE = 5  # about what one costs for each agent
SKIPS_IN_A_TURN = 50  # passing over this many waiting agents costs about as much as a turn


def occurrences(changes: Any, until: Any) -> Iterator[tuple[Change, int]]:
    """Each change in raw data, and how often it happens. What is invalid is left to the loader."""
    if not isinstance(changes, dict) or not isinstance(until, int | float):
        return
    for data in changes.values() if 0 < until <= MAX_TIME else ():
        with suppress(ValidationError):
            change = Change.model_validate(data)
            span = min(until, inf if change.until is None else change.until) - change.at
            yield change, max(ceil(span / change.every), 1) if change.every else 1


def count_arrivals(scenario: Scenario) -> float:
    return sum(  # an arrival of nobody still takes its turn on the clock
        waves(cohort, start, end) * max(cohort.arrivals.count, 1)
        for name in scenario.timeline.cohorts
        for rules, start, end in arrival_spans(scenario.timeline, name)
        if (cohort := rules.cohorts[name]).arrivals
    )


def most_agents(scenario: Scenario) -> int:
    return peak_agents(scenario.timeline, count_on_quitting=False)


def count_turns(scenario: Scenario, agents: float) -> float:
    timeline = scenario.timeline
    pace = max(_turns_per_time(rules, agents) for rules in timeline.rules)
    return agents * (scenario.until * pace + len(timeline.changes()) * TURNS_IN_A_CHANGE)


def _turns_per_time(rules: Rules, agents: float) -> float:
    """For one agent. A turn in a queue counts for more when others must be passed over."""
    queue, game = rules.queue, rules.timing.game.typical
    if queue is None:
        return rules.match.sides / 2 / turn_time(rules)
    breaks = (cohort.breaks.length for cohort in rules.cohorts.values() if cohort.breaks)
    rest = queue.rest.typical / max(map(_greatest_activity, rules.cohorts.values()))
    away = min([rest, *(each.typical for each in breaks)]) + TICK  # a break replaces the rest
    passed = min(agents, rules.opponent_time / (game + away)) + 2 * (rules.match.seats - 2)
    lookers = 2 * passed if queue.consent == "either" and queue.widen else 1
    busy = min(game, queue.patience.typical if queue.patience else inf)
    return max(1, lookers * passed / SKIPS_IN_A_TURN) / (busy + away)


def _greatest_activity(cohort: Cohort) -> float:
    return max([cohort.activity.typical, *(each.activity or 0 for each in cohort.roster or ())])
