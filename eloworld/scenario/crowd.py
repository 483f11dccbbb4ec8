"""How many agents a scenario will hold, worked out before it runs."""

from math import inf
from typing import TYPE_CHECKING

from eloworld.errors import InputError
from eloworld.scenario.limits import MAX_AGENTS, TICK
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
    timeline = scenario.timeline
    total = sum(cohort.starting_count for cohort in timeline.cohorts.values())
    for name in timeline.cohorts:
        arrived, longest = 0.0, 0.0
        for rules, start, end in arrival_spans(scenario, name):
            cohort, stay = rules.cohorts[name], _stay(rules.cohorts[name], rules)
            each_time = cohort.arrivals.count if cohort.arrivals else 0
            arrived += waves(cohort, start, end) * each_time
            longest = max(longest, waves(cohort, start, scenario.until, stay) * each_time)
        total += round(min(arrived, longest))
    return total


def arrival_spans(scenario: "Scenario", cohort: str) -> list[tuple["Scenario", float, float]]:
    """The rules, start and end of each stretch in which the cohort's keys stay the same."""
    eras = [era for era in scenario.timeline.changes() if era.alters("cohorts", cohort)]
    times = [0.0, *(era.time for era in eras), scenario.until]
    spans = zip([scenario, *(era.rules for era in eras)], times, times[1:], strict=False)
    return [span for span in spans if cohort in span[0].cohorts]


def turn_time(scenario: "Scenario") -> float:
    """The usual time from one of an agent's steps, or entries to the queue, to the next."""
    timing, queue = scenario.timing, scenario.queue
    if queue is None:
        return timing.seek.typical + timing.step.typical
    busy = min(timing.game.typical, queue.patience.typical if queue.patience else inf)
    return busy + queue.rest.typical + TICK


def waves(cohort: Cohort, start: float, end: float, longest: float = inf) -> float:
    """How often agents arrive in the cohort, within the longest time that one of them stays."""
    arrivals = cohort.arrivals
    if arrivals is None or arrivals.rate == 0:
        return 0
    end = end if arrivals.until is None else min(end, arrivals.until)
    span = min(max(end - max(start, cohort.joins_at), 0), longest)
    return max(span / arrivals.every if arrivals.every else span * (arrivals.rate or 0), 1)


def _stay(cohort: Cohort, rules: "Scenario") -> float:
    """An agent retires only at its next turn, however short its life."""
    stay, timing, quitting = inf, rules.timing, cohort.quitting
    turn = turn_time(rules) + timing.challenge.typical + timing.game.typical
    if quitting and (chance := quitting.per_game + (quitting.per_loss + quitting.per_streak) / 2):
        stay = turn / min(chance, 1)
    return min(stay, cohort.lifetime.typical + turn) if cohort.lifetime else stay
