"""What gets better, what gets worse, who gains and who pays, in a few sentences."""

from collections.abc import Iterator, Sequence
from math import hypot

from eloworld.analysis.intervals import Interval, show_number
from eloworld.analysis.sweep_runs import SettingRuns
from eloworld.answer import wording
from eloworld.answer.choosing import ERROR, ERROR_LESS_SHIFT
from eloworld.answer.effects import ADVISED_SEEDS, RISK, Effect
from eloworld.answer.measuring import Evidence

JUDGEMENTS = ("better", "worse")


def on_real_games(evidence: Evidence, real: Effect, overall: Sequence[Effect]) -> Iterator[str]:
    games = f"On the {real.difference.n:,} real games"
    if real.is_same:
        yield f"{games}, every forecast stays the same."
    elif not real.is_clear:
        yield f"{games}, forecasts are not clearly better or worse: {_log_loss(real)}."
    else:
        yield f"{games}, forecasts are {real.verdict}: {_log_loss(real)}."
        later = Interval(*evidence.facts["real"][real.setting]["later_half"])
        if (later.mean or 0) * real.change <= 0:
            yield f"That comes from the early games: on the later half it is {later.show(True)}."
    if disagree(real, overall):
        yield "The simulation points the other way. The real games count for more."


def disagree(real: Effect, overall: Sequence[Effect]) -> bool:
    """A verdict on the ratings against the other's interval, or forecasts that lie apart."""
    for each in overall:
        if each.name in (real.name, ERROR, ERROR_LESS_SHIFT) and each.change * real.change < 0:
            lower, higher = sorted((each, real), key=lambda effect: effect.change)
            is_apart = higher.difference.is_above(lower.difference.high or 0)
            is_opposed = (each.is_clear or real.is_clear) and max(each.p_value, real.p_value) < RISK
            if is_opposed or (each.name == real.name and is_apart):
                return True
    return False


def _log_loss(effect: Effect) -> str:
    return f"their error (log loss) changes by {wording.difference(effect)}"


def for_everybody(effects: Sequence[Effect], time_unit: str, is_second: bool) -> Iterator[str]:
    """After the real games, the simulated forecasts are told last."""
    where = " in the simulation" * is_second
    effects = sorted(effects, key=lambda each: is_second and each.name == "log_loss")
    told = {
        verdict: wording.clauses([e for e in effects if e.verdict == verdict], time_unit)
        for verdict in JUDGEMENTS
    }
    if not any(told.values()):
        yield f"For the ladder as a whole, nothing is clearly better or worse{where}."
    elif all(told.values()):
        yield from (f"{verdict.capitalize()}{where}: {text}." for verdict, text in told.items())
    else:
        verdict, other = sorted(told, key=lambda each: not told[each])
        yield f"{verdict.capitalize()}{where}: {told[verdict]}. Nothing is clearly {other}."


def for_groups(
    evidence: Evidence, grouped: Sequence[Effect], overall: Sequence[Effect]
) -> Iterator[str]:
    shared = {each.name: each.change for each in overall if each.is_clear}

    def stands_out(effect: Effect) -> bool:
        """From what happens to everybody, which has been told."""
        usual = shared.get(effect.name, 0)
        if effect.change > 0:
            return effect.difference.is_above(usual)
        return effect.difference.is_below(usual)

    def told(is_gain: bool) -> str:
        """Of each metric, the group that it moves most."""
        most: dict[str, Effect] = {}
        for each in (e for e in grouped if wording.is_gain(e) is is_gain and stands_out(e)):
            most[each.name] = max(most.get(each.name, each), each, key=lambda e: abs(e.change))
        by_group: dict[str, list[Effect]] = {}
        for each in list(most.values())[: wording.MOST_CLAUSES]:
            by_group.setdefault(each.who, []).append(each)
        by, unit = evidence.comparison.groups.by, evidence.time_unit
        return ", and ".join(
            f"{wording.whom(its[0], None if place else by)} ({wording.clauses(its, unit)})"
            for place, its in enumerate(by_group.values())
        )

    gains, losses = told(True), told(False)
    if gains:
        yield f"Who gains: {gains}." + " No group clearly pays more than the rest." * (not losses)
    if losses:
        yield f"Who pays: {losses}." + " No group clearly gains more than the rest." * (not gains)
    if grouped and not (gains or losses):
        yield "No group clearly gains or pays more than the rest."


def perhaps_more(
    evidence: Evidence, grouped: Sequence[Effect], overall: Sequence[Effect]
) -> Iterator[str]:
    """A small group is noisy, so the one that a clear effect hits hardest may have no verdict."""
    paying = {each.group for each in grouped if wording.is_gain(each) is False}
    for shared in (each for each in overall if each.verdict == "worse"):
        alike = [e for e in grouped if e.name == shared.name and e.change * shared.change > 0]
        most = max(alike, key=lambda each: abs(each.change), default=None)
        if most is None or most.is_clear or most.group in paying:
            continue
        if most.p_value < RISK and most.change / shared.change > 2:
            seeds = most.seeds_to_settle(len(evidence.effects))
            yield (
                f"It may be worst for {wording.whom(most, evidence.comparison.groups.by)} "
                f"({wording.clause(most, evidence.time_unit)})"
                + (f": about {seeds:,} seeds would settle that." if seeds else ".")
            )
            return


def over_time(evidence: Evidence, setting: SettingRuns, found: Sequence[Effect]) -> Iterator[str]:
    """An average hides an effect that fades. Of the largest in the first clear metric."""
    clear = [each for each in found if each.is_clear and each.metric.is_momentary]
    if not clear:
        return
    lead = max((e for e in clear if e.name == clear[0].name), key=lambda each: abs(each.change))
    course = [each.difference for each in evidence.course(setting, lead).values()]
    if len(course) < 3:
        return
    early = course[1 : len(course) // 2 + 1]  # the very first is from before the change
    peak, last = max(early, key=lambda each: (each.mean or 0) * lead.change), course[-1]
    if None in (peak.high, last.high) or peak.mean is None or last.mean is None:
        return
    noise = 3 * hypot(peak.standard_error, last.standard_error)
    if abs(peak.mean - last.mean) > noise and abs(last.mean) < abs(peak.mean) / 2:
        whose = f"for {wording.whom(lead, None)}, " * bool(lead.group)
        start, end = (show_number(wording.scaled(lead, each).mean, "+", 2) for each in (peak, last))
        is_opposite = last.is_below(0) if peak.mean > 0 else last.is_above(0)
        trend = "reverses" if is_opposite else "fades"
        yield (
            f"The effect {trend}: {whose}{wording.name(lead)} changes by "
            f"{start} at its peak, and {end} at the end."
        )


def how_unclear(lead: Effect, rows: int) -> Iterator[str]:
    """What is ruled out, and what it would take to tell more."""
    _, _, low, high = lead.difference
    if lead.is_clear or not lead.is_testable or low is None or high is None:
        return
    seeds, bound = lead.seeds_to_settle(rows), max(-low, high)
    label = wording.label(lead)
    share = f", or {bound / abs(lead.baseline_mean):.1%}" if lead.baseline_mean else ""
    advice = (
        f"About {seeds:,} seeds would" if seeds else f"Even {ADVISED_SEEDS[-1]:,} seeds may not"
    )
    yield (
        f"The simulation rules out a change in {label} of more than {wording.number(lead, bound)}"
        f"{share * ('%' not in label)}. {advice} settle one of the size seen here."
    )
