"""Warnings about keys that were given but make no difference to the run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eloworld.errors import notices
from eloworld.scenario.crowd import turn_time
from eloworld.scenario.limits import TICK
from eloworld.scenario.overrides import (
    Key,
    dotted,
    leaves,
    matches,
    nest,
    overruled,
    value_at,
    warn_of_clash,
)
from eloworld.scenario.rules import Rules
from eloworld.scenario.settings import Scenario

ELO_KEYS = "rating.k rating.provisional_k grades.*.k"
GLICKO_KEYS = (
    "rating.deviation rating.settled_deviation rating.volatility rating.max_volatility rating.tau"
    " rating.period"
)
PLANE_KEYS = (
    "world timing.seek timing.step timing.challenge memory.rejection_time record.moves"
    " grades.*.differential cohorts.*.whim strategies.protector"
)
ROSTER_KEYS = ("rating", "skill", "whim", "games", "activity")
BUILT_IN_STRATEGIES = {"climber", "farmer", "peer", "random", "protector", "sandbagger"}


def why_ignored(scenario: Scenario, key: Key, has_scores: bool = False) -> str | None:
    """Why the key plays no part at any time. Only real games may have scores."""
    if matches(key, "changes.*.set"):
        return why_ignored(scenario, key[3:], has_scores)
    if matches(key, "rating.margin") and not has_scores:
        return "the games are simulated, or lack two sides' scores (rate tries it on real ones)"
    if matches(key, "changes.*.options"):
        change = scenario.changes.get(key[1])
        return None if change and change.call else "that change calls no plugin"
    reasons = [_why_idle(rules, key) for rules in scenario.timeline.rules]
    return reasons[-1] if all(reasons) else None


def _why_idle(scenario: Rules, key: Key) -> str | None:
    cohort = scenario.cohorts.get(key[1]) if key[0] == "cohorts" and key[2:] else None
    if cohort and cohort.roster:
        if key[2] == "count":
            return "the roster gives the cohort's size"
        is_listed = key[2] in ROSTER_KEYS and not cohort.arrivals
        if is_listed and all(getattr(each, key[2]) is not None for each in cohort.roster):
            return f"the roster gives each agent its own {key[2]}"
    reasons = (why for keys, why in _idle(scenario) if any(matches(key, k) for k in keys.split()))
    return next(reasons, None)


def warn_of_ignored_keys(
    scenarios: Sequence[Scenario], settings: Mapping[str, Any], has_scores: bool = False
) -> None:
    """Name the keys that none of the scenarios uses, and the strategies that a queue overrules."""
    for way, name in sorted(
        {
            (rules.matchmaking.name, cohort.strategy)
            for each in scenarios
            for rules in each.timeline.rules
            for cohort in rules.cohorts.values()
            if not each.matchmaking.has_map and cohort.strategy != "climber"
        }
    ):
        notices.warning(
            f"a {way} does the pairing, so the strategy {name} decides only whether to throw a "
            "game or quit: its seek and answer have no effect"
        )
    if any(each.queue and turn_time(each) <= TICK for each in scenarios):
        notices.warning(
            "nothing in this queue takes time, so an agent may enter it a million times in each "
            "time unit; set queue.rest to slow it down"
        )
    if any(_games_outlast_rounds(each) for each in scenarios):
        notices.warning(
            "a game can last longer than schedule.every, so agents will not play in every round; "
            "shorten timing.game if they should"
        )
    for warning in dict.fromkeys(each for rules in scenarios for each in _odd_parties(rules)):
        notices.warning(warning)
    for key, value in leaves(nest(settings)):
        if all(reasons := [why_ignored(each, key, has_scores) for each in scenarios]):
            notices.warning(f"{dotted(key)} has no effect: {reasons[0]}")
        elif matches(key, "cohorts.*.count") and value == 0:
            if value_at(nest(settings), (*key[:2], "arrivals")):
                continue
            cohorts = (each.cohorts.get(key[1]) for each in scenarios)
            if any(c and c.arrivals and c.arrivals.rate != 0 and c.arrivals.count for c in cohorts):
                name = dotted(key[:2])
                notices.warning(
                    f"with {dotted(key)}=0 its agents still arrive later; to leave the cohort out "
                    f"set {name}=false, or stop the arrivals with {name}.arrivals.rate=0"
                )


def _odd_parties(scenario: Scenario) -> Iterator[str]:
    for name, cohort in scenario.cohorts.items() if scenario.match.size > 1 else ():
        has_any = cohort.arrivals or cohort.starting_count >= cohort.party
        if has_any and not any(each.can_seat(cohort.party) for each in scenario.timeline.rules):
            yield (
                f"cohorts.{name} cannot play: its party is {cohort.party}, and the others cannot "
                f"fill a game with it, since {scenario.match.describe()}"
            )
        if rest := cohort.starting_count % cohort.party:
            yield (
                f"cohorts.{name} has {cohort.starting_count:,} agents, so its last party has "
                f"{rest}, not {cohort.party}"
            )


def _games_outlast_rounds(rules: Rules) -> bool:
    schedule, longest = rules.schedule, rules.timing.game.high
    return bool(schedule and schedule.pairing != "fixtures" and longest > schedule.every)


def warn_of_clashes(
    scenario: Scenario, settings: Mapping[str, Any], until: float | None, agents: int | None
) -> None:
    """Name the values that another key, `until` or `agents` replaces."""
    for key, ignored, used in overruled(
        {**settings, **({} if until is None else {'"until"': until})}
    ):
        warn_of_clash(dotted(key), ignored, used)
    for key, value in leaves(nest(settings)) if agents is not None else ():
        if matches(key, "cohorts.*.count"):
            used = value_at(scenario.model_dump(include={"cohorts": {key[1]: {"count"}}}), key)
            if used != value:
                notices.warning(
                    f"{dotted(key)} is {used}, not {value}: "
                    f"the starting cohorts are scaled to {agents:,} agents in all"
                )


def warn_of_later_changes(scenario: Scenario, at: float, settings: Mapping[str, Any]) -> None:
    """Name the keys, set from this time on, that a later change sets again."""
    later = scenario.timeline.changes(at + TICK)
    for key, _ in leaves(nest(settings)):
        if era := next((era for era in later if era.alters(*key)), None):
            notices.warning(
                f"{dotted(key)} holds only until time {era.time:.15g}, when changes.{era.name} "
                f"sets it again; to remove that change, set changes.{era.name}=false"
            )


def _idle(scenario: Rules) -> Iterator[tuple[str, str]]:
    """Keys that play no part in this scenario, and why."""
    system, dice = scenario.rating.system, scenario.game.dice
    strategies = {cohort.strategy for cohort in scenario.cohorts.values()}
    unused = {"elo": GLICKO_KEYS, "glicko2": ELO_KEYS, "weng-lin": f"{ELO_KEYS} {GLICKO_KEYS}"}
    if system in unused:
        yield f"{unused[system]} rating.options", f"rating.system is {system}"
    if system != "elo":
        yield "rating.margin", f"rating.system is {system}"
    if system == "elo" and scenario.rating.k is not None:
        yield "grades.*.k", "rating.k gives everybody one K"
    of_other_dice = "game.draw_margin" if dice == "logistic" else "game.draw_rate game.advantage"
    yield of_other_dice, f"game.dice is {dice}"
    if dice != "logistic" and not any(
        each.roster or each.drift for each in scenario.cohorts.values()
    ):
        yield (
            "game.base_rating game.skill_scale",
            f"game.dice is {dice}, and there is no roster or drift",
        )
    if not scenario.matchmaking.has_map:
        yield PLANE_KEYS, f"the agents meet in a {scenario.matchmaking.name}"
    if not scenario.matchmaking.avoids_rematches:
        yield "memory.opponent_time", f"the agents meet in a {scenario.matchmaking.name}"
    yield from scenario.matchmaking.unused_keys()
    if not scenario.match.is_duel:
        yield "memory.opponent_time", "the games are not duels"
    if scenario.match.sides > 2:
        yield "game.draw_rate game.advantage rating.advantage", "a game has more than two sides"
    if scenario.match.size == 1:
        yield "game.carry queue.balance", "match.size is 1"
    if all(cohort.party == 1 for cohort in scenario.cohorts.values()):
        yield "game.party_bonus queue.party_handicap", "no cohort has a party of two or more"
    if not scenario.queue:
        yield "cohorts.*.activity", "there is no queue"
    if not (scenario.queue and scenario.queue.patience):
        yield "cohorts.*.quitting.per_abandon", "there is no queue.patience"
    yield "calibration", "it only records what calibrate found"
    if not scenario.items:
        yield "spite cohorts.*.spite cohorts.*.pickup", "the scenario has no items"
    if any(change.call for change in scenario.changes.values()):
        return  # which may give any strategy
    for name in {"protector", "sandbagger"} - strategies:
        yield f"strategies.{name}", f"no cohort has the strategy {name}"
    if strategies <= BUILT_IN_STRATEGIES:
        yield "strategies.options", "no cohort has a plugin's strategy"
