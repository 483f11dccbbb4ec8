"""How many agents a scenario will hold, worked out before it runs."""

from math import inf

from eloworld.errors import InputError
from eloworld.scenario.limits import MAX_AGENTS
from eloworld.scenario.rules import Rules
from eloworld.scenario.sections import Cohort
from eloworld.scenario.timeline import Timeline


def check_crowd(timeline: Timeline) -> None:
    if (peak := peak_agents(timeline)) > MAX_AGENTS:
        raise InputError(
            f"cohorts: {peak:,} agents would be present at once; the limit is {MAX_AGENTS:,}"
        )


def peak_agents(timeline: Timeline, count_on_quitting: bool = True) -> int:
    """About how many are present at once, at the most. One who gets no game never quits."""
    total = sum(cohort.starting_count for cohort in timeline.cohorts.values())
    for name in timeline.cohorts:
        arrived, longest = 0.0, 0.0
        for rules, start, end in arrival_spans(timeline, name):
            cohort = rules.cohorts[name]
            stay = _stay(cohort, rules, count_on_quitting)
            each_time = cohort.arrivals.count if cohort.arrivals else 0
            arrived += waves(cohort, start, end) * each_time
            longest = max(longest, waves(cohort, start, timeline.start.until, stay) * each_time)
        total += round(min(arrived, longest))
    return total


def arrival_spans(timeline: Timeline, cohort: str) -> list[tuple[Rules, float, float]]:
    """The rules, start and end of each stretch in which the cohort's keys stay the same."""
    eras = [era for era in timeline.changes() if era.alters("cohorts", cohort)]
    times = [0.0, *(era.time for era in eras), timeline.start.until]
    spans = zip([timeline.start, *(era.rules for era in eras)], times, times[1:], strict=False)
    return [span for span in spans if cohort in span[0].cohorts]


def turn_time(scenario: Rules) -> float:
    return scenario.matchmaking.turn_time(scenario.timing)


def waves(cohort: Cohort, start: float, end: float, longest: float = inf) -> float:
    """How often agents arrive in the cohort, within the longest time that one of them stays."""
    arrivals = cohort.arrivals
    if arrivals is None or arrivals.rate == 0:
        return 0
    end = end if arrivals.until is None else min(end, arrivals.until)
    span = min(max(end - max(start, cohort.joins_at), 0), longest)
    return max(span / arrivals.every if arrivals.every else span * (arrivals.rate or 0), 1)


def _stay(cohort: Cohort, rules: Rules, may_quit: bool) -> float:
    """An agent retires only at its next turn, however short its life."""
    stay, timing, quitting = inf, rules.timing, cohort.quitting if may_quit else None
    turn = turn_time(rules) + timing.challenge.typical + timing.game.typical
    if quitting and (chance := quitting.per_game + (quitting.per_loss + quitting.per_streak) / 2):
        stay = turn / min(chance, 1)
    return min(stay, cohort.lifetime.typical + turn) if cohort.lifetime else stay
